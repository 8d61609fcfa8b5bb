"""Random edits, each with the guarantees that it is meant to leave, worked out from Hadoop's figures alone."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random

from .cases import Json

# Percentages are written with two decimals, and each level of the tree rounds down.
SLACK_SHARE = 0.0003
SLACK_MB = 8


def parent_of(path: str) -> str:
    return path.rpartition(".")[0]


def is_within(path: str, top: str) -> bool:
    return f"{path}.".startswith(f"{top}.")


class Figures:
    """Hadoop's guarantees of memory, by queue and label."""

    def __init__(self, answer: Json) -> None:
        self.leaves = [queue["path"] for queue in answer["queues"] if queue["leaf"]]
        self.mb: dict[str, dict[str, float]] = {
            queue["path"]: {label: own["min"]["memory-mb"] for label, own in queue["partitions"].items()}
            for queue in answer["queues"]
        }

    def children(self, parent: str) -> list[str]:
        return [path for path in self.mb if parent_of(path) == parent]

    def outside(self, top: str) -> dict[str, dict[str, float]]:
        return {path: own for path, own in self.mb.items() if path == top or not is_within(path, top)}


@dataclass
class Edit:
    words: list[str]
    # From the figures before: every queue that is to exist, with the figures that are meant for it.
    meant: Callable[[Figures], dict[str, dict[str, float]]]
    # Where a mapping to that leaf is to lead; None for nowhere.
    follow: Callable[[str], str | None] = str

    def faults(self, before: Figures, after: Figures) -> Iterator[str]:
        meant = self.meant(before)
        if set(meant) != set(after.mb):
            yield f"the queues differ in {sorted(set(meant) ^ set(after.mb))}"
            return
        for path, labels in meant.items():
            for label, amount in labels.items():
                if abs(after.mb[path][label] - amount) > SLACK_MB + SLACK_SHARE * before.mb["root"][label]:
                    yield f"{path} has {after.mb[path][label]} MB on {label!r}, not {amount:.0f}"


class Shape:
    """The tree as `capsched show` has it, and a name that is free."""

    def __init__(self, shown: Json, name: str, version: str) -> None:
        self.name = name
        self.has_weights = version >= "3.4"
        self.paths = [queue["path"] for queue in shown["queues"]]
        self.leaves = [queue["path"] for queue in shown["queues"] if queue["leaf"]]
        self.parents = [path for path in self.paths if path not in self.leaves]

    def siblings(self, path: str) -> list[str]:
        return [other for other in self.paths if parent_of(other) == parent_of(path) and other != path]


def unsaid(figures: Figures) -> dict[str, dict[str, float]]:
    return {path: {} for path in figures.mb}


def add(rng: Random, shape: Shape) -> Edit:
    parent, percent = rng.choice(shape.parents), rng.choice([1, 5, 10, 12.5, 30])
    path = f"{parent}.{shape.name}"
    donors = rng.sample(shape.siblings(path), 1) if rng.random() < 0.4 else []

    def meant(before: Figures) -> dict[str, dict[str, float]]:
        share = before.mb[parent][""] * percent / 100
        spared = {other: before.mb[other] for other in before.children(parent) if donors and other not in donors}
        given = {donor: {"": before.mb[donor][""] - share} for donor in donors}
        return unsaid(before) | before.outside(parent) | spared | given | {path: {"": share}}

    return Edit(["queue", "add", ".", path, "--capacity", f"{percent}%", *(f"--from={d}" for d in donors)], meant)


def remove(rng: Random, shape: Shape) -> Edit:
    path = rng.choice(shape.paths[1:])
    heirs = rng.sample(shape.siblings(path), 1) if shape.siblings(path) and rng.random() < 0.5 else []

    def meant(before: Figures) -> dict[str, dict[str, float]]:
        parent = parent_of(path)
        others = {other: {"": before.mb[other][""]} for other in before.children(parent) if heirs}
        grown = {heir: {"": before.mb[heir][""] + before.mb[path][""]} for heir in heirs}
        every = unsaid(before) | before.outside(parent) | others | grown
        return {other: own for other, own in every.items() if not is_within(other, path)}

    words = ["queue", "remove", ".", path, *(f"--to={heir}" for heir in heirs)]
    return Edit(words, meant, lambda leaf: None if is_within(leaf, path) else leaf)


def relocation(old: str, new: str) -> Callable[[str], str]:
    return lambda path: new + path.removeprefix(old) if is_within(path, old) else path


def rename(rng: Random, shape: Shape) -> Edit:
    path = rng.choice(shape.paths[1:])
    follow = relocation(path, f"{parent_of(path)}.{shape.name}")
    words = ["queue", "rename", ".", path, shape.name]
    return Edit(words, lambda before: {follow(other): own for other, own in before.mb.items()}, follow)


def move(rng: Random, shape: Shape) -> Edit | None:
    path = rng.choice(shape.paths[1:])
    parents = [other for other in shape.parents if other != parent_of(path) and not is_within(other, path)]
    if not parents:
        return None
    parent = rng.choice(parents)
    follow = relocation(path, f"{parent}.{path.rpartition('.')[2]}")

    def meant(before: Figures) -> dict[str, dict[str, float]]:
        return {follow(other): own if other in before.leaves else {} for other, own in before.mb.items()}

    return Edit(["queue", "move", ".", path, parent], meant, follow)


def split(rng: Random, shape: Shape) -> Edit:
    leaf, percent = rng.choice(shape.leaves), rng.choice([10, 33.3, 50, 75])
    first, second = f"{shape.name}a", f"{shape.name}b"

    def meant(before: Figures) -> dict[str, dict[str, float]]:
        return before.mb | {
            f"{leaf}.{name}": {label: amount * part / 100 for label, amount in before.mb[leaf].items()}
            for name, part in ((first, percent), (second, 100 - percent))
        }

    words = ["queue", "split", ".", leaf, f"{first}={percent}", second]
    return Edit(words, meant, relocation(leaf, f"{leaf}.{first}"))


def convert(rng: Random, shape: Shape) -> Edit:
    kinds = ["percentages", "absolute", *(["weights"] if shape.has_weights else [])]
    return Edit(["convert", ".", "--to", rng.choice(kinds)], lambda before: before.mb)


ACTIONS: dict[str, Callable[[Random, Shape], Edit | None]] = {
    action.__name__: action for action in (add, remove, rename, move, split, convert)
}
