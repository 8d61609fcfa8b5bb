"""Runs capsched on one unpacked case and lists its faults."""

import json
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .cases import Case, Files, Json, is_refresh
from .compare import differences, guarantees, queue_differences, settle_differences, warning_differences
from .scenarios.kit import Outcome

TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class Capsched:
    """The program, pointed at one case's folder."""

    program: Path
    folder: Path
    hadoop: str

    def run(self, command: str, *words: str) -> Json:
        """Raises where the exit status, the verdict and the diagnostics contradict one another."""
        release = self.hadoop.rsplit(".", 1)[0]
        line = [
            str(self.program),
            command,
            *words,
            "--cluster",
            "cluster.json",
            "--hadoop",
            release,
            "--format",
            "json",
        ]
        done = subprocess.run(line, cwd=self.folder, capture_output=True, timeout=TIMEOUT_SECONDS, check=False)
        # A sanitizer that finds a leak also exits with 1, after a complete result.
        if done.returncode not in (0, 1) or b"Sanitizer" in done.stderr or b"runtime error" in done.stderr:
            raise ValueError(f"{command} exited {done.returncode}: {done.stderr[:300]!r}")
        result: Json = json.loads(done.stdout)
        rejected = result["verdict"] == "rejected"
        errors = [d for d in result["diagnostics"] if d["severity"] == "error"]
        if rejected != (done.returncode == 1):
            raise ValueError(f"{command} says {result['verdict']} but exited {done.returncode}")
        if rejected != bool(errors):
            raise ValueError(f"{command} says {result['verdict']} with {len(errors)} error diagnostics")
        if command == "check" and not all(d.get("file") for d in errors):
            raise ValueError("check gives an error that names no file")
        return result

    def simulate(self, until: str, *options: str) -> Json:
        return self.run("simulate", ".", "--workload", "workload.json", "--until", until, *options)


def scenario_faults(capsched: Capsched, case: Case) -> Iterator[str]:
    outcome = Outcome(capsched.simulate("3600s", "--scheduler", "capsched"))
    if not case["holds"](outcome):
        placed = {name: app["nodes"] for name, app in outcome.apps.items()}
        yield f"want {case['want']}; got {placed}"


def verdict_faults(want: Json, got: Json) -> Iterator[str]:
    if got["verdict"] != want["verdict"]:
        yield f"Hadoop {want['verdict']} ({want.get('error', 'no error')[:200]}), capsched {got['verdict']}"


def refresh_faults(capsched: Capsched, case: Case, want: Json) -> Iterator[str]:
    got = capsched.run("diff", "before", ".")
    yield from verdict_faults(want, got)
    if want["verdict"] == got["verdict"] == "accepted" and not case.get("verdict_only"):
        yield from differences("", guarantees(want), guarantees(got))


def placement_faults(capsched: Capsched, submissions: list[Json], want: Json) -> Iterator[str]:
    for ask, answer in zip(submissions, want.get("submissions", []), strict=True):
        placed = capsched.run(
            "place",
            ".",
            "--user",
            ask["user"],
            "--groups",
            ",".join(ask["groups"]),
            "--queue",
            ask["queue"],
            "--name",
            ask["name"],
        )
        yield from differences(str(ask), {key: answer[key] for key in ("verdict", "queue") if key in answer}, placed)
        if "queues" in answer:
            yield from queue_differences({**want, "queues": answer["queues"]}, placed)


def start_faults(capsched: Capsched, files: Files, want: Json) -> Iterator[str]:
    got = capsched.run("show", ".")
    yield from verdict_faults(want, got)
    yield from verdict_faults(want, capsched.run("check", "."))
    if not want["verdict"] == got["verdict"] == "accepted":
        return
    yield from queue_differences(want, got)
    yield from warning_differences(want, got)
    yield from placement_faults(capsched, files.get("submissions.json", []), want)
    if "apps" in want:
        settled = capsched.simulate("100s", "--scheduler", "stock")
        yield from settle_differences(files["workload.json"]["apps"], want["apps"], settled["apps"])


def faults(capsched: Capsched, case: Case) -> Iterator[str]:
    if "holds" in case:
        return scenario_faults(capsched, case)
    want = case["expected"][capsched.hadoop]
    return refresh_faults(capsched, case, want) if is_refresh(case) else start_faults(capsched, case["files"], want)
