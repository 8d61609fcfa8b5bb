"""Queues made on demand, from templates of every form: the figures that the tree has afterwards."""

from random import Random

from ..cases import Files
from .draft import Draft, draft

LIMITS = {
    "maximum-applications": ["50", "1000"],
    "maximum-am-resource-percent": ["0.05", "0.5"],
    "user-limit-factor": ["0.5", "2", "-1"],
    "minimum-user-limit-percent": ["25", "50"],
    "maximum-allocation-mb": ["2048"],
}


def add_template(made: Draft, template: str, forms: list[str]) -> None:
    rng = made.rng
    for label in ["", *made.labels]:
        if rng.random() < (0.5 if label else 0.9):
            prefix = f"{template}.accessible-node-labels.{label}" if label else template
            form, share, room = rng.choice(forms), rng.choice([5, 12.5, 30, 100]), made.total(label)
            own = {name: amount * share / 400 for name, amount in room.items()}
            made.keys[f"{prefix}.capacity"] = made.minimum(form, share, own)
            if rng.random() < 0.5:
                made.keys[f"{prefix}.maximum-capacity"] = made.maximum(form, share, own, room)
    made.keys |= {f"{template}.{key}": rng.choice(values) for key, values in LIMITS.items() if rng.random() < 0.2}


def allow_managed(made: Draft, mode: str) -> list[str]:
    """Returns the paths to try."""
    parent = made.rng.choice(made.leaves())
    made.keys[f"{parent}.auto-create-child-queue.enabled"] = "true"
    made.keys["queue-mappings"] = f"u:%user:{parent}.%user"
    forms = {"absolute": ["absolute"], "mixed": ["percent", "absolute", "weight", "vector"]}.get(mode, ["percent"])
    add_template(made, f"{parent}.leaf-queue-template", forms)
    return ["default"]


def allow_flexible(made: Draft, mode: str) -> list[str]:
    rng = made.rng
    legacy = "legacy-queue-mode.enabled" not in made.keys
    parent = rng.choice(made.leaves() if legacy and mode != "weight" else list(made.tree))
    made.keys[f"{parent}.auto-queue-creation-v2.enabled"] = "true"
    forms = ["weight", "weight", "percent"] + ([] if legacy else ["absolute", "vector"])
    for place in [parent, f"{parent}.*"]:
        for kind in ["template", "leaf-template", "parent-template"]:
            if rng.random() < 0.35:
                add_template(made, f"{place}.auto-queue-creation-v2.{kind}", forms)
    return [f"{parent}.new", f"{parent}.group.new"]


def creation(rng: Random) -> Files:
    mode = rng.choice(["percent", "weight", "weight", "absolute", "mixed"])
    made = draft(rng, mode, depth=2)
    if rng.random() < 0.3:
        made.add_limits()
    paths = rng.choice([allow_managed, allow_flexible])(made, mode)
    submissions = [{"user": "alice", "groups": ["staff"], "name": "job", "queue": path} for path in paths]
    return {**made.files(), "submissions.json": submissions}
