"""Tunes two queues on a few nodes, and has the other commands judge the folder that comes out."""

import json
import re
from xml.etree import ElementTree

from tests.conformance.cases import PREFIX, Json, to_xml
from tests.program.running import ProgramTest

SCHEDULER = "capacity-scheduler.xml"
ONE_GIB = {"memory-mb": 1024, "vcores": 1}

# One user stops at the queue's guarantee, so root.a runs three tasks at a time on a cluster with room for 16.
QUEUES = {"root.queues": "a,b", "root.a.capacity": "20", "root.b.capacity": "80"}
USER_LIMITS = ["root.a.user-limit-factor", "root.b.user-limit-factor"]


def app(queue: str, tasks: int) -> Json:
    request = {"count": tasks, "resources": ONE_GIB, "duration_ms": 10_000}
    return {"name": queue, "user": "ana", "queue": queue, "submit_ms": 0, "master": ONE_GIB, "requests": [request]}


def in_one_wave(queue: str) -> Json:
    """A goal that holds only if all tasks of an application run at once."""
    return {"queue": queue, "turnaround": {"mean": "16s"}}


class TuneTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        (self.folder / "conf").mkdir()
        self.cluster = ["--nodes", "2x8Gi/8"]
        self.write_queues(QUEUES)
        self.write_apps(app("root.a", 8), app("root.b", 2))
        self.write_policy(goals=[in_one_wave("root.a")])

    def write_queues(self, keys: dict[str, str]) -> None:
        self.write(f"conf/{SCHEDULER}", keys)

    def write_apps(self, *apps: Json) -> None:
        (self.folder / "day.json").write_text(json.dumps({"apps": apps}))

    def write_policy(self, **sections: object) -> None:
        (self.folder / "policy.json").write_text(json.dumps(sections))

    def files_in(self, folder: str) -> dict[str, bytes]:
        top = self.folder / folder
        return {str(path.relative_to(top)): path.read_bytes() for path in top.rglob("*") if path.is_file()}

    def keys_in(self, folder: str) -> dict[str, str]:
        rows = ElementTree.parse(self.folder / folder / SCHEDULER).iter("property")
        return {row.findtext("name", "").removeprefix(PREFIX): row.findtext("value", "") for row in rows}

    def answer(self, *words: str, status: int = 0) -> Json:
        done = self.capsched(*words, *self.cluster, "--format", "json")
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        result: Json = json.loads(done.stdout)
        return result

    def tune(self, *more: str, conf: str = "conf", status: int = 0) -> Json:
        inputs = ["--policy", "policy.json", "--workload", "day.json"]
        return self.answer("tune", conf, *inputs, "-o", "tuned", *more, status=status)

    def simulate(self, conf: str, status: int = 0) -> Json:
        return self.answer("simulate", conf, "--policy", "policy.json", "--workload", "day.json", status=status)

    def meet_goal(self) -> dict[str, str]:
        """Returns the edits, once simulate and diff have borne out what tune says of them."""
        result = self.tune()
        (goal,) = result["goals"]
        self.assertEqual((goal["before"]["met"], goal["after"]["met"], goal["met"]), (False, True, True))
        self.assertEqual(self.simulate("conf", status=1)["policy"]["goals"][0]["ms"], goal["before"]["ms"])
        self.assertEqual(self.simulate("tuned")["policy"]["goals"][0]["ms"], goal["after"]["ms"])
        self.assertEqual(self.answer("diff", "conf", "tuned")["verdict"], "accepted")
        edits = {key.removeprefix(PREFIX): value for key, value in result["edits"].items()}
        self.assertEqual(self.keys_in("tuned"), self.keys_in("conf") | edits)
        return edits

    def meet_goal_by_capacity(self, keys: dict[str, str]) -> dict[str, str]:
        self.write_queues(keys)
        self.write_policy(goals=[in_one_wave("root.a")], fixed=USER_LIMITS)
        return self.meet_goal()

    def test_meets_a_goal_with_one_key(self) -> None:
        self.assertEqual(list(self.meet_goal()), ["root.a.user-limit-factor"])

    def test_percentages_stay_whole_and_add_up(self) -> None:
        edits = self.meet_goal_by_capacity(QUEUES)
        self.assertEqual(list(edits), ["root.a.capacity", "root.b.capacity"])
        self.assertEqual(sum(map(int, edits.values())), 100)

    def test_weights_stay_weights(self) -> None:
        edits = self.meet_goal_by_capacity(QUEUES | {"root.a.capacity": "1w", "root.b.capacity": "4w"})
        for key, value in edits.items():
            self.assertRegex(f"{key}={value}", r"^root\.[ab]\.capacity=[\d.]+w$")

    def test_amounts_stay_amounts(self) -> None:
        amounts = {"root.a.capacity": "[memory=3072,vcores=3]", "root.b.capacity": "[memory=13312,vcores=13]"}
        for key, value in self.meet_goal_by_capacity(QUEUES | amounts).items():
            self.assertRegex(f"{key}={value}", r"^root\.[ab]\.capacity=\[memory=\d+,vcores=\d+\]$")

    def test_changes_only_the_label_that_is_short(self) -> None:
        self.cluster += ["--nodes", "gpu=2x8Gi/8"]
        (self.folder / "conf/yarn-site.xml").write_text(to_xml({"yarn.node-labels.enabled": "true"}))
        self.write_apps(app("root.a", 8) | {"label": "gpu"}, app("root.b", 2))
        shares = {
            "root.accessible-node-labels.gpu.capacity": "100",
            "root.a.accessible-node-labels.gpu.capacity": "20",
            "root.b.accessible-node-labels.gpu.capacity": "80",
        }
        edits = self.meet_goal_by_capacity(QUEUES | shares | {"root.a.default-node-label-expression": "gpu"})
        self.assertEqual(list(edits), [f"root.{queue}.accessible-node-labels.gpu.capacity" for queue in "ab"])
        self.assertEqual(sum(map(int, edits.values())), 100)

    def test_only_values_differ(self) -> None:
        access = {
            "root.acl_submit_applications": " ",
            "root.a.acl_submit_applications": "ana etl",
            "root.b.acl_administer_queue": "ops",
            "queue-mappings": "u:bob:b",
        }
        self.write_queues(QUEUES | access | dict.fromkeys(USER_LIMITS, "1.0"))
        scheduler = self.folder / "conf" / SCHEDULER
        scheduler.write_text(scheduler.read_text().replace("  <property>", "\n\t<!-- 20, not 80 -->\n\t<property >"))
        (self.folder / "conf/yarn-site.xml").write_text(to_xml({"yarn.acl.enable": "true"}) + "<!-- ours -->\n")
        (self.folder / "conf/scripts").mkdir()
        (self.folder / "conf/scripts/racks.bin").write_bytes(b"\xff\0\r\n")
        self.write_policy(goals=[in_one_wave("root.a")], fixed=USER_LIMITS)
        given = self.files_in("conf")

        edits = self.meet_goal()

        self.assertEqual(list(edits), ["root.a.capacity", "root.b.capacity"])
        expected = given[SCHEDULER].decode()
        for key, value in edits.items():
            expected = re.sub(rf"(?<={re.escape(key)}</name><value>)\d+", value, expected)
        self.assertEqual(self.files_in("tuned"), given | {SCHEDULER: expected.encode()})
        self.assertEqual(self.files_in("conf"), given)

    def test_fixed_queue_is_left_alone_at_the_cost_of_a_goal(self) -> None:
        self.write_policy(goals=[in_one_wave("root.a")], fixed=["root.a.*"])
        self.assertEqual(self.tune(status=1)["edits"], {})
        self.assertEqual(self.files_in("tuned"), self.files_in("conf"))

    def test_keeps_a_rule_at_the_cost_of_a_goal(self) -> None:
        rule = {"queue": "root.b", "guarantee": {"at_least": "70%"}}
        self.write_policy(rules=[rule], goals=[in_one_wave("root.a")], fixed=USER_LIMITS)
        self.assertFalse(self.tune(status=1)["goals"][0]["met"])
        self.assertGreaterEqual(float(self.keys_in("tuned")["root.b.capacity"]), 70)
        self.answer("check", "tuned", "--policy", "policy.json")

    def test_mends_broken_rules(self) -> None:
        floor = {"queue": "root.a", "guarantee": {"at_least": "40%"}}
        ceiling = {"queue": "root.b", "maximum": {"at_most": "75%"}}
        self.write_policy(rules=[floor, ceiling])
        self.assertEqual(self.answer("check", "conf", "--policy", "policy.json", status=1)["policy"]["broken_rules"], 2)
        self.assertEqual(self.tune()["policy"]["broken_rules"], 0)
        tuned = self.keys_in("tuned")
        self.assertGreaterEqual(float(tuned["root.a.capacity"]), 40)
        self.assertLessEqual(float(tuned["root.b.maximum-capacity"]), 75)
        self.answer("diff", "conf", "tuned", "--policy", "policy.json")

    def test_reports_a_broken_acl_rule_and_leaves_the_acls(self) -> None:
        self.write_queues(QUEUES | {"root.acl_submit_applications": "*"})
        self.write_policy(rules=[{"who": {"user": "eve"}, "queue": "root.a", "submit": False}])
        result = self.tune(status=1)
        self.assertEqual(result["policy"]["broken_rules"], 1)
        self.assertEqual([key for key in result["edits"] if "acl" in key], [])

    def test_without_goals_lowers_the_waiting(self) -> None:
        result = self.answer("tune", "conf", "--workload", "day.json", "-o", "tuned")
        self.assertLess(result["totals"]["after"]["waited_ms"], result["totals"]["before"]["waited_ms"] / 2)
        before, after = (self.answer("simulate", conf, "--workload", "day.json")["apps"] for conf in ("conf", "tuned"))
        self.assertLess(after[0]["turnaround_ms"], before[0]["turnaround_ms"])
        self.assertLessEqual(after[1]["turnaround_ms"], before[1]["turnaround_ms"])

    def test_names_conflicting_goals_and_the_nodes_that_would_do(self) -> None:
        self.write_apps(app("root.a", 10), app("root.b", 10))
        self.write_policy(goals=[in_one_wave("root.a"), in_one_wave("root.b")], fixed=USER_LIMITS)
        result = self.tune(status=1)
        met = [goal["met"] for goal in result["goals"]]
        self.assertCountEqual(met, [True, False])
        self.assertEqual(result["goals"][met.index(False)]["conflicts"], [met.index(True)])
        self.assertIn("POLICY_VIOLATED", [found["code"] for found in result["diagnostics"]])
        self.assertEqual([goal["met"] for goal in self.simulate("tuned", status=1)["policy"]["goals"]], met)
        self.assert_fewest_nodes("tuned", result["totals"]["after"]["fewest_nodes"])

    def assert_fewest_nodes(self, conf: str, count: int) -> None:
        for nodes, status in (count, 0), (count - 1, 1):
            self.cluster = ["--nodes", f"{nodes}x8Gi/8"]
            self.simulate(conf, status)

    def test_fewest_nodes_as_configured_and_as_tuned(self) -> None:
        self.cluster = ["--nodes", "4x8Gi/8"]
        totals = self.tune("--fewest-nodes")["totals"]
        self.assertEqual((totals["nodes"], totals["after"]["fewest_nodes"]), (4, 2))
        self.assert_fewest_nodes("conf", totals["before"]["fewest_nodes"])
        self.assert_fewest_nodes("tuned", 2)

    def test_fewest_nodes_where_the_tuned_shares_leave_a_remainder(self) -> None:
        self.cluster = ["--nodes", "20x8Gi/8"]
        self.write_queues(QUEUES | {"root.a.capacity": "50", "root.b.capacity": "50"})
        share = {"queue": "root.a", "guarantee": {"at_least": "60%", "at_most": "70%"}}
        self.write_policy(rules=[share], goals=[in_one_wave("root.a")])
        self.assertEqual(self.tune("--fewest-nodes")["totals"]["after"]["fewest_nodes"], 2)
        self.assert_fewest_nodes("tuned", 2)

    def test_jobs_do_not_change_the_result(self) -> None:
        self.write_policy(goals=[in_one_wave("root.a")], fixed=USER_LIMITS)
        on_one = self.tune("--jobs", "1")
        (self.folder / "tuned").rename(self.folder / "on_one")
        self.assertNotEqual(on_one["edits"], {})
        self.assertEqual(self.tune("--jobs", "2"), on_one)
        self.assertEqual(self.files_in("tuned"), self.files_in("on_one"))

    def test_lone_file_becomes_a_folder(self) -> None:
        self.tune(conf=self.write("queues.xml", QUEUES))
        self.assertEqual(list(self.files_in("tuned")), [SCHEDULER])
        self.simulate("tuned")

    def test_fills_an_empty_folder(self) -> None:
        (self.folder / "tuned").mkdir()
        self.tune()
        self.assertEqual(list(self.files_in("tuned")), [SCHEDULER])

    def test_refuses_a_folder_that_holds_something(self) -> None:
        (self.folder / "tuned").mkdir()
        (self.folder / "tuned/notes.txt").write_text("mine")
        before = self.files_in(".")
        for output in "tuned", "conf":
            with self.subTest(output):
                done = self.capsched("tune", "conf", "--workload", "day.json", *self.cluster, "-o", output)
                self.assertEqual(done.returncode, 2)
                self.assertIn("something is there already", done.stderr)
                self.assertEqual(self.files_in("."), before)
