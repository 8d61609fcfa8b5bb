"""Seeded random clusters where a few gangs and large requests arrive among a stream of small jobs."""

import random
from typing import Any

from tests.conformance.cases import DOMINANT, PREFIX, Files, Json

HOUR = 3_600_000
NODE_GIB = 32
PREEMPT = "yarn.resourcemanager.scheduler.monitor.enable"
INTRA_QUEUE = "yarn.resourcemanager.monitor.capacity.preemption.intra-queue-preemption.enabled"


def size(gib: int) -> Json:
    return {"memory-mb": 1024 * gib, "vcores": max(1, gib // 2)}


def queue_keys(rng: random.Random, leaves: list[str]) -> dict[str, str]:
    keys = {"root.queues": ",".join(leaves)}
    for leaf in leaves:
        keys |= {
            f"root.{leaf}.capacity": f"{rng.randint(1, 3)}w",
            f"root.{leaf}.maximum-capacity": rng.choice(["100", "100", "75"]),
            f"root.{leaf}.user-limit-factor": rng.choice(["-1", "1", "2", "10"]),
            f"root.{leaf}.minimum-user-limit-percent": rng.choice(["100", "100", "25", "50"]),
            f"root.{leaf}.maximum-am-resource-percent": rng.choice(["0.1", "0.3"]),
            f"root.{leaf}.ordering-policy": rng.choice(["fifo", "fifo", "fair"]),
        }
    if rng.random() < 0.5:
        keys["resource-calculator"] = DOMINANT
    own = {f"capsched.root.{leaves[0]}.lending-limit": "50%"} if rng.random() < 0.2 else {}
    return {PREFIX + key: value for key, value in keys.items()} | own


def large_app(rng: random.Random, name: str, leaves: list[str], nodes: int) -> Json:
    gib = rng.choice([8, 16, 24, NODE_GIB])
    count = rng.randint(1, max(1, nodes * (NODE_GIB // gib) * 2 // 3))
    request: dict[str, Any] = {"count": count, "resources": size(gib), "duration_ms": rng.randint(30_000, 300_000)}
    if rng.random() < 0.8:
        request["gang"] = rng.choice([{}, {"mode": "soft"}, {"mode": "hard", "tier": rng.randint(1, 2)}])
        if rng.random() < 0.2:
            request["gang"] |= {"min": rng.randint(1, count)}
        if rng.random() < 0.2:
            request["gang"] |= {"subgroup": {"size": 2, "tier": 1}}
    return {
        "name": name,
        "user": rng.choice(["ann", "bob", "u0"]),
        "queue": rng.choice(leaves),
        "submit_ms": rng.choice([0, 300_000, rng.randrange(600_000)]),
        "master": rng.choice([None, size(1), size(2), size(4)]),
        "requests": [request],
    }


def stream(rng: random.Random, leaves: list[str], nodes: int, hours: int) -> list[Json]:
    """It would use from 60% of the cluster to more than all of it."""
    load, longest = rng.uniform(0.6, 1.2), rng.choice([120_000, 400_000])
    apps: list[Json] = []
    at = 0.0
    while at < hours * HOUR:
        gib, count, duration = rng.choice([1, 2, 4]), rng.randint(1, 3 * nodes), rng.randint(20_000, longest)
        request = {"count": count, "resources": size(gib), "duration_ms": duration}
        apps.append(
            {
                "user": f"u{rng.randrange(4)}",
                "queue": rng.choice(leaves),
                "submit_ms": round(at),
                "master": rng.choice([None, size(1), size(1)]),
                "requests": [request],
            }
        )
        at += gib * count * duration / (load * nodes * NODE_GIB)
    return apps


def day(seed: int, hours: int) -> tuple[Files, list[Json]]:
    """The files, whose workload starts with the large applications; and those."""
    rng = random.Random(seed)
    leaves = ["a", "b", "c"][: rng.randint(1, 3)]
    racks = [rng.randint(1, 4) for _ in range(rng.randint(2, 4))]
    large = [large_app(rng, f"large{at}", leaves, sum(racks)) for at in range(rng.randint(1, 5))]
    site = {"yarn.scheduler.maximum-allocation-mb": "32768", "yarn.scheduler.maximum-allocation-vcores": "16"}
    site |= {PREEMPT: rng.choice(["true", "false"]), INTRA_QUEUE: rng.choice(["true", "false", "false"])}
    nodes = [
        {"count": count, "rack": f"/spine{at // 2}/rack{at}", "resources": size(NODE_GIB)}
        for at, count in enumerate(racks)
    ]
    files = {
        "capacity-scheduler.xml": queue_keys(rng, leaves),
        "yarn-site.xml": site,
        "cluster.json": {"nodes": nodes},
        "workload.json": {"apps": large + stream(rng, leaves, sum(racks), hours)},
    }
    return files, large
