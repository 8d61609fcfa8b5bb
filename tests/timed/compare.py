"""Prints capsched's error on timed packs beside Hadoop's own. Exit status 1 is a missed target."""

import argparse
import os
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from ..conformance.cases import Case, unpack
from ..conformance.conform import prefixes
from ..conformance.judge import Capsched
from .cases import CHANGED, LOG, SEEDS, is_changed, load_timed
from .figures import FIGURES, Prediction, allowed, as_played, errors, spread

Result = tuple[Case, Prediction]


def predict(program: Path, seed: int, case: Case, scheduler: str = "stock") -> Result:
    conf, workload = (CHANGED, LOG) if is_changed(case) else (".", "workload.json")
    with tempfile.TemporaryDirectory() as scratch:
        capsched = Capsched(program.resolve(), unpack(case["files"], Path(scratch)), case["hadoop"])
        try:
            result = capsched.run(
                "simulate", conf, "--workload", workload, "--seed", str(seed), "--scheduler", scheduler
            )
        except ValueError as error:
            raise ValueError(f"{case['name']}: {error}") from None
    # A log's clock is not the workload's, so applications are lined up by their submissions.
    finished = [
        app["finished_ms"] - app["submitted_ms"] + given["submit_ms"] if "finished_ms" in app else None
        for given, app in zip(case["files"]["workload.json"]["apps"], result["apps"], strict=True)
    ]
    return case, Prediction(finished, result["totals"]["preemptions"])


def first_difference(case: Case, predicted: Prediction, seed: int) -> str | None:
    """The earliest end of an application that is not at the same millisecond in Hadoop's run with that seed."""
    played = as_played(case["played"][SEEDS.index(seed)]).finished_ms
    ends = zip(case["files"]["workload.json"]["apps"], played, predicted.finished_ms, strict=True)
    differing = [
        (min(ms for ms in (want, got) if ms is not None), f"{app['name']} ends at {want} ms in Hadoop, here at {got}")
        for app, want, got in ends
        if want != got
    ]
    return min(differing)[1] if differing else None


def holds_to_noise(title: str, results: list[Result], reference: str) -> bool:
    found = [error for case, predicted in results for error in errors(case, predicted)]
    holds = True
    for figure in FIGURES:
        if rows := [error for error in found if error.figure == figure]:
            ours, hadoops = spread([row.ours for row in rows]), spread([row.hadoops for row in rows])
            met = ours.within(allowed(figure, is_changed(results[0][0]), hadoops))
            holds &= met
            print(
                f"{title} {figure}, {len(rows)} values: error median {ours.median:.1%}, p90 {ours.p90:.1%};"
                f" {reference} against itself {hadoops.median:.1%}, {hadoops.p90:.1%}: {'met' if met else 'MISSED'}"
            )
    return holds


def percent_identical(title: str, results: list[Result], seed: int) -> float:
    faults = [f"  {case['name']}: {text}" for case, ours in results if (text := first_difference(case, ours, seed))]
    print(f"{title}: {len(results) - len(faults)} of {len(results)} runs are identical to Hadoop's", *faults, sep="\n")
    return 100 * (1 - len(faults) / len(results))


def meets_targets(title: str, results: list[Result], args: argparse.Namespace, reference: str = "Hadoop") -> bool:
    holds = holds_to_noise(title, results, reference)
    if args.seed in SEEDS and not is_changed(results[0][0]):
        holds &= percent_identical(title, results, args.seed) >= args.identical
    return holds


def arguments(parser: argparse.ArgumentParser, packs: str = "+") -> argparse.Namespace:
    """`packs` is how many of them it takes, as argparse's nargs."""
    parser.add_argument("capsched", type=Path)
    parser.add_argument("packs", nargs=packs, type=Path)
    parser.add_argument("--seed", type=int, default=SEEDS[0], help="with 1 or 2, the heartbeats are a recorded run's")
    parser.add_argument(
        "--identical", type=int, default=0, metavar="PERCENT", help="of the runs in which all ends as in Hadoop"
    )
    parser.add_argument("--pooled", action="store_true", help="one set of figures for all families of a release")
    parser.add_argument("--only", type=prefixes, default=("",), help="run the cases whose names start so (a,b,c)")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="run only every Nth case")
    args = parser.parse_args()
    for path in (args.capsched, *args.packs):
        if not path.is_file():
            parser.error(f"no such file: {path}")
    if args.identical and args.seed not in SEEDS:
        parser.error(f"--identical needs a recorded seed: {SEEDS}")
    return args


def main() -> int:
    args = arguments(argparse.ArgumentParser(description=__doc__))
    cases = [case for pack in args.packs for case in load_timed(pack) if case["name"].startswith(args.only)]
    if not cases or not all("played" in case for case in cases):
        sys.exit("no recorded case to run; see scripts/record --timed")
    if not all(LOG in case["files"] for case in cases if is_changed(case)):
        sys.exit("a `changed` case has no log; see scripts/record --timed")
    groups: dict[str, list[Result]] = defaultdict(list)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for case, predicted in pool.map(partial(predict, args.capsched, args.seed), cases[:: args.every]):
            family = "all" if args.pooled and not is_changed(case) else case["family"]
            groups[f"{family} {case['hadoop']}"].append((case, predicted))
    held = [meets_targets(title, results, args) for title, results in groups.items()]
    return 0 if all(held) else 1


if __name__ == "__main__":
    sys.exit(main())
