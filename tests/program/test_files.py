"""Outputs replace no input and no site file, are written whole or not at all, and may be streams."""

import json
import os
import resource
import subprocess

from tests.conformance.cases import to_xml
from tests.program.running import PROGRAM, ProgramTest

QUEUES = {"root.queues": "default", "root.default.capacity": "100"}
RUN = ("conf", "--cluster", "nodes", "--workload", "jobs")
WRITERS = {
    "<configuration>": ("export", "conf", "--cluster", "nodes", "-o"),
    "<html": ("report", *RUN, "-o"),
    "time_ms": ("simulate", *RUN, "--timeline"),
}


class Files(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        (self.folder / "conf").mkdir()
        self.write("conf/capacity-scheduler.xml", QUEUES)
        self.put("conf/yarn-site.xml", to_xml({"yarn.acl.enable": "true"}))
        self.put("nodes", json.dumps({"nodes": [{"resources": {"memory-mb": 8192, "vcores": 8}}]}))
        self.put_jobs()

    def put(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text)
        return name

    def put_jobs(self, *events: dict[str, object]) -> None:
        requests = [{"count": 300, "resources": {"memory-mb": 1024, "vcores": 1}, "duration_ms": 1000}]
        apps = [{"name": f"j{at}", "user": "u", "submit_ms": at * 7, "requests": requests} for at in range(3)]
        self.put("jobs", json.dumps({"apps": apps, "events": events}))

    def contents(self) -> dict[str, bytes]:
        return {str(file): file.read_bytes() for file in self.folder.rglob("*") if file.is_file()}

    def assert_refused(self, *words: str, cause: str = "so nothing was written") -> None:
        before = self.contents()
        done = self.capsched(*words)
        self.assertEqual(done.returncode, 2, words)
        self.assertIn(cause, done.stderr, words)
        self.assertEqual(self.contents(), before, words)

    def test_no_input_is_replaced_under_any_name(self) -> None:
        (self.folder / "link").symlink_to("nodes")
        (self.folder / "here").symlink_to(".")
        for writer in WRITERS.values():
            for name in ("nodes", "link", "conf/../nodes", "here/nodes", str(self.folder / "nodes")):
                self.assert_refused(*writer, name, cause="one of this command's inputs")
        self.assert_refused("simulate", *RUN, "--timeline", "jobs")
        self.assert_refused("export", "conf", "-o", "conf/capacity-scheduler.xml")
        lines = self.put("cs.properties", "".join(f"yarn.scheduler.capacity.{k}={v}\n" for k, v in QUEUES.items()))
        self.assert_refused("report", lines, "-o", lines)
        self.assert_refused("report", "conf", "--before", lines, "-o", lines)
        self.assert_refused("export", "conf", "--base", lines, "-o", lines)
        self.assert_refused("export", "conf", "--cacert", lines, "-o", lines)

    def test_what_an_input_refers_to_is_an_input(self) -> None:
        rules = self.put("rules", '{"rules": []}')
        self.write(
            "conf/capacity-scheduler.xml",
            QUEUES | {"mapping-rule-format": "json"} | {"mapping-rule-json-file": str(self.folder / rules)},
        )
        self.assert_refused("export", "conf", "-o", rules)
        self.write("conf/capacity-scheduler.xml", QUEUES)
        self.put_jobs({"at_ms": 5000, "reload": self.write("next", QUEUES)})
        self.assert_refused("simulate", *RUN, "--until", "1s", "--timeline", "next")

    def test_standard_input_is_an_input(self) -> None:
        file = self.folder / self.write("old", QUEUES)
        with file.open() as stream:
            done = subprocess.run([PROGRAM, "export", "-", "-o", file], stdin=stream, capture_output=True, check=False)
        self.assertEqual(done.returncode, 2)

    def test_no_site_file_is_replaced_though_it_is_no_input(self) -> None:
        self.put("hdfs-site.xml", "")
        self.put("saved", "<!-- ours -->" + to_xml({"dfs.replication": "2"}).partition("?>")[2])
        self.put("merged", to_xml({"yarn.scheduler.capacity.root.queues": "a", "fs.defaultFS": "hdfs://nn"}))
        (self.folder / "link").symlink_to("hdfs-site.xml")
        for writer in WRITERS.values():
            for name in ("saved", "merged", "link"):
                self.assert_refused(*writer, name)
        self.assert_refused("export", "conf", "-o", "hdfs-site.xml")
        self.assert_refused("export", "conf", "-o", "conf/yarn-site.xml")
        self.assert_refused("report", "conf", "-o", self.write("queues", QUEUES))

    def test_an_earlier_output_is_replaced(self) -> None:
        for number, (start, writer) in enumerate(WRITERS.items()):
            for _ in range(2):
                self.assertEqual(self.capsched(*writer, f"out{number}").returncode, 0)
            self.assertEqual((self.folder / f"out{number}").read_text().count(start), 1)
        self.put("capacity-scheduler.xml", "<configuration><broken")
        self.assertEqual(self.capsched("export", "conf", "-o", "capacity-scheduler.xml").returncode, 0)

    def test_a_link_stays_and_its_target_is_made(self) -> None:
        (self.folder / "link").symlink_to("conf/new")
        self.assertEqual(self.capsched("export", "conf", "-o", "link").returncode, 0)
        self.assertIn("root.queues", (self.folder / "conf/new").read_text())

    def test_a_write_that_fails_leaves_the_old_file(self) -> None:
        self.put("out", "old\n")
        before = self.contents()
        for writer in WRITERS.values():
            done = subprocess.run(
                [PROGRAM, *writer, "out"],
                cwd=self.folder,
                capture_output=True,
                text=True,
                check=False,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
            )
            self.assertEqual(done.returncode, 2, writer)
            self.assertIn("was not written", done.stderr)
            self.assertEqual(self.contents(), before)

    def test_streams_are_added_to_and_hold_the_output_alone(self) -> None:
        log = self.folder / "log"
        (self.folder / "link").symlink_to("/dev/stdout")
        for writer in WRITERS.values():
            self.capsched(*writer, "whole")
            whole = (self.folder / "whole").read_text()
            (self.folder / "whole").unlink()
            for name in ("-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", "link"):
                log.write_text("earlier\n")
                with log.open("a") as stream:
                    subprocess.run(
                        [PROGRAM, *writer, name], cwd=self.folder, stdout=stream, stderr=subprocess.DEVNULL, check=True
                    )
                self.assertEqual(log.read_text(), "earlier\n" + whole, (writer, name))
            self.assertEqual(self.capsched(*writer, os.devnull).returncode, 0)
            self.assertEqual(self.capsched(*writer, "/dev/full").returncode, 2)
        self.assertFalse((self.folder / "-").exists())
