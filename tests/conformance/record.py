"""Stores real Hadoop's answers in packs, keeping only those that it gives repeatably."""

import argparse
from pathlib import Path

from .cases import NEWEST_HADOOP, PACKS, Case, is_refresh, load, locate, save
from .oracle import ask
from .prune import forget_unsteady, mark_packing, mark_stale


def record(cases: list[Case], version: str) -> None:
    for case, answer in zip(cases, ask(version, [case["files"] for case in cases]), strict=True):
        case.setdefault("expected", {}).pop(version, None)
        # A refresh has no verdict where the configuration before it does not start.
        if not is_refresh(case) or answer.get("stage", "refresh") == "refresh":
            case["expected"][version] = answer
    forget_unsteady(cases, version)
    mark_packing(cases, version)
    mark_stale(cases, version)


def record_pack(pack: Path, versions: list[str] | None) -> None:
    cases = load(pack)
    recorded = sorted({version for case in cases for version in case.get("expected", {})}, reverse=True)
    for version in versions or recorded or [NEWEST_HADOOP]:
        record(cases, version)
    kept = [case for case in cases if case["expected"]]
    save(pack, kept)
    print(f"{pack}: {len(kept)} of {len(cases)} cases kept", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packs", nargs="*", type=locate, help="files, or names under packs/; default: all of packs/")
    parser.add_argument(
        "--hadoop",
        action="append",
        metavar="VERSION",
        help=f"repeatable; default: the versions that the pack has, or else {NEWEST_HADOOP}",
    )
    args = parser.parse_args()
    for pack in args.packs:
        if not pack.is_file():
            parser.error(f"no such pack: {pack}")
    for pack in args.packs or sorted(PACKS.iterdir()):
        record_pack(pack, args.hadoop)


if __name__ == "__main__":
    main()
