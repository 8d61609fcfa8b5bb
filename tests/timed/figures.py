"""How far a prediction is from Hadoop's two runs, how far those are from each other, and what is allowed."""

import statistics
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from math import inf

from ..conformance.cases import Case, Json

FEWEST_APPS = 10  # A leaf with fewer has no figures worth comparing.
FEWEST_PREEMPTIONS = 40  # In the two runs together.
FIGURES = ("mean", "p95", "preemptions")


@dataclass(frozen=True)
class Prediction:
    """Each application's end on the workload's clock, or None if it never ends."""

    finished_ms: list[int | None]
    preemptions: int


@dataclass(frozen=True)
class Error:
    """Both are shares of the mean of Hadoop's two runs."""

    figure: str
    ours: float
    hadoops: float


@dataclass(frozen=True)
class Spread:
    median: float
    p90: float

    def within(self, most: "Spread") -> bool:
        return self.median <= most.median and self.p90 <= most.p90


def percentile(values: list[float], share: float) -> float:
    return sorted(values)[round(share * (len(values) - 1))]


def spread(values: list[float]) -> Spread:
    return Spread(statistics.median(values), percentile(values, 0.9))


def as_played(apps: list[Json]) -> Prediction:
    return Prediction([app["finished_ms"] for app in apps], sum(app["preempted"] or 0 for app in apps))


def turnarounds(case: Case, run: Prediction) -> dict[tuple[str, str], float]:
    """By leaf and figure."""
    times = defaultdict(list)
    for app, finished in zip(case["files"]["workload.json"]["apps"], run.finished_ms, strict=True):
        times[app["queue"]].append(inf if finished is None else finished - app["submit_ms"])
    result = {}
    for leaf, values in times.items():
        if len(values) >= FEWEST_APPS:
            result[leaf, "mean"], result[leaf, "p95"] = statistics.fmean(values), percentile(values, 0.95)
    return result


def errors(case: Case, predicted: Prediction) -> Iterator[Error]:
    runs = [as_played(apps) for apps in case["played"]]
    ours, first, second = (turnarounds(case, run) for run in (predicted, *runs))
    rows = [(key[1], ours[key], first[key], second[key]) for key in first]
    if sum(run.preemptions for run in runs) >= FEWEST_PREEMPTIONS:
        rows.append(("preemptions", predicted.preemptions, runs[0].preemptions, runs[1].preemptions))
    for figure, value, one, other in rows:
        if (truth := (one + other) / 2) != inf:
            yield Error(figure, abs(value - truth) / truth, abs(one - other) / truth)


def allowed(figure: str, from_log: bool, hadoops: Spread) -> Spread:
    """From a workload file, that is little more than Hadoop's own noise."""
    if figure == "preemptions":
        return Spread(0.4 if from_log else 1.3 * hadoops.median + 0.1, inf)
    if from_log:
        return Spread(0.04, 0.12 if figure == "mean" else 0.25)
    return Spread(1.3 * hadoops.median + 0.005, 1.3 * hadoops.p90 + 0.02)
