"""Plays timed cases on a real ResourceManager under the plugin, and holds `simulate --scheduler capsched` to them.

It prints the simulator's error beside the plugin's own between two seeds, and what preemption costs beside stock
Hadoop's. Without packs it plays a quick sample of packs/days.jsonl.gz. Exit status 1 is a missed target.
"""

import argparse
import os
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from ..conformance.cases import Case, Json
from ..conformance.under_plugin import MUST_BE_ZERO
from .cases import PACKS, SEEDS, is_changed, load_timed
from .compare import arguments, meets_targets, predict
from .record import kept, play

SAMPLE = ("plain-s-0", "gpus-s-1", "preempt-s-4", "staged-s-0")
SAMPLE_IDENTICAL = 50  # Percent. So few cases say little through their errors, so this many must end as played.
Runs = list[Json]  # One case's answers, for each of SEEDS.


def play_each(cases: list[Case], plugin: str) -> list[Runs]:
    """The cases are of one release. `plugin` is the path of the jar, or empty for stock Hadoop."""
    files = [case["files"] for case in cases]
    with tempfile.TemporaryDirectory() as scratch:
        by_seed = [play(cases[0]["hadoop"], files, scratch, SEED=str(seed), PLUGIN=plugin) for seed in SEEDS]
    return [list(runs) for runs in zip(*by_seed, strict=True)]


def count(played: list[Runs], counter: str) -> int:
    return sum(run["plugin"][counter] for runs in played for run in runs)


def cost_of_preemption(cases: list[Case], played: list[Runs]) -> str:
    """For one run of all the cases, as the mean over SEEDS."""
    apps = [
        (given, app)
        for case, runs in zip(cases, played, strict=True)
        for run in runs
        for given, app in zip(case["files"]["workload.json"]["apps"], run["apps"], strict=True)
    ]
    kills, lost_ms = (
        sum(app.get(key, 0) for _, app in apps) / len(SEEDS) for key in ("preempted", "preempted_work_ms")
    )
    turnarounds = [app["finished_ms"] - given["submit_ms"] for given, app in apps if "finished_ms" in app]
    text = f"{kills:.0f} tasks killed, {lost_ms / 3_600_000:.1f} container-hours lost"
    if turnarounds:
        text += f", mean turnaround {statistics.fmean(turnarounds) / 1000:.0f} s"
    if unfinished := len(apps) - len(turnarounds):
        text += f", {unfinished / len(SEEDS):g} applications unfinished"
    return text


def agrees(title: str, cases: list[Case], played: list[Runs], args: argparse.Namespace) -> bool:
    print(f"{title}: {len(cases)} cases, {count(played, 'Decisions')} decisions, {count(played, 'Vetoes')} vetoes")
    faults = [name for name in MUST_BE_ZERO if count(played, name)]
    for name in faults:
        print(f"{title} {name} is {count(played, name)}, not 0: MISSED")
    results = [
        predict(args.capsched, args.seed, {**case, "played": [kept(run) for run in runs]}, "capsched")
        for case, runs in zip(cases, played, strict=True)
    ]
    return meets_targets(title, results, args, "the plugin") and not faults


def compare(title: str, given: list[Case], args: argparse.Namespace) -> bool | None:
    """None if the plugin refuses every case."""
    cases, played = [], []
    for case, runs in zip(given, play_each(given, args.plugin), strict=True):
        if runs[0]["verdict"] == "accepted":
            cases.append(case)
            played.append(runs)
        else:
            print(f"  {case['name']} is left out: {runs[0]['error']}")
    if not cases:
        return None
    holds = agrees(title, cases, played, args)
    if preempting := [case for case, runs in zip(cases, played, strict=True) if runs[0]["preempts"]]:
        ours = [runs for runs in played if runs[0]["preempts"]]
        for who, theirs in (("the plugin", ours), ("stock Hadoop", play_each(preempting, ""))):
            print(f"{title}, {len(preempting)} with preemption, under {who}: {cost_of_preemption(preempting, theirs)}")
    return holds


def main() -> int:
    args = arguments(argparse.ArgumentParser(prog="scripts/plugin timed", description=__doc__), packs="*")
    args.plugin = os.environ.get("PLUGIN", "")
    if not Path(args.plugin).is_file():
        sys.exit("set PLUGIN to the path of the plugin's jar")
    if not args.packs:
        args.packs, args.only, args.pooled = [PACKS / "days.jsonl.gz"], SAMPLE, True
        args.identical = args.identical or SAMPLE_IDENTICAL
    cases = [
        case
        for pack in args.packs
        for case in load_timed(pack)
        if case["name"].startswith(args.only) and not is_changed(case)
    ]
    groups: dict[str, list[Case]] = defaultdict(list)
    for case in cases[:: args.every]:
        groups[f"{'all' if args.pooled else case['family']} {case['hadoop']}"].append(case)
    verdicts = {compare(title, group, args) for title, group in groups.items()} - {None}
    if not verdicts:
        sys.exit("no case to compare: the plugin must accept it, and it must not be `changed`")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
