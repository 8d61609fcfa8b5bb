"""Stock Hadoop puts a container on the node that reports, so small jobs can leave no node with room for a large one."""

import os
import tempfile
import unittest
from pathlib import Path

from ..conformance.cases import DOMINANT, NEWEST_HADOOP, PREFIX, Files, Json, unpack
from ..conformance.families.draft import GPU
from ..conformance.judge import Capsched


def job(name: str, gpus: int) -> Json:
    return {"name": name, "user": "ana", "requests": [{"resources": {"memory-mb": 8192, "vcores": 2, GPU: gpus}}]}


FILES: Files = {
    "capacity-scheduler.xml": {
        f"{PREFIX}resource-calculator": DOMINANT,
        f"{PREFIX}root.queues": "default",
        f"{PREFIX}root.default.capacity": "100",
        f"{PREFIX}maximum-am-resource-percent": "0.5",
    },
    "resource-types.xml": {"yarn.resource-types": GPU},
    "cluster.json": {"nodes": [{"name": "w", "count": 2, "resources": {"memory-mb": 131072, "vcores": 32, GPU: 4}}]},
    "workload.json": {"apps": [job("small1", 2), job("small2", 2), job("large", 3)]},
}


class FragmentedGpus(unittest.TestCase):
    def test_the_large_job_waits_although_four_gpus_are_free(self) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            capsched = Capsched(Path(os.environ["CAPSCHED"]).resolve(), unpack(FILES, Path(scratch)), NEWEST_HADOOP)
            apps = capsched.simulate("100s", "--scheduler", "stock")["apps"]
        # Each has its AM. The counts are those of tests/oracle/oracle.
        self.assertEqual([app["containers"] for app in apps], [2, 2, 1])
        self.assertEqual([reason["code"] for reason in apps[2]["waiting"]], ["NODES_FULL"])
