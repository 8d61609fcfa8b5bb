"""The cluster that all scenarios share, and the words that they are written in.

Eight nodes of 8 units (1024 MB and 1 vcore) and 2 GPUs, counted in thousandths:
s6 = {s4 = {s0 = {n0, n1}, s1 = {n2, n3}}, s5 = {s2 = {n4, n5}, s3 = {n6, n7}}}
"""

from collections.abc import Callable, Iterable
from typing import Any

from ..cases import DOMINANT, PREFIX, Case, Json

GPU = "example.com/gpu"
S4, S5 = {"n0", "n1", "n2", "n3"}, {"n4", "n5", "n6", "n7"}
RACKS = [{f"n{i}", f"n{i + 1}"} for i in (0, 2, 4, 6)]
WEIGHTS = {"a": "1w", "b": "3w"}


def units(n: int) -> Json:
    return {"memory-mb": 1024 * n, "vcores": n}


def app(name: str, count: int, size: int, queue: str = "a", submit_ms: int = 1000, **request: Any) -> Json:
    return {
        "name": name,
        "user": name,
        "queue": queue,
        "master": None,
        "submit_ms": submit_ms,
        "requests": [{"count": count, "resources": units(size), **request}],
    }


def job(count: int, size: int, tier: int | None = None, running_on: Iterable[str] = (), **gang: Any) -> Json:
    ceiling = {"mode": "hard", "tier": tier} if tier else {}
    return app("job", count, size, gang={**ceiling, **gang}, running_on=list(running_on))


def load(**used: int) -> Json:
    return app("load", sum(used.values()), 1, submit_ms=0, running_on=[n for n, k in used.items() for _ in range(k)])


def gpus(name: str, count: int, submit_ms: int, **request: Any) -> Json:
    return app(name, count, 1, submit_ms=submit_ms, **{"resources": {**units(1), GPU: "1000m"}, "gang": {}, **request})


def queue_keys(queues: dict[str, str], more: dict[str, str]) -> dict[str, str]:
    keys = {PREFIX + "resource-calculator": DOMINANT}
    for path, weight in queues.items():
        parent, name = f"root.{path}".rsplit(".", 1)
        keys[f"{PREFIX}{parent}.queues"] = f"{keys.get(f'{PREFIX}{parent}.queues', '')},{name}".strip(",")
        keys |= {f"{PREFIX}root.{path}.capacity": weight, f"{PREFIX}root.{path}.user-limit-factor": "-1"}
    return keys | more


def files(
    apps: list[Json],
    states: dict[str, str] | None = None,
    events: Iterable[Json] = (),
    queues: dict[str, str] | None = None,
    keys: dict[str, str] | None = None,
    next_keys: dict[str, str] | None = None,
    preempt: bool = False,
) -> Json:
    nodes = [
        {
            "name": f"n{i}",
            "rack": f"/s6/s{4 + i // 4}/s{i // 2}",
            "resources": {**units(8), GPU: 2000},
            "state": (states or {}).get(f"n{i}", "RUNNING"),
        }
        for i in range(8)
    ]
    made: Json = {"cluster.json": {"nodes": nodes}, "workload.json": {"apps": apps, "events": list(events)}}
    for folder, more in [("", keys or {})] + ([("next/", next_keys)] if next_keys else []):
        made[folder + "capacity-scheduler.xml"] = queue_keys(queues or {"a": "1w"}, more)
        made[folder + "resource-types.xml"] = {"yarn.resource-types": GPU, f"yarn.resource-types.{GPU}.units": "m"}
        made[folder + "yarn-site.xml"] = {
            "yarn.scheduler.maximum-allocation-vcores": "8",
            "yarn.resourcemanager.scheduler.monitor.enable": str(preempt).lower(),
        }
    return made


class Outcome:
    """The result of `capsched simulate`, by application name."""

    def __init__(self, result: Json) -> None:
        self.result = result
        self.apps = {entry["name"]: entry for entry in result["apps"]}
        self.nodes: dict[str, int] = self.apps.get("job", {}).get("nodes", {})

    def counts(self, *names: str) -> tuple[int, ...]:
        return tuple(self.apps[name]["containers"] for name in names)

    def within(self, count: int, *domains: set[str]) -> bool:
        return sum(self.nodes.values()) == count and any(set(self.nodes) <= domain for domain in domains)

    def inside(self, domain: set[str]) -> int:
        return sum(count for node, count in self.nodes.items() if node in domain)

    def waits(self, name: str = "job") -> bool:
        return self.counts(name) == (0,) and bool(self.apps[name]["waiting"])

    def total_vcores(self) -> int:
        return int(self.result["queues"][0]["partitions"][""]["min"]["vcores"])


def scenario(name: str, given: Json, want: str, holds: Callable[[Outcome], bool]) -> Case:
    return {"name": name, "files": given, "want": want, "holds": holds}


def node_event(node: str, state: str) -> Json:
    return {"at_ms": 5000, "node": node, "state": state}
