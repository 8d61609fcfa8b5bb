"""Makes random edits of random trees, and holds each result to what a real ResourceManager makes of it."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

from .cases import NEWEST_HADOOP, Json, unpack
from .edit_intents import ACTIONS, Edit, Figures, Shape
from .families.draft import draft
from .oracle import CASES_PER_JVM, ask_about_folders

EDITS_PER_TREE = 5
# A refusal is an answer too, but a program that refuses all is not to pass.
LEAST_MADE = 0.5
USER = "alice"


@dataclass
class Step:
    folder: Path
    edit: Edit | None  # that made it of the step before


class Editor:
    def __init__(self, program: Path, version: str) -> None:
        self.program = program
        self.version = version
        self.tried: Counter[str] = Counter()
        self.made: Counter[str] = Counter()

    def run(self, folder: Path, words: list[str]) -> tuple[int, Json]:
        command = [str(self.program), *words, "--cluster", "cluster.json", "--hadoop", self.version, "--format", "json"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        if done.returncode not in (0, 1, 2):
            raise RuntimeError(f"{words} ended with {done.returncode} in {folder.name}: {done.stderr}")
        return done.returncode, json.loads(done.stdout or "{}")

    def first_tree(self, rng: Random, folder: Path) -> None:
        """One that starts, with a mapping into one of its leaves."""
        while True:
            made = draft(rng, rng.choice(["percent", "percent", "weight", "absolute", "levels"]))
            made.add_limits()
            leaf = rng.choice(made.leaves())
            made.keys["queue-mappings"] = f"u:{USER}:{leaf.rpartition('.')[2] if self.version < '3.3' else leaf}"
            shutil.rmtree(folder, ignore_errors=True)
            unpack({**made.files(), "submissions.json": [{"user": USER, "groups": ["staff"], "name": "job"}]}, folder)
            if self.run(folder, ["check", "."])[0] == 0:
                return

    def steps(self, rng: Random, start: Path) -> list[Step]:
        self.first_tree(rng, start)
        steps = [Step(start, None)]
        for count in range(EDITS_PER_TREE):
            last = steps[-1].folder
            action = rng.choice(list(ACTIONS))
            edit = ACTIONS[action](rng, Shape(self.run(last, ["show", "."])[1], f"n{count}", self.version))
            if edit is None:
                continue
            folder = Path(shutil.copytree(last, f"{start}-{count}"))
            status, _ = self.run(folder, edit.words)
            self.tried[action] += 1
            if status == 0:
                self.made[action] += 1
                steps.append(Step(folder, edit))
            elif (folder / "capacity-scheduler.xml").read_bytes() != (last / "capacity-scheduler.xml").read_bytes():
                raise RuntimeError(f"{edit.words} was refused in {folder.name}, and changed the file")
        return steps


def faults(edit: Edit, before: Json, after: Json, was_mapped: bool) -> Iterator[str]:
    if after["verdict"] != "accepted":
        yield f"Hadoop rejects it: {after['error']}"
        return
    yield from edit.faults(Figures(before), Figures(after))
    was, now = (answer["submissions"][0] for answer in (before, after))
    meant = edit.follow(was["queue"]) if was_mapped and was["verdict"] == "accepted" else None
    # A queue whose share has become tiny takes no application, wherever the mapping leads.
    if meant and now.get("queue") != meant and "already has" not in now.get("error", ""):
        yield f"{USER} does not land in {meant}: {now}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("capsched", type=Path)
    parser.add_argument("--hadoop", default=NEWEST_HADOOP)
    parser.add_argument("--trees", type=int, default=25)
    parser.add_argument("--seed", default="a")
    parser.add_argument("--keep", type=Path, help="folder to write the failing cases to")
    args = parser.parse_args()
    editor = Editor(args.capsched.resolve(), args.hadoop)
    failed = 0
    with tempfile.TemporaryDirectory() as scratch:
        names = [f"{args.seed}{index}" for index in range(args.trees)]
        steps = [step for name in names for step in editor.steps(Random(name), Path(scratch, name))]
        folders = [step.folder for step in steps]
        batches = [folders[at : at + CASES_PER_JVM // 2] for at in range(0, len(folders), CASES_PER_JVM // 2)]
        answers = [answer for batch in batches for answer in ask_about_folders(args.hadoop, batch)]
        for at, step in enumerate(steps):
            was_mapped = f"u:{USER}:" in (folders[at - 1] / "capacity-scheduler.xml").read_text()
            if step.edit and (fault := next(faults(step.edit, answers[at - 1], answers[at], was_mapped), None)):
                failed += 1
                print(f"{step.folder.name}: {' '.join(step.edit.words)}: {fault}")
                if args.keep:
                    shutil.copytree(folders[at - 1], args.keep / step.folder.name, dirs_exist_ok=True)
    counts = ", ".join(f"{action} {editor.made[action]} of {editor.tried[action]}" for action in ACTIONS)
    print(f"Edits made on {args.hadoop}: {counts}; {failed} wrong")
    is_shy = editor.made.total() < LEAST_MADE * editor.tried.total() or set(editor.made) != set(ACTIONS)
    return 1 if failed or is_shy else 0


if __name__ == "__main__":
    sys.exit(main())
