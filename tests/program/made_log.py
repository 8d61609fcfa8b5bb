"""Writes a ResourceManager's log of a story that a test makes up, in the words of Hadoop 3.5. Times are seconds."""

import json
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from .running import ProgramTest

RM = "org.apache.hadoop.yarn.server.resourcemanager."
NODE_GB = 64


def size(gb: int, vcores: int = 1) -> str:
    return f"<memory:{gb * 1024}, vCores:{vcores}>"


@dataclass(frozen=True)
class Run:
    """One container. `how` is its last state, or PREEMPTED."""

    start: float
    end: float
    gb: int = 2
    how: str = "COMPLETED"


def executors(starts: list[float], end: float) -> list[Run]:
    return [Run(start, end, how="RELEASED") for start in starts]


class MadeLog:
    """The cluster has one node, which registers at 0."""

    def __init__(self, start: str = "2030-01-07T09:00:00") -> None:
        self.start = datetime.fromisoformat(start)
        self.events: list[tuple[float, str, str]] = []
        self.turns: list[tuple[float, int, str, int]] = []
        self.apps = 0
        self.become_active(0)

    def add(self, at: float, logger: str, message: str) -> None:
        self.events.append((at, logger, message))

    def become_active(self, at: float) -> None:
        self.add(at, "ResourceManager", "Transitioned to active state")
        self.register(at, "n1")

    def register(self, at: float, host: str) -> None:
        self.add(
            at,
            "ResourceTrackerService",
            f"NodeManager from node {host}(cmPort: 8041 httpPort: 8042) registered with capability: "
            f"{size(NODE_GB, NODE_GB)}, assigned nodeId {host}:8041",
        )
        self.node_changes(at, host, "NEW to RUNNING")

    def node_changes(self, at: float, host: str, change: str) -> None:
        self.add(at, "rmnode.RMNodeImpl", f"{host}:8041 Node Transitioned from {change}")

    def utc(self, at: float) -> int:
        return round((self.start.replace(tzinfo=UTC).timestamp() + at) * 1000)

    def app(self, at: float, runs: list[Run], kind: str = "MAPREDUCE", queue: str = "root.a", name: str = "") -> str:
        """Its AM starts at once, and ends with its last container. Returns its id."""
        self.apps += 1
        key = f"{self.utc(0)}_{self.apps:04}"
        app, end = f"application_{key}", max(run.end for run in runs)
        self.add(at, "rmapp.RMAppImpl", f"{app} State change from NEW to NEW_SAVING on event = START")
        self.add(
            at, "scheduler.capacity.CapacityScheduler", f"Accepted application {app} from user: ann, in queue: {queue}"
        )
        for number, run in enumerate([Run(at, end, 1), *runs], 1):
            self.container(f"container_{key}_01_{number:06}", run)
        self.add(
            end, "rmapp.RMAppImpl", f"{app} State change from RUNNING to FINAL_SAVING on event = ATTEMPT_UNREGISTERED"
        )
        self.add(end, "rmapp.RMAppImpl", f"{app} State change from FINISHING to FINISHED on event = ATTEMPT_FINISHED")
        self.add(
            end,
            "RMAppManager$ApplicationSummary",
            f"appId={app},name={name or f'job{self.apps}'},user=ann,queue={queue},state=FINISHED,"
            f"startTime={self.utc(at)},finishTime={self.utc(end)},applicationType={kind}",
        )
        return app

    def container(self, name: str, run: Run) -> None:
        last = "KILLED" if run.how == "PREEMPTED" else run.how
        changes = {"NEW to ALLOCATED": run.start, "ALLOCATED to ACQUIRED": run.start, f"RUNNING to {last}": run.end}
        for change, at in changes.items():
            self.add(at, "rmcontainer.RMContainerImpl", f"{name} Container Transitioned from {change}")
        self.turns += [(run.start, 1, name, run.gb), (run.end, -1, name, run.gb)]
        if run.how == "PREEMPTED":
            fields = f"current appAttemptId=-, containerId={name}, resource={size(run.gb)}"
            self.add(run.end, "rmapp.attempt.RMAppAttemptMetrics", f"Non-AM container preempted, {fields}")

    def assignments(self) -> list[tuple[float, str, str]]:
        held: Counter[str] = Counter()
        found = []
        for at, sign, name, gb in sorted(self.turns):
            held.update(count=sign, gb=sign * gb)
            used, free = size(held["gb"], held["count"]), size(NODE_GB - held["gb"], NODE_GB - held["count"])
            message = (
                f"Assigned container {name} of capacity {size(gb)} on host n1:8041, which has {held['count']} "
                f"containers, {used} used and {free} available after allocation"
            )
            if sign > 0:
                found.append((at, "scheduler.common.fica.FiCaSchedulerNode", message))
        return found

    def text(self, start: float = 0, end: float = float("inf"), clock: Callable[[float], float] = float) -> str:
        """The lines from `start` until before `end`. `clock` gives the local time of each."""
        lines = []
        for at, logger, message in sorted(self.events + self.assignments(), key=lambda event: event[0]):
            stamp = (self.start + timedelta(seconds=clock(at))).isoformat(" ", "milliseconds").replace(".", ",")
            if start <= at < end:
                lines.append(f"{stamp} INFO {RM}{logger}: {message}\n")
        return "".join(lines)


class LogTest(ProgramTest):
    def save(self, content: str | bytes, name: str = "rm.log") -> str:
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def report(self, *words: str) -> Any:
        done = self.capsched(*words, "--format", "json")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return json.loads(done.stdout)

    def infer(self, *words: str) -> Any:
        """The workload. What the command said of the log is left in `said`."""
        self.said = self.report("workload", *words, "-o", "out.json")
        return json.loads((self.folder / "out.json").read_text())

    def notes(self, which: str) -> dict[str, int]:
        return {note["kind"]: note["count"] for note in self.said["log"][which]}

    def codes(self) -> list[str]:
        return [found["code"] for found in self.said["diagnostics"]]

    def refusal(self, *words: str) -> str:
        done = self.capsched(*words)
        self.assertEqual(done.returncode, 2, done.stdout + done.stderr)
        return done.stderr
