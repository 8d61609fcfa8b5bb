"""What is measured: a capsched command, a search, the reading of a log, and a real ResourceManager at work."""

import json
import math
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Literal, Protocol

from tests.conformance.cases import NEWEST_HADOOP, Files, Json, unpack
from tests.conformance.oracle import PLAY, ask, ask_about_folders, run_on_folders

from .rm_log import write_log

ROOT = Path(__file__).resolve().parent.parent
INPUTS = ROOT / "build" / "bench"
PLUGIN_JAR = ROOT / "build" / "release" / "capsched-yarn.jar"
SECONDS_OF_RUNS = 1  # of one process in one round

# The ways to run a scheduler, as options of rmbench.
ON_HEARTBEATS = "-Dcs.schedule-asynchronously.enable=false"
ASYNCHRONOUS = "-Dcs.schedule-asynchronously.enable=true"
PLUGIN = "--scheduler capsched.yarn.NativeScheduler"


@dataclass(frozen=True)
class Settings:
    capsched: Path
    churn_seconds: int


@dataclass(frozen=True)
class Figures:
    seconds: float
    megabytes: float | None = None
    allocations: int | None = None
    least_share: float | None = None  # the least served leaf's usage over its guarantee
    lock_ms: float | None = None  # how long the engine holds the write lock, at the 99th percentile
    page_megabytes: float | None = None

    @property
    def speed(self) -> float:
        return 1 / self.seconds

    @property
    def rate(self) -> float | None:
        return None if self.allocations is None else self.allocations / self.seconds

    @property
    def merit(self) -> float:
        return self.rate or self.speed


@cache
def first_run(line: tuple[str, ...], folder: Path) -> Figures:
    """Warms the file cache, and gives the peak memory and any allocations, which later runs would only repeat."""
    with tempfile.NamedTemporaryFile("r") as peak:
        start = time.perf_counter()
        # A child of ours would inherit our own peak, hence GNU time.
        done = subprocess.run(["time", "-f", "%M", "-o", peak.name, *line], cwd=folder, capture_output=True)
        seconds = time.perf_counter() - start
        if done.returncode != 0:
            raise RuntimeError(f"{shlex.join(line)} failed in {folder}: {done.stderr.decode()}")
        totals = json.loads(done.stdout).get("totals", {}) if "json" in line else {}
        return Figures(seconds, int(peak.read()) * 1024 / 1e6, totals.get("allocations"))


def measure_process(line: tuple[str, ...], folder: Path) -> Figures:
    first = first_run(line, folder)
    with tempfile.NamedTemporaryFile("r") as timings:
        options = [
            "--shell=none",
            "--style=none",
            f"--runs={math.ceil(SECONDS_OF_RUNS / first.seconds)}",
            "--output=pipe",  # grep stops at the first match if it writes to /dev/null
            f"--export-json={timings.name}",
        ]
        subprocess.run(["hyperfine", *options, shlex.join(line)], cwd=folder, capture_output=True, check=True)
        return replace(first, seconds=json.loads(Path(timings.name).read_text())["results"][0]["median"])


@dataclass(frozen=True)
class Command:
    """A whole capsched process, on inputs that are left in build/bench/NAME."""

    name: str
    words: str
    inputs: Callable[[], Files]

    def measure(self, settings: Settings) -> Figures:
        line = (str(settings.capsched), *self.words.split(), "--cluster", "cluster.json", "--format", "json")
        return measure_process(line, folder_of(self))


@cache
def folder_of(command: Command) -> Path:
    return unpack(command.inputs(), INPUTS / command.name)


@cache
def log_of(apps: int, noise: int) -> Path:
    path = INPUTS / f"log-{apps}-{noise}" / "rm.log"
    path.parent.mkdir(parents=True, exist_ok=True)
    write_log(path, apps, noise)
    return path


@dataclass(frozen=True)
class LogReading:
    """A whole process that reads a generated ResourceManager log: capsched, or else grep."""

    name: str
    apps: int
    noise: int = 1
    with_grep: bool = False

    def measure(self, settings: Settings) -> Figures:
        log = log_of(self.apps, self.noise)
        if self.with_grep:
            return measure_process(("grep", "-c", "CONTAINERID", log.name), log.parent)
        return measure_process((str(settings.capsched), "workload", log.name, "-o", "workload.json"), log.parent)


@dataclass(frozen=True)
class Search:
    """One run of tune on a day with goals."""

    name: str
    inputs: Callable[[Path], Files]  # given the program
    jobs: int = 2

    def measure(self, settings: Settings) -> Figures:
        folder = day_of(self, settings.capsched)
        words = f"tune . --policy policy.json --workload workload.json --cluster cluster.json --jobs {self.jobs} -o"
        with tempfile.TemporaryDirectory() as tuned:
            start = time.perf_counter()
            done = subprocess.run([settings.capsched, *words.split(), tuned], cwd=folder, capture_output=True)
            if done.returncode not in (0, 1):
                raise RuntimeError(f"{self.name} failed: {done.stderr.decode()}")
            return Figures(time.perf_counter() - start)


@cache
def day_of(search: Search, capsched: Path) -> Path:
    return unpack(search.inputs(capsched), INPUTS / search.name)


@dataclass(frozen=True)
class HadoopPlay:
    """A JVM whose ResourceManager plays the day of a search once, in virtual time."""

    name: str
    search: Search

    def measure(self, settings: Settings) -> Figures:
        folder = day_of(self.search, settings.capsched)
        ask(NEWEST_HADOOP, [{"capacity-scheduler.xml": {}}])  # Downloads and compiles, off the clock.
        start = time.perf_counter()
        run_on_folders(PLAY, [folder], HADOOP=NEWEST_HADOOP)
        return Figures(time.perf_counter() - start)


@dataclass(frozen=True)
class HadoopStart:
    """A JVM that starts a ResourceManager on the same configuration. No node registers."""

    name: str
    inputs: Callable[[], Files]

    def measure(self, _: Settings) -> Figures:
        files = {name: content for name, content in self.inputs().items() if name.endswith(".xml")}
        folder = unpack(files, INPUTS / self.name)
        ask(NEWEST_HADOOP, [{"capacity-scheduler.xml": {}}])  # Downloads and compiles, off the clock.
        start = time.perf_counter()
        [answer] = ask_about_folders(NEWEST_HADOOP, [folder])
        if answer["verdict"] != "accepted":
            raise RuntimeError(f"Hadoop does not start on {folder}: {answer['error']}")
        return Figures(time.perf_counter() - start)


@dataclass(frozen=True)
class RmBench:
    """One phase of bench/rmbench, in the best of some ways to run the scheduler."""

    name: str
    phase: Literal["register", "fill", "churn"]
    ways: tuple[str, ...]
    size: str = ""
    jar: Path = PLUGIN_JAR

    def measure(self, settings: Settings) -> Figures:
        return max((self.measure_way(way, settings) for way in self.ways), key=lambda figures: figures.merit)

    def measure_way(self, way: str, settings: Settings) -> Figures:
        words = f"--phase {self.phase} --seconds {settings.churn_seconds} {self.size} {way}".split()
        environment = {**os.environ, "PLUGIN": str(self.jar) if way == PLUGIN else ""}
        # A run may exit during a native call, which leaves a crash marker that must not reach the next run.
        with tempfile.TemporaryDirectory() as markers:
            words.append(f"-Dcapsched.marker.dir={markers}")
            done = subprocess.run([ROOT / "bench/rmbench", *words], env=environment, stdout=subprocess.PIPE, check=True)
        [line] = [line for line in map(json.loads, done.stdout.splitlines()) if line["phase"] == self.phase]
        print(f"  {way}: {json.dumps(line)}", file=sys.stderr)
        if way == PLUGIN and (line["plugin"]["StockDecisions"] or line["plugin"]["Fallbacks"]):
            raise RuntimeError(f"{self.name}: stock scheduling took part in the plugin's run")
        return self.figures(line)

    def figures(self, line: Json) -> Figures:
        """A fill's time is the CPU time of the scheduler's threads."""
        count = line.get("allocations")
        return Figures(
            seconds=line["scheduler_cpu_us"] * line["allocations"] / 1e6 if self.phase == "fill" else line["seconds"],
            allocations=count,
            least_share=line.get("least_share"),
            lock_ms=line["plugin"]["LockHoldP99Micros"] / 1000 if "plugin" in line else None,
        )


WithHadoop = HadoopStart | HadoopPlay | RmBench


class Subject(Protocol):
    @property
    def name(self) -> str: ...

    def measure(self, settings: Settings, /) -> Figures: ...
