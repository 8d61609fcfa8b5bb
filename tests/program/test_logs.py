"""A ResourceManager's log is read as sites write, keep and damage it.

The recorded logs are of one run on two releases: five maps in root.etl, of which one is preempted for a Spark job.
"""

import bz2
import gzip
import json
import re
import subprocess
import unittest
from collections.abc import Callable
from datetime import datetime
from typing import Any

from .made_log import RM, LogTest, MadeLog, Run
from .running import PROGRAM, ROOT

CORPUS_LOG = ROOT.parent / "shared/corpus/rm-2.6.5.log"
RECORDED = {"3.5.0": "examples/replay/rm.log.gz", "3.1.1": "tests/program/logs/rm-3.1.1.log.gz"}
LINE = re.compile(r"^(\S+ \S+) ([A-Z]+) (\S+): (.*)$", re.MULTILINE)
HOUR = 3600


def recorded(release: str = "3.5.0") -> str:
    return gzip.decompress((ROOT / RECORDED[release]).read_bytes()).decode()


def with_layout(layout: str) -> str:
    def rewrite(line: re.Match[str]) -> str:
        time = datetime.strptime(line[1], "%Y-%m-%d %H:%M:%S,%f")
        fields = {"p": line[2], "c": line[3], "c1": line[3].rsplit(".")[-1], "m": line[4]}
        return layout.format(d=time, ms=line[1][-3:], **fields)

    return LINE.sub(rewrite, recorded())


def thirds(text: str) -> list[str]:
    """Each has lines on containers."""
    first, second = text.index("2030-01-01 00:00:03,088"), text.index("2030-01-01 00:00:43,088")
    return [text[:first], text[first:second], text[second:]]


class Releases(LogTest):
    def test_3_5_and_3_1_give_what_was_played(self) -> None:
        for release, prefix in (("3.5.0", "root."), ("3.1.1", "")):
            with self.subTest(release):
                maps, spark = self.infer(self.save(recorded(release)), "--write-cluster", "nodes.json")["apps"]
                self.assertEqual(
                    [(app["name"], app["type"], app["user"], app["queue"], app["submit_ms"]) for app in (maps, spark)],
                    [
                        ("orders, nightly", "MAPREDUCE", "ann", prefix + "etl", 0),
                        ("notebook", "SPARK", "bob", prefix + "adhoc", 9000),
                    ],
                )
                (request,) = maps["requests"]
                self.assertEqual((request["count"], request["resources"]), (5, {"memory-mb": 3072, "vcores": 1}))
                self.assertAlmostEqual(request["duration_ms"], 60_000, delta=500)
                self.assertEqual((self.said["log"]["containers"], self.notes("set_aside")), (9, {}))
                nodes = json.loads((self.folder / "nodes.json").read_text())["nodes"]
                self.assertEqual([node["resources"] for node in nodes], [{"memory-mb": 8192, "vcores": 8}] * 2)

    def test_2_x_has_no_size_in_its_audit_and_no_type(self) -> None:
        old = re.sub(r"\tRESOURCE=.*| on event = .*|,memorySeconds=.*", "", recorded("3.1.1"))
        old = old.replace("common.fica.FiCaSchedulerNode", "SchedulerNode")
        maps, spark = self.infer(self.save(old))["apps"]
        self.assertEqual(
            [maps["requests"], spark["requests"]],
            [app["requests"] for app in self.infer(self.save(recorded()))["apps"]],
        )

    @unittest.skipUnless(CORPUS_LOG.exists(), "no copy of the corpus lies beside the checkout")
    def test_a_public_log_of_2_6(self) -> None:
        apps = self.infer(str(CORPUS_LOG))["apps"]
        self.assertEqual([self.said["log"][key] for key in ("applications", "containers", "nodes")], [12, 69, 1])
        (retries,) = apps[0]["requests"]
        self.assertEqual((retries["count"], retries["tasks"]), (1, 4))
        check = self.report("simulate", str(CORPUS_LOG.parent / "stock-hadoop2.xml"), "--workload", str(CORPUS_LOG))
        logged, replayed = (check["replay_check"][side]["turnaround"]["mean_ms"] for side in ("log", "replay"))
        self.assertAlmostEqual(replayed / logged, 1, delta=0.1)

    def test_the_audit_log_alone_will_do(self) -> None:
        audit = "".join(line for line in recorded().splitlines(keepends=True) if "RMAuditLogger" in line)
        apps = self.infer(self.save(audit))["apps"]
        self.assertEqual([(app["user"], app["queue"]) for app in apps], [("ann", "etl"), ("bob", "adhoc")])
        self.assertEqual(self.said["log"]["containers"], 9)
        self.assertIn("--cluster", self.refusal("workload", "rm.log", "-o", "-", "--write-cluster", "nodes.json"))


class Forms(LogTest):
    def setUp(self) -> None:
        super().setUp()
        self.plain = self.infer(self.save(recorded(), "plain.log"))

    def assert_same(self, *paths: str, set_aside: dict[str, int] | None = None) -> None:
        self.assertEqual(self.infer(*paths), self.plain)
        self.assertEqual(self.notes("set_aside"), set_aside or {})

    def test_other_layouts(self) -> None:
        iso = "{d:%Y-%m-%d %H:%M:%S},{ms}"
        for layout in (
            iso + " {p:<5} {c1} ({c1}.java:handle(480)) - {m}",  # Ambari
            iso + " {p} {c} (SchedulerEventDispatcher:Event Processor): {m}",  # EMR
            iso + " {p} [IPC Server handler 3 on default port 8030] {c}: {m}",
            iso + " | {p:<5} | AsyncDispatcher event handler | {m} | {c1}.java:480",  # Huawei
            iso + " [main] {p} {c} - {m}",
            iso + " {p}  {c1}:480 - {m}",
            iso + " - {p} - {m}",
            "[" + iso + "] {p} {m} ({c})",
            "[{p}] " + iso + " [{c1}] {m}",
            "{p:<5} " + iso + " {c1}: {m}",
            "{d:%y/%m/%d %H:%M:%S}.{ms} {p} {c1}: {m}",
            "{d:%d %b %Y %H:%M:%S},{ms} {p} {c}: {m}",
            "{d:%d.%m.%Y %H:%M:%S},{ms} {p} {c}: {m}",
            "{d:%Y-%m-%dT%H:%M:%S}.{ms}+01:00 {p} {c}: {m}",
            "Jan  1 08:00:00 rm1 yarn[4711]: " + iso + " {p} {c}: {m}",
            "resourcemanager_1  | " + iso + " {p} {c}: {m}",
            "2030-01-01T08:00:00.123456789Z stdout F " + iso + " {p} {c}: {m}",
            "{d:%H:%M:%S},{ms} {p} {c1}: {m}",
            "{d:%m/%d/%Y %H:%M:%S},{ms} {p} {c1}: {m}",
        ):
            with self.subTest(layout):
                self.assert_same(self.save(with_layout(layout)))

    def test_other_encodings_and_wrappers(self) -> None:
        text = recorded()
        forms: dict[str, str | bytes] = {
            "crlf": text.replace("\n", "\r\n"),
            "bom": text.encode("utf-8-sig"),
            "utf-16": text.encode("utf-16"),
            "spaces for tabs": text.replace("\t", "    "),
            "rsyslog": text.replace("\t", "#011"),
            "docker": "".join(json.dumps({"log": line, "stream": "stdout"}) + "\n" for line in text.splitlines(True)),
            "zeros of a truncating rotation": "\0" * 3_000_000 + text,
            "gzip members, then text": b"".join(gzip.compress(part.encode()) for part in thirds(text)[:2])
            + thirds(text)[2].encode(),
        }
        for name, content in forms.items():
            with self.subTest(name):
                self.assert_same(self.save(content))

    def test_rotated_files_in_any_order_or_twice(self) -> None:
        oldest, older, newest = thirds(recorded())
        paths = [
            self.save(gzip.compress(oldest.encode()), "logs/rm.log.2.gz"),
            self.save(older, "logs/rm.log.1"),
            self.save(newest, "logs/rm.log"),
        ]
        self.assert_same(*paths)
        self.assert_same(*reversed(paths))
        self.assert_same(*paths, "plain.log")
        self.save(
            "2030-01-01 00:00:00,000 INFO org.apache.hadoop.hdfs.server.namenode.NameNode: up\n", "logs/namenode.log"
        )
        self.save(bz2.compress(b"older still"), "logs/rm.log.3.bz2")
        self.assert_same("logs", set_aside={"other_files": 1, "compressed_files": 1})

    def test_a_stream_of_many_blocks(self) -> None:
        trace = "java.io.IOException: container_1_0001_01_000002 failed\n" + "\tat a.B.c(B.java:1)\n" * 200_000
        stream = gzip.compress(trace.join(thirds(recorded())).encode(), 1)
        done = subprocess.run([PROGRAM, "workload", "-", "-o", "-"], input=stream, capture_output=True, check=True)
        self.assertEqual(json.loads(done.stdout), self.plain)

    def test_garbled_and_endless_lines_are_counted(self) -> None:
        start = f"2030-01-01 00:00:03,080 INFO {RM}rmcontainer.RMContainerImpl: container_1_0001_01_000003"
        first, *rest = thirds(recorded())
        text = f"{first}{start} Container Transitioned from RUNNING to COMPL\n{'x' * 3_000_000}\n{''.join(rest)}"
        self.assert_same(self.save(text), set_aside={"damaged_lines": 1, "long_lines": 1})

    def test_a_name_cannot_pass_for_lines(self) -> None:
        change = "container_1_0001_01_000002 Container Transitioned from RUNNING to COMPLETED"
        forged = f"2030-01-01 00:00:05,000 INFO {RM}rmcontainer.RMContainerImpl: {change}"
        text = recorded().replace("submission 'notebook'", f"submission 'select\n{forged}\nfrom t'")
        self.assert_same(self.save(text), set_aside={"lines_inside_names": 2})


class Refusals(LogTest):
    def refused(self, *contents: str | bytes) -> str:
        return self.refusal("workload", *[self.save(one, f"{i}.log") for i, one in enumerate(contents)], "-o", "-")

    def test_no_container_lines_names_the_logger(self) -> None:
        lines = recorded().splitlines(keepends=True)
        for kept in (
            [line for line in lines if "container_" not in line],
            [line for line in lines if " INFO " not in line],
        ):
            self.assertIn(f"log4j.logger.{RM[:-1]}=INFO", self.refused("".join(kept)))

    def test_other_files(self) -> None:
        self.assertIn("bzip2", self.refused(bz2.compress(recorded().encode())))
        self.assertIn("cut off or corrupt", self.refused(gzip.compress(recorded().encode())[:30]))
        self.assertIn("not a ResourceManager's log", self.refused('{"apps": []}'))
        self.assertIn("join them", self.refused(recorded(), with_layout("{d:%H:%M:%S} {p} {c}: {m}")))

    def test_a_limit_is_named_with_its_line(self) -> None:
        line = "2030-01-01 00:00:00,000 INFO CommonNodeLabelsManager: NM=n1:0, labels=[l{}]\n"
        self.assertRegex(self.refused("".join(map(line.format, range(1002)))), r"0\.log:1001.*1,000 labels")


def steady(start: str = "2030-01-07T09:00:00", apps: int = 6, every: int = 100) -> MadeLog:
    """Each application has two maps of 150 s, so one is always under way."""
    log = MadeLog(start)
    for at in range(10, apps * every, every):
        log.app(at, [Run(at + 1, at + 151)] * 2)
    return log


def durations(workload: Any) -> dict[int, int]:
    """In seconds, by submission."""
    return {app["submit_ms"] // 1000: round(app["requests"][0]["duration_ms"] / 1000 + 0.5) for app in workload["apps"]}


class Breaks(LogTest):
    def test_a_cut_start_sets_aside_what_was_under_way(self) -> None:
        workload = self.infer(self.save(steady().text(start=105)[17:]), "--write-cluster", "nodes.json")
        self.assertEqual((workload["start"], len(workload["apps"])), ("2030-01-07T09:01:50", 5))
        self.assertEqual(self.notes("set_aside")["applications_without_submission"], 1)
        self.assertIn('"memory-mb": 65536', (self.folder / "nodes.json").read_text())

    def test_a_cut_end_stops_the_work_there(self) -> None:
        workload = self.infer(self.save(steady().text(end=300)[:-30]))
        self.assertEqual(self.notes("assumptions"), {"applications_unfinished": 1})
        self.assertEqual(list(durations(workload).values())[:2], [150, 150])

    def test_every_cut_of_a_real_log_is_read_or_refused(self) -> None:
        text = recorded()
        for cut in range(20_000, len(text), 2_711):
            for part in (text[:cut], text[cut:], gzip.compress(text.encode())[: cut // 10]):
                done = self.capsched("workload", self.save(part), "-o", "-")
                self.assertRegex(done.stderr, "Wrote [12] application" if done.returncode == 0 else "BAD_INPUT")

    def test_what_ends_in_a_gap_does_not_run_on(self) -> None:
        log = steady(apps=20)
        workload = self.infer(self.save(log.text(end=350) + log.text(start=500)))
        self.assertEqual(len(workload["apps"]), 19)
        self.assertLess(max(durations(workload).values()), 151)
        self.assertEqual(self.notes("assumptions"), {})
        aside = self.notes("set_aside")
        self.assertEqual((aside["applications_without_end"], aside["applications_without_submission"]), (2, 1))

    def test_a_quiet_service_is_not_taken_for_a_gap(self) -> None:
        log = steady()
        log.app(5, [Run(6, 9999)], "yarn-service")
        service = self.infer(self.save(log.text(end=1000)))["apps"][0]
        (request,) = service["requests"]
        self.assertAlmostEqual(request["tasks"] * request["duration_ms"], 655_000, delta=2000)
        self.assertEqual((self.notes("set_aside"), self.notes("assumptions")), ({}, {"applications_unfinished": 1}))

    def test_a_restart_without_recovery_ends_what_ran(self) -> None:
        before, after = steady(), MadeLog("2030-01-07T09:10:00")
        after.app(HOUR, [Run(HOUR + 1, HOUR + 11)])
        workload = self.infer(self.save(before.text(end=300) + after.text()), "--write-cluster", "nodes.json")
        self.assertLess(max(durations(workload).values()), 151)
        self.assertEqual(self.notes("set_aside")["applications_without_end"], 1)
        self.assertNotIn("events", workload)

    def test_a_failover_continues_in_the_other_log(self) -> None:
        log = steady()
        whole = self.infer(self.save(log.text()), "--write-cluster", "nodes.json")
        log.become_active(290)
        key = f"{log.utc(0)}_0003"
        log.add(290, "rmapp.RMAppImpl", f"Recovering app: application_{key} with 1 attempts and final state = NONE")
        log.add(290, "rmapp.RMAppImpl", f"application_{key} State change from NEW to ACCEPTED on event = RECOVER")
        log.add(
            290,
            "scheduler.capacity.CapacityScheduler",
            f"Accepted application application_{key} from user: ann, in queue: root.a",
        )
        log.add(
            290, "rmcontainer.RMContainerImpl", f"container_{key}_01_000002 Container Transitioned from NEW to RUNNING"
        )
        pair = [self.save(log.text(start=290), "rm2.log"), self.save(log.text(end=290), "rm1.log")]
        self.assertEqual(self.infer(*pair, "--write-cluster", "nodes.json"), whole)
        self.assertEqual(self.said["diagnostics"], [])

    def test_daylight_saving_time_changes_no_duration(self) -> None:
        def changed_by(step: int) -> Callable[[float], float]:
            return lambda at: at + (step if at >= 1800 else 0)

        for start, step, note in (
            ("2030-03-31T01:30:00", HOUR, "clock_forward"),
            ("2030-10-27T02:30:00", -HOUR, "clock_back"),
        ):
            log = steady(start, apps=60)
            steady_clock = self.infer(self.save(log.text()))
            parts = [log.text(at, at + 1000, changed_by(step)) for at in range(0, 7000, 1000)]
            without_utc = [re.sub(r"startTime=\d+,finishTime=\d+,", "", part) for part in parts]
            for name, texts in {
                "one": ["".join(parts)],
                "rotated": parts,
                "no UTC": ["".join(without_utc)],
                "neither": without_utc,
            }.items():
                with self.subTest(note, files=name):
                    paths = [self.save(text, f"{i}.log") for i, text in enumerate(reversed(texts))]
                    self.assertEqual(self.infer(*paths), steady_clock)
                    self.assertEqual(self.notes("assumptions"), {note: 1})

    def test_a_log_without_dates_passes_midnight(self) -> None:
        text = steady("2030-01-07T23:55:00").text()
        self.assertEqual(
            self.infer(self.save(re.sub(r"(?m)^\S+ ", "", text))), self.infer(self.save(text, "dated.log"))
        )


class Nodes(LogTest):
    def test_their_changes_become_events(self) -> None:
        log = steady()
        log.register(50, "n2")
        log.node_changes(200, "n2", "RUNNING to UNHEALTHY")
        log.node_changes(5000, "n1", "RUNNING to SHUTDOWN")
        events = self.infer(self.save(log.text()), "--write-cluster", "nodes.json")["events"]
        self.assertEqual(
            [tuple(event.values()) for event in events], [(40_000, "n2", "RUNNING"), (190_000, "n2", "UNHEALTHY")]
        )

    def test_one_that_only_the_total_shows_is_warned_of(self) -> None:
        log = steady()
        total = "assignedContainer queue=root usedCapacity=0.1 cluster=<memory:131072, vCores:128>"
        log.add(11, "scheduler.capacity.AbstractParentQueue", total)
        self.infer(self.save(log.text()), "--write-cluster", "nodes.json")
        self.assertEqual(self.codes(), ["LOG_NODES_ASSUMED"])

    def test_a_refresh_between_submissions_is_warned_of(self) -> None:
        log = steady()
        log.add(200, "scheduler.capacity.CapacityScheduler", "Re-initializing queues...")
        self.infer(self.save(log.text()))
        self.assertEqual(self.codes(), ["LOG_HAS_REFRESH"])
