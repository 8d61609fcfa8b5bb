"""What a timed family adds to a day, apart from preemption."""

from ..conformance.cases import DOMINANT
from ..conformance.families.draft import GPU
from .day import Day, size

LABEL_KEY = "accessible-node-labels"
LOCALITY_KEYS = {
    "node-locality-delay": ["-1", "0", "3", "6"],
    "rack-locality-additional-delay": ["0", "4", "20"],
    "rack-locality-full-reset": ["false"],
}
HEARTBEAT_KEYS = {
    "maximum-offswitch-assignments": ["2", "4", "100"],
    "maximum-container-assignments": ["-1", "1", "3"],
    "multiple-assignments-enabled": ["true", "false"],
}
FAILED_STATES = ["UNHEALTHY", "UNHEALTHY", "LOST", "LOST", "DECOMMISSIONING", "DECOMMISSIONING", "SHUTDOWN"]


def share_label(day: Day, label: str, leaves: list[str]) -> None:
    """Gives those leaves and their ancestors access to the label, and all of its capacity."""
    day.keys[f"root.{LABEL_KEY}.{label}.capacity"] = "100"
    for parent, children in day.tree.items():
        paths = [f"{parent}.{child}" for child in children]
        holders = [path for path in paths if any(f"{leaf}.".startswith(f"{path}.") for leaf in leaves)]
        for path, share in zip(holders, day.split(len(holders)) if holders else [], strict=True):
            day.keys[f"{path}.{LABEL_KEY}"] = f"{day.keys[f'{path}.{LABEL_KEY}']},{label}".strip(" ,")
            day.keys[f"{path}.{LABEL_KEY}.{label}.capacity"] = str(share)
            if path in leaves:
                own = {"maximum-capacity": [str(min(100, share + 40))], "maximum-am-resource-percent": ["0.3"]}
                day.keys |= day.draw(own, 0.3, f"{path}.{LABEL_KEY}.{label}.")


def labels(day: Day) -> None:
    """One or two labels, which applications ask for, with or without their AMs, or get by their queue's default."""
    rng, nodes = day.rng, day.single_nodes()
    names = ["x", "y"] if len(nodes) > 7 and rng.random() < 0.4 else ["x"]
    each = 2 if len(names) == 2 else len(nodes) // 3
    day.cluster["labels"] = [{"name": name, "exclusive": rng.random() < 0.4} for name in names]
    day.keys |= {f"{path}.{LABEL_KEY}": " " for path in day.queues}
    day.site |= day.draw({"yarn.resourcemanager.node-labels.am.allow-non-exclusive-allocation": ["true"]}, 0.3)
    for i, label in enumerate(names):
        for node in nodes[i * each : (i + 1) * each]:
            node["label"] = label
        leaves = rng.sample(day.leaves, rng.randint(2, len(day.leaves)))
        share_label(day, label, leaves)
        if rng.random() < 0.4:
            day.keys[f"{leaves.pop()}.default-node-label-expression"] = label
        free = [app for app in day.apps if app["queue"] in leaves and "label" not in app]
        for app in day.some(free, rng.uniform(0.4, 1) * each / len(nodes) * len(day.leaves) / len(leaves)):
            (app if rng.random() < 0.5 else app["requests"][0])["label"] = label
    defaulting = [app for app in day.apps if f"{app['queue']}.default-node-label-expression" in day.keys]
    for app in day.some(defaulting, 0.4):
        app["requests"][0]["label"] = ""


def locality(day: Day) -> None:
    """Hadoop never serves a request that is confined to a rack, so only those for nodes may be strict."""
    rng = day.rng
    nodes = [node for node in day.single_nodes() if "label" not in node]
    day.keys |= day.draw(LOCALITY_KEYS, 0.5)
    for app in day.some(day.apps, 0.6):
        request = app["requests"][0]
        default = day.keys.get(f"{app['queue']}.default-node-label-expression")
        if request.get("label", app.get("label", default)):
            continue
        if rng.random() < 0.3:
            request["prefer"] = [rng.choice(nodes)["rack"]]
        else:
            request["prefer"] = [node["name"] for node in rng.sample(nodes, rng.randint(1, 3))]
            request["relax_locality"] = request["count"] > 10 or rng.random() < 0.75
    for app in day.some([app for app in day.apps if "prefer" not in app["requests"][0]], 0.1):
        app["blacklist"] = [rng.choice(nodes)["name"]]


def heartbeats(day: Day) -> None:
    day.keys |= day.draw(HEARTBEAT_KEYS, 0.5, "per-node-heartbeat.")
    day.site |= day.draw({"yarn.resourcemanager.nodemanagers.heartbeat-interval-ms": ["700", "3000"]}, 0.25)


def failures(day: Day) -> None:
    """A few nodes or one rack at a time fail or drain. All come back, but perhaps the last, if nothing needs it."""
    rng, nodes, span = day.rng, day.single_nodes(), day.scale.span_ms
    rounds = rng.randint(2, 5)
    for i in range(rounds):
        whole_rack = rng.random() < 0.2
        places = (
            [rng.choice(nodes)["rack"]] if whole_rack else [n["name"] for n in rng.sample(nodes, rng.randint(1, 2))]
        )
        for place in places:
            down, up = sorted(rng.sample(range(i * span // rounds + 1, (i + 1) * span // rounds), 2))
            day.events.append({"at_ms": down, "node": place, "state": rng.choice(FAILED_STATES)})
            day.events.append({"at_ms": up, "node": place, "state": "RUNNING"})
    needed = "labels" in day.cluster or any("prefer" in app["requests"][0] for app in day.apps)
    if not needed and not whole_rack and rng.random() < 0.5:
        day.events.pop()
    day.events.sort(key=lambda event: event["at_ms"])


def large_containers(day: Day) -> None:
    """Some applications do the same work in containers of up to three quarters of a node, which must reserve."""
    day.site |= {"yarn.scheduler.maximum-allocation-mb": "65536", "yarn.scheduler.maximum-allocation-vcores": "16"}
    day.keys |= {f"{path}.maximum-capacity": "100" for path in day.queues if path in day.tree}
    day.keys |= day.draw({"reservations-continue-look-all-nodes": ["false"]}, 0.25)
    for app in day.some(day.apps, 0.25):
        request, memory = app["requests"][0], day.rng.choice([24576, 32768, 49152])
        for key in {"count", "tasks"} & request.keys():
            request[key] = max(1, request[key] * request["resources"]["memory-mb"] // memory)
        request["resources"] = size(memory, memory // day.rng.choice([4096, 8192]))


def uneven_tasks(day: Day) -> None:
    """A request's tasks last about as long as before, but not equally long."""
    for request in (request for app in day.apps for request in app["requests"]):
        count = min(16, request.get("tasks", request["count"]))
        request["duration_ms"] = [
            round(request["duration_ms"] * day.rng.lognormvariate(-0.1, 0.4)) for _ in range(count)
        ]
    for app in day.some(day.apps, 0.3):
        app["linger_ms"] = day.rng.randrange(20_000)


def gpus(day: Day) -> None:
    """Two thirds of the nodes have four GPUs, and some applications need one to four in each container."""
    day.keys["resource-calculator"] = DOMINANT
    day.extra["resource-types.xml"] = {"yarn.resource-types": GPU}
    day.keys |= {f"{path}.maximum-capacity": "100" for path in day.queues}
    for i, node in enumerate(day.single_nodes()):
        node["resources"] = node["resources"] | {GPU: 4 if i % 3 else 0}
    for app in day.some(day.apps, 0.25):
        request, each = app["requests"][0], day.rng.choice([1, 1, 2, 3, 4])
        request |= {"count": min(request["count"], 8 // each), "resources": request["resources"] | {GPU: each}}


def user_weights(day: Day) -> None:
    for leaf in day.leaves:
        users = sorted({app["user"] for app in day.apps if app["queue"] == leaf})
        day.keys |= day.draw({f"user-settings.{user}.weight": ["0.5", "1.5", "2"] for user in users}, 0.4, f"{leaf}.")
        day.keys[f"{leaf}.minimum-user-limit-percent"] = day.rng.choice(["10", "25", "50"])
        day.keys |= day.draw({"ordering-policy.fair.enable-size-based-weight": ["true"]}, 0.3, f"{leaf}.")


def app_priorities(day: Day) -> None:
    day.site["yarn.cluster.max-application-priority"] = "5"
    for app in day.some(day.apps, 0.4):
        app["priority"] = day.rng.choice([1, 3, 5])


def queue_priorities(day: Day) -> None:
    for parent in day.tree:
        day.keys |= day.draw(
            {"ordering-policy": ["priority-utilization"]}, 1 if parent == "root" else 0.7, f"{parent}."
        )
    for path in day.queues:
        day.keys |= day.draw({"priority": ["1", "2", "5"]}, 0.6, f"{path}.")
