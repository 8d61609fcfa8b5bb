"""A live tree, and the files that it is refreshed with."""

from random import Random

from ..cases import Files
from .draft import draft


def refresh(rng: Random) -> Files:
    made = draft(rng, rng.choice(["weight", "weight", "mixed", "percent"]), labels=False)
    leaf = rng.choice(made.leaves())
    parent, name = leaf.rsplit(".", 1)
    if rng.random() < 0.4:
        made.keys[f"{leaf}.state"] = "STOPPED"
    if rng.random() < 0.3:
        made.keys[f"{leaf}.maximum-allocation-mb"] = "4096"
    before = made.files("before/")
    siblings = made.keys[f"{parent}.queues"].split(",")
    change = rng.choice(
        ["remove", "remove", "stop-remove", "add", "nest", "flatten", "allocation", "auto", "state", "reassign"]
    )
    if change in ("remove", "stop-remove"):
        made.keys = {k: v for k, v in made.keys.items() if not k.startswith(f"{leaf}.")}
        made.keys[f"{parent}.queues"] = ",".join(s for s in siblings if s != name)
        if change == "stop-remove":
            made.keys[f"{leaf}.state"] = "STOPPED"
    elif change == "add":
        made.keys |= {
            f"{parent}.queues": ",".join([*siblings, "fresh"]),
            f"{parent}.fresh.capacity": rng.choice(["2w", "0"]),
        }
    elif change == "nest":
        made.keys |= {f"{leaf}.queues": "inner", f"{leaf}.inner.capacity": rng.choice(["1w", "100"])}
    elif change == "flatten":
        del made.keys[f"{parent}.queues"]
    elif change == "allocation":
        made.keys[f"{leaf}.maximum-allocation-mb"] = rng.choice(["2048", "8192"])
    elif change == "auto":
        made.keys[
            rng.choice([leaf, parent])
            + rng.choice([".auto-create-child-queue.enabled", ".auto-queue-creation-v2.enabled"])
        ] = "true"
    elif change == "state":
        made.keys[f"{rng.choice([leaf, parent])}.state"] = rng.choice(["RUNNING", "STOPPED"])
    else:
        made.assign(rng.choice(["weight", "percent", "absolute"]))
    return {**before, **made.files()}


def reload(rng: Random) -> Files:
    """A refresh that changes nothing still reorders siblings, and with them who is clamped."""
    made = draft(rng, rng.choice(["mixed", "mixed", "weight", "absolute"]))
    return {**made.files("before/"), **made.files()}
