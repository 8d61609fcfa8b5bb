"""A random queue tree, a cluster, and applications that arrive on it: what every timed family starts from."""

from dataclasses import dataclass
from random import Random

from ..conformance.cases import DOMINANT, PREFIX, Files, Json

MONITOR = "yarn.resourcemanager.scheduler.monitor.enable"
NODE = {"memory-mb": 65536, "vcores": 16}
NAMES = ["etl", "adhoc", "ml", "bi", "ops", "web", "risk", "logs"]
SIZES = [(2048, 1), (4096, 1), (4096, 1), (8192, 2), (16384, 4)]
LEAF_KEYS = {
    "user-limit-factor": ["1", "2", "4", "10"],
    "minimum-user-limit-percent": ["100", "100", "25", "50"],
    "maximum-am-resource-percent": ["0.1", "0.2", "0.3"],
    "ordering-policy": ["fifo", "fifo", "fair"],
}


@dataclass(frozen=True)
class Scale:
    """The last two are the means of the logarithms of an application's containers, and of their seconds."""

    span_ms: int
    leaves: tuple[int, int]
    nodes: tuple[int, int]
    log_count: float
    log_seconds: float


HOUR = Scale(3_600_000, (3, 6), (10, 24), 2.3, 4.6)
HALF_HOUR = Scale(1_800_000, (3, 4), (7, 10), 2.0, 4.3)


def size(memory: int, vcores: int) -> Json:
    return {"memory-mb": memory, "vcores": vcores}


def megabyte_ms(app: Json) -> int:
    return sum(r.get("tasks", r["count"]) * r["duration_ms"] * r["resources"]["memory-mb"] for r in app["requests"])


class Day:
    """One case under construction. `preempts` is the chance that preemption is on."""

    def __init__(self, rng: Random, scale: Scale, staged: bool, preempts: float) -> None:
        self.rng, self.scale, self.staged, self.preempts = rng, scale, staged, preempts
        names = rng.sample(NAMES, rng.randint(*scale.leaves))
        self.tree = {"root": names} if rng.random() < 0.5 else {"root": ["prod", *names[2:]], "root.prod": names[:2]}
        self.queues = [f"{parent}.{child}" for parent, children in self.tree.items() for child in children]
        self.leaves = [path for path in self.queues if path not in self.tree]
        self.common = {"resource-calculator": DOMINANT} if rng.random() < 0.5 else {}
        self.common["schedule-asynchronously.enable"] = "false"  # The player schedules on heartbeats.
        self.node_count = rng.randint(*scale.nodes)
        self.cluster: Json = {"nodes": [{"count": self.node_count, "resources": NODE}]}
        self.events: list[Json] = []
        self.extra: Files = {}
        self.configure()
        self.apps = self.arrivals()

    def configure(self) -> None:
        """Draws new capacities and limits for the same tree."""
        rng = self.rng
        preempts = self.preempts == 1 or (self.preempts > 0 and rng.random() < self.preempts)
        self.site = {"yarn.scheduler.maximum-allocation-mb": "16384", MONITOR: str(preempts).lower()}
        self.keys: dict[str, str] = {}
        for parent, children in self.tree.items():
            self.keys[f"{parent}.queues"] = ",".join(children)
            for child, share in zip(children, self.split(len(children)), strict=True):
                path = f"{parent}.{child}"
                self.keys[f"{path}.capacity"] = str(share)
                self.keys[f"{path}.maximum-capacity"] = str(rng.choice([100, 100, min(100, share + 30)]))
                if path in self.leaves:
                    self.keys |= {f"{path}.{key}": rng.choice(values) for key, values in LEAF_KEYS.items()}
        self.keys |= self.common

    def split(self, parts: int) -> list[int]:
        """Whole percentages of at least 10 that total 100."""
        shares = [10] * parts
        for _ in range((100 - 10 * parts) // 5):
            shares[self.rng.randrange(parts)] += 5
        return shares

    def work(self) -> Json:
        """One request; or, if staged, maps then reduces, or executors that share tasks."""
        rng = self.rng
        resources = size(*rng.choice(SIZES))
        count = max(1, min(150, round(rng.lognormvariate(self.scale.log_count, 1.0))))
        duration = 1000 * max(15, min(900, round(rng.lognormvariate(self.scale.log_seconds, 0.8))))
        first = {"count": count, "resources": resources, "duration_ms": duration}
        if not self.staged:
            return {"requests": [first]}
        if rng.random() < 0.5:
            reduces = {"count": max(1, count // 4), "resources": size(4096, 1), "duration_ms": duration * 3 // 2}
            stages = [{**first, "priority": 20}, {**reduces, "after": [0], "priority": 10}]
            return {"type": "MAPREDUCE", "requests": stages}
        return {"type": "SPARK", "requests": [{**first, "tasks": count * 8, "duration_ms": max(3000, duration // 8)}]}

    def arrivals(self) -> list[Json]:
        """Applications that would use 60 to 95% of the memory, in bursts per queue."""
        rng, span = self.rng, self.scale.span_ms
        popularity = [rng.uniform(1, 4) for _ in self.leaves]
        bursts = {leaf: [rng.randrange(span) for _ in range(3)] for leaf in self.leaves}
        budget = rng.uniform(0.6, 0.95) * self.node_count * NODE["memory-mb"] * span
        apps: list[Json] = []
        while budget > 0:
            leaf = rng.choices(self.leaves, popularity)[0]
            at = rng.randrange(span) if rng.random() < 0.6 else round(abs(rng.gauss(rng.choice(bursts[leaf]), 120_000)))
            user = f"{leaf.rsplit('.', 1)[1]}{rng.randrange(3)}"
            apps.append({"user": user, "queue": leaf, "submit_ms": at, "master": size(2048, 1), **self.work()})
            budget -= megabyte_ms(apps[-1])
        return [{"name": f"job{i}", **app} for i, app in enumerate(sorted(apps, key=lambda app: app["submit_ms"]))]

    def some(self, items: list[Json], share: float) -> list[Json]:
        return [item for item in items if self.rng.random() < share]

    def draw(self, choices: dict[str, list[str]], share: float, prefix: str = "") -> dict[str, str]:
        """A value for about that share of the keys."""
        return {prefix + key: self.rng.choice(values) for key, values in choices.items() if self.rng.random() < share}

    def single_nodes(self) -> list[Json]:
        """Gives each node an entry and a name of its own, in racks of about three."""
        if "count" in self.cluster["nodes"][0]:
            racks = self.node_count // 3
            self.cluster["nodes"] = [
                {"name": f"n{i}", "rack": f"/r{i % racks}", "resources": NODE} for i in range(self.node_count)
            ]
        nodes: list[Json] = self.cluster["nodes"]
        return nodes

    def configuration(self, folder: str = "") -> Files:
        return {
            f"{folder}capacity-scheduler.xml": {PREFIX + key: value for key, value in self.keys.items()},
            f"{folder}yarn-site.xml": self.site,
        }

    def files(self) -> Files:
        workload = {"apps": self.apps} | ({"events": self.events} if self.events else {})
        return {**self.configuration(), "cluster.json": self.cluster, "workload.json": workload, **self.extra}
