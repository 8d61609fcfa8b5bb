"""Users and queues that compete for a cluster."""

from random import Random

from ..cases import Files
from .draft import USERS, Draft


def steady(rng: Random) -> Files:
    """Endless containers of one size: where they settle depends on the limits, not on packing."""
    made = Draft(rng, labels=rng.random() < 0.25, depth=2)
    size = {"memory-mb": 2048, "vcores": 1}
    for group in made.nodes:
        group |= {"count": rng.randint(4, 12), "resources": {"memory-mb": 65536, "vcores": 32}}
    mode = rng.choice(["percent", "percent", "weight", "absolute", "mixed"])
    if mode == "mixed":
        made.keys["legacy-queue-mode.enabled"] = "false"
    made.assign(mode)
    choices = {
        "user-limit-factor": ["0.5", "2", "10", "-1"],
        "minimum-user-limit-percent": ["20", "34", "50"],
        "ordering-policy": ["fair"],
        "maximum-am-resource-percent": ["0.01", "0.5"],
        "max-parallel-apps": ["2"],
    }
    for leaf in made.leaves():
        made.keys |= {f"{leaf}.{key}": rng.choice(values) for key, values in choices.items() if rng.random() < 0.35}
    apps = [
        {
            "name": f"app{i}",
            "user": rng.choice(USERS[:4]),
            "queue": rng.choice(made.leaves()),
            "master": size,
            "requests": [
                {
                    "count": rng.choice([10, 40, 400, 400]),
                    "resources": size,
                    "after_ms": 60000,
                    "label": rng.choice(["", *made.labels]),
                }
            ],
        }
        for i in range(rng.randint(2, 12))
    ]
    return {**made.files(), "workload.json": {"apps": apps}}
