"""Sets aside what Hadoop itself does not answer repeatably."""

import copy

from .cases import Case, Files, Json, is_refresh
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


def reshaped(original: Files) -> Files:
    """The same totals on twice the nodes, with siblings reversed."""
    files = copy.deepcopy(original)
    files["cluster.json"]["nodes"] = [halved(group) for group in reversed(files["cluster.json"]["nodes"])]
    for keys in (file for name, file in files.items() if name.endswith("capacity-scheduler.xml")):
        keys |= {key: ",".join(reversed(value.split(","))) for key, value in keys.items() if key.endswith(".queues")}
    return files


def forget_unsteady(cases: list[Case], version: str) -> None:
    """Drops the answer to a workload that runs nothing, or that settles elsewhere when reshaped."""
    workloads = [case for case in accepted(cases, version) if "workload.json" in case["files"]]
    for case, other in zip(workloads, ask(version, [reshaped(case["files"]) for case in workloads]), strict=True):
        settled = case["expected"][version]["apps"]
        moved = any(settle_differences(case["files"]["workload.json"]["apps"], settled, other["apps"]))
        if moved or not any(app["containers"] for app in settled):
            del case["expected"][version]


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
