"""Each key of Hadoop's preemption policy, with and without it. docs/stock-preemption.md cites these."""

from .kit import ONE_QUEUE, TWO_QUEUES, WITH_GPUS, Situation, job, nodes

ON = {"yarn.resourcemanager.scheduler.monitor.enable": "true"}
BALANCE = ".preemption-to-balance-queue-after-satisfied."
BY_PRIORITY = "ordering-policy.priority-utilization.underutilized-preemption."
INTRA = ".intra-queue-preemption."

CONTEST = Situation(TWO_QUEUES | ON, [job("a"), job("b", 30)])
AT_ONCE = CONTEST.but({".natural_termination_factor": "1", ".total_preemption_per_round": "1"}, seconds=90)
THREE_QUEUES = CONTEST.but({"root.queues": "a,b,c", "root.b.capacity": "25", "root.c.capacity": "50"}, seconds=900)
BALANCED = THREE_QUEUES.but({BALANCE + "enabled": "true"})
LARGE = CONTEST.but(jobs=[job("a"), job("b", 30, 2, 6)])
OUTRANKED = CONTEST.but(
    {
        "root.ordering-policy": "priority-utilization",
        "root.b.priority": "1",
        BY_PRIORITY + "enabled": "true",
        "root.a.disable_preemption": "true",
    },
    jobs=[job("a", 0, 53), job("b", 30, 1, 6)],
)
WHOLE_NODE = OUTRANKED.but(
    {".total_preemption_per_round": "0.5", "yarn.scheduler.maximum-allocation-mb": "16384"},
    jobs=[job("a", 0, 20), job("a", 0, 21), job("b", 30, 1, 16)],
)
CHILDLESS = THREE_QUEUES.but({"root.c.auto-create-child-queue.enabled": "true"}, seconds=200)
# Ann fills the only queue, and then Bob, at a higher priority, wants as much.
WITHIN = Situation(
    ONE_QUEUE
    | ON
    | {
        "yarn.cluster.max-application-priority": "9",
        "root.a.minimum-user-limit-percent": "50",
        INTRA + "enabled": "true",
    },
    [job("a"), job("a", 30, user="bob", priority=5)],
)
UNSHARED = WITHIN.but({"root.a.minimum-user-limit-percent": "100"})
FAIR = WITHIN.but({"root.a.ordering-policy": "fair"})

SITUATIONS = {
    "pace-60s": CONTEST.but(seconds=60),
    "pace-120s": CONTEST.but(seconds=120),
    "pace": CONTEST,
    "pace-3.4": CONTEST.but(seconds=120, hadoop="3.4.2"),
    "pace-3.3": CONTEST.but(seconds=120, hadoop="3.3.6"),
    "all-at-once": AT_ONCE,
    "small-rounds": AT_ONCE.but({".total_preemption_per_round": "0.05"}),
    "dead-zone": CONTEST.but({".max_ignored_over_capacity": "1"}),
    "no-wait": CONTEST.but({".monitoring_interval": "10000", ".max_wait_before_kill": "0"}, seconds=90),
    "observing": CONTEST.but({".observe_only": "true"}),
    "protected": CONTEST.but({"root.a.disable_preemption": "true"}),
    "larger-than-a-round": CONTEST.but(jobs=[job("a", 0, 64, 7), job("b", 30)]),
    "youngest-first": CONTEST.but(jobs=[job("a", 0, 20), job("a", 10, 42), job("b", 30)]),
    "ams-last": CONTEST.but(
        {"root.a.capacity": "3", "root.b.capacity": "97"}, jobs=[*(job("a", at, 1) for at in range(4)), job("b", 30)]
    ),
    "idle-third-queue": THREE_QUEUES,
    "balance-default-wait": BALANCED,
    "balance-longest-wait": BALANCED.but({BALANCE + "max-wait-before-kill": "33000"}),
    "balance-wait-too-long": BALANCED.but({BALANCE + "max-wait-before-kill": "33001"}),
    "large": LARGE,
    "large-clears-nodes": LARGE.but(
        {".select_based_on_reserved_containers": "true", ".total_preemption_per_round": "0.5"}
    ),
    "large-counts-twice": LARGE.but({".additional_res_balance_based_on_reserved_containers": "true"}),
    "priority-before-its-delay": OUTRANKED.but(seconds=100),
    "priority-after-its-delay": OUTRANKED.but(seconds=120),
    "priority-without-delay": OUTRANKED.but({BY_PRIORITY + "reserved-container-delay-ms": "0"}, seconds=60),
    "reservation-stays": WHOLE_NODE,
    "reservation-moves": WHOLE_NODE.but({BY_PRIORITY + "allow-move-reservation": "true"}),
    "lazy": CONTEST.but({"lazy-preemption-enabled": "true"}),
    "lazy-large": LARGE.but({"lazy-preemption-enabled": "true"}),
    "unused-resource": CONTEST.but(WITH_GPUS),
    "unused-resource-conservative": CONTEST.but(WITH_GPUS | {".conservative-drf": "true"}),
    "childless-parent": CHILDLESS,
    "childless-parent-3.3": CHILDLESS.but(hadoop="3.3.6"),
    "childless-parent-3.4": CHILDLESS.but(hadoop="3.4.2"),
    "childless-parent-protected-3.4": CHILDLESS.but({"root.c.disable_preemption": "true"}, hadoop="3.4.2"),
    "within": WITHIN,
    "within-without-user-limit": UNSHARED,
    "within-priority-first": UNSHARED.but({INTRA + "preemption-order-policy": "priority_first"}),
    "within-threshold": WITHIN.but({INTRA + "minimum-threshold": "1.5"}),
    "within-small-rounds": WITHIN.but({INTRA + "max-allowable-limit": "0.01"}),
    "within-exempt": WITHIN.but({"root.a" + INTRA + "disable_preemption": "true"}),
    "within-unused-resource": WITHIN.but(WITH_GPUS),
    "within-unused-resource-not-conservative": WITHIN.but(WITH_GPUS | {INTRA + "conservative-drf": "false"}),
    "within-fair": FAIR.but(jobs=[job("a", 0, 200), job("a", 30, 200, user="bob")]),
    "within-fair-one-user": FAIR.but(jobs=[job("a", 0, 200), job("a", 30, 200)]),
    "within-borrowed-label": WITHIN.but(
        {
            "root.accessible-node-labels.CORE.capacity": "100",
            "root.a.accessible-node-labels": "CORE",
            "root.a.accessible-node-labels.CORE.capacity": "100",
        },
        jobs=[
            job("a", at, 300, request={"label": ""}, user=user, label="CORE") for at, user in ((0, "ann"), (60, "bob"))
        ],
        cluster={"labels": [{"name": "CORE", "exclusive": False}], "nodes": [nodes(2, 24, label="CORE")]},
    ),
}
