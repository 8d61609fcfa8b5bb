"""Holds a policy's `submit` and `lands_in` rules to what Hadoop did with the submissions of a recorded pack."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from .cases import NEWEST_HADOOP, Case, Json, load, locate, unpack

FIRST_RULE_LINE = 2


def decided_rules(case: Case) -> Iterator[tuple[Json, bool]]:
    """Each rule that one of Hadoop's answers decides, with whether it holds."""
    answer = case["expected"][NEWEST_HADOOP]
    leaves = [queue["path"] for queue in answer["queues"] if queue["leaf"]]
    for sent, fate in zip(case["files"]["submissions.json"], answer["submissions"], strict=True):
        who = {"user": sent["user"], "groups": sent["groups"]}
        landing = {"who": who, "queue": sent["queue"], "application": sent["name"]}
        landed = fate["queue"] if fate["verdict"] == "accepted" else None
        if landed:
            yield {"who": who, "queue": landed, "submit": False}, False
            yield {"who": who, "queue": landed, "submit": True}, True
            yield landing | {"lands_in": landed}, True
        for leaf in leaves:
            if leaf != landed:
                yield landing | {"lands_in": leaf}, False


def disagreements(program: Path, case: Case, rules: list[tuple[Json, bool]]) -> list[str]:
    policy = "rules:\n" + "".join(f"- {json.dumps(rule)}\n" for rule, _ in rules)
    with tempfile.TemporaryDirectory() as scratch:
        folder = unpack(case["files"] | {"policy.yaml": policy}, Path(scratch))
        words = f"check . --cluster cluster.json --policy policy.yaml --hadoop {NEWEST_HADOOP[:3]} --format json"
        done = subprocess.run([program, *words.split()], cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        return [f"exit status {done.returncode}: {done.stdout}{done.stderr}"]
    broken = {found["line"] for found in json.loads(done.stdout)["diagnostics"] if found["code"] == "POLICY_VIOLATED"}
    return [
        f"{json.dumps(rule)} {'holds' if holds else 'is broken'} in Hadoop"
        for line, (rule, holds) in enumerate(rules, FIRST_RULE_LINE)
        if holds == (line in broken)
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("pack", help="a file, or the name of a recorded pack with submissions")
    parser.add_argument("--every", type=int, default=1, help="take only every so many cases")
    args = parser.parse_args()
    judged = wrong = 0
    for case in load(locate(args.pack))[:: args.every]:
        if not case["expected"][NEWEST_HADOOP].get("submissions"):
            continue
        rules = list(decided_rules(case))
        judged += len(rules)
        for complaint in disagreements(args.program.resolve(), case, rules) if rules else []:
            wrong += 1
            print(f"{case['name']}: {complaint}")
    print(f"{judged} rules, {wrong} disagreements")
    return 0 if judged and not wrong else 1


if __name__ == "__main__":
    sys.exit(main())
