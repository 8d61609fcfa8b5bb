"""Plays timed packs on real Hadoop, under two timings of the heartbeats, and stores the answers."""

import argparse
import re
import socket
import tempfile
from pathlib import Path

from ..conformance.cases import Case, Files, Json, save, unpack
from ..conformance.oracle import PLAY, run_on_folders
from . import situations
from .cases import LOG, PACKS, SEEDS, is_changed, load_timed, to_predict

KEPT = ("started_ms", "finished_ms", "preempted", "lost", "containers")


def play(version: str, cases: list[Files], scratch: str, **env: str) -> list[Json]:
    """Under stock Hadoop, unless `env` has a PLUGIN."""
    folders = [unpack(files, Path(scratch, str(i))) for i, files in enumerate(cases)]
    return run_on_folders(PLAY, folders, **{"HADOOP": version, "PLUGIN": ""} | env)


def kept(answer: Json) -> list[Json]:
    """What a case's `played` has of one run."""
    return [{key: app.get(key) for key in KEPT} for app in answer["apps"]]


def portable(log: str) -> str:
    """The log less its lines that speak of the machine that played it."""
    local = re.compile(rf"file:|{re.escape(tempfile.gettempdir())}/|\b{re.escape(socket.gethostname())}\b")
    return "".join(line for line in log.splitlines(keepends=True) if not local.search(line))


def record(cases: list[Case], version: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        runs = [play(version, [to_predict(case) for case in cases], scratch, SEED=str(seed)) for seed in SEEDS]
    for case, *answers in zip(cases, *runs, strict=True):
        case["played"] = [kept(answer) for answer in answers]
    if logged := [case for case in cases if is_changed(case)]:
        with tempfile.TemporaryDirectory() as scratch:
            play(version, [case["files"] for case in logged], scratch, RM_LOG="1")
            for i, case in enumerate(logged):
                case["files"][LOG] = portable(Path(scratch, str(i), LOG).read_text())


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/record --timed", description=__doc__)
    parser.add_argument("packs", nargs="*", type=Path, help="default: all of packs/")
    args = parser.parse_args()
    for pack in args.packs:
        if not pack.is_file():
            parser.error(f"no such pack: {pack}")
    for pack in args.packs or sorted(PACKS.iterdir()):
        cases = situations.cases() if pack.resolve() == situations.PACK else load_timed(pack)
        for version in sorted({case["hadoop"] for case in cases}):
            record([case for case in cases if case["hadoop"] == version], version)
        save(pack, cases)
        print(f"{pack}: {len(cases)} cases", flush=True)


if __name__ == "__main__":
    main()
