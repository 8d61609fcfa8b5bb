"""Plays one timed case on real Hadoop, and finds the first instant at which capsched's containers are others."""

import argparse
import re
import sys
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from ..conformance.cases import unpack
from ..conformance.judge import Capsched
from ..conformance.oracle import PLAY, run_on_folders
from .cases import LOG, SEEDS, load_timed, to_predict

EPOCH = datetime(2030, 1, 1)
STRIDE = 100  # Instants. Two runs can come together again, so the search goes forward before it bisects.
STARTED = re.compile(r"Assigned container (container_\d+_(\d+)_\S+) .* on host ([^:]+):")
ENDED = re.compile(r"(container_\S+) Container Transitioned from \w+ to (?:COMPLETED|KILLED|RELEASED|EXPIRED)")

Place = tuple[int, str]  # An application's position in the workload, and a node.


@dataclass(frozen=True)
class Change:
    ms: int
    place: Place
    by: int


def time_of(line: str) -> int:
    return (datetime.strptime(line[:23], "%Y-%m-%d %H:%M:%S,%f") - EPOCH) // timedelta(milliseconds=1)


def read_changes(log: Path) -> list[Change]:
    live: dict[str, Place] = {}
    changes = []
    for line in log.read_text().splitlines():
        if started := STARTED.search(line):
            live[started[1]] = (int(started[2]) - 1, started[3])
            changes.append(Change(time_of(line), live[started[1]], 1))
        elif (ended := ENDED.search(line)) and ended[1] in live:
            changes.append(Change(time_of(line), live.pop(ended[1]), -1))
    return changes


def differences(capsched: Capsched, seed: int, changes: list[Change], ms: int) -> list[str]:
    hadoops: Counter[Place] = Counter()
    for change in changes:
        hadoops[change.place] += change.by if change.ms <= ms else 0
    apps = capsched.simulate(f"{ms}ms", "--scheduler", "stock", "--seed", str(seed))["apps"]
    ours = Counter({(i, node): count for i, app in enumerate(apps) for node, count in app["nodes"].items()})
    return [
        f"  {apps[i]['name']} (application_1_{i + 1:04}, {apps[i].get('queue')}) on {node}:"
        f" Hadoop {hadoops[i, node]}, capsched {ours[i, node]}"
        for i, node in sorted(hadoops.keys() | ours.keys())
        # A finished application lists no containers, although its nodes have yet to report them.
        if hadoops[i, node] != ours[i, node] and "finished_ms" not in apps[i]
    ]


def first_difference(capsched: Capsched, seed: int) -> str | None:
    changes = read_changes(capsched.folder / LOG)

    def differs(ms: int) -> bool:
        return bool(differences(capsched, seed, changes, ms))

    instants = sorted({change.ms for change in changes})
    same = 0
    for ms in [*instants[::STRIDE], *instants[-1:]]:
        if differs(ms):
            first = bisect_left(range(ms), True, lo=same, key=differs)
            title = f"containers differ at {first} ms, {EPOCH + timedelta(milliseconds=first)} in the log"
            return "\n".join([title, *differences(capsched, seed, changes, first)])
        same = ms
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("capsched", type=Path)
    parser.add_argument("pack", type=Path)
    parser.add_argument("names", nargs="+", metavar="case")
    parser.add_argument("--seed", type=int, default=SEEDS[0])
    parser.add_argument(
        "--into", type=Path, default=Path("build/traced"), help="a case with a log here is not replayed"
    )
    args = parser.parse_args()
    cases = {case["name"]: case for case in load_timed(args.pack)}
    if unknown := set(args.names) - cases.keys():
        parser.error(f"no such case: {', '.join(sorted(unknown))}")
    runs = [
        Capsched(
            args.capsched.resolve(), args.into / f"{name}.{cases[name]['hadoop']}.{args.seed}", cases[name]["hadoop"]
        )
        for name in args.names
    ]
    unplayed = [(name, run) for name, run in zip(args.names, runs, strict=True) if not (run.folder / LOG).exists()]
    for version in {run.hadoop for _, run in unplayed}:
        folders = [unpack(to_predict(cases[name]), run.folder) for name, run in unplayed if run.hadoop == version]
        run_on_folders(PLAY, folders, HADOOP=version, SEED=str(args.seed), RM_LOG="1")
    found = [first_difference(run, args.seed) for run in runs]
    for run, text in zip(runs, found, strict=True):
        print(f"{run.folder}: {text or 'no difference'}")
    return 1 if any(found) else 0


if __name__ == "__main__":
    sys.exit(main())
