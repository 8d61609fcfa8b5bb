"""Which gangs are let into a queue."""

from ..cases import PREFIX, Case, Json
from .kit import GPU, WEIGHTS, files, gpus, job, scenario

EIGHT_GPUS = {"capsched.root.a.capability": f"[{GPU}=8000]"}
LATER = 10**9


def at_the_cap(name: str, first: Json, most: int) -> list[Case]:
    """Behind the application `first`, a gang of `most` GPUs is admitted and one of a GPU more is not."""
    return [
        scenario(
            f"admit-{name}",
            files([first, gpus("job", most, 1000)], keys=EIGHT_GPUS),
            f"{most} GPUs are admitted",
            lambda o: bool(o.apps["job"]["admitted"]),
        ),
        scenario(
            f"refuse-{name}",
            files([first, gpus("job", most + 1, 1000)], keys=EIGHT_GPUS),
            f"{most + 1} GPUs are not admitted",
            lambda o: not o.apps["job"]["admitted"] and o.waits(),
        ),
    ]


SCENARIOS = [
    *at_the_cap("reserved", gpus("first", 6, 0, after_ms=LATER), 2),
    *at_the_cap("partly-held", gpus("first", 4, 0, after_ms=LATER, running_on=["n0"]), 4),
    *at_the_cap("elastic", gpus("first", 6, 0, gang={"min": 2}), 6),
    scenario(
        "refuse-over-user-limit",
        files([job(6, 8)], queues=WEIGHTS, keys={PREFIX + "root.a.user-limit-factor": "1"}),
        "48 units are not admitted where a user may hold 16",
        lambda o: not o.apps["job"]["admitted"] and o.waits(),
    ),
]
