"""Plays a pack's workloads under the plugin, and compares where they settle with stock Hadoop's recorded answers."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from .cases import NEWEST_HADOOP, Case, Json, load, locate, unpack
from .compare import settle_differences
from .oracle import ask

MUST_BE_ZERO = ("StockDecisions", "Fallbacks", "AuditFailures", "LimitDifferences")


def faults(case: Case, got: Json) -> Iterator[str]:
    if got["verdict"] != "accepted":
        yield f"refused: {got['error']}"
        return
    yield from (f"{name} is {got['plugin'][name]}" for name in MUST_BE_ZERO if got["plugin"][name])
    apps = case["files"]["workload.json"]["apps"]
    yield from settle_differences(apps, case["expected"][NEWEST_HADOOP]["apps"], got["apps"])


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/plugin steady", description=__doc__)
    parser.add_argument("pack", nargs="?", default="steady", type=locate, help="a file, or a name under packs/")
    parser.add_argument("--keep", type=Path, help="folder to write the failing cases to")
    args = parser.parse_args()
    recorded = load(args.pack) if args.pack.is_file() else []
    cases = [case for case in recorded if "apps" in case.get("expected", {}).get(NEWEST_HADOOP, {})]
    if not cases:
        parser.error(f"no recorded workloads in {args.pack}")

    answers = ask(NEWEST_HADOOP, [case["files"] for case in cases])
    failed = 0
    for case, got in zip(cases, answers, strict=True):
        if fault := next(faults(case, got), None):
            failed += 1
            print(f"  {case['name']}: {fault}")
            if args.keep:
                unpack(case["files"], args.keep / case["name"])
    decisions, vetoes = (sum(got.get("plugin", {}).get(name, 0) for got in answers) for name in ("Decisions", "Vetoes"))
    print(f"{len(cases) - failed} of {len(cases)} settle as under stock; {decisions} decisions, {vetoes} vetoes")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
