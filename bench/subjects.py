"""The things that are measured: a capsched command, a ResourceManager's start, and its churn."""

import json
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tests.conformance.cases import NEWEST_HADOOP, Files, unpack
from tests.conformance.oracle import ask, ask_about_folders

ROOT = Path(__file__).resolve().parent.parent
INPUTS = ROOT / "build" / "bench"


@dataclass(frozen=True)
class Settings:
    capsched: Path
    churn_seconds: int


@dataclass(frozen=True)
class Figures:
    seconds: float
    megabytes: float | None = None
    allocations: int | None = None

    @property
    def speed(self) -> float:
        return 1 / self.seconds

    @property
    def rate(self) -> float | None:
        return None if self.allocations is None else self.allocations / self.seconds


@dataclass(frozen=True)
class Command:
    """A whole capsched process, on inputs that are left in build/bench/NAME."""

    name: str
    words: str
    inputs: Callable[[], Files]

    def measure(self, settings: Settings) -> Figures:
        folder = unpack(self.inputs(), INPUTS / self.name)
        line = [str(settings.capsched), *self.words.split(), "--cluster", "cluster.json", "--format", "json"]
        with tempfile.TemporaryDirectory() as scratch:
            peak, timings = Path(scratch, "peak"), Path(scratch, "timings")
            # This first run also warms the file cache. A child of ours would inherit our own peak, hence GNU time.
            first = subprocess.run(
                ["time", "-f", "%M", "-o", peak, *line], cwd=folder, stdout=subprocess.PIPE, check=True
            )
            subprocess.run(
                [
                    "hyperfine",
                    "--shell=none",
                    "--style=none",
                    "--min-runs=1",  # and as many more as fit in three seconds
                    f"--export-json={timings}",
                    shlex.join(line),
                ],
                cwd=folder,
                capture_output=True,
                check=True,
            )
            return Figures(
                seconds=json.loads(timings.read_text())["results"][0]["median"],
                megabytes=int(peak.read_text()) * 1024 / 1e6,
                allocations=json.loads(first.stdout).get("totals", {}).get("allocations"),
            )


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
class HadoopChurn:
    """The stock scheduler under rmbench, in the better of its two modes."""

    name: str

    def measure(self, settings: Settings) -> Figures:
        modes = [self.churn(settings.churn_seconds, asynchronous) for asynchronous in ("false", "true")]
        return max(modes, key=lambda figures: figures.rate or 0)

    @staticmethod
    def churn(seconds: int, asynchronous: str) -> Figures:
        line = [
            str(ROOT / "bench" / "rmbench"),
            "--seconds",
            str(seconds),
            f"-Dcs.schedule-asynchronously.enable={asynchronous}",
        ]
        phases = subprocess.run(line, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
        [churn] = [phase for phase in map(json.loads, phases) if phase["phase"] == "churn"]
        print(f"  asynchronous={asynchronous}: {churn['allocations_per_s']:,.0f} allocations/s", file=sys.stderr)
        return Figures(churn["seconds"], allocations=churn["allocations"])


Subject = Command | HadoopStart | HadoopChurn
