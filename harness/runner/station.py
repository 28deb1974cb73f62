"""A Dask worker's side of a run: some of the tasks, and a thread that runs their episodes as a Machine."""

import asyncio
import tempfile
import threading
import time
from collections import deque
from contextlib import closing
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from harness.agent import Finished, agent_hash
from harness.config import Config
from harness.errors import BreakevenError, UsageError
from harness.records import Charge, Episode
from harness.runner.events import Events
from harness.runner.machine import Machine
from harness.runner.plan import Slot
from harness.suite import Parcel

LEASE_SECONDS = 120
"""A station that hears nothing for this long takes the run for dead, and stops spending."""


@dataclass(frozen=True)
class Orders:
    release: str
    config: Config
    parcels: list[Parcel]
    expected: dict[str, frozenset[str]]
    """For the tasks that another station has already proved."""


@dataclass(frozen=True)
class Proved:
    """One more task."""


@dataclass(frozen=True)
class Ready:
    sandbox: str
    expected: dict[str, frozenset[str]]


News = Proved | Ready | Charge | Finished | BreakevenError
_stations: dict[str, "Station"] = {}


def release() -> str:
    return f"{version('breakeven')} ({agent_hash()})"


def open_station(name: str, orders: Orders) -> None:
    _stations[name] = Station(name, orders)


def exchange(name: str, wanted: list[Slot] | None) -> list[News]:
    """Starts those of the wanted episodes that have not been started. None closes the station."""
    station = _stations[name]
    station.wanted, station.heard_at = wanted, time.monotonic()
    return [station.news.popleft() for _ in range(len(station.news))]


class Station(Events):
    def __init__(self, name: str, orders: Orders) -> None:
        self.wanted: list[Slot] | None = []
        self.heard_at = time.monotonic()
        self.news: deque[News] = deque()
        threading.Thread(target=self._live, args=(name, orders), daemon=True).start()

    @property
    def is_open(self) -> bool:
        return self.wanted is not None and time.monotonic() < self.heard_at + LEASE_SECONDS

    def advance(self, episode: Episode | None = None) -> None:
        if not self.is_open:
            raise BreakevenError("the run is over")
        self.news.append(Proved())

    def _live(self, name: str, orders: Orders) -> None:
        with tempfile.TemporaryDirectory(prefix="breakeven-tasks-") as folder:
            try:
                self._work(orders, Path(folder).resolve())
            except BreakevenError as error:
                self.news.append(type(error)(str(error).replace(f"{folder}/", "")))
            except Exception as error:
                self.news.append(BreakevenError(f"{type(error).__name__}: {error}"))
        while self.is_open:  # until an error has been collected
            time.sleep(0.1)
        del _stations[name]

    def _work(self, orders: Orders, folder: Path) -> None:
        if orders.release != release():
            raise UsageError(f"it has breakeven {release()}, not {orders.release}. Install the same on every machine.")
        tasks = [parcel.unpack(folder) for parcel in orders.parcels]
        with closing(Machine(orders.config, folder, tasks, [folder])) as machine:
            machine.expected |= orders.expected
            self.news.append(Ready(machine.prepare(tasks, self), machine.expected))
            asyncio.run(self._serve(machine))

    async def _serve(self, machine: Machine) -> None:
        async def run(slot: Slot) -> None:
            self.news.append(await machine.run(slot))

        started: set[Slot] = set()
        async with machine.connected(self.news.append):
            running: set[asyncio.Task[None]] = set()
            try:
                while self.is_open:
                    new = [slot for slot in self.wanted or () if slot not in started]
                    started.update(new)
                    running.update(asyncio.create_task(run(slot)) for slot in new)
                    await asyncio.sleep(0.05)
                    for episode in [one for one in running if one.done()]:
                        running.remove(episode)
                        episode.result()
            finally:
                for episode in running:
                    episode.cancel()
                machine.close()
                await asyncio.gather(*running, return_exceptions=True)
