"""python -m benchmarks [PART]... [--peers PYTHON]"""

import json
import os
import platform
import random
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path

import click

from benchmarks.clients.breakeven import settings
from benchmarks.job import Job, Measured
from benchmarks.proxy import proxy_rows
from benchmarks.verification import verification_seconds
from benchmarks.workspaces import tool_rows, workspace_rows
from harness.config import load_config
from harness.sandbox import cores

ROOT = Path(__file__).resolve().parents[1]
APIS = ("chat/completions", "responses", "messages", "websocket")
CLIENTS = {
    "breakeven": ["breakeven"],
    "bare aiohttp": ["plain", "bare"],
    "typed SDK": ["plain", "typed"],
    "Inspect AI": ["inspect_peer"],
    "GuideLLM": ["guidellm_peer"],
}
PEERS = {"Inspect AI": "inspect", "GuideLLM": "guidellm"}
# With cached bytecode, as after any first use. The peers must look for nothing online.
ENVIRONMENT = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "HF_HUB_OFFLINE": "1"}
PRINT_PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], capture_output=True, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""
Row = list[str]


class Bench:
    def __init__(self, url: str, peers: Path, episodes: int) -> None:
        self.url, self.peers, self.episodes = url, peers, episodes

    def clients(self, peer: str | None) -> list[str]:
        installed = peer and self.peers.with_name(PEERS[peer]).exists()
        return ["breakeven", "bare aiohttp", "typed SDK", *([peer] if peer and installed else [])]

    def measure(self, client: str, job: Job) -> Measured:
        module, *more = CLIENTS[client]
        python = self.peers if client in PEERS else sys.executable
        command = [str(python), "-m", f"benchmarks.clients.{module}", json.dumps(asdict(job)), *more]
        measured = Measured(**json.loads(subprocess.check_output(command, cwd=ROOT, env=ENVIRONMENT).splitlines()[-1]))
        if len(measured.turns) != job.episodes * job.turns:
            raise click.ClickException(f"{client} took {len(measured.turns)} turns, not {job.episodes * job.turns}.")
        return measured

    def accuracy(self) -> Iterator[Row]:
        yield ["Load", "API", "Client", "Streams live", "TTFT error, ms", "Rate error", "Rate error, p95", "Warned"]
        for streams, rate in ((32, 1000), (8, 3000)):
            for api in APIS:
                job = Job(
                    self.url,
                    api,
                    rate,
                    tokens=rate // 2,
                    turns=6,
                    commands=1,
                    concurrency=streams,
                    episodes=2 * streams,
                )
                for client in self.clients("GuideLLM" if api == APIS[0] else None):
                    yield [f"{streams} x {rate}", api, client, *self._errors(self.measure(client, job))]

    def _errors(self, measured: Measured) -> Row:
        with urllib.request.urlopen(f"{self.url}/truth") as response:
            notes = json.load(response)
        pairs = [(notes[name[-8:]], ttft or 0, rate or 0) for name, ttft, rate in measured.turns]
        ttft = statistics.median(abs(ttft - truth["ttft"]) for truth, ttft, _ in pairs)
        rates = statistics.quantiles([abs(rate / truth["rate"] - 1) for truth, _, rate in pairs], n=20)
        # How many requests the server had open as each first token went out.
        spans = [(truth["first"] - truth["ttft"], truth["last"]) for truth, _, _ in pairs]
        live = statistics.median(sum(start <= truth["first"] <= end for start, end in spans) for truth, _, _ in pairs)
        return [
            f"{live:.0f}",
            f"{1000 * ttft:.1f}",
            f"{rates[9]:.2%}",
            f"{rates[18]:.2%}",
            "yes" if measured.warnings else "",
        ]

    def proxy(self) -> Iterator[Row]:
        return proxy_rows(self.url)

    def overhead(self) -> Iterator[Row]:
        yield ["Client", "CPU a turn, ms", "Times breakeven's"]
        job = Job(self.url, APIS[0], rate=0, tokens=200, turns=10, commands=0, concurrency=16, episodes=64)
        own = 0.0
        for client in self.clients("Inspect AI"):
            cpu = statistics.median(self.measure(client, job).cpu_seconds for _ in range(3)) / job.episodes / job.turns
            own = own or cpu
            yield [client, f"{1000 * cpu:.2f}", f"{cpu / own:.2f}"]

    def startup(self) -> Iterator[Row]:
        yield ["What", "Median, ms"]
        for program in (Path(sys.executable).with_name("breakeven"), self.peers.with_name("inspect")):
            if program.exists():
                seconds = statistics.median(_timed([program, "--help"]) for _ in range(7))
                yield [f"{program.name} --help", f"{1000 * seconds:.0f}"]
        for way, seconds in verification_seconds().items():
            yield [f"verify a one-line task, {way}", f"{1000 * seconds:.0f}"]

    def workspaces(self) -> Iterator[Row]:
        return workspace_rows()

    def tools(self) -> Iterator[Row]:
        return tool_rows()

    def batching(self) -> Iterator[Row]:
        yield ["Prompt", "Users", "TTFT, s", "As set", "Tokens/s a user", "As set", "Total tokens/s", "As set"]
        config = ROOT / "examples/batching.toml"
        mock = load_config(config).configs["batched"].mock
        assert mock and mock.max_batch and mock.prefill_tokens_per_second
        with tempfile.TemporaryDirectory() as folder:
            _timed([sys.executable, "-m", "harness", "speed", config, "--out", folder, "--concurrency", "1,4,16,32"])
            levels = json.loads(Path(folder, "speed.json").read_text())["levels"]
        for level in levels:
            batch = min(level["concurrency"], mock.max_batch)
            rate = mock.tokens_per_second / (1 + mock.batch_slowdown * (batch - 1))
            prefill = mock.ttft_seconds + level["input_tokens"] / mock.prefill_tokens_per_second
            service = prefill + (level["output_tokens"] - 1) / rate
            ttft = prefill + service * (level["concurrency"] / batch - 1)  # with a wait for each batch ahead
            row = [
                f"{level['ttft_seconds']['p50']:.3f}",
                f"{ttft:.3f}",
                f"{level['tokens_per_second']['p50']:.1f}",
                f"{rate:.1f}",
            ]
            row += [f"{level['total_tokens_per_second']:.0f}", f"{batch * level['output_tokens'] / service:.0f}"]
            yield [str(level["prompt_tokens"]), str(level["concurrency"]), *row]

    def scale(self) -> Iterator[Row]:
        yield ["Episodes", "Seconds", "Times the first", "Peak memory, MB"]
        job, first = Job(self.url, APIS[0], rate=0, tokens=50, turns=3, commands=0, concurrency=16, episodes=0), 0.0
        for episodes in (self.episodes // 10, self.episodes):
            tables = settings(replace(job, episodes=episodes))
            with tempfile.TemporaryDirectory() as folder:
                lines = [
                    f"[{name}]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in table.items())
                    for name, table in tables.items()
                ]
                (config := Path(folder, "breakeven.toml")).write_text("".join(lines))
                seconds, peak = _time_and_peak(
                    [sys.executable, "-m", "harness", "run", config, "--out", Path(folder, "out")]
                )
            first = first or seconds
            yield [f"{episodes:,}", f"{seconds:.0f}", f"{seconds / first:.1f}", f"{peak / 1e6:.0f}"]

    def imports(self) -> Iterator[Row]:
        yield ["Rows", "Seconds", "Times the first", "Peak memory, MB"]
        rng, first = random.Random(0), 0.0
        for rows in (100_000, 1_000_000):
            with tempfile.TemporaryDirectory() as folder:
                with (table := Path(folder, "table.csv")).open("w") as file:
                    file.write("config,task,trial,passed,wait_seconds,cost_usd\n")
                    for n in range(rows):
                        file.write(
                            f"c{n % 10},t{n // 50},{n // 10 % 5},{rng.random() < 0.7},"
                            f"{rng.uniform(5, 500):.3f},{rng.random():.4f}\n"
                        )
                seconds, peak = _time_and_peak(
                    [sys.executable, "-m", "harness", "import", table, "--out", Path(folder, "out")]
                )
            first = first or seconds
            yield [f"{rows:,}", f"{seconds:.1f}", f"{seconds / first:.1f}", f"{peak / 1e6:.0f}"]


def _timed(command: list[str | Path]) -> float:
    started = time.perf_counter()
    subprocess.run(command, capture_output=True, env=ENVIRONMENT, check=True)
    return time.perf_counter() - started


def _time_and_peak(command: list[str | Path]) -> tuple[float, int]:
    """Seconds, and the peak bytes of the largest process.

    Linux counts a parent's memory in its child's peak, so a small process stands between them.
    """
    started = time.perf_counter()
    peak = subprocess.check_output([sys.executable, "-c", PRINT_PEAK, *command], env=ENVIRONMENT)
    return time.perf_counter() - started, int(peak) * 1024


PARTS = ("accuracy", "overhead", "proxy", "startup", "workspaces", "tools", "batching", "scale", "imports")


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option(
    "--peers", type=click.Path(path_type=Path), default=sys.executable, help="A Python with inspect-ai and guidellm."
)
@click.option("--episodes", default=10_000, show_default=True, help="For the scale part.")
def main(parts: tuple[str, ...], peers: Path, episodes: int) -> None:
    """Print the figures of docs/performance.md. Run it on an idle machine."""
    click.echo(f"{cores()} cores, {platform.machine()}, Python {platform.python_version()}")
    with subprocess.Popen(
        [sys.executable, "-m", "benchmarks.reference"], cwd=ROOT, stdout=subprocess.PIPE, text=True
    ) as server:
        assert server.stdout
        try:
            bench = Bench(server.stdout.readline().strip(), peers.absolute(), episodes)
            for part in parts or PARTS:
                click.echo(f"\n{part}\n")
                for number, row in enumerate(getattr(bench, part)()):
                    click.echo(f"| {' | '.join(row)} |" + ("" if number else f"\n|{'---|' * len(row)}"))
        finally:
            server.kill()


main()
