"""Unusual replies and URLs that go wrong, against a stand-in on loopback.

The plugin's tests have real ResourceManagers.
"""

import base64
import json
import socket
import subprocess
from collections.abc import Sequence

from .running import PROGRAM
from .stand_in import SCHEDULER, StandInTest


def reported(name: str, weight: float, memory: int, whole: int, children: Sequence[object] = ()) -> dict[str, object]:
    """A weighted queue outside legacy mode, as /scheduler gives it."""
    partition = {
        "capacity": 0,
        "maxCapacity": 100,
        "weight": weight,
        "queueCapacityVectorInfo": {"configuredCapacityVector": f"[memory-mb={weight}w,vcores={weight}w]"},
        "effectiveMinResource": {"memory": memory, "vCores": 0},
        "effectiveMaxResource": {"memory": whole, "vCores": 0},
    }
    rest = {"queues": {"queue": children}} if children else {"numActiveApplications": 0, "maxApplications": 7}
    return {"queueName": name, "mode": "weight", "capacities": {"queueCapacitiesByPartition": [partition]}, **rest}


class Urls(StandInTest):
    def refusal(self, *words: str) -> str:
        done = self.capsched("show", *words)
        self.assertEqual(done.returncode, 2, done.stderr)
        return done.stderr

    def test_a_url_in_hadoop_conf_dir_is_read_as_a_typed_one(self) -> None:
        url = self.manager(release="3.4.1").url
        done = subprocess.run(
            [PROGRAM, "show", "--format", "json"], env={"HADOOP_CONF_DIR": url}, capture_output=True, check=True
        )
        self.assertEqual(json.loads(done.stdout), self.result("show", url))

    def test_nobody_listens_or_answers(self) -> None:
        with socket.socket() as idle:
            idle.bind(("127.0.0.1", 0))
            address = f"127.0.0.1:{idle.getsockname()[1]}"
            self.assertIn("port 8088", self.refusal(f"http://{address}"))
            self.assertIn(f"write http://{address}", self.refusal(address))
            idle.listen()
            self.assertIn("no whole reply came within 50 ms", self.refusal(f"http://{address}", "--timeout", "50ms"))

    def test_replies_that_are_not_a_capacity_schedulers(self) -> None:
        fair = json.dumps({"scheduler": {"schedulerInfo": {"type": "fairScheduler"}}}).encode()
        for status, body, words in [
            (200, fair, "yarn fs2cs"),
            (200, b"<html>Sign in</html>", "login page"),
            (200, b'{"scheduler": {"schedu', "truncated"),
            (200, b" " * (65 << 20), "limit of 64 MiB"),
            (403, b'{"RemoteException": {"message": "not \\u001b[2Jyou"}}', 'HTTP 403: "not \\x1b[2Jyou"'),
            (404, b"", "address of a ResourceManager"),
        ]:
            self.assertIn(words, self.refusal(self.serve(status, body).url))

    def test_a_redirect_reaches_no_file_and_ends(self) -> None:
        (self.folder / "secret").write_text("{}")
        self.assertIn(
            "cannot read this URL", self.refusal(self.serve(307, location=f"file://{self.folder}/secret").url)
        )
        self.assertIn("-getAllServiceState", self.refusal(self.serve(307, location=SCHEDULER).url))

    def test_a_password_is_not_printed_and_follows_no_redirect(self) -> None:
        other = self.serve(404)
        first = self.serve(307, location=f"{other.url}/guarded{SCHEDULER}")
        url = first.url.replace("//", "//ann:sesame@") + "/guarded/cluster/apps?user.name=ann&x=1"
        self.assertNotIn("sesame", self.refusal(url, "--verbose"))
        basic = "Basic " + base64.b64encode(b"ann:sesame").decode()
        self.assertEqual(first.seen[-1], (f"/guarded{SCHEDULER}?user.name=ann", basic))
        self.assertEqual({credentials for _, credentials in other.seen}, {None})

    def test_the_declared_order_is_worked_out_under_hundreds_of_parents(self) -> None:
        # Hadoop 3.5.0 splits 137 MB so when the order is p, x, y, and then lists the leaves first.
        whole = 137 * 250
        nested = reported("p", 1.0, 20, whole, [reported("u", 1.0, 20, whole)])
        team = [reported("x", 3.0, 59, whole), reported("y", 3.0, 58, whole), nested]
        root = reported("root", 1.0, whole, whole, [reported(f"t{n}", 1.0, 137, whole, team) for n in range(250)])
        server = self.serve(404)
        server.pages[SCHEDULER] = {"scheduler": {"schedulerInfo": {"type": "capacityScheduler", **root}}}
        server.pages["/ws/v1/cluster/info"] = {"clusterInfo": {"resourceManagerVersion": "3.5.0"}}
        server.pages |= {"/ws/v1/cluster/nodes": {"nodes": {"node": []}}, "/ws/v1/cluster/get-node-labels": {}}
        shown = self.result("show", server.url)
        self.assertEqual(
            [queue["path"] for queue in shown["queues"] if queue["path"].startswith("root.t249.")],
            ["root.t249.p", "root.t249.p.u", "root.t249.x", "root.t249.y"],
        )
        self.assertEqual(
            sum(
                found.get("key", "").endswith(".queues")
                for found in shown["diagnostics"]
                if found["code"] == "LIVE_INFERRED"
            ),
            250,
        )
