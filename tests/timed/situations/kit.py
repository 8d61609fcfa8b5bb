"""What the situations are written with."""

from dataclasses import dataclass, field, replace
from typing import Any

from ...conformance.cases import DOMINANT, NEWEST_HADOOP, PREFIX, Case, Json
from ...conformance.families.draft import GPU
from ..cases import PLAY_OPTIONS

Keys = dict[str, str]

PREEMPTION = "yarn.resourcemanager.monitor.capacity.preemption"
BY_DOMINANT_SHARE = {"resource-calculator": DOMINANT}
WITH_GPUS = BY_DOMINANT_SHARE | {"yarn.resource-types": GPU}
# Queue a is guaranteed a quarter of the cluster and b the rest, and one user may have all of it.
TWO_QUEUES = {"root.queues": "a,b", "root.a.capacity": "25", "root.b.capacity": "75"}
ONE_QUEUE = {"root.queues": "a", "root.a.capacity": "100"}
COMMON = {"schedule-asynchronously.enable": "false", "maximum-am-resource-percent": "0.5"}


def nodes(count: int, gib: int = 16, name: str = "n", gpus: int = 0, **more: str) -> Json:
    resources = {"memory-mb": gib * 1024, "vcores": gib} | ({GPU: gpus} if gpus else {})
    return {"name": name, "count": count, "resources": resources, **more}


def job(queue: str, at: int = 0, count: int = 64, gib: int = 1, request: Json | None = None, **app: Any) -> Json:
    """It is submitted at that second, and its containers outlast the situation."""
    asked = {"count": count, "duration_ms": 3_600_000, "resources": {"memory-mb": gib * 1024, "vcores": 1}}
    return {"queue": queue, "submit_ms": at * 1000, "user": "ann", "requests": [asked | (request or {})], **app}


@dataclass(frozen=True)
class Situation:
    """A key that starts with a dot is one of the preemption monitor's."""

    keys: Keys
    jobs: list[Json]
    seconds: int = 400
    cluster: Json = field(default_factory=lambda: {"nodes": [nodes(4)]})
    hadoop: str = NEWEST_HADOOP

    def but(self, keys: Keys | None = None, **changes: Any) -> "Situation":
        return replace(self, keys=self.keys | (keys or {}), **changes)

    def case(self, name: str) -> Case:
        files: dict[str, Json] = {"capacity-scheduler.xml": {}, "yarn-site.xml": {}}
        free_users = {f"root.{leaf}.user-limit-factor": "100" for leaf in self.keys["root.queues"].split(",")}
        for key, value in (COMMON | free_users | self.keys).items():
            if key == "yarn.resource-types":
                files["resource-types.xml"] = {key: value}
            elif key.startswith((".", "yarn.")):
                files["yarn-site.xml"][PREEMPTION + key if key.startswith(".") else key] = value
            else:
                files["capacity-scheduler.xml"][PREFIX + key] = value
        files |= {
            "cluster.json": self.cluster,
            "workload.json": {"apps": self.jobs},
            PLAY_OPTIONS: {"until_ms": self.seconds * 1000},
        }
        return {"name": name, "family": "situations", "hadoop": self.hadoop, "files": files}
