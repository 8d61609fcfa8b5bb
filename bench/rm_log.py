"""Writes a large ResourceManager log quickly, with the lines and proportions of Hadoop 3.5's.

Usage: python3 -m bench.rm_log FILE APPS [NOISE]

The cluster is never full: each application gets an AM, and then two or three stages of containers of unequal length.
"""

import heapq
import random
import sys
import time
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

START = 1_893_974_400_000  # 2030-01-07T00:00:00
NODES = 200
NODE = "<memory:262144, vCores:64>"
CLUSTER = f"<memory:{262144 * NODES}, vCores:{64 * NODES}>"
QUEUES = ("etl", "adhoc", "ml", "ops")
ARRIVAL_MS = 2_000

RM = "org.apache.hadoop.yarn.server.resourcemanager."
APP = f"INFO {RM}rmapp.RMAppImpl: "
ATTEMPT = f"INFO {RM}rmapp.attempt.RMAppAttemptImpl: "
AUDIT = f"INFO {RM}RMAuditLogger: "
CONTAINER = f"INFO {RM}rmcontainer.RMContainerImpl: "
CAPACITY = f"INFO {RM}scheduler.capacity."
SCHEDULER = f"{CAPACITY}CapacityScheduler: "

Event = tuple[int, list[str]]  # A time, and the lines of that millisecond.


@lru_cache(maxsize=4)
def clock(second: int) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(second))


class App:
    def __init__(self, number: int, rng: random.Random, noise: int) -> None:
        self.rng, self.noise, self.number = rng, noise, number
        self.key = f"{START}_{number:04}"
        self.id, self.attempt = f"application_{self.key}", f"appattempt_{self.key}_000001"
        self.queue = rng.choice(QUEUES)
        self.user = f"{self.queue}{rng.randrange(5)}"
        self.containers = 0

    def audit(self, operation: str, target: str, rest: str = "") -> str:
        return f"{AUDIT}USER={self.user}\tOPERATION={operation}\tTARGET={target}\tRESULT=SUCCESS\tAPPID={self.id}{rest}"

    def container(self, start: int, end: int, memory: int) -> Iterator[Event]:
        self.containers += 1
        name, size = f"container_{self.key}_01_{self.containers:06}", f"<memory:{memory}, vCores:1>"
        fields = f"\tCONTAINERID={name}\tRESOURCE={size}\tQUEUENAME={self.queue}"
        node, change = (
            f"node{self.rng.randrange(NODES)}.example.com:8041",
            f"{CONTAINER}{name} Container Transitioned from",
        )
        proposal = (
            f"{CAPACITY}allocator.AbstractContainerAllocator: assignedContainer application attempt={self.attempt} "
            f"container=null queue={self.queue} clusterResource={CLUSTER} type=OFF_SWITCH requestedPartition="
        )
        assigned = (
            f"INFO {RM}scheduler.common.fica.FiCaSchedulerNode: Assigned container {name} of capacity {size} "
            f"on host {node}, which has 1 containers, {size} used and <memory:{262144 - memory}, vCores:63> "
            "available after allocation"
        )
        total = (
            f"{CAPACITY}AbstractParentQueue: assignedContainer queue=root usedCapacity=0.25 absoluteUsedCapacity=0.25 "
            f"used=<memory:13107200, vCores:3200> cluster={CLUSTER}"
        )
        allocated = self.audit("AM Allocated Container", "SchedulerApp", fields)
        yield start, [*[proposal, total] * self.noise, f"{change} NEW to ALLOCATED", assigned, allocated]
        yield start + 500, [f"{change} ALLOCATED to ACQUIRED"]
        yield start + 1000, [f"{change} ACQUIRED to RUNNING"]
        late = f"INFO {RM}rmnode.RMNodeImpl: Container {name} already scheduled for cleanup, no further processing"
        released = self.audit("AM Released Container", "SchedulerApp", fields)
        yield end, [f"{change} RUNNING to COMPLETED", released, *[late] * self.noise]

    def events(self, submitted: int) -> Iterator[Event]:
        app, attempt = f"{APP}{self.id} State change from", f"{ATTEMPT}{self.attempt} State change from"
        placed = f"{self.id} from user: {self.user}"
        arrival = [
            f"{SCHEDULER}Priority '0' is acceptable in queue : {self.queue} for application: {self.id}",
            self.audit("Submit Application Request", "ClientRMService", f"\tQUEUENAME={self.queue}"),
            f"{APP}Storing application with id {self.id}",
            *[f"INFO {RM}recovery.RMStateStore: Storing info for app: {self.id}"] * self.noise,
            f"{app} NEW to NEW_SAVING on event = START",
            f"{app} NEW_SAVING to SUBMITTED on event = APP_NEW_SAVED",
            f"{SCHEDULER}Accepted application {placed}, in queue: root.{self.queue}",
            f"{app} SUBMITTED to ACCEPTED on event = APP_ACCEPTED",
            f"{attempt} NEW to SUBMITTED on event = START",
            f"{CAPACITY}AbstractLeafQueue: Application {placed} activated in queue: root.{self.queue}",
            f"{attempt} SUBMITTED to SCHEDULED on event = ATTEMPT_ADDED",
        ]
        yield submitted, arrival
        now = submitted + 2000
        yield (
            now,
            [
                f"{attempt} LAUNCHED to RUNNING on event = REGISTERED",
                f"{app} ACCEPTED to RUNNING on event = ATTEMPT_REGISTERED",
            ],
        )
        self.containers = 1
        for _ in range(self.rng.randint(2, 3)):
            memory, asked = self.rng.choice((2048, 4096, 8192)), now + 1000
            for _ in range(self.rng.randint(2, 14)):
                start = asked + self.rng.randrange(1000)
                end = start + self.rng.randrange(20_000, 90_000)
                yield from self.container(start, end, memory)
                now = max(now, end)
        yield (
            now + 1000,
            [
                f"{attempt} RUNNING to FINAL_SAVING on event = UNREGISTERED",
                f"{app} RUNNING to FINAL_SAVING on event = ATTEMPT_UNREGISTERED",
            ],
        )
        tasks, self.containers = self.containers, 0
        yield from self.container(submitted + 300, now + 2000, 2048)
        self.containers = tasks
        summary = (
            f"INFO {RM}RMAppManager$ApplicationSummary: appId={self.id},name=job{self.number},user={self.user},"
            f"queue=root.{self.queue},state=FINISHED,trackingUrl=http://rm.example.com:8088/proxy/{self.id}/,"
            f"submitTime={submitted},startTime={submitted},finishTime={now + 1000},finalStatus=SUCCEEDED,"
            f"preemptedResources=<memory:0\\, vCores:0>,applicationType=MAPREDUCE,totalAllocatedContainers={tasks}"
        )
        ending = [
            f"{attempt} FINISHING to FINISHED on event = CONTAINER_FINISHED",
            f"{app} FINISHING to FINISHED on event = ATTEMPT_FINISHED",
            self.audit("Application Finished - Succeeded", "RMAppManager"),
            summary,
        ]
        yield now + 2001, ending


def registrations() -> Iterator[str]:
    for number in range(NODES):
        host = f"node{number}.example.com"
        yield (
            f"INFO {RM}ResourceTrackerService: NodeManager from node {host}(cmPort: 8041 httpPort: 8042) "
            f"registered with capability: {NODE}, assigned nodeId {host}:8041"
        )
        yield f"INFO {RM}rmnode.RMNodeImpl: {host}:8041 Node Transitioned from NEW to RUNNING"


def write_log(path: Path, apps: int, noise: int = 1) -> int:
    """Returns the containers: about 21 an application. `noise` multiplies the lines that hold no fact."""
    rng, containers = random.Random(1), 0
    due: list[Event] = [(START, list(registrations()))]
    with path.open("w") as log:

        def write_until(end: float) -> None:
            while due and due[0][0] < end:
                at, lines = heapq.heappop(due)
                stamp = f"{clock(at // 1000)},{at % 1000:03} "
                log.write(stamp + f"\n{stamp}".join(lines) + "\n")

        for number in range(1, apps + 1):
            app, submitted = App(number, rng, noise), START + number * ARRIVAL_MS
            write_until(submitted)
            for event in app.events(submitted):
                heapq.heappush(due, event)
            containers += app.containers
        write_until(float("inf"))
    return containers


if __name__ == "__main__":
    print(write_log(Path(sys.argv[1]), *map(int, sys.argv[2:4])), "containers")
