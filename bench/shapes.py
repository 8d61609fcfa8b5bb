"""Writes a case on 1,000 nodes, in a shape that real clusters have. At scale 1 it has 2,000 applications."""

import argparse
import random
from collections.abc import Callable
from pathlib import Path

from tests.conformance.cases import PREFIX, Files, Json, unpack

from .scale import NODE, RACK, SIZES, files, leaf_path, preempting

SCHEDULER_FILE = "capacity-scheduler.xml"
NODES = 1_000
APPS = 2_000
TEN_MINUTES = 600_000


def arrivals(
    scale: int,
    load: float,
    leaves: int = 100,
    users: int = 50,
    duration: int = 60_000,
    sizes: list[tuple[int, int]] = SIZES,
) -> Files:
    """Applications of 20 containers on average, arriving at `load` times what the cluster can run."""
    rng, made, apps = random.Random(1), files(NODES, leaves, 0), APPS * scale
    made["cluster.json"]["nodes"] = [
        {"name": f"n{i}", "rack": f"/spine{i // 400}/rack{i // RACK}", "resources": NODE} for i in range(NODES)
    ]
    keys = made[SCHEDULER_FILE]
    keys[PREFIX + "maximum-am-resource-percent"] = "0.3"
    keys |= {f"{PREFIX}{leaf_path(leaf)}.minimum-user-limit-percent": "25" for leaf in range(leaves)}
    mean_vcores = sum(max(vcores, memory / 4096) for memory, vcores in sizes) / len(sizes)
    span = int(apps * (20 * mean_vcores + 3) * duration / (NODES * NODE["vcores"] * load))

    def app(number: int, submit_ms: int) -> Json:
        memory, vcores = rng.choice(sizes)
        return {
            "name": f"app{number}",
            "user": f"user{rng.randrange(users)}",
            "submit_ms": submit_ms,
            "queue": leaf_path(int(leaves * rng.random() ** 2)),
            "requests": [
                {
                    "count": rng.randint(1, 40),
                    "resources": {"memory-mb": memory, "vcores": vcores},
                    "duration_ms": int(duration * rng.uniform(0.2, 1.8)),
                }
            ],
        }

    times = sorted(rng.randrange(span) for _ in range(apps))
    return made | {"workload.json": {"apps": [app(number, at) for number, at in enumerate(times)]}}


def plain(scale: int) -> Files:
    return arrivals(scale, 0.9)


def many_sizes(scale: int) -> Files:
    return arrivals(scale, 2, sizes=[(1024 * gib, vcores) for gib in range(1, 64) for vcores in range(1, 9)])


def user_queues(scale: int) -> Files:
    made = arrivals(scale, 0.9, users=500 * scale, duration=TEN_MINUTES)
    keys = {
        "root.queues": "default,users",
        "root.default.capacity": "1w",
        "root.users.capacity": "9w",
        "root.users.auto-queue-creation-v2.enabled": "true",
        "root.users.auto-queue-creation-v2.max-queues": "100000",
        "queue-mappings": "u:%user:root.users.%user",
    }
    kept = {key: value for key, value in made[SCHEDULER_FILE].items() if not key.startswith(PREFIX + "root.")}
    made[SCHEDULER_FILE] = kept | {PREFIX + key: value for key, value in keys.items()}
    for app in made["workload.json"]["apps"]:
        app["queue"] = "default"
    return made


def draining_nodes(scale: int) -> Files:
    rng, made = random.Random(2), arrivals(scale, 1.3, leaves=1_000, duration=TEN_MINUTES)
    workload = made["workload.json"]
    events: list[Json] = []
    for _ in range(100 * scale):
        at, node = rng.randrange(workload["apps"][-1]["submit_ms"]), f"n{rng.randrange(NODES)}"
        events.append({"at_ms": at, "node": node, "state": "DECOMMISSIONING"})
        events.append({"at_ms": at + 3 * TEN_MINUTES, "node": node, "state": "RUNNING"})
    workload["events"] = sorted(events, key=lambda event: event["at_ms"])
    return made


def preemption_within(scale: int) -> Files:
    made = preempting(arrivals(scale, 1.3, duration=TEN_MINUTES))
    made["yarn-site.xml"]["yarn.resourcemanager.monitor.capacity.preemption.intra-queue-preemption.enabled"] = "true"
    return made


def locality(scale: int) -> Files:
    rng, made = random.Random(3), plain(scale)
    for app in made["workload.json"]["apps"]:
        [request] = app["requests"]
        request["prefer"] = [f"n{node}" for node in rng.sample(range(NODES), 3 * request["count"])]
    return made


def one_fair_queue(scale: int) -> Files:
    made = arrivals(scale, 20, leaves=1, users=500 * scale)
    leaf = PREFIX + leaf_path(0)
    made[SCHEDULER_FILE] |= {f"{leaf}.ordering-policy": "fair", f"{leaf}.minimum-user-limit-percent": "1"}
    return made


SHAPES: dict[str, Callable[[int], Files]] = {
    shape.__name__.replace("_", "-"): shape
    for shape in (plain, many_sizes, user_queues, draining_nodes, preemption_within, locality, one_fair_queue)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("scale", type=int)
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    unpack(SHAPES[args.shape](args.scale), args.folder)


if __name__ == "__main__":
    main()
