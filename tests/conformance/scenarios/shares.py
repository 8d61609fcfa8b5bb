"""Weights, hard caps and preemption."""

from ..cases import PREFIX
from .kit import RACKS, WEIGHTS, app, files, scenario

BUSY = [app("a", 100, 1, "a"), app("b", 100, 1, "b")]
B_LATE = [app("a", 100, 1, "a"), app("b", 100, 1, "b", submit_ms=9000)]
DISABLED = {"capsched.root.a.capability": "[vcores=0]"}

SCENARIOS = [
    scenario("weight-shares", files(BUSY, queues=WEIGHTS), "16 and 48", lambda o: o.counts("a", "b") == (16, 48)),
    scenario("weight-is-soft", files(B_LATE, queues=WEIGHTS), "64 and 0", lambda o: o.counts("a", "b") == (64, 0)),
    scenario(
        "weight-reclaimed",
        files(B_LATE, queues=WEIGHTS, preempt=True),
        "b gets 46 to 48, one eviction each",
        lambda o: 46 <= o.counts("b")[0] == o.result["totals"]["preemptions"] <= 48 and sum(o.counts("a", "b")) == 64,
    ),
    scenario(
        "weight-not-reclaimable",
        files(B_LATE, queues=WEIGHTS, keys={PREFIX + "root.a.disable_preemption": "true"}, preempt=True),
        "64 and 0",
        lambda o: o.counts("a", "b") == (64, 0),
    ),
    scenario(
        "reclaim-for-a-gang",
        files(
            [app("a", 100, 1, "a"), app("job", 2, 8, "b", 9000, gang={"mode": "hard", "tier": 1})],
            queues=WEIGHTS,
            preempt=True,
        ),
        "one rack is cleared: 16 evictions",
        lambda o: o.within(2, *RACKS) and o.result["totals"]["preemptions"] == 16,
    ),
    scenario(
        "reclaim-nothing-in-vain",
        files(
            [app("a", 100, 1, "a"), app("job", 3, 8, "b", 9000, gang={"mode": "hard", "tier": 1})],
            queues=WEIGHTS,
            preempt=True,
        ),
        "no rack can hold it: no eviction",
        lambda o: o.waits() and o.result["totals"]["preemptions"] == 0,
    ),
    scenario(
        "capability-caps",
        files(BUSY, queues=WEIGHTS, keys={"capsched.root.b.capability": "[vcores=8]"}),
        "56 and 8",
        lambda o: o.counts("a", "b") == (56, 8),
    ),
    scenario(
        "capability-of-parent",
        files(BUSY, queues={"p": "1w", "p.a": "1w", "p.b": "3w"}, keys={"capsched.root.p.capability": "[vcores=12]"}),
        "3 and 9",
        lambda o: o.counts("a", "b") == (3, 9),
    ),
    scenario(
        "capability-disables",
        files([app("job", 100, 1)], keys=DISABLED),
        "accepted, none placed",
        lambda o: o.apps["job"]["verdict"] == "accepted" and o.waits(),
    ),
    scenario(
        "capability-raised",
        files(
            [app("job", 100, 1)],
            events=[{"at_ms": 5000, "reload": "next/"}],
            keys=DISABLED,
            next_keys={"capsched.root.a.capability": "[vcores=4]"},
        ),
        "four run",
        lambda o: o.counts("job") == (4,),
    ),
]
