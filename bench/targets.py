"""The benchmark's cases, and what each must reach."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

from .scale import files, gang_files, hard_files, preempting_files, unfit_files
from .subjects import Command, HadoopChurn, HadoopStart, Subject


@dataclass(frozen=True)
class Target:
    """A bound on one of a case's figures, or on its ratio to the same figure of `relative_to`."""

    case: Command
    figure: Literal["seconds", "speed", "rate", "megabytes"]
    side: Literal["at least", "at most"]
    bound: float
    relative_to: Subject | None = None

    def met_by(self, value: float) -> bool:
        return value >= self.bound if self.side == "at least" else value <= self.bound


CHECK = "check ."
SIMULATE = "simulate . --workload workload.json"

CHECK_1K = Command("check-1k", CHECK, partial(files, nodes=1_000, leaves=1_000, apps=0))
CHECK_10K = Command("check-10k", CHECK, partial(files, nodes=1_000, leaves=10_000, apps=0))
SIMULATE_1K = Command("simulate-1k", SIMULATE, partial(files, nodes=1_000, leaves=100, apps=1_000))
SIMULATE_10K = Command("simulate-10k", SIMULATE, partial(files, nodes=10_000, leaves=1_000, apps=10_000))
SIMULATE_HARD = Command("simulate-hard", SIMULATE, partial(hard_files, nodes=1_000, leaves=100, apps=1_000))
SIMULATE_PREEMPT = Command("simulate-preempt", SIMULATE, partial(preempting_files, nodes=1_000, leaves=100, apps=1_000))
SIMULATE_UNFIT = Command("simulate-unfit", SIMULATE, partial(unfit_files, nodes=1_000, leaves=100, apps=1_000))
GANG_1K = Command("gang-1k", SIMULATE, partial(gang_files, nodes=1_000))
GANG_10K = Command("gang-10k", SIMULATE, partial(gang_files, nodes=10_000))
HADOOP_START = HadoopStart("hadoop-start", CHECK_1K.inputs)
HADOOP_CHURN = HadoopChurn("hadoop-churn")

TARGETS = [
    Target(CHECK_1K, "speed", "at least", 500, HADOOP_START),
    Target(CHECK_10K, "seconds", "at most", 12, CHECK_1K),
    Target(CHECK_10K, "megabytes", "at most", 150),
    Target(SIMULATE_1K, "rate", "at least", 100, HADOOP_CHURN),
    Target(SIMULATE_10K, "rate", "at least", 0.5, SIMULATE_1K),
    Target(SIMULATE_10K, "megabytes", "at most", 500),
    Target(SIMULATE_HARD, "rate", "at least", 25, HADOOP_CHURN),
    Target(SIMULATE_PREEMPT, "rate", "at least", 0.5, SIMULATE_1K),
    Target(SIMULATE_UNFIT, "seconds", "at most", 1.2, SIMULATE_1K),
    Target(GANG_1K, "seconds", "at most", 0.022),
    Target(GANG_10K, "seconds", "at most", 15, GANG_1K),
]
