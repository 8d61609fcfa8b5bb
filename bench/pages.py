"""What is measured of the pages: the making of a report, and edits in the workbench."""

import json
import random
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from tests.conformance.cases import PREFIX, Files, unpack

from .scale import NODE, files
from .subjects import INPUTS, ROOT, Command, Figures, Settings, folder_of, measure_process

WORKBENCH = ROOT / "build" / "capsched-workbench.html"
SCHEDULER_FILE = "capacity-scheduler.xml"


def weighted_siblings(count: int) -> Files:
    rng, made = random.Random(1), files(1_000, 1, 0)
    names = [f"q{at}" for at in range(count)]
    weights = {f"{PREFIX}root.{name}.capacity": f"{rng.randint(1, 99)}w" for name in names}
    return made | {SCHEDULER_FILE: {PREFIX + "root.queues": ",".join(names)} | weights}


def on_labels(leaves: int, labels: int) -> Files:
    """Each queue has a weight of its own on each label, so no two labels have the same figures."""
    rng, made = random.Random(1), files(1_000, leaves, 0)
    keys = made[SCHEDULER_FILE]
    for queue in [key.removesuffix(".capacity") for key in keys if key.endswith(".capacity")]:
        keys |= {f"{queue}.accessible-node-labels.l{at}.capacity": f"{rng.randint(1, 99)}w" for at in range(labels)}
    made["cluster.json"]["nodes"] += [{"count": 50 + at, "label": f"l{at}", "resources": NODE} for at in range(labels)]
    return made


@dataclass(frozen=True)
class Report:
    name: str
    inputs: Callable[[], Files]

    def measure(self, settings: Settings) -> Figures:
        folder = unpack(self.inputs(), INPUTS / self.name)
        line = (str(settings.capsched), "report", ".", "--cluster", "cluster.json", "-o", "report.html")
        return replace(measure_process(line, folder), page_megabytes=(folder / "report.html").stat().st_size / 1e6)


@dataclass(frozen=True)
class WorkbenchEdit:
    """The time from a key in the source until something shows. typing_rounds.py has the three."""

    name: str
    of: Command
    until: Literal["typing", "recheck", "changes"]

    def measure(self, _: Settings) -> Figures:
        # Debian's Python has its Selenium.
        line = ["/usr/bin/python3", "-B", "-m", "bench.typing_rounds", str(WORKBENCH), str(folder_of(self.of))]
        times = json.loads(subprocess.run(line, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout)
        return Figures(times[self.until], page_megabytes=WORKBENCH.stat().st_size / 1e6)
