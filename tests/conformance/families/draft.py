"""A random queue tree with its capacities, limits and cluster: what every family starts from."""

from itertools import pairwise
from random import Random
from typing import Any

from ..cases import DOMINANT, PREFIX, Files, Json

GPU = "yarn.io/gpu"
NAMES = [
    "etl",
    "adhoc",
    "ml",
    "prod",
    "dev",
    "bi",
    "ops",
    "web",
    "risk",
    "logs",
    "team-a",
    "team_b",
    "q1",
    "q2",
    "default",
]
USERS = ["alice", "bob", "carol", "dave", "first.last"]
GROUPS = ["etl", "ml", "ops", "staff", "dev"]
Tree = dict[str, list[str]]


class Draft:
    """One configuration and its cluster, under construction."""

    def __init__(
        self, rng: Random, labels: bool = False, gpu: bool = False, depth: int = 3, with_default: bool = False
    ) -> None:
        self.rng = rng
        self.with_default = with_default
        self.keys: dict[str, str] = {}
        self.site: dict[str, str] = {}
        self.gpu = gpu
        self.labels = rng.sample(["x", "y", "hi-mem"], rng.randint(1, 2)) if labels else []
        self.tree: Tree = {}
        self.grow("root", depth)
        self.nodes = [self.node_group(label) for label in ["", *self.labels]]
        if gpu or rng.random() < 0.5:
            self.keys["resource-calculator"] = DOMINANT

    def grow(self, path: str, depth: int) -> None:
        self.tree[path] = []
        if path == "root" or (depth > 0 and path != "root.default" and self.rng.random() < 0.4):
            names = self.rng.sample(
                NAMES[:-1] if self.with_default else NAMES, self.rng.randint(2 if path == "root" else 1, 4)
            )
            if self.with_default and path == "root":
                names[0] = "default"
            self.keys[f"{path}.queues"] = ",".join(names)
            self.tree[path] = [f"{path}.{name}" for name in names]
            for child in self.tree[path]:
                self.grow(child, depth - 1)

    def node_group(self, label: str) -> Json:
        rng = self.rng
        resources = {
            "memory-mb": rng.choice([8192, 24576, 57344, 65536, 122880, 393216, 8000000]),
            "vcores": rng.choice([4, 8, 15, 32, 96, 2000]),
        }
        if self.gpu:
            resources[GPU] = rng.choice([1, 4, 8])
        return {"count": rng.randint(1, 7), "resources": resources, **({"label": label} if label else {})}

    def total(self, label: str) -> dict[str, float]:
        group = next(g for g in self.nodes if g.get("label", "") == label)
        return {name: amount * group["count"] for name, amount in group["resources"].items()}

    def leaves(self) -> list[str]:
        return [path for path, children in self.tree.items() if not children]

    def split(self, parts: int) -> list[float]:
        scale = self.rng.choice([1, 1, 10, 1000])
        cuts = sorted(self.rng.randint(0, 100 * scale) for _ in range(parts - 1))
        return [(b - a) / scale for a, b in pairwise([0, *cuts, 100 * scale])]

    def vector(self, entries: dict[str, Any]) -> str:
        return "[" + ",".join(f"{name.replace('memory-mb', 'memory')}={v}" for name, v in entries.items()) + "]"

    def assign(self, mode: str) -> None:
        for label in ["", *self.labels]:
            infix = f".accessible-node-labels.{label}" if label else ""
            if label and self.rng.random() < 0.9:
                whole = self.vector({k: int(v) for k, v in self.total(label).items()})
                self.keys[f"root{infix}.capacity"] = whole if mode == "absolute" and self.rng.random() < 0.3 else "100"
            self.assign_children("root", infix, mode, self.total(label))

    def assign_children(self, parent: str, infix: str, mode: str, room: dict[str, float]) -> None:
        rng = self.rng
        children = self.tree[parent]
        if infix and len(children) > 1 and rng.random() < 0.4:
            children = children[1:]
        kind = rng.choice(["percent", "weight", "absolute"]) if mode == "levels" else mode
        stretch = rng.choice([0.5, 0.9, 1, 1, 1.6 if parent == "root" or mode == "mixed" else 1])
        # A leaf draws one share too, which it does not use.
        for child, share in zip(children, self.split(len(children)), strict=False):
            own = {name: amount * share / 100 * stretch for name, amount in room.items()}
            form = rng.choice(["percent", "weight", "absolute", "vector", "vector"]) if kind == "mixed" else kind
            self.keys[f"{child}{infix}.capacity"] = self.minimum(form, share, own)
            if rng.random() < 0.45:
                maximum = self.maximum(form, share, own, room)
                self.keys[f"{child}{infix}.maximum-capacity"] = "100" if infix and maximum == "-1" else maximum
            self.assign_children(child, infix, mode, own)

    def minimum(self, form: str, share: float, own: dict[str, float]) -> str:
        weight = f"{self.rng.choice([0, 0.5, 1, 1, 2, 3, 7, 10, 25.5])}w"
        if form == "vector":
            return self.vector(
                {
                    name: self.rng.choice([int(amount), f"{share:g}%", f"{self.rng.randint(1, 6)}w"])
                    for name, amount in own.items()
                }
            )
        if form == "absolute":
            return self.vector({name: int(amount) for name, amount in own.items()})
        return weight if form == "weight" else f"{share:g}"

    def maximum(self, form: str, share: float, own: dict[str, float], room: dict[str, float]) -> str:
        rng = self.rng
        if form == "vector":
            return self.vector(
                {
                    name: rng.choice([int(amount * rng.uniform(0.3, 1.3)), f"{rng.randint(10, 100)}%"])
                    for name, amount in room.items()
                }
            )
        if form == "absolute":
            return self.vector({name: int(max(own[name], room[name] * rng.uniform(0.5, 1))) for name in room})
        return rng.choice(["100", "-1", str(rng.randint(min(100, int(share) + 1), 100))])

    def add_limits(self) -> None:
        rng = self.rng
        choices = {
            "maximum-applications": ["50", "1000", "25000"],
            "maximum-am-resource-percent": ["0.05", "0.2", "0.5", "1"],
            "user-limit-factor": ["0.5", "1", "2", "10", "-1"],
            "minimum-user-limit-percent": ["10", "25", "50", "100"],
            "maximum-allocation-mb": ["2048", "4096"],
            "maximum-allocation-vcores": ["2", "4"],
        }
        for key in ["maximum-applications", "maximum-am-resource-percent"]:
            if rng.random() < 0.4:
                self.keys[key] = rng.choice(choices[key])
        if rng.random() < 0.1:
            self.keys["global-queue-max-application"] = "300"
        for path in list(self.tree)[1:]:
            for key, values in choices.items():
                if rng.random() < 0.12:
                    self.keys[f"{path}.{key}"] = rng.choice(values)
        if rng.random() < 0.3:
            self.site["yarn.scheduler.minimum-allocation-mb"] = rng.choice(["256", "512", "2048"])
            self.site["yarn.scheduler.maximum-allocation-mb"] = rng.choice(["16384", "65536"])

    def files(self, folder: str = "") -> Files:
        files: dict[str, Any] = {f"{folder}capacity-scheduler.xml": {PREFIX + k: v for k, v in self.keys.items()}}
        if self.site:
            files[f"{folder}yarn-site.xml"] = dict(self.site)
        if self.gpu:
            files[f"{folder}resource-types.xml"] = {"yarn.resource-types": GPU}
        return {**files, "cluster.json": {"nodes": self.nodes}}


def draft(rng: Random, mode: str, **shape: Any) -> Draft:
    made = Draft(rng, **{"labels": rng.random() < 0.35, "gpu": rng.random() < 0.15, **shape})
    if mode == "mixed" or rng.random() < 0.15:
        made.keys["legacy-queue-mode.enabled"] = "false"
    made.assign(mode)
    return made
