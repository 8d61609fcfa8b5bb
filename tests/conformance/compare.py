"""Lists the differences between Hadoop's answer (want) and capsched's (got)."""

import copy
from collections import Counter
from collections.abc import Iterator
from typing import Any

from .cases import Json

HADOOP_WARNINGS = {
    "QUEUE_ZERO_RESOURCE",
    "QUEUE_OVERUTILIZED",
    "QUEUE_EXCEEDS_MAX_RESOURCE",
    "QUEUE_MAX_RESOURCE_EXCEEDS_PARENT",
    "BRANCH_UNDERUTILIZED",
    "BRANCH_DOWNSCALED",
}
# Where Hadoop settles moves a little with the order of ties.
SLACK_CONTAINERS = 2
SLACK_SHARE = 0.03


def differences(where: str, want: Any, got: Any) -> Iterator[str]:
    """Fields that only capsched has are no difference."""
    if isinstance(want, dict) and isinstance(got, dict):
        for key, value in want.items():
            yield from differences(f"{where}/{key}", value, got.get(key))
    elif want != got:
        yield f"{where}: Hadoop {want!r}, capsched {got!r}"


def meaningful_figures(want: Json) -> Json:
    """By queue path. Under the memory-only calculator a master limit's other resources mean nothing."""
    queues = {queue["path"]: copy.deepcopy(queue) for queue in want["queues"]}
    if want["calculator"] != "DominantResourceCalculator":
        for partition in (p for queue in queues.values() for p in queue["partitions"].values() if "amLimit" in p):
            partition["amLimit"] = {"memory-mb": partition["amLimit"]["memory-mb"]}
    return queues


def queue_differences(want: Json, got: Json) -> Iterator[str]:
    wanted = meaningful_figures(want)
    found = {queue["path"]: queue for queue in got["queues"]}
    yield from differences("paths", sorted(wanted), sorted(found))
    yield from differences("", wanted, found)
    paths = list(found)
    if any("." in path and not any(path.startswith(f"{p}.") for p in paths[:i]) for i, path in enumerate(paths)):
        yield "a queue is listed before its parent"


def warning_differences(want: Json, got: Json) -> Iterator[str]:
    """Hadoop has no warnings in legacy mode; there, a queue that gets no memory must not pass in silence."""
    if want["warnings"] is not None:
        ours = {(d["code"], d["queue"]) for d in got["diagnostics"] if d["code"] in HADOOP_WARNINGS}
        yield from differences("warnings", sorted((w["code"], w["queue"]) for w in want["warnings"]), sorted(ours))
        return
    starved = [queue["path"] for queue in want["queues"] if queue["partitions"][""]["min"]["memory-mb"] == 0]
    if starved and "root" not in starved and not got["diagnostics"]:
        yield f"no diagnostic, though {starved[0]} is guaranteed no memory"


def guarantees(result: Json) -> Json:
    return {
        queue["path"]: {label: {"min": p["min"], "max": p["max"]} for label, p in queue["partitions"].items()}
        for queue in result["queues"]
    }


def containers(results: list[Json]) -> list[int]:
    return [result.get("containers", 0) for result in results]


def by_holder(apps: list[Json], results: list[Json]) -> Counter[str]:
    """Containers per application, and per user of a queue."""
    totals: Counter[str] = Counter()
    for app, count in zip(apps, containers(results), strict=True):
        totals[f"{app['user']} in {app['queue']}"] += count
        totals[app["name"]] += count
    return totals


def settle_differences(apps: list[Json], want: list[Json], got: list[Json]) -> Iterator[str]:
    """Exact where Hadoop meets all demand, and within the slack elsewhere."""
    yield from differences("verdicts", [app["verdict"] for app in want], [app["verdict"] for app in got])
    accepted = [(app, result) for app, result in zip(apps, want, strict=True) if result["verdict"] == "accepted"]
    if all(result.get("containers") == 1 + app["requests"][0]["count"] for app, result in accepted):
        yield from differences("containers", containers(want), containers(got))
    ours = by_holder(apps, got)
    for holder, count in by_holder(apps, want).items():
        if abs(count - ours[holder]) > max(SLACK_CONTAINERS, SLACK_SHARE * count):
            yield f"containers of {holder}: Hadoop {count}, capsched {ours[holder]}"
