"""The keys of Hadoop's preemption policy, in groups that a timed family adds to a day."""

from .day import Day

POLICY = "yarn.resourcemanager.monitor.capacity.preemption."
BALANCING = f"{POLICY}preemption-to-balance-queue-after-satisfied."
PACE_KEYS = {
    "natural_termination_factor": ["0.1", "0.5", "1"],
    "total_preemption_per_round": ["0.03", "0.3", "1"],
    "max_ignored_over_capacity": ["0", "0.05", "0.4"],
    "max_wait_before_kill": ["0", "5000", "60000"],
    "monitoring_interval": ["1000", "2500", "10000"],
    "conservative-drf": ["true"],
}
INTRA_QUEUE_KEYS = {
    "preemption-order-policy": ["priority_first"],
    "minimum-threshold": ["0.1", "0.9"],
    "max-allowable-limit": ["0.1", "0.5", "1"],
    "conservative-drf": ["false"],
}


def borrow_freely(day: Day) -> None:
    """Without this, most leaves stop at a user limit before they take what another queue will want back."""
    for leaf in day.leaves:
        day.keys |= day.draw({"user-limit-factor": ["4", "10"]}, 0.7, f"{leaf}.")


def pace(day: Day) -> None:
    day.site |= day.draw(PACE_KEYS, 0.5, POLICY)


def exemptions(day: Day) -> None:
    day.site |= day.draw({"observe_only": ["true"]}, 0.15, POLICY)
    for path in day.queues:
        day.keys |= day.draw({"disable_preemption": ["true", "true", "false"]}, 0.35, f"{path}.")


def balancing(day: Day) -> None:
    day.site |= {f"{BALANCING}enabled": "true"} | day.draw({"max-wait-before-kill": ["10000", "45000"]}, 0.8, BALANCING)


def for_reservations(day: Day) -> None:
    keys = ["select_based_on_reserved_containers", "additional_res_balance_based_on_reserved_containers"]
    day.site |= {POLICY + key: "true" for key in day.rng.choice([keys, keys[:1], keys[1:]])}


def by_queue_priority(day: Day) -> None:
    prefix = "ordering-policy.priority-utilization.underutilized-preemption."
    choices = {"reserved-container-delay-ms": ["1000", "15000"], "allow-move-reservation": ["true"]}
    day.keys |= {f"{prefix}enabled": "true"} | day.draw(choices, 0.6, prefix)


def intra_queue(day: Day) -> None:
    prefix = f"{POLICY}intra-queue-preemption."
    day.site |= {f"{prefix}enabled": "true"} | day.draw(INTRA_QUEUE_KEYS, 0.5, prefix)
    for path in day.queues:
        day.keys |= day.draw({"intra-queue-preemption.disable_preemption": ["true"]}, 0.12, f"{path}.")


def lazy(day: Day) -> None:
    day.keys["lazy-preemption-enabled"] = "true"
