"""One export, from opening the archive to committing or aborting it."""

import asyncio
from collections import deque

from .errors import NotFound
from .model import Report
from .waiting import outlast


class Job:
    def __init__(self, downloads, entries, archive, window):
        self._downloads = downloads
        self._entries = iter(entries)
        self._archive = archive
        self._window = window
        self._slots = deque()
        self._leftovers = []
        self._taking = True
        self._needs_abort = False
        self._current = None

    async def run(self):
        try:
            return await self._export()
        except BaseException:
            self._give_up()
            cancelled = await outlast([self._current])
            if self._needs_abort:
                self._leftovers.append(asyncio.create_task(self._archive.abort()))
            if await outlast(self._leftovers) or cancelled:
                raise asyncio.CancelledError from None
            raise

    async def _export(self):
        report = Report()
        await self._call(self._open())
        while self._take():
            entry, fetch = self._slots[0]
            await asyncio.wait([fetch])
            data = fetch.result()
            if data is None:
                report.skipped.append(entry.name)
            else:
                await self._call(self._archive.write(entry.name, data))
                report.written.append(entry.name)
                report.size += len(data)
            self._slots.popleft()
        await self._call(self._commit())
        return report

    async def _call(self, call):
        self._current = asyncio.create_task(call)
        await asyncio.wait([self._current])
        self._current.result()

    async def _open(self):
        await self._archive.open()
        self._needs_abort = True

    async def _commit(self):
        await self._archive.commit()
        self._needs_abort = False

    def _take(self):
        while self._taking and len(self._slots) < self._window:
            try:
                entry = next(self._entries)
            except StopIteration:
                self._taking = False
            except Exception as error:
                self._taking = False
                failed = asyncio.get_running_loop().create_future()
                failed.set_exception(error)
                self._slots.append((None, failed))
            else:
                self._slots.append((entry, asyncio.create_task(self._fetch(entry))))
        return bool(self._slots)

    async def _fetch(self, entry):
        try:
            return await self._downloads.get(entry.url)
        except Exception as error:
            if entry.optional and isinstance(error, NotFound):
                return None
            self._give_up(after=asyncio.current_task())
            raise

    def _give_up(self, after=None):
        self._taking = False
        while self._slots and self._slots[-1][1] is not after:
            _, fetch = self._slots.pop()
            fetch.cancel()
            self._leftovers.append(fetch)
