"""Runs capsched on packs, and lists where it differs from Hadoop or from a scenario's stated outcome."""

import argparse
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from .cases import NEWEST_HADOOP, PREFIX, Case, Files, load, locate, unpack
from .judge import Capsched, faults
from .scenarios import SCENARIOS

FAULTS_SHOWN = 10


def as_recorded(case: Case) -> Files:
    """The oracle plays a workload on heartbeats, whatever the file says, and from 3.5 that is not the default."""
    files: Files = case["files"]
    if "workload.json" not in files or "expected" not in case:
        return files
    on_heartbeats = {f"{PREFIX}schedule-asynchronously.enable": "false"}
    return files | {"capacity-scheduler.xml": files["capacity-scheduler.xml"] | on_heartbeats}


def first_fault(args: argparse.Namespace, case: Case) -> str | None:
    with tempfile.TemporaryDirectory() as scratch:
        capsched = Capsched(args.capsched.resolve(), unpack(as_recorded(case), Path(scratch)), args.hadoop)
        try:
            fault = next(faults(capsched, case), None)
        except Exception as error:  # noqa: BLE001 (output of any shape is a fault of that case alone)
            fault = f"{type(error).__name__}: {error}"
    if fault and args.keep:
        unpack(as_recorded(case), args.keep / case["name"])
    return fault and f"  {case['name']}: {fault[:400]}"


def selected(args: argparse.Namespace, pack: str) -> list[Case]:
    if pack == "scenarios":
        cases = SCENARIOS
    elif locate(pack).is_file():
        cases = [case for case in load(locate(pack)) if args.hadoop in case.get("expected", {})]
    else:
        sys.exit(f"no such pack: {pack}")
    if args.skip_packing:
        cases = [case for case in cases if not case.get("moves_with_packing")]
    return [case for case in cases if case["name"].startswith(args.only) and not case["name"].startswith(args.skip)]


def prefixes(text: str) -> tuple[str, ...]:
    return tuple(text.split(","))


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("capsched", type=Path)
    parser.add_argument("packs", nargs="+", help="files, names under packs/, or 'scenarios'")
    parser.add_argument("--hadoop", default=NEWEST_HADOOP, help="cases without this version's answers are left out")
    parser.add_argument("--keep", type=Path, help="folder to write the failing cases to")
    parser.add_argument("--only", type=prefixes, default=("",), help="run the cases whose names start so (a,b,c)")
    parser.add_argument("--skip", type=prefixes, default=(), help="leave out the cases whose names start so")
    parser.add_argument("--skip-packing", action="store_true", help="leave out the cases marked moves_with_packing")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="run only every Nth case")
    args = parser.parse_args()
    if not args.capsched.is_file():
        parser.error(f"no such program: {args.capsched}")
    return args


def main() -> int:
    args = arguments()
    passed = failed = 0
    for pack in args.packs:
        cases = selected(args, pack)[:: args.every]
        if not cases:
            sys.exit(f"{pack}: no case to run")
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            found = [fault for fault in pool.map(partial(first_fault, args), cases) if fault]
        print(f"{Path(pack).name}: {len(cases) - len(found)} of {len(cases)}", *found[:FAULTS_SHOWN], sep="\n")
        passed, failed = passed + len(cases) - len(found), failed + len(found)
    print(f"{passed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
