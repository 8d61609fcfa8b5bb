"""The layers of the source, and the includes that go against them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path, PurePosixPath

Includes = dict[PurePosixPath, list[PurePosixPath]]

# What each layer may include, besides what those may. A file is in the layer with the longest matching name.
USES = {
    "core": [],
    "config": ["core"],
    "labels": ["core"],
    "engine": ["config", "labels"],
    "analysis": ["engine"],
    "allocator/include": ["core"],
    "allocator/base": ["allocator/include"],
    "allocator/state": ["allocator/base"],
    "allocator/index": ["allocator/state"],
    "allocator/locality": ["allocator/index"],
    "allocator/borrowing": ["allocator/locality"],
    "allocator/gang": ["allocator/index"],
    "allocator/starvation": ["allocator/locality"],
    "allocator/holds": ["allocator/gang", "allocator/locality"],
    "allocator/preemption": ["allocator/holds"],
    "allocator/stock/state": ["allocator/base"],
    "allocator/stock/walk": ["allocator/stock/state"],
    "allocator/stock/preemption": ["allocator/stock/state"],
    "allocator/stock": ["allocator/stock/walk", "allocator/stock/preemption"],
    "allocator": ["allocator/borrowing", "allocator/starvation", "allocator/preemption", "allocator/stock"],
    "plan": ["analysis", "allocator/include"],
    "simulator": ["plan"],
    "rest": ["plan"],
    "yaml": ["config"],
    "policy": ["simulator", "yaml"],
    "tuning": ["policy"],
    "commands": ["tuning", "rest"],
    "render": ["commands"],
    "cli": ["render"],
    "workbench": ["cli"],
}
# Hosts of the library: they may include only their own files and the installed headers.
HOSTS = ("plugin", "examples")
NOT_PRODUCT = ("tests", "bench", "build", "web")
INSTALLED = "include/capsched"


def read_includes(root: Path) -> Includes:
    """Each C++ file of the product, with those of them that it includes."""
    folders = (folder for folder in root.iterdir() if folder.name not in NOT_PRODUCT)
    files = sorted(PurePosixPath(file.relative_to(root)) for folder in folders for file in folder.rglob("*.[ch]pp"))
    by_name = {re.sub(f".*/{INSTALLED}/", "capsched/", str(file)): file for file in files}

    def included_by(file: PurePosixPath) -> list[PurePosixPath]:
        names = re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', (root / file).read_text(), re.MULTILINE)
        beside = (str((root / file.parent / name).resolve().relative_to(root.resolve())) for name in names)
        return [by_name[name] for name in (*names, *beside) if name in by_name]

    return {file: included_by(file) for file in files}


def layer_of(file: PurePosixPath) -> str | None:
    return next((str(folder) for folder in file.parents if str(folder) in USES), None)


def may_use(layer: str, other: str | None) -> bool:
    return layer == other or any(may_use(below, other) for below in USES[layer])


def against_layers(includes: Includes) -> Iterator[str]:
    for file, included in includes.items():
        if file.parts[0] in HOSTS:
            wrong = [other for other in included if other.parts[0] != file.parts[0] and INSTALLED not in str(other)]
        elif INSTALLED in str(file) and any(INSTALLED not in str(other) for other in included):
            wrong = [other for other in included if INSTALLED not in str(other)]
        elif layer := layer_of(file):
            wrong = [other for other in included if not may_use(layer, layer_of(other))]
        else:
            yield f"{file} is in no layer"
            continue
        yield from (f"{file} may not include {other}" for other in wrong)


def module_of(file: PurePosixPath) -> str:
    """A header and its source, even if the header is an installed one."""
    return str(file.with_suffix("")).replace(f"/{INSTALLED}/", "/")


def folder_of(file: PurePosixPath) -> str:
    return str(file.parent)


def cycle(includes: Includes, unit_of: Callable[[PurePosixPath], str]) -> list[str]:
    """One cycle, in which each unit includes the next, or nothing."""
    graph: dict[str, set[str]] = defaultdict(set)
    for file, included in includes.items():
        graph[unit_of(file)] |= {unit_of(other) for other in included} - {unit_of(file)}
    try:
        TopologicalSorter({unit: sorted(used) for unit, used in graph.items()}).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return []
