"""Days to tune, with goals that the configuration misses and another one meets."""

import json
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from random import Random
from statistics import mean

from tests.conformance.cases import PREFIX, Files, Json, unpack

from .scale import NODE, SIZES, files, leaf_path

SLACK = 1.1
SECONDS_A_TASK = 600


def day_files(nodes: int, leaves: int, apps: int) -> Files:
    """A few users a leaf, and leaves that are unevenly busy, at Hadoop's default limits. Demand is 0.8."""
    rng, made = Random(1), files(nodes, leaves, 0)
    keys = made["capacity-scheduler.xml"]
    keys |= {f"{PREFIX}{leaf_path(leaf)}.user-limit-factor": "1" for leaf in range(leaves)}
    mean_vcores = mean(max(vcores, memory / 4096) for memory, vcores in SIZES)
    span_ms = int(apps * 50 * mean_vcores * SECONDS_A_TASK * 1000 / (nodes * NODE["vcores"] * 0.8))

    def app(number: int, submit_ms: int) -> Json:
        leaf, (memory, vcores) = int(leaves * rng.random() ** 2), rng.choice(SIZES)
        request = {
            "count": rng.randint(1, 100),
            "resources": {"memory-mb": memory, "vcores": vcores},
            "duration_ms": int(SECONDS_A_TASK * 1000 * rng.uniform(0.2, 1.8)),
        }
        return {
            "name": f"app{number}",
            "user": f"user{leaf}-{rng.randrange(3)}",
            "queue": leaf_path(leaf),
            "submit_ms": submit_ms,
            "requests": [request],
        }

    times = sorted(rng.randrange(span_ms) for _ in range(apps))
    return made | {"workload.json": {"apps": [app(number, at) for number, at in enumerate(times)]}}


def with_goals(day: Files, capsched: Path) -> Files:
    """Each leaf's goal is a little above its mean turnaround once no user is limited."""
    keys = {
        key: "-1" if key.endswith(".user-limit-factor") else value
        for key, value in day["capacity-scheduler.xml"].items()
    }
    words = "simulate . --cluster cluster.json --workload workload.json --format json"
    with tempfile.TemporaryDirectory() as scratch:
        folder = unpack(day | {"capacity-scheduler.xml": keys}, Path(scratch))
        done = subprocess.run([capsched, *words.split()], cwd=folder, capture_output=True, check=True)
    turnarounds: dict[str, list[int]] = defaultdict(list)
    for played in json.loads(done.stdout)["apps"]:
        turnarounds[played["queue"]].append(played["turnaround_ms"])
    goals = [
        {"queue": queue, "turnaround": {"mean": f"{round(mean(times) * SLACK / 1000)}s"}}
        for queue, times in turnarounds.items()
    ]
    return day | {"policy.json": {"goals": goals}}
