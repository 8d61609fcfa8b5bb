"""Writes a cluster, queues and demand of any size, shaped like rmbench's, as a capsched case."""

import argparse
import random
from pathlib import Path

from tests.conformance.cases import DOMINANT, PREFIX, Files, Json, unpack

SIZES = [(2048, 1), (4096, 1), (8192, 2), (16384, 4)]
NODE = {"memory-mb": 131072, "vcores": 32}
RACK = 40
CONTAINERS_PER_NODE = 400  # 25 times what fits at once, so most of the run is churn on a full cluster.


def leaf_path(leaf: int) -> str:
    return f"root.org{leaf // 100}.team{leaf // 10}.q{leaf}"


def queue_keys(leaves: int) -> dict[str, str]:
    keys = {"resource-calculator": DOMINANT, "maximum-applications": "10000000", "maximum-am-resource-percent": "1.0"}
    for leaf in range(leaves):
        path = leaf_path(leaf)
        keys[f"{path}.user-limit-factor"] = "1000"
        while path != "root" and f"{path}.capacity" not in keys:
            keys |= {f"{path}.capacity": "1w", f"{path}.maximum-capacity": "100"}
            path, name = path.rsplit(".", 1)
            keys[f"{path}.queues"] = f"{keys.get(f'{path}.queues', '')},{name}".strip(",")
    return {PREFIX + key: value for key, value in keys.items()}


def files(nodes: int, leaves: int, apps: int) -> Files:
    rng = random.Random(1)
    count = max(1, nodes * CONTAINERS_PER_NODE // max(1, apps) // len(SIZES))
    return {
        "capacity-scheduler.xml": queue_keys(leaves),
        "yarn-site.xml": {
            "yarn.scheduler.maximum-allocation-mb": "131072",
            "yarn.scheduler.maximum-allocation-vcores": "32",
        },
        "cluster.json": {
            "nodes": [
                {
                    "count": min(RACK, nodes - first),
                    "rack": f"/spine{first // 400}/rack{first // RACK}",
                    "resources": NODE,
                }
                for first in range(0, nodes, RACK)
            ]
        },
        "workload.json": {
            "apps": [
                {
                    "name": f"app{i}",
                    "user": f"user{i // leaves % 5}",
                    "queue": leaf_path(i % leaves),
                    "master": {"memory-mb": 2048, "vcores": 1},
                    "requests": [
                        {
                            "count": count,
                            "resources": {"memory-mb": memory, "vcores": vcores},
                            "duration_ms": rng.randint(10_000, 120_000),
                        }
                        for memory, vcores in SIZES
                    ],
                }
                for i in range(apps)
            ]
        },
    }


def flap(second: int, nodes: int) -> Json:
    """A labelled node falls ill at each even second and recovers at the next."""
    turn = second // 2
    node = turn * 7 % nodes // 4 * 4 + 1 + turn % 3
    return {"at_ms": 1000 * second, "node": f"n{node}", "state": "RUNNING" if second % 2 else "UNHEALTHY"}


def hard_files(nodes: int, leaves: int, apps: int) -> Files:
    """Adds binding user limits, labels, GPUs, 50 request sizes and a node that changes health every second."""
    rng = random.Random(2)
    made = files(nodes, leaves, apps)
    labels = ["", "gpu", "big", "ssd"]
    keys = made["capacity-scheduler.xml"]
    for key in [key for key in keys if key.endswith(".capacity")]:
        keys |= {
            f"{key.removesuffix('.capacity')}.accessible-node-labels.{label}.capacity": "1w" for label in labels[1:]
        }
    for leaf in range(leaves):
        keys |= {
            f"{PREFIX}{leaf_path(leaf)}.user-limit-factor": "2",
            f"{PREFIX}{leaf_path(leaf)}.minimum-user-limit-percent": "20",
        }
    keys |= {f"{PREFIX}root.accessible-node-labels.{label}.capacity": "100" for label in labels[1:]}
    made["resource-types.xml"] = {"yarn.resource-types": "yarn.io/gpu"}
    made["cluster.json"] = {
        "nodes": [
            {
                "name": f"n{i}",
                "rack": f"/spine{i // 400}/rack{i // RACK}",
                "label": labels[i % 4],
                "resources": {**NODE, "yarn.io/gpu": 8 if labels[i % 4] == "gpu" else 0},
            }
            for i in range(nodes)
        ]
    }
    for app in made["workload.json"]["apps"]:
        for request, label in zip(app["requests"], labels, strict=True):
            request["label"] = label
            request["resources"] = {
                "memory-mb": 1024 * rng.randint(1, 10),
                "vcores": rng.randint(1, 5),
                "yarn.io/gpu": int(label == "gpu"),
            }
    made["workload.json"]["events"] = [flap(second, nodes) for second in range(2, 2000)]
    return made


def preempting(made: Files) -> Files:
    made["yarn-site.xml"]["yarn.resourcemanager.scheduler.monitor.enable"] = "true"
    return made


def wave_files(nodes: int, leaves: int, apps: int) -> Files:
    """Each team of ten leaves arrives a minute after the last, to a full cluster."""
    made = files(nodes, leaves, apps)
    for i, app in enumerate(made["workload.json"]["apps"]):
        app["submit_ms"] = i % leaves // 10 * 60_000
    return made


def gang_app(name: str, queue: str, count: int, gang: Json) -> Json:
    request = {"count": count, "resources": NODE, "gang": {"mode": "hard", **gang}}
    return {"name": name, "queue": queue, "master": None, "requests": [request]}


def gang_files(nodes: int) -> Files:
    """One hard gang that takes every node, in subgroups that each fill a rack of ten."""
    racks = [{"count": 10, "rack": f"/pod/spine{i // 10}/rack{i}", "resources": NODE} for i in range(nodes // 10)]
    app = gang_app("gang", leaf_path(0), nodes, {"tier": 3, "subgroup": {"size": 10, "tier": 1}})
    return {**files(0, 1, 0), "cluster.json": {"nodes": racks}, "workload.json": {"apps": [app]}}


def unfit_files(nodes: int, leaves: int, apps: int) -> Files:
    """Adds as many hard gangs as there are applications. Each needs one node more than a rack has."""
    made = files(nodes, leaves, apps)
    made["workload.json"]["apps"] += [
        gang_app(f"gang{i}", leaf_path(i % leaves), RACK + 1, {"tier": 1}) for i in range(apps)
    ]
    return made


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    for count in ("nodes", "leaves", "apps"):
        parser.add_argument(count, type=int)
    parser.add_argument("--hard", action="store_true", help=hard_files.__doc__)
    args = parser.parse_args()
    unpack((hard_files if args.hard else files)(args.nodes, args.leaves, args.apps), args.folder)


if __name__ == "__main__":
    main()
