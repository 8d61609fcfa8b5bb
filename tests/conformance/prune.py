"""Sets aside what Hadoop itself does not answer repeatably."""

import copy
from collections.abc import Callable
from random import Random

from .cases import PREFIX, Case, Files, Json, is_refresh
from .compare import guarantees, settle_differences
from .oracle import ask

ROUNDING = 4  # In a resource's own unit: what the order of siblings alone can move a figure by.


def accepted(cases: list[Case], version: str) -> list[Case]:
    return [case for case in cases if case["expected"].get(version, {}).get("verdict") == "accepted"]


def halved(group: Json) -> Json:
    """A workload may name a node that has a name, so that one stays whole."""
    if "name" in group:
        return group
    return {**group, "count": group["count"] * 2, "resources": {name: n // 2 for name, n in group["resources"].items()}}


def scheduler_keys(files: Files) -> list[Json]:
    return [file for name, file in files.items() if name.endswith("capacity-scheduler.xml")]


def reshaped(original: Files) -> Files:
    """The same totals on twice the nodes, with siblings reversed."""
    files = copy.deepcopy(original)
    files["cluster.json"]["nodes"] = [halved(group) for group in reversed(files["cluster.json"]["nodes"])]
    for keys in scheduler_keys(files):
        keys |= {key: ",".join(reversed(value.split(","))) for key, value in keys.items() if key.endswith(".queues")}
    return files


def hurried(original: Files) -> Files:
    """A heartbeat starts up to four containers, and not one."""
    files = copy.deepcopy(original)
    for keys in scheduler_keys(files):
        keys[f"{PREFIX}per-node-heartbeat.maximum-offswitch-assignments"] = "4"
    return files


def shuffled(original: Files) -> Files:
    """The same nodes, whose heartbeats come in another order."""
    files = copy.deepcopy(original)
    groups = files["cluster.json"]["nodes"]
    nodes = [
        {**group, "count": 1} if "count" in group else group for group in groups for _ in range(group.get("count", 1))
    ]
    Random(1).shuffle(nodes)
    files["cluster.json"]["nodes"] = nodes
    return files


def jittered(original: Files) -> Files:
    """The nodes report in a new order in each round."""
    return {**original, "heartbeats.json": {"seed": 1}}


def workloads(cases: list[Case], version: str) -> list[Case]:
    return [case for case in accepted(cases, version) if "workload.json" in case["files"]]


def moving(cases: list[Case], version: str, change: Callable[[Files], Files]) -> list[Case]:
    """The cases that Hadoop settles elsewhere after the change."""
    return [
        case
        for case, other in zip(cases, ask(version, [change(case["files"]) for case in cases]), strict=True)
        if any(
            settle_differences(case["files"]["workload.json"]["apps"], case["expected"][version]["apps"], other["apps"])
        )
    ]


def forget_unsteady(cases: list[Case], version: str) -> None:
    """Drops the answer to a workload that runs nothing, or that settles elsewhere when reshaped."""
    for case in workloads(cases, version):
        if not any(app["containers"] for app in case["expected"][version]["apps"]):
            del case["expected"][version]
    for case in moving(workloads(cases, version), version, reshaped):
        del case["expected"][version]


def mark_packing(cases: list[Case], version: str) -> None:
    """Marks a workload `moves_with_packing` if smaller nodes, their order or hurry make it settle elsewhere."""
    changes: list[Callable[[Files], Files]] = [lambda files: reshaped(reshaped(files)), hurried, shuffled, jittered]
    for change in changes:
        unmarked = [case for case in workloads(cases, version) if not case.get("moves_with_packing")]
        for case in moving(unmarked, version, change):
            case["moves_with_packing"] = True


def figures(answer: Json) -> dict[tuple[str, ...], int]:
    return {
        (path, label, side, name): amount
        for path, labels in guarantees(answer).items()
        for label, sides in labels.items()
        for side, amounts in sides.items()
        for name, amount in amounts.items()
    }


def mark_stale(cases: list[Case], version: str) -> None:
    """Marks a refresh `verdict_only` where its figures are more than rounding away from a fresh start's."""
    refreshed = [case for case in accepted(cases, version) if is_refresh(case)]
    starts = [
        {name: file for name, file in case["files"].items() if not name.startswith("before/")} for case in refreshed
    ]
    for case, start in zip(refreshed, ask(version, starts), strict=True):
        after, anew = figures(case["expected"][version]), figures(start) if "queues" in start else {}
        if after.keys() != anew.keys() or any(abs(after[key] - anew[key]) > ROUNDING for key in after):
            case["verdict_only"] = True
