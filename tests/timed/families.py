"""The timed families. Each draws one case's files from a seeded source."""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

from ..conformance.cases import Files
from . import features, preemption
from .day import Day, Scale

Feature = Callable[[Day], None]
# They apply in this order: locality must know the labels, and failures both.
FEATURES: list[Feature] = [
    features.labels,
    features.large_containers,
    features.gpus,
    features.locality,
    features.heartbeats,
    features.failures,
    features.uneven_tasks,
    features.user_weights,
    features.app_priorities,
    features.queue_priorities,
    preemption.borrow_freely,
    preemption.pace,
    preemption.exemptions,
    preemption.balancing,
    preemption.for_reservations,
    preemption.by_queue_priority,
    preemption.intra_queue,
    preemption.lazy,
]
SPICES: list[Feature] = [features.large_containers, features.user_weights, features.app_priorities]


@dataclass(frozen=True)
class Family:
    """A case has each feature of `always`, and each of `sometimes` with a chance of 30%."""

    always: list[Feature] = field(default_factory=list)
    sometimes: list[Feature] = field(default_factory=list)
    preempts: float = 0
    staged: bool | None = None  # None: half of the cases.
    changes: bool = False

    def draw(self, rng: Random, scale: Scale) -> Files:
        day = Day(rng, scale, rng.random() < 0.5 if self.staged is None else self.staged, self.preempts)
        for feature in FEATURES:
            if feature in self.always or (feature in self.sometimes and rng.random() < 0.3):
                feature(day)
        files = day.files()
        if self.changes:
            day.configure()
            files |= day.configuration("changed/")
        return files


def preempting(*always: Feature) -> Family:
    return Family([preemption.borrow_freely, *always], [*SPICES, preemption.pace], preempts=1)


FAMILIES = {
    "plain": Family(staged=False),
    "preempt": Family(staged=False, preempts=1),
    "staged": Family(staged=True, preempts=0.5),
    "changed": Family(staged=True, preempts=0.5, changes=True),
    "changed-uneven": Family([features.uneven_tasks], staged=True, preempts=0.5, changes=True),
    "labels": Family([features.labels], SPICES),
    "locality": Family([features.locality, features.heartbeats], SPICES),
    "failures": Family([features.failures], SPICES),
    "reserving": Family([features.large_containers], [*SPICES, features.queue_priorities, features.heartbeats]),
    "gpus": Family([features.gpus], SPICES, preempts=0.5),
    "preempt-pace": preempting(preemption.pace),
    "preempt-exempt": preempting(preemption.exemptions),
    "preempt-balance": preempting(preemption.balancing),
    "preempt-reserved": preempting(features.large_containers, preemption.for_reservations),
    "preempt-priority": preempting(features.large_containers, features.queue_priorities, preemption.by_queue_priority),
    "preempt-intra": preempting(features.user_weights, features.app_priorities, preemption.intra_queue),
    "preempt-lazy": preempting(preemption.lazy),
    "preempt-labels": preempting(features.labels),
    "everything": Family(sometimes=[each for each in FEATURES if each is not features.gpus], preempts=0.7),
}
