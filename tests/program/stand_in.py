"""A stand-in for a ResourceManager, on loopback.

`replies/` has what Hadoop 3.5.0 answered with ACLs and preemption on, and the file that it ran: alice's application
holds 5 containers in root.a and asks for 16, and carol's waits for its AM there.
"""

import http.server
import json
import threading
import xml.etree.ElementTree as ET
from pathlib import Path
from typing import Any

from tests.conformance.cases import PREFIX, to_xml

from .running import ProgramTest

REPLIES = Path(__file__).parent / "replies"
SCHEDULER = "/ws/v1/cluster/scheduler"


class StandIn(http.server.ThreadingHTTPServer):
    """Gives one reply to every GET but those of `pages`, and keeps the requests' paths and credentials."""

    def __init__(self, status: int, body: bytes, location: str) -> None:
        self.seen: list[tuple[str, str | None]] = []
        self.pages: dict[str, Any] = {}
        seen, pages = self.seen, self.pages

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                credentials = self.headers["Authorization"]
                seen.append((self.path, credentials))
                code, reply = (200, json.dumps(pages[self.path]).encode()) if self.path in pages else (status, body)
                self.send_response(401 if "/guarded/" in self.path and not credentials else code)
                self.send_header("WWW-Authenticate", "Basic")
                self.send_header("Location", location)
                self.send_header("Content-Length", str(len(reply)))
                self.end_headers()
                self.wfile.write(reply)

            def log_message(self, *_: object) -> None:
                pass

        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"

    def handle_error(self, *_: object) -> None:
        """The program hangs up on a reply that is too long."""


def saved(name: str) -> Any:
    return json.loads((REPLIES / f"{name}.json").read_text())


def keys_in(xml: str) -> dict[str, str]:
    """Those of the scheduler are without their prefix."""
    return {one.findtext("name", "").removeprefix(PREFIX): one.findtext("value", "") for one in ET.fromstring(xml)}


RUNNING = keys_in((REPLIES / "capacity-scheduler.xml").read_text())
SITE = {
    "yarn.acl.enable": "true",
    "yarn.cluster.max-application-priority": "10",
    "yarn.resourcemanager.scheduler.monitor.enable": "true",
}


class StandInTest(ProgramTest):
    def serve(self, status: int, body: bytes = b"", location: str = "") -> StandIn:
        server = self.enterContext(StandIn(status, body, location))
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        self.addCleanup(server.shutdown)
        return server

    def manager(self, site: dict[str, str] | None = SITE, release: str = "3.5.0") -> StandIn:
        """It has the saved replies and a file store. Without a site, it refuses /conf."""
        server = self.serve(403)
        server.pages[SCHEDULER] = saved("scheduler")
        server.pages["/ws/v1/cluster/info"] = {"clusterInfo": {"resourceManagerVersion": release}}
        server.pages |= {"/ws/v1/cluster/nodes": saved("nodes"), "/ws/v1/cluster/get-node-labels": {}}
        if site is not None:
            server.pages["/conf"] = {"properties": [{"key": key, "value": value} for key, value in site.items()]}
        return server

    def conf(self, name: str, changes: dict[str, str | None], site: dict[str, str] | None = None) -> str:
        """A folder with the running file, changed. None unsets a key."""
        folder = self.folder / name
        folder.mkdir(exist_ok=True)
        keys = {
            key if key.startswith(("capsched.", "yarn.")) else PREFIX + key: value
            for key, value in (RUNNING | changes).items()
            if value is not None
        }
        (folder / "capacity-scheduler.xml").write_text(to_xml(keys))
        if site is not None:
            (folder / "yarn-site.xml").write_text(to_xml(site))
        return name

    def result(self, *words: str | Path) -> Any:
        done = self.capsched(*words, "--format", "json")
        self.assertLess(done.returncode, 2, done.stderr)
        return json.loads(done.stdout)

    def refused(self, *words: str | Path) -> str:
        done = self.capsched(*words)
        self.assertEqual((done.returncode, done.stdout), (2, ""), done.stderr)
        return done.stderr


def reported_queue(server: StandIn, name: str) -> Any:
    """A child of the root, to be changed in place."""
    children = server.pages[SCHEDULER]["scheduler"]["schedulerInfo"]["queues"]["queue"]
    return next(queue for queue in children if queue["queueName"] == name)
