"""Where Hadoop's walk leaves room idle, or serves another than one might expect. docs/stock.md cites these."""

from ...conformance.families.draft import GPU
from .kit import BY_DOMINANT_SHARE, ONE_QUEUE, TWO_QUEUES, WITH_GPUS, Situation, job, nodes

BLOCKED = Situation(TWO_QUEUES | {"root.b.maximum-capacity": "75"}, [job("b", 0, 64, 4), job("b", 20, 1)], 100)
MIXED_SIZES = Situation(TWO_QUEUES, [job("a", 0, 64, 6), job("b", 0, 64, 1)], 100)
STALLED = Situation(
    BY_DOMINANT_SHARE
    | {
        "legacy-queue-mode.enabled": "false",
        "root.queues": "a,b",
        "root.a.capacity": "[memory=90%,vcores=10%]",
        "root.b.capacity": "[memory=10%,vcores=90%]",
        "root.b.maximum-capacity": "[memory=10%,vcores=90%]",
    },
    [job("a"), job("b")],
    100,
)
RACKS = {"nodes": [nodes(2, name="x", rack="/x"), nodes(2, name="y", rack="/y")]}
LOCAL = Situation(ONE_QUEUE, [job("a", 0, 40, request={"prefer": ["x0"]})], 4, RACKS)
LENDER = {"labels": [{"name": "spot", "exclusive": False}], "nodes": [nodes(4), nodes(2, name="s", label="spot")]}


def gpus(count: int) -> dict[str, dict[str, int]]:
    return {"resources": {"memory-mb": 8192, "vcores": 2, GPU: count}}


SITUATIONS = {
    "one-container-a-heartbeat": Situation(ONE_QUEUE, [job("a")], 6),
    "four-containers-a-heartbeat": Situation(
        ONE_QUEUE | {"per-node-heartbeat.maximum-offswitch-assignments": "4"}, [job("a")], 3
    ),
    "head-of-line": BLOCKED,
    "head-of-line-leaves-others-their-room": BLOCKED.but(jobs=[*BLOCKED.jobs, job("a", 60)]),
    "reserved-nodes": MIXED_SIZES,
    "reserved-nodes-without-looking-on": MIXED_SIZES.but({"reservations-continue-look-all-nodes": "false"}),
    "reserved-nodes-3.3": MIXED_SIZES.but(hadoop="3.3.6"),
    "stall": STALLED,
    "locality": LOCAL,
    "locality-after-the-delay": LOCAL.but(seconds=12),
    "locality-without-delay": LOCAL.but({"node-locality-delay": "0", "rack-locality-additional-delay": "0"}),
    "locality-not-relaxed": LOCAL.but(
        jobs=[job("a", 0, 40, request={"prefer": ["x0"], "relax_locality": False})], seconds=60
    ),
    "blacklist-spares-the-am": Situation(ONE_QUEUE, [job("a", blacklist=["/x", "/y"])], 30, RACKS),
    "blacklist": Situation(ONE_QUEUE, [job("a", blacklist=["/x"])], 60, RACKS),
    "borrowing": Situation(ONE_QUEUE, [job("a", 0, 200)], 100, LENDER),
    "borrowing-behind-another": Situation(ONE_QUEUE, [job("a", 0, 50), job("a", 0, 5)], 12, LENDER),
    "fair-order-with-reservations": Situation(
        ONE_QUEUE | {"root.a.ordering-policy": "fair"},
        [job("a", 0, 300, request={"duration_ms": [7_000, 13_000, 29_000]}), job("a", 20, 64, 6), job("a", 25, 64, 2)],
        70,
    ),
    "fragmented-gpus": Situation(
        ONE_QUEUE | WITH_GPUS,
        [job("a", 0, 2, request=gpus(2)), job("a", 10, 1, request=gpus(3))],
        100,
        {"nodes": [nodes(2, 128, gpus=4)]},
    ),
}
