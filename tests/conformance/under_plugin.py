"""Plays a pack's workloads under the plugin, and compares where they settle with stock Hadoop's recorded answers."""

import argparse
import copy
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from .cases import NEWEST_HADOOP, Case, Json, load, locate, unpack
from .compare import containers, settle_differences
from .oracle import ask

MUST_BE_ZERO = ("StockDecisions", "Fallbacks", "AuditFailures", "LimitDifferences")


def faults(case: Case, stock: Json, got: Json) -> Iterator[str]:
    if got["verdict"] != "accepted":
        yield f"refused: {got['error']}"
        return
    yield from (f"{name} is {got['plugin'][name]}" for name in MUST_BE_ZERO if got["plugin"][name])
    apps = case["files"]["workload.json"]["apps"]
    yield from settle_differences(apps, stock["apps"], got["apps"])


def uses_idle_room(case: Case, stock: Json, got: Json) -> bool:
    """Stock leaves room idle behind a request that a queue's maximum refuses, and the plugin does not.

    That is the whole difference if no job has less, and stock agrees once the jobs that gain nothing stop asking.
    """
    if got["verdict"] != "accepted":
        return False
    files = copy.deepcopy(case["files"])
    counts = zip(files["workload.json"]["apps"], containers(stock["apps"]), containers(got["apps"]), strict=True)
    for app, under_stock, under_plugin in counts:
        if under_plugin < under_stock:
            return False
        if under_plugin == under_stock and under_stock > 1:
            app["requests"][0]["count"] = under_stock - 1
    return not any(faults(case, ask(NEWEST_HADOOP, [files])[0], got))


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/plugin steady", description=__doc__)
    parser.add_argument("pack", nargs="?", default="steady", type=locate, help="a file, or a name under packs/")
    parser.add_argument("--keep", type=Path, help="folder to write the failing cases to")
    args = parser.parse_args()
    recorded = load(args.pack) if args.pack.is_file() else []
    cases = [case for case in recorded if "apps" in case.get("expected", {}).get(NEWEST_HADOOP, {})]
    if not cases:
        parser.error(f"no recorded workloads in {args.pack}")

    answers = ask(NEWEST_HADOOP, [case["files"] for case in cases], os.environ["PLUGIN"])
    failed = better = 0
    for case, got in zip(cases, answers, strict=True):
        stock = case["expected"][NEWEST_HADOOP]
        fault = next(faults(case, stock, got), None)
        if fault and uses_idle_room(case, stock, got):
            better += 1
            print(f"  {case['name']}: {fault}, in room that stock leaves idle")
        elif fault:
            failed += 1
            print(f"  {case['name']}: {fault}")
            if args.keep:
                unpack(case["files"], args.keep / case["name"])
    decisions, vetoes = (sum(got.get("plugin", {}).get(name, 0) for got in answers) for name in ("Decisions", "Vetoes"))
    print(
        f"{len(cases) - failed - better} of {len(cases)} settle as under stock, {better} with more, and {failed} fail;"
        f" {decisions} decisions, {vetoes} vetoes"
    )
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
