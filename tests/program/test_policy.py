"""--policy with each command that takes it, and the policy command."""

import json
import re
from typing import Any

from tests.conformance.cases import PREFIX, to_xml
from tests.pages.packed import data_of

from .running import ProgramTest

SCHEDULER = "conf/capacity-scheduler.xml"
NODES = ("--nodes", "10x10Gi/10")
QUEUES = {
    "root.queues": "default,prod,dev",
    "root.prod.capacity": "60",
    "root.default.capacity": "10",
    "root.dev.capacity": "30",
    "root.prod.queues": "etl,stream",
    "root.prod.etl.capacity": "50",
    "root.prod.stream.capacity": "50",
    "root.dev.queues": "a",
    "root.dev.a.capacity": "100",
}
SHUT = {
    "root.acl_submit_applications": " ",
    "root.acl_administer_queue": " ",
    "root.default.acl_submit_applications": "*",
}
AUTO_CREATED = {"root.dev.a.capacity": "1w", "root.dev.auto-queue-creation-v2.enabled": "true"}
ACLS_ON = {"yarn.acl.enable": "true", "yarn.admin.acl": "yarn"}
PREEMPTION_ON = {"yarn.resourcemanager.scheduler.monitor.enable": "true"}
PROD_HAS_60 = "{queue: root.prod, guarantee: {at_least: 60%}}"
PROD_HAS_70 = "{queue: root.prod, guarantee: {at_least: 70%}}"
NO_INTERNS = "{who: {groups: [interns]}, queue: root.prod.*, submit: false}"


class PolicyTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        (self.folder / "conf").mkdir()
        self.configure({})

    def configure(self, keys: dict[str, str], site: dict[str, str] | None = None) -> None:
        self.write(SCHEDULER, QUEUES | keys)
        (self.folder / "conf/yarn-site.xml").write_text(to_xml(site or {}))

    def policy(self, *entries: str, section: str = "rules") -> None:
        """The first entry is on line 2."""
        (self.folder / "p.yaml").write_text(f"{section}:\n" + "".join(f"  - {entry}\n" for entry in entries))

    def judge(self, *words: str, status: int) -> Any:
        done = self.capsched(*words, "--policy", "p.yaml", "--format", "json")
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return json.loads(done.stdout)

    def violation(self, *words: str) -> Any:
        """The only one, of a configuration that Hadoop accepts."""
        result = self.judge(*words, status=1)
        self.assertEqual((result["verdict"], result["policy"]["holds"]), ("accepted", False))
        errors = [each for each in result["diagnostics"] if each["severity"] == "error"]
        self.assertEqual([each["code"] for each in errors], ["POLICY_VIOLATED"])
        return errors[0]

    def holds(self, rule: str, *words: str) -> None:
        self.policy(rule)
        policy = self.judge("check", "conf", *words, status=0)["policy"]
        self.assertEqual((policy["holds"], policy["rules"], policy["broken_rules"]), (True, 1, 0))

    def breaks(self, rule: str, key: str, message: str, *words: str) -> Any:
        self.policy(rule)
        found = self.violation("check", "conf", *words)
        self.assertEqual((found["file"], found["line"]), ("p.yaml", 2))
        self.assertEqual(found["cause"]["key"].removeprefix(PREFIX), key)
        self.assertIn(message, found["message"])
        return found

    def refused(self, line: int, message: str, *words: str, code: str = "BAD_INPUT") -> Any:
        (found,) = self.judge(*(words or ("check", "conf")), status=2)["diagnostics"]
        self.assertEqual((found["code"], found["file"], found["line"]), (code, "p.yaml", line))
        self.assertIn(message, found["message"])
        return found


class Capacities(PolicyTest):
    def test_a_guarantee_in_percent_is_of_the_whole_cluster(self) -> None:
        self.holds("{queue: root.prod.etl, guarantee: {at_least: 30%}}")
        rule = "{queue: root.prod.etl, guarantee: {at_least: 30.1%}}"
        self.breaks(rule, "root.prod.etl.capacity", "root.prod.etl is guaranteed 30%")

    def test_a_guarantee_in_amounts_needs_a_cluster(self) -> None:
        self.holds("{queue: root.prod, guarantee: {at_least: {memory: 60Gi}}}", *NODES)
        rule = "{queue: root.prod, guarantee: {at_least: {memory: 61Gi}}}"
        self.breaks(rule, "root.prod.capacity", "60 GiB, and the policy wants at least 61 GiB", *NODES)
        self.refused(2, "depends on the cluster's size")

    def test_a_guarantee_on_a_label(self) -> None:
        shares = {"root": "100", "root.default": "75", "root.dev": "25", "root.dev.a": "100"}
        keys = {f"{queue}.accessible-node-labels.gpu.capacity": share for queue, share in shares.items()}
        self.configure(keys, {"yarn.node-labels.enabled": "true"})
        nodes = (*NODES, "--nodes", "gpu=4x10Gi/10")
        self.holds("{queue: root.default, label: gpu, guarantee: {at_least: {memory: 30Gi}}}", *nodes)
        rule = "{queue: root.dev, label: gpu, guarantee: {at_least: 30%}}"
        found = self.breaks(rule, "root.dev.accessible-node-labels.gpu.capacity", "guaranteed 25%", *nodes)
        self.assertEqual(found["label"], "gpu")

    def test_a_pattern_is_every_queue_below(self) -> None:
        rule = "{queue: root.prod.*, maximum: {at_most: 50%}}"
        found = self.breaks(rule, "root.prod.etl.maximum-capacity", "root.prod.etl may grow to 100%")
        self.assertIn("also broken for root.prod.stream", found["message"])
        self.configure({"root.prod.etl.maximum-capacity": "50", "root.prod.stream.maximum-capacity": "50"})
        self.holds(rule)

    def test_a_pattern_includes_queues_that_could_be_auto_created(self) -> None:
        rule = "{queue: root.dev.*, maximum: {at_most: 30%}}"
        template = "root.dev.auto-queue-creation-v2.leaf-template.maximum-capacity"
        capped = AUTO_CREATED | {"root.dev.a.maximum-capacity": "30"}
        self.configure(capped | {template: "80"})
        self.breaks(rule, template, "once it is auto-created, may grow to 80%")
        self.configure(capped | {"root.dev.maximum-capacity": "30"})
        self.holds(rule)


class Preemption(PolicyTest):
    SAFE = "{queue: root.prod.stream, preemptable: false}"
    EXPOSED = "{queue: root.prod.stream, preemptable: true}"

    def test_nothing_is_preempted_without_the_monitor(self) -> None:
        self.holds(self.SAFE)
        self.breaks(self.EXPOSED, "yarn.resourcemanager.scheduler.monitor.enable", "nothing is preempted")

    def test_the_monitor_exposes_a_queue(self) -> None:
        self.configure({}, PREEMPTION_ON)
        self.holds(self.EXPOSED)
        self.breaks(self.SAFE, "root.prod.stream.disable_preemption", "can be preempted")

    def test_a_parent_protects_its_leaves(self) -> None:
        self.configure({"root.prod.disable_preemption": "true"}, PREEMPTION_ON)
        self.holds(self.SAFE)
        self.breaks(self.EXPOSED, "root.prod.disable_preemption", "cannot be preempted")


class Access(PolicyTest):
    def test_submit_is_allowed_to_those_listed_alone(self) -> None:
        self.configure(SHUT | {"root.prod.acl_submit_applications": " etl"}, ACLS_ON)
        self.holds(NO_INTERNS)
        self.holds("{who: {groups: [etl]}, queue: root.prod.*, submit: true}")
        self.policy(NO_INTERNS.replace("false", "true"))
        self.assertIn("cannot submit to root.prod.etl", self.violation("check", "conf")["message"])

    def test_a_route_by_an_inherited_acl(self) -> None:
        self.configure(SHUT | {"root.acl_submit_applications": " interns"}, ACLS_ON)
        self.breaks(NO_INTERNS, "root.acl_submit_applications", 'by asking for "root.prod.etl"')

    def test_a_route_by_the_default_of_roots_administer_acl(self) -> None:
        self.configure({"root.acl_submit_applications": " "}, ACLS_ON)
        self.breaks(NO_INTERNS, "root.acl_administer_queue", "by default")

    def test_a_route_by_an_administer_acl(self) -> None:
        self.configure(SHUT | {"root.prod.stream.acl_administer_queue": " interns"}, ACLS_ON)
        found = self.breaks(NO_INTERNS, "root.prod.stream.acl_administer_queue", "can submit to root.prod.stream")
        self.assertNotIn("root.prod.etl", found["message"])

    def test_an_overriding_mapping_opens_or_shuts_a_route(self) -> None:
        keys = SHUT | {"root.prod.acl_submit_applications": "*", "queue-mappings-override.enable": "true"}
        self.configure(keys | {"queue-mappings": "g:interns:root.prod.stream"}, ACLS_ON)
        self.breaks(NO_INTERNS, "root.prod.acl_submit_applications", 'through the rule "g:interns:root.prod.stream"')
        self.configure(keys | {"queue-mappings": "g:interns:root.default"}, ACLS_ON)
        self.holds(NO_INTERNS)

    def test_no_acl_counts_while_acls_are_off(self) -> None:
        self.configure(SHUT, {"yarn.acl.enable": "false"})
        found = self.breaks(NO_INTERNS, "yarn.acl.enable", "yarn.acl.enable is off")
        self.assertEqual((found["cause"]["file"], found["cause"]["line"]), ("conf/yarn-site.xml", 3))

    def test_administer(self) -> None:
        self.configure(SHUT | {"root.prod.acl_administer_queue": "ops"}, ACLS_ON)
        rule = "{{who: {{user: {}}}, queue: {}, administer: {}}}".format
        self.holds(rule("ops", "root.prod.etl", "true"))
        self.holds(rule("ops", "root.dev", "false"))
        self.breaks(rule("ops", "root", "true"), "root.acl_administer_queue", "ops may not administer root")
        self.breaks(rule("ops", "root.prod.etl", "false"), "root.prod.acl_administer_queue", "ops can administer")
        self.breaks(rule("yarn", "root.dev.a", "false"), "yarn.admin.acl", "may kill any application")

    def test_lands_in_goes_by_the_first_mapping_that_matches(self) -> None:
        rule = "{who: {user: ana, groups: [etl]}, lands_in: root.prod.etl}"
        self.breaks(rule, "queue-mappings", "leads to root.default")
        self.configure({"queue-mappings": "g:etl:root.prod.etl,u:ana:root.dev.a"})
        self.holds(rule)
        self.configure({"queue-mappings": "u:ana:root.dev.a,g:etl:root.prod.etl"})
        self.breaks(rule, "queue-mappings", "leads to root.dev.a")


class Goals(PolicyTest):
    RUN = ("conf", "--nodes", "1x10Gi/10", "--workload", "day.json")

    def setUp(self) -> None:
        """From 05:57, two jobs of 2 min take turns in a queue that has room for one."""
        super().setUp()
        self.configure({"root.default.maximum-capacity": "10"})
        request = {"resources": {"memory-mb": 1024}, "duration_ms": 120_000}
        apps = [{"name": f"nightly-{name}", "master": None, "requests": [request]} for name in "ab"]
        (self.folder / "day.json").write_text(json.dumps({"start": "2030-01-07T05:57:00", "apps": apps}))

    def test_each_goal_met_and_missed(self) -> None:
        for goal, enough, too_little, message in [
            ("{queue: root.default, wait: {p95: LIMIT}}", "130s", "110s", "root.default: p95 wait is 2"),
            ("{queue: root, turnaround: {mean: LIMIT}}", "190s", "170s", "root: mean turnaround is 3"),
            ('{apps: nightly-*, finish_by: "LIMIT"}', "06:02", "06:00", "nightly-b finishes 61.5 s after 06:00"),
        ]:
            with self.subTest(goal):
                self.policy(goal.replace("LIMIT", enough), goal.replace("LIMIT", too_little), section="goals")
                found = self.violation("simulate", *self.RUN)
                self.assertEqual((found["file"], found["line"]), ("p.yaml", 3))
                self.assertIn(message, found["message"])
                self.policy(goal.replace("LIMIT", enough), section="goals")
                policy = self.judge("simulate", *self.RUN, status=0)["policy"]
                self.assertEqual((policy["holds"], len(policy["goals"])), (True, 1))

    def test_an_application_that_has_not_finished_misses(self) -> None:
        self.policy("{queue: root, turnaround: {max: 1h}}", section="goals")
        found = self.violation("simulate", *self.RUN, "--until", "3m")
        self.assertIn("1 of 2 applications never finished", found["message"])

    def test_a_goal_that_matches_no_application(self) -> None:
        self.policy("{apps: nihgtly-*, wait: {max: 1h}}", section="goals")
        self.refused(2, "matches no application", "simulate", *self.RUN)

    def test_check_leaves_goals_unjudged(self) -> None:
        self.policy("{queue: root.default, wait: {max: 1s}}", section="goals")
        self.assertEqual(self.judge("check", "conf", status=0)["policy"]["unjudged_goals"], 1)

    def test_simulate_judges_rules_too(self) -> None:
        self.policy(PROD_HAS_70)
        self.assertEqual(self.violation("simulate", *self.RUN)["queue"], "root.prod")

    def test_a_starting_policy_meets_its_own_goals(self) -> None:
        self.assertEqual(self.capsched("policy", *self.RUN, "-o", "p.yaml").returncode, 0)
        self.assertTrue(self.judge("simulate", *self.RUN, status=0)["policy"]["goals"])


class Places(PolicyTest):
    """The rule on line 3 is broken by the key on line 4."""

    KEY = PREFIX + "root.prod.capacity"

    def output(self, command: str, *words: str) -> str:
        self.policy(PROD_HAS_60, PROD_HAS_70)
        done = self.capsched(command, "conf", "--policy", "p.yaml", *words)
        self.assertEqual(done.returncode, 1, done.stderr)
        return done.stdout

    def test_text(self) -> None:
        text = self.output("check")
        self.assertRegex(text, r"(?m)^p\.yaml:3: error: root\.prod is guaranteed 60%.*\[POLICY_VIOLATED\]$")
        for part in (PROD_HAS_70, f"at fault: {SCHEDULER}:4\n", self.KEY, "Accepted: Hadoop"):
            self.assertIn(part, text)

    def test_json(self) -> None:
        result = json.loads(self.output("check", "--format", "json"))
        found = result["diagnostics"][0]
        self.assertEqual((found["code"], found["file"], found["line"]), ("POLICY_VIOLATED", "p.yaml", 3))
        self.assertEqual(found["cause"], {"key": self.KEY, "file": SCHEDULER, "line": 4})
        self.assertEqual((result["policy"]["rules"], result["policy"]["broken_rules"]), (2, 1))

    def test_sarif(self) -> None:
        found = json.loads(self.output("check", "--format", "sarif"))["runs"][0]["results"][0]
        self.assertEqual((found["ruleId"], found["level"]), ("POLICY_VIOLATED", "error"))
        for field, file, line in [("locations", "p.yaml", 3), ("relatedLocations", SCHEDULER, 4)]:
            place = {"artifactLocation": {"uri": file}, "region": {"startLine": line}}
            self.assertEqual([each["physicalLocation"] for each in found[field]], [place])
        self.assertIn(self.KEY, found["message"]["text"])

    def test_github(self) -> None:
        text = self.output("check", "--format", "github")
        found = re.findall(r"(?m)^::error file=(.*),line=(\d+),title=POLICY_VIOLATED::.*Key: (.*?)%0A", text)
        self.assertEqual(found, [("p.yaml", "3", self.KEY), (SCHEDULER, "4", self.KEY)])

    def test_the_reports_data(self) -> None:
        data = data_of(self.output("report", "-o", "-"))
        found = data["diagnostics"][0]
        self.assertEqual((data["accepted"], found["code"], found["shown"]), (True, "POLICY_VIOLATED", True))
        self.assertEqual([each["place"] for each in found["places"]], ["p.yaml:3", f"{SCHEDULER}:4: {self.KEY}"])


class Commands(PolicyTest):
    def test_a_rejection_stays_hadoops(self) -> None:
        self.configure({"root.prod.capacity": "70"})
        self.policy(PROD_HAS_70)
        result = self.judge("check", "conf", status=1)
        self.assertEqual(result["verdict"], "rejected")
        self.assertNotIn("POLICY_VIOLATED", [each["code"] for each in result["diagnostics"]])

    def test_diff_judges_the_new_side(self) -> None:
        self.write("less.xml", QUEUES | {"root.prod.capacity": "50", "root.dev.capacity": "40"})
        self.policy(PROD_HAS_60)
        self.assertEqual(self.violation("diff", SCHEDULER, "less.xml")["cause"]["file"], "less.xml")
        self.assertTrue(self.judge("diff", "less.xml", SCHEDULER, status=0)["policy"]["holds"])

    def test_set_writes_only_what_keeps_the_policy(self) -> None:
        self.policy(PROD_HAS_60)
        before = (self.folder / SCHEDULER).read_text()
        found = self.violation("set", "conf", "root.prod.capacity=55", "root.dev.capacity=35")
        self.assertIn("guaranteed 55%", found["message"])
        self.assertEqual((self.folder / SCHEDULER).read_text(), before)
        self.judge("set", "conf", "root.prod.capacity=65", "root.dev.capacity=25", status=0)
        self.assertEqual((self.folder / SCHEDULER).read_text(), before.replace(">60<", ">65<").replace(">30<", ">25<"))

    def test_a_starting_policy_holds_until_a_guarantee_shrinks(self) -> None:
        keys = {
            "root.prod.acl_submit_applications": "ana etl",
            "root.prod.stream.disable_preemption": "true",
            "root.dev.maximum-capacity": "33.33",
            "queue-mappings": "u:ana:root.prod.etl",
        }
        self.configure(SHUT | AUTO_CREATED | keys, ACLS_ON | PREEMPTION_ON)
        done = self.capsched("policy", "conf")
        self.assertEqual(done.returncode, 0, done.stderr)
        for form in ("guarantee", "maximum", "preemptable", "submit"):
            self.assertIn(f"{form}: ", done.stdout)
        (self.folder / "p.yaml").write_text(done.stdout)
        self.judge("check", "conf", status=0)
        self.judge("check", "conf", *NODES, status=0)
        result = self.judge(
            "set", "conf", "root.prod.capacity=55", "root.dev.capacity=35", "root.dev.maximum-capacity=35", status=1
        )
        self.assertEqual((result["verdict"], result["diagnostics"][0]["queue"]), ("accepted", "root.prod"))


class Reading(PolicyTest):
    def test_a_slip_is_an_error_on_its_line(self) -> None:
        for rule, message in [
            ("{queue: root.prod, garantee: {at_least: 40%}}", 'unknown field "garantee"'),
            ("{queue: root.prdo, guarantee: {at_least: 40%}}", "prdo"),
            ("{queue: root.default.*, maximum: {at_most: 40%}}", "matches no queue"),
            ("{queue: root.prod, label: gup, guarantee: {at_least: 40%}}", 'no label "gup"'),
            ("{queue: root.prod, guarantee: {at_least: 40}}", "is no percentage"),
            ("{queue: root.prod, guarantee: {at_least: 140%}}", "from 0 to 100"),
            ("{queue: root.prod, guarantee: {at_least: {memory: 12Qx}}}", "12Qx"),
            ("{queue: root.prod, guarantee: {at_least: {memroy: 1Gi}}}", 'no resource type "memroy"'),
            ("{queue: root.prod, queue: root.dev, preemptable: false}", "given twice"),
            ("{queue: root.prod}", "demands nothing"),
            ("{queue: root.prod]", "not valid YAML"),
        ]:
            with self.subTest(rule):
                self.policy(PROD_HAS_60, rule)
                self.refused(3, message)

    def test_fixed_keys_that_match_nothing(self) -> None:
        self.policy("root.prod.*", "root.prdo.*", section="fixed")
        self.refused(3, "matches no key")

    def test_deep_nesting(self) -> None:
        self.policy("[" * 10_000 + "]" * 10_000)
        self.refused(2, "levels of nesting", code="LIMIT_EXCEEDED")

    def test_runaway_aliases(self) -> None:
        levels = [f"&a{level + 1} [{', '.join([f'*a{level}'] * 10)}]" for level in range(12)]
        self.policy(f"[&a0 x, {', '.join(levels)}]")
        self.refused(2, "with its aliases expanded", code="LIMIT_EXCEEDED")

    def test_an_alias_of_itself(self) -> None:
        self.policy("&a [*a]")
        self.refused(2, "no anchor of that name ends before it")

    def test_every_form_of_the_file_gives_the_same_result(self) -> None:
        rules = [
            {"queue": "root.prod", "guarantee": {"at_least": "60%"}},
            {"who": {"user": "zoë"}, "queue": "root.dev.a", "submit": False},
        ]
        yaml = f"rules:\n  - {PROD_HAS_60}\n  - who:\n      user: zoë\n    queue: root.dev.a\n    submit: false\n"
        as_json = '{"rules": [\n' + ",\n".join(map(json.dumps, rules)) + "]}"
        self.configure(SHUT | {"root.dev.acl_submit_applications": "zoë"}, ACLS_ON)
        (self.folder / "p.yaml").write_bytes(yaml.encode())
        expected = self.judge("check", "conf", status=1)
        self.assertEqual(expected["diagnostics"][0]["line"], 3)
        self.assertIn("zoë can submit", expected["diagnostics"][0]["message"])
        for name, content in {
            "JSON": as_json.encode(),
            "BOM": yaml.encode("utf-8-sig"),
            "CRLF": yaml.replace("\n", "\r\n").encode(),
            "UTF-16LE": ("\ufeff" + yaml).encode("utf-16-le"),
            "UTF-16BE": ("\ufeff" + yaml).encode("utf-16-be"),
            "JSON from PowerShell": as_json.replace("\n", "\r\n").encode("utf-16"),
        }.items():
            with self.subTest(name):
                (self.folder / "p.yaml").write_bytes(content)
                self.assertEqual(self.judge("check", "conf", status=1), expected)
