"""What declaring a gang costs its application, and the cluster."""

import random

from tests.conformance.cases import DOMINANT, PREFIX, Files, Json

from .gang_days import HOUR, PREEMPT, size
from .playing import PlayingTest

MINUTE = 60_000
GPU = "yarn.io/gpu"
LARGE_CONTAINERS = {"yarn.scheduler.maximum-allocation-mb": "524288", "yarn.scheduler.maximum-allocation-vcores": "64"}


def busy_cluster(request: Json, user: str, preempts: bool) -> Files:
    """The request comes after five minutes of small jobs that want more than all of ten nodes."""
    rng = random.Random(1)
    small = [
        {
            "user": "etl",
            "submit_ms": 4000 * at,
            "requests": [{"count": 20, "resources": size(2), "duration_ms": rng.randint(30_000, 120_000)}],
        }
        for at in range(500)
    ]
    large = {"user": user, "submit_ms": 5 * MINUTE, "requests": [request | {"duration_ms": 10 * MINUTE}]}
    keys = {"root.queues": "default", "root.default.capacity": "100", "maximum-am-resource-percent": "0.2"}
    return {
        "capacity-scheduler.xml": {PREFIX + key: value for key, value in keys.items()},
        "yarn-site.xml": LARGE_CONTAINERS | {PREEMPT: str(preempts).lower()},
        "cluster.json": {"nodes": [{"count": 5, "rack": f"/rack{at}", "resources": size(64)} for at in range(2)]},
        "workload.json": {"apps": [large, *small]},
    }


def gpu_day(seed: int, nodes: int, gang_at: int | None) -> Files:
    """One-GPU jobs of 10 to 50 minutes keep nodes of eight GPUs 85% busy. The gang takes eight nodes for an hour."""
    rng = random.Random(seed)

    def job(at: float, count: int, gpus: int, duration: int) -> Json:
        resources = size(8 * gpus) | {GPU: gpus}
        request = {"count": count, "resources": resources, "label": "gpu", "duration_ms": duration}
        return {"submit_ms": round(at), "user": f"user{rng.randrange(5)}", "requests": [request]}

    apps, at = [], 0.0
    while (at := at + rng.expovariate(0.85 * 8 * nodes / (30 * MINUTE))) < 24 * HOUR:
        apps.append(job(at, 1, 1, rng.randint(10 * MINUTE, 50 * MINUTE)))
    if gang_at is not None:
        apps.insert(0, job(gang_at, 8, 8, HOUR))
        apps[0]["requests"][0]["gang"] = {"mode": "soft"}
    keys = {"root.queues": "default", "resource-calculator": DOMINANT, "maximum-am-resource-percent": "1"}
    for queue in ("root", "root.default"):
        keys |= {f"{queue}.capacity": "100", f"{queue}.accessible-node-labels.gpu.capacity": "100"}
    with_gpus = {"count": nodes, "label": "gpu", "resources": size(96) | {GPU: 8}}
    return {
        "capacity-scheduler.xml": {PREFIX + key: value for key, value in keys.items()},
        "yarn-site.xml": LARGE_CONTAINERS | {"yarn.node-labels.enabled": "true"},
        "resource-types.xml": {"yarn.resource-types": GPU},
        "cluster.json": {"nodes": [{"count": 8, "resources": size(256)}, with_gpus]},
        "workload.json": {"apps": apps},
    }


class GangOutcomes(PlayingTest):
    def turnaround(self, files: Files) -> int:
        return int(self.simulate(files)["apps"][0]["turnaround_ms"])

    def test_a_gang_among_small_jobs_takes_little_longer_than_a_plain_request(self) -> None:
        for count, gib, gang, user, preempts in [
            (4, 16, {"mode": "soft"}, "alice", False),
            (4, 16, {"mode": "hard", "tier": 1}, "etl", True),
            (16, 16, {}, "etl", False),
            (8, 32, {"mode": "soft", "subgroup": {"size": 2, "tier": 1}}, "alice", False),
            (100, 2, {}, "alice", True),
        ]:
            with self.subTest(count=count, gang=gang):
                request = {"count": count, "resources": size(gib)}
                plain = self.turnaround(busy_cluster(request, user, preempts))
                self.assertLess(self.turnaround(busy_cluster(request | {"gang": gang}, user, preempts)), 1.3 * plain)

    def test_eight_nodes_come_free_on_a_busy_gpu_label_within_an_hour(self) -> None:
        def use(result: Json, nodes: int) -> float:
            return float(result["usage"][0]["partitions"]["gpu"]["average"][GPU]) / (8 * nodes)

        for seed, nodes in enumerate([10, 16, 32]):
            with self.subTest(nodes=nodes):
                without = self.simulate(gpu_day(seed, nodes, None), "--until", "24h")
                result = self.simulate(gpu_day(seed, nodes, 6 * HOUR), "--until", "24h")
                self.assertLess(result["apps"][0]["wait_ms"], HOUR)
                self.assertGreater(use(without, nodes), 0.8)
                self.assertGreater(use(result, nodes), use(without, nodes) - 0.03)
