"""Users and queues that compete for a cluster."""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

from ..cases import DOMINANT, Files, Json
from .draft import USERS, Draft

SIZE = {"memory-mb": 2048, "vcores": 1}
NODE = {"memory-mb": 65536, "vcores": 32}
LEAF_KEYS = {
    "user-limit-factor": ["0.5", "2", "10", "-1"],
    "minimum-user-limit-percent": ["20", "34", "50"],
    "ordering-policy": ["fair"],
    "maximum-am-resource-percent": ["0.01", "0.5"],
    "max-parallel-apps": ["2"],
}


@dataclass
class Contest:
    """Masters start at once and make their requests at 60 s. Containers are counted at 100 s."""

    made: Draft
    mode: str
    apps: list[Json]
    events: list[Json] = field(default_factory=list)
    extra: Files = field(default_factory=dict)

    def some_apps(self, share: float) -> list[Json]:
        return [app for app in self.apps if self.made.rng.random() < share]

    def set_some(self, paths: list[str], choices: dict[str, list[str]], share: float) -> None:
        rng = self.made.rng
        self.made.keys |= {
            f"{path}.{key}": rng.choice(values)
            for path in paths
            for key, values in choices.items()
            if rng.random() < share
        }

    def places(self) -> list[str]:
        """Adds two racks, and a named node in each, to the default partition."""
        if not any("name" in group for group in self.made.nodes):
            for rack in ("a", "b"):
                self.made.nodes += [
                    {"count": self.made.rng.randint(1, 3), "rack": f"/{rack}", "resources": NODE},
                    {"name": f"in-{rack}", "rack": f"/{rack}", "resources": NODE},
                ]
        return ["/a", "/b", "in-a", "in-b"]


def queue_priorities(contest: Contest) -> None:
    tree = contest.made.tree
    contest.set_some([path for path in tree if tree[path]], {"ordering-policy": ["priority-utilization"]}, 0.8)
    contest.set_some(list(tree)[1:], {"priority": ["1", "2", "5"]}, 0.6)


def app_priorities(contest: Contest) -> None:
    contest.made.site["yarn.cluster.max-application-priority"] = "5"
    contest.set_some(contest.made.leaves(), {"default-application-priority": ["2"]}, 0.3)
    for app in contest.some_apps(0.7):
        app |= {"priority": contest.made.rng.choice([0, 1, 3, 5, 9]), "queue": contest.apps[0]["queue"]}


def user_weights(contest: Contest) -> None:
    weights = {f"user-settings.{user}.weight": ["0", "0.5", "1.5", "2"] for user in USERS[:3]}
    contest.set_some(list(contest.made.tree), weights, 0.3)
    contest.set_some(contest.made.leaves(), {"minimum-user-limit-percent": ["10", "25", "50"]}, 1)
    for app in contest.some_apps(0.5):
        app["queue"] = contest.apps[0]["queue"]


def size_weights(contest: Contest) -> None:
    keys = {"ordering-policy": ["fair"], "ordering-policy.fair.enable-size-based-weight": ["true"]}
    contest.set_some(contest.made.leaves(), keys, 1)
    for app in contest.some_apps(0.7):
        app |= {key: contest.apps[0][key] for key in ("queue", "user")}


def shared_labels(contest: Contest) -> None:
    labels = contest.made.labels
    contest.extra["cluster.json"] = {
        "labels": [{"name": label, "exclusive": label != labels[0]} for label in labels],
        "nodes": contest.made.nodes,
    }
    for app in contest.some_apps(0.5):
        app["requests"][0]["label"] = ""


def created_queues(contest: Contest) -> None:
    made = contest.made
    parent = made.rng.choice(made.leaves())
    made.keys = {
        key: value for key, value in made.keys.items() if not key.startswith(f"{parent}.") or key.endswith("capacity")
    }
    if contest.mode == "percent":
        made.keys |= {f"{parent}.auto-create-child-queue.enabled": "true", "queue-mappings": f"u:%user:{parent}.%user"}
        template, capacities, queues = "leaf-queue-template", ["25", "40", "60"], ["default"]
    else:
        made.keys[f"{parent}.auto-queue-creation-v2.enabled"] = "true"
        template, capacities = "auto-queue-creation-v2.leaf-template", ["1w", "3w"]
        queues = [f"{parent}.{name}" for name in ("x", "y", "group.x", "group.z")]
    contest.set_some([f"{parent}.{template}"], {"capacity": capacities}, 1)
    contest.set_some([f"{parent}.{template}"], {**LEAF_KEYS, "maximum-capacity": ["70"]}, 0.3)
    for app in contest.apps:
        if app["queue"] == parent or made.rng.random() < 0.4:
            app["queue"] = made.rng.choice(queues)


def blacklists(contest: Contest) -> None:
    places = ["/default-rack", *contest.places()]
    for app in contest.some_apps(0.4):
        app["blacklist"] = contest.made.rng.sample(places, 2)


def locality(contest: Contest) -> None:
    """Hadoop never serves a request that is confined to a rack, so only those for a node may be strict."""
    rng, places = contest.made.rng, contest.places()
    for app in contest.some_apps(0.4):
        place = rng.choice(places)
        relax = place.startswith("/") or rng.random() < 0.4
        app["requests"][0] |= {"prefer": [place], "relax_locality": relax, "label": ""}


def lifetimes(contest: Contest) -> None:
    keys = {"maximum-application-lifetime": ["90", "500"], "default-application-lifetime": ["80", "90"]}
    contest.set_some(list(contest.made.tree)[1:], keys, 0.3)


def mixed_sizes(contest: Contest) -> None:
    contest.made.keys["resource-calculator"] = DOMINANT
    for app in contest.apps:
        memory, vcores = contest.made.rng.choice([(1024, 1), (2048, 1), (4096, 1), (1024, 2), (4096, 2), (8192, 4)])
        app["requests"][0]["resources"] = {"memory-mb": memory, "vcores": vcores}


def reloads(contest: Contest) -> None:
    made, before = contest.made, dict(contest.made.keys)
    made.assign(contest.mode)
    contest.set_some(made.leaves(), LEAF_KEYS, 0.25)
    contest.extra |= {name: file for name, file in made.files("next/").items() if name.startswith("next/")}
    contest.events.append({"at_ms": 70000, "reload": "next"})
    made.keys = before


Feature = Callable[[Contest], None]
# They apply in this order. A reload is last, so that its files have the others' keys.
FEATURES: list[Feature] = [
    queue_priorities,
    app_priorities,
    user_weights,
    size_weights,
    shared_labels,
    blacklists,
    locality,
    lifetimes,
    mixed_sizes,
    created_queues,
    reloads,
]


def application(made: Draft, name: str) -> Json:
    rng = made.rng
    request = {"count": rng.choice([10, 40, 400, 400]), "resources": SIZE, "after_ms": 60000}
    return {
        "name": name,
        "user": rng.choice(USERS[:4]),
        "queue": rng.choice(made.leaves()),
        "master": SIZE,
        "requests": [{**request, "label": rng.choice(["", *made.labels])}],
    }


def steady(rng: Random, features: list[Feature]) -> Files:
    """Endless containers, of one size unless a feature says otherwise: the limits decide where they settle."""
    made = Draft(rng, labels=shared_labels in features or rng.random() < 0.25, depth=2)
    # The oracle has no clock, so every delay must be over well before the next event.
    made.site["yarn.resourcemanager.nodemanagers.heartbeat-interval-ms"] = "10"
    for group in made.nodes:
        group |= {"count": rng.randint(4, 12), "resources": NODE}
    mode = rng.choice(["percent", "percent", "weight", "absolute", "mixed"])
    if mode == "mixed":
        made.keys["legacy-queue-mode.enabled"] = "false"
    made.assign(mode)
    contest = Contest(made, mode, [application(made, f"app{i}") for i in range(rng.randint(2, 12))])
    contest.set_some(made.leaves(), LEAF_KEYS, 0.35)
    for feature in sorted(features, key=FEATURES.index):
        feature(contest)
    return {**made.files(), "workload.json": {"apps": contest.apps, "events": contest.events}, **contest.extra}


def steady_pair(rng: Random) -> Files:
    return steady(rng, rng.sample(FEATURES, 2))
