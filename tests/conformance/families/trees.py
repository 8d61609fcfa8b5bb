"""Well-formed trees in each of Hadoop's two queue modes."""

from random import Random

from ..cases import Files
from .draft import draft


def legacy(rng: Random) -> Files:
    made = draft(rng, rng.choice(["percent", "percent", "weight", "weight", "absolute", "absolute", "levels"]))
    made.add_limits()
    if rng.random() < 0.2:
        made.nodes.append({**made.node_group(""), "state": "UNHEALTHY"})
    return made.files()


def mixed(rng: Random) -> Files:
    made = draft(rng, "mixed")
    made.add_limits()
    return made.files()
