"""The benchmark's cases, and what each must reach."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

from tests.conformance.cases import Case, load

from .pages import Report, WorkbenchEdit, on_labels, weighted_siblings
from .scale import files, gang_files, hard_files, preempting, unfit_files, wave_files
from .shapes import SHAPES
from .subjects import (
    ASYNCHRONOUS,
    ON_HEARTBEATS,
    PLUGIN,
    Command,
    HadoopPlay,
    HadoopStart,
    LogReading,
    RmBench,
    Search,
    Subject,
)
from .tuning import day_files, with_goals


@dataclass(frozen=True)
class Target:
    """A bound on one of a case's figures, or on its ratio to the same figure of `relative_to`."""

    case: Subject
    figure: Literal["seconds", "speed", "rate", "megabytes", "least_share", "lock_ms", "page_megabytes"]
    side: Literal["at least", "at most"]
    bound: float
    relative_to: Subject | None = None

    def met_by(self, value: float) -> bool:
        return value >= self.bound if self.side == "at least" else value <= self.bound


CHECK = "check ."
SIMULATE_UNDER = "simulate . --workload workload.json --scheduler "
SIMULATE = SIMULATE_UNDER + "capsched"

CHECK_1K = Command("check-1k", CHECK, partial(files, nodes=1_000, leaves=1_000, apps=0))
CHECK_10K = Command("check-10k", CHECK, partial(files, nodes=1_000, leaves=10_000, apps=0))
SIMULATE_1K = Command("simulate-1k", SIMULATE, partial(files, nodes=1_000, leaves=100, apps=1_000))
STOCK_1K = Command("stock-1k", SIMULATE_UNDER + "stock", SIMULATE_1K.inputs)
SIMULATE_10K = Command("simulate-10k", SIMULATE, partial(files, nodes=10_000, leaves=1_000, apps=10_000))
SIMULATE_HARD = Command("simulate-hard", SIMULATE, partial(hard_files, nodes=1_000, leaves=100, apps=1_000))
SIMULATE_PREEMPT = Command("simulate-preempt", SIMULATE, lambda: preempting(SIMULATE_1K.inputs()))
SIMULATE_WAVES = Command("simulate-waves", SIMULATE, partial(wave_files, nodes=1_000, leaves=100, apps=1_000))
SIMULATE_RECLAIM = Command("simulate-reclaim", SIMULATE, lambda: preempting(SIMULATE_WAVES.inputs()))
SIMULATE_UNFIT = Command("simulate-unfit", SIMULATE, partial(unfit_files, nodes=1_000, leaves=100, apps=1_000))
GANG_1K = Command("gang-1k", SIMULATE, partial(gang_files, nodes=1_000))
GANG_10K = Command("gang-10k", SIMULATE, partial(gang_files, nodes=10_000))
LOG_READ = LogReading("log-read", apps=10_000)
LOG_GREP = replace(LOG_READ, name="log-grep", with_grep=True)
LOG_NOISY = replace(LOG_READ, name="log-noisy", noise=4)
TUNE_SMALL = Search("tune-small", partial(with_goals, day_files(nodes=10, leaves=5, apps=40)))
TUNE_DAY = Search("tune-day", partial(with_goals, day_files(nodes=300, leaves=40, apps=1_000)))
TUNE_DAY_ALONE = replace(TUNE_DAY, name="tune-day-one-core", jobs=1)
REPORT_2K = Report("report-2k", partial(weighted_siblings, 2_000))
RECHECK = WorkbenchEdit("workbench-recheck", CHECK_1K, "recheck")
TYPING = replace(RECHECK, name="workbench-typing", until="typing")
HADOOP_START = HadoopStart("hadoop-start", CHECK_1K.inputs)
HADOOP_CHURN = RmBench("hadoop-churn", "churn", (ON_HEARTBEATS, ASYNCHRONOUS))
PLUGIN_CHURN = RmBench("plugin-churn", "churn", (PLUGIN,))


def against_stock(name: str, phase: Literal["register", "fill"], size: str) -> tuple[RmBench, RmBench]:
    """Stock runs on heartbeats: its asynchronous thread only adds CPU time and competes for the lock."""
    return RmBench(f"plugin-{name}", phase, (PLUGIN,), size), RmBench(f"hadoop-{name}", phase, (ON_HEARTBEATS,), size)


PLUGIN_FILL, HADOOP_FILL = against_stock("fill", "fill", "--leaves 1")
PLUGIN_NODES_1K, HADOOP_NODES_1K = against_stock("register-1k", "register", "--timed-nodes 1000")
PLUGIN_NODES_5K, HADOOP_NODES_5K = against_stock(
    "register-5k", "register", "--nodes 5000 --timed-nodes 5000 --leaves 1000"
)


def against_jar(jar: Path) -> Target:
    """The plugin's churn beside that of another build of it."""
    return Target(PLUGIN_CHURN, "rate", "at least", 0.95, replace(PLUGIN_CHURN, name="baseline-churn", jar=jar))


def against_play(search: Search) -> Target:
    return Target(search, "seconds", "at most", 5, HadoopPlay(search.name.replace("tune", "hadoop-play", 1), search))


def pack_targets(pack: Path) -> list[Target]:
    """A search on each case of a pack whose cases have a policy.json."""

    def search(case: Case) -> Search:
        return Search(f"tune-{case['name']}", lambda _: case["files"])

    return [against_play(search(case)) for case in load(pack)]


def shape_targets(scheduler: str, times_plain: int) -> list[Target]:
    cases = {
        (name, scale): Command(f"shape-{scheduler}-{name}-x{scale}", SIMULATE_UNDER + scheduler, partial(shape, scale))
        for name, shape in SHAPES.items()
        for scale in (1, 10)
    }
    targets = []
    for (name, scale), case in cases.items():
        if scale == 10:
            targets.append(Target(case, "seconds", "at most", 15, cases[name, 1]))
        if name != "plain":
            targets.append(Target(case, "seconds", "at most", times_plain, cases["plain", scale]))
    return targets


def saturation_target(scheduler: str) -> Target:
    case = Command(f"saturate-{scheduler}", f"simulate . --saturate --scheduler {scheduler}", CHECK_1K.inputs)
    return Target(case, "seconds", "at most", 10)


TARGETS = [
    Target(CHECK_1K, "speed", "at least", 300, HADOOP_START),
    Target(CHECK_10K, "seconds", "at most", 12, CHECK_1K),
    Target(CHECK_10K, "megabytes", "at most", 150),
    Target(SIMULATE_1K, "rate", "at least", 100, HADOOP_CHURN),
    Target(SIMULATE_10K, "rate", "at least", 0.5, SIMULATE_1K),
    Target(SIMULATE_10K, "megabytes", "at most", 500),
    Target(SIMULATE_HARD, "rate", "at least", 25, HADOOP_CHURN),
    Target(SIMULATE_PREEMPT, "rate", "at least", 0.5, SIMULATE_1K),
    Target(SIMULATE_RECLAIM, "rate", "at least", 0.5, SIMULATE_WAVES),
    Target(SIMULATE_UNFIT, "seconds", "at most", 1.2, SIMULATE_1K),
    Target(GANG_1K, "seconds", "at most", 0.022),
    Target(GANG_10K, "seconds", "at most", 15, GANG_1K),
    Target(STOCK_1K, "rate", "at least", 25, HADOOP_CHURN),
    *shape_targets("capsched", 5),
    *shape_targets("stock", 10),
    saturation_target("capsched"),
    saturation_target("stock"),
    Target(LOG_READ, "speed", "at least", 0.2, LOG_GREP),
    Target(LOG_NOISY, "megabytes", "at most", 1.2, LOG_READ),
    Target(Report("report-20k", partial(weighted_siblings, 20_000)), "seconds", "at most", 12, REPORT_2K),
    Target(Report("report-labels", partial(on_labels, leaves=1_000, labels=50)), "page_megabytes", "at most", 10),
    Target(RECHECK, "seconds", "at most", 3, CHECK_1K),
    Target(RECHECK, "page_megabytes", "at most", 4),
    Target(TYPING, "seconds", "at most", 1, RECHECK),
    Target(TYPING, "seconds", "at most", 0.05),
    Target(WorkbenchEdit("workbench-changes", CHECK_1K, "changes"), "seconds", "at most", 0.3),
    against_play(TUNE_SMALL),
    Target(TUNE_DAY, "seconds", "at most", 60),
    Target(TUNE_DAY, "speed", "at least", 1.7, TUNE_DAY_ALONE),
    Target(PLUGIN_CHURN, "rate", "at least", 1.4, HADOOP_CHURN),
    Target(PLUGIN_CHURN, "least_share", "at least", 0.95),
    Target(PLUGIN_CHURN, "lock_ms", "at most", 20),
    Target(PLUGIN_FILL, "rate", "at least", 3, HADOOP_FILL),
    Target(PLUGIN_FILL, "lock_ms", "at most", 20),
    Target(PLUGIN_NODES_1K, "speed", "at least", 5, HADOOP_NODES_1K),
    Target(PLUGIN_NODES_5K, "speed", "at least", 40, HADOOP_NODES_5K),
]
