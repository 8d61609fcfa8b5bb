"""Puts cases to a real ResourceManager."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

from .cases import Files, Json, unpack

ORACLE = Path(__file__).resolve().parent.parent / "oracle" / "oracle"
PLAY = ORACLE.with_name("play")
CASES_PER_JVM = 400  # A ResourceManager that refused to start leaves threads behind.


def run_on_folders(program: Path, folders: list[Path], **env: str) -> list[Json]:
    """Starts one JVM. The answers are in the folders' order."""
    done = subprocess.run(
        [program, *folders],
        env=os.environ | env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    answers = [json.loads(line) for line in done.stdout.splitlines() if line.startswith('{"hadoop"')]
    for folder, answer in zip(folders, answers, strict=True):
        if answer["verdict"] == "oracle-failed":
            raise RuntimeError(f"the oracle failed on case {folder.name}: {answer['error']}")
    return answers


def ask_about_folders(version: str, folders: list[Path], plugin: str = "") -> list[Json]:
    return run_on_folders(ORACLE, folders, HADOOP=version, PLUGIN=plugin)


def ask(version: str, cases: list[Files], plugin: str = "") -> list[Json]:
    """`plugin` is the path of the jar, or empty for stock Hadoop."""
    answers: list[Json] = []
    for start in range(0, len(cases), CASES_PER_JVM):
        with tempfile.TemporaryDirectory() as scratch:
            batch = enumerate(cases[start : start + CASES_PER_JVM], start)
            folders = [unpack(files, Path(scratch, str(i))) for i, files in batch]
            answers += ask_about_folders(version, folders, plugin)
    return answers
