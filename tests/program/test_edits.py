"""queue, convert, check --fix and the lists of set. tests/conformance/edits.py holds their figures to Hadoop."""

import json

from tests.conformance.cases import PREFIX, to_xml

from .stand_in import StandInTest, keys_in

TREE = {
    "root.queues": "default,prod",
    "root.default.capacity": "30",
    "root.prod.capacity": "70",
    "root.prod.queues": "etl,bi",
    "root.prod.etl.capacity": "60",
    "root.prod.etl.user-limit-factor": "2",
    "root.prod.bi.capacity": "40",
    "queue-mappings": "u:ann:etl, g:ops:root.prod.etl, u:%user:default",
}
GPU = {f"{path}.accessible-node-labels.gpu.capacity": "100" for path in ("root", "root.prod", "root.prod.etl")}
WEIGHTS = {key: value + "w" for key, value in TREE.items() if key.endswith(".capacity")}
FILE = "queues.xml"
NODES = ("--nodes", "10x100Gi/10")


class Edits(StandInTest):
    def text(self) -> str:
        return (self.folder / FILE).read_bytes().decode()

    def edited(self, start: dict[str, str], command: str, *words: str) -> dict[str, str | None]:
        """The keys that differ afterwards."""
        done = self.capsched(*command.split(), self.write(FILE, start), *words)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        now = keys_in(self.text())
        return {key: now.get(key) for key in start | now if start.get(key) != now.get(key)}

    def untouched(self, start: dict[str, str], status: int, command: str, *words: str) -> str:
        self.write(FILE, start)
        before = self.text()
        done = self.capsched(*command.split(), FILE, *words)
        self.assertEqual((done.returncode, self.text()), (status, before), done.stdout + done.stderr)
        return done.stdout + done.stderr

    def test_add_takes_from_all_or_from_those_named(self) -> None:
        team = ("ml", "--capacity", "10%", "--submit", "u:bo,g:ml", "--map", "g:ml", "--set", "maximum-capacity=20")
        self.assertEqual(
            self.edited(TREE, "queue add", *team),
            {
                "root.queues": "default,prod,ml",
                "root.default.capacity": "27",
                "root.prod.capacity": "63",
                "root.ml.capacity": "10",
                "root.ml.maximum-capacity": "20",
                "root.ml.acl_submit_applications": "bo ml",
                "queue-mappings": "u:ann:etl, g:ml:root.ml, g:ops:root.prod.etl, u:%user:default",
            },
        )
        self.assertEqual(
            self.edited(TREE | WEIGHTS, "queue add", "ml", "--capacity", "10", "--from", "prod"),
            {"root.queues": "default,prod,ml", "root.prod.capacity": "60w", "root.ml.capacity": "10w"},
        )

    def test_a_new_rule_is_json_if_the_others_are(self) -> None:
        rules = [{"type": "user", "matches": name, "policy": "defaultQueue"} for name in ("ann", "*")]
        keys = TREE | {"mapping-rule-format": "json", "mapping-rule-json": json.dumps({"rules": rules})}
        self.edited(keys, "queue add", "ml", "--capacity", "5", "--map", "g:ml")
        for user, queue in (("bo", "root.ml"), ("ann", "root.default")):
            self.assertEqual(self.result("place", FILE, "--user", user, "--groups", "ml")["queue"], queue)

    def test_a_percentage_of_amounts_that_exceed_the_cluster(self) -> None:
        keys = {"root.queues": "default", "root.default.capacity": "[memory=2048000,vcores=200]"}
        made = self.edited(keys, "queue add", "ml", "--capacity", "10%", *NODES)
        self.assertEqual(made["root.ml.capacity"], "[memory=204800,vcores=20]")

    def test_a_name_that_becomes_ambiguous_is_written_in_full(self) -> None:
        made = self.edited(TREE, "queue add", "root.etl", "--capacity", "10")
        self.assertEqual(made["queue-mappings"], "u:ann:root.prod.etl, g:ops:root.prod.etl, u:%user:default")
        self.assertIn("LEAF_NAME_TAKEN", self.untouched(TREE, 1, "queue add", "etl", "--capacity=10", "--hadoop=3.2"))

    def test_remove_hands_on_each_label_and_drops_or_redirects_the_mappings(self) -> None:
        made = self.edited(TREE | GPU, "queue remove", "etl")
        self.assertEqual({key for key, value in made.items() if value is None}, {k for k in TREE | GPU if ".etl." in k})
        self.assertEqual(made["root.prod.bi.accessible-node-labels.gpu.capacity"], "100")
        self.assertEqual(made["queue-mappings"], "u:%user:default")
        made = self.edited(TREE, "queue remove", "etl", "--remap", "bi")
        self.assertEqual(made["queue-mappings"], "u:ann:bi, g:ops:root.prod.bi, u:%user:default")

    def test_the_only_weight_on_a_label_is_handed_on(self) -> None:
        keys = TREE | WEIGHTS | dict.fromkeys(GPU, "1w")
        self.assertEqual(
            self.edited(keys, "queue remove", "etl")["root.prod.bi.accessible-node-labels.gpu.capacity"], "1w"
        )

    def test_rename_keeps_every_other_byte(self) -> None:
        rules = {"rules": [{"type": "user", "matches": "bo", "policy": "custom", "customPlacement": "root.prod.etl"}]}
        keys = (
            TREE
            | GPU
            | {
                "mapping-rule-json": json.dumps(rules),
                "root.prod.bi.user-limit-factor": f"${{{PREFIX}root.prod.etl.user-limit-factor}}",
            }
        )
        text = to_xml({PREFIX + key: value for key, value in keys.items()}).replace("\n", " <!-- é -->\r\n\t")
        (self.folder / FILE).write_bytes(text.encode())
        self.assertTrue(self.result("queue", "rename", FILE, "etl", "pipes")["written"])
        self.assertEqual(self.text(), text.replace("etl", "pipes"))

    def test_move_keeps_the_leaves_guarantees_unless_a_capacity_is_given(self) -> None:
        made = self.edited(TREE, "queue move", "etl", "root")
        self.assertEqual([made[f"root.{path}.capacity"] for path in ("etl", "prod", "prod.bi")], ["42", "28", "100"])
        self.assertEqual(made["queue-mappings"], "u:ann:etl, g:ops:root.etl, u:%user:default")
        made = self.edited(TREE, "queue move", "etl", "root", "--capacity", "5", "--from", "default")
        self.assertEqual([made[f"root.{path}.capacity"] for path in ("etl", "default", "prod.bi")], ["5", "25", "100"])

    def test_a_move_that_would_change_how_amounts_are_scaled_down(self) -> None:
        sizes = {"default": 1024, "prod": 1024, "prod.etl": 100, "prod.bi": 100}
        keys = TREE | {f"root.{path}.capacity": f"[memory={size}Gi,vcores=10]" for path, size in sizes.items()}
        keys["root.prod.capacity"] = "[memory=1024Gi,vcores=20]"
        self.assertIn("too small", self.untouched(keys, 2, "queue move", "default", "prod", *NODES))
        keys |= {"root.prod.etl.queues": "x", "root.prod.etl.x.capacity": keys["root.prod.etl.capacity"]}
        keys["queue-mappings"] = "u:%user:default"
        self.assertIn("too small", self.untouched(keys, 2, "queue move", "default", "etl", *NODES))

    def test_split_hands_down_what_a_leaf_does_not_inherit_and_gives_the_steps(self) -> None:
        made = self.edited(TREE | GPU, "queue split", "etl", "night=70", "day")
        self.assertEqual(made["root.prod.etl.day.accessible-node-labels.gpu.capacity"], "30")
        self.assertEqual([made[f"root.prod.etl{to}.user-limit-factor"] for to in ("", ".day")], [None, "2"])
        self.assertEqual(made["queue-mappings"], "u:ann:night, g:ops:root.prod.etl.night, u:%user:default")
        steps = self.result("queue", "split", self.write(FILE, TREE), "etl", "a", "b")["steps"]
        self.assertIn("Stop root.prod.etl", steps[0]["text"])

    def test_convert_there_and_back(self) -> None:
        self.assertEqual(self.edited(TREE, "convert", "--to", "weights"), WEIGHTS)
        self.assertEqual(self.edited(TREE, "convert", "--to", "percentages"), {})
        self.capsched("convert", FILE, "--to", "absolute", *NODES)
        self.assertEqual(keys_in(self.text())["root.default.capacity"], "[memory=307200,vcores=30]")
        self.capsched("convert", FILE, "--to", "percentages", *NODES)
        self.assertEqual(keys_in(self.text()), TREE)
        made = self.edited(TREE | WEIGHTS, "convert", "--to", "percentages", "--hadoop", "3.1")
        self.assertEqual(made, {key: TREE[key] for key in WEIGHTS})

    def test_convert_refuses_to_move_a_guarantee(self) -> None:
        keys = {"root.queues": "default", "root.default.capacity": "[memory=1024,vcores=1]"}
        self.assertIn("would go from 1,024 MB", self.untouched(keys, 2, "convert", "--to", "weights", *NODES))
        self.assertIn("--nodes", self.untouched(TREE, 2, "convert", "--to", "absolute"))
        self.assertIn("no weights", self.untouched(TREE, 2, "convert", "--to", "weights", "--hadoop", "3.3"))

    def test_every_edit_obeys_dry_run_and_the_policy(self) -> None:
        (self.folder / "policy.yaml").write_text("rules:\n  - {queue: root.default, guarantee: {at_least: 90%}}\n")
        slipped = TREE | {"root.prod.bi.user-limit-factr": "2"}
        for command, *words in [
            ("queue add", "ml", "--capacity", "5"),
            ("queue remove", "bi"),
            ("queue rename", "bi", "bx"),
            ("queue move", "bi", "root"),
            ("queue split", "bi", "a", "b"),
            ("convert", "--to", "weights"),
            ("check --fix",),
        ]:
            with self.subTest(command):
                result = json.loads(self.untouched(slipped, 0, command, *words, "--dry-run", "--format", "json"))
                self.assertEqual((result["changed"], result["written"]), (True, False))
                self.assertIn("POLICY_VIOLATED", self.untouched(slipped, 1, command, *words, "--policy", "policy.yaml"))

    def test_requests_that_make_no_sense(self) -> None:
        for cause, command, *words in [
            ("exists already", "queue add", "prod", "--capacity", "5"),
            ("is a leaf", "queue add", "default.x", "--capacity", "5"),
            ("no name for a queue", "queue add", "a b", "--capacity", "5"),
            ("cannot give 40%", "queue add", "x", "--capacity", "40", "--from", "default"),
            ("no child of root", "queue add", "x", "--capacity", "4", "--from", "etl"),
            ("not a number", "queue add", "x", "--capacity", "lots"),
            ("write etl", "queue remove", "etll"),
            ("Hadoop's own", "queue remove", "root"),
            ("under itself", "queue move", "prod", "prod"),
            ("total 90", "queue split", "etl", "a=60", "b=30"),
            ("matches no key", "set", "--unset", "*.state"),
            ("has no entry", "set", "--remove", "queue-mappings=u:bo:etl"),
            ("is * by default", "set", "--add", "root.acl_submit_applications=u:bo"),
        ]:
            with self.subTest(cause):
                self.assertIn(cause, self.untouched(TREE, 2, command, *words))

    def test_one_entry_of_a_list(self) -> None:
        acl = "root.prod.acl_submit_applications"
        keys = TREE | {acl: "ann ops"}
        self.assertEqual(self.edited(keys, "set", "--add", f"{acl}=u:bo,g:ml"), {acl: "ann,bo ops,ml"})
        self.assertEqual(self.edited(keys, "set", "--remove", f"{acl}=u:ann"), {acl: " ops"})
        self.assertEqual(self.edited(keys, "set", "--remove", f"{acl}=u:ann,g:ops"), {acl: " "})
        self.assertEqual(
            self.edited(keys, "set", "--remove", "queue-mappings=u:ann:etl", "--add", "queue-mappings=u:bo:bi"),
            {"queue-mappings": "u:bo:bi, g:ops:root.prod.etl, u:%user:default"},
        )
        self.assertEqual(self.edited(keys, "set", "--unset", "*-factor"), {"root.prod.etl.user-limit-factor": None})
        self.assertFalse(self.result("set", FILE, "--add", f"{acl}=u:ann", "--dry-run")["changed"])

    def test_fix_makes_what_is_certain_and_leaves_the_rest(self) -> None:
        clean = to_xml({PREFIX + key: value for key, value in (TREE | {"root.prod.vendor-key": "1"}).items()})
        duplicate = to_xml({PREFIX + "root.prod.capacity": "7"}).splitlines(keepends=True)[2]
        slips = (
            clean.replace(">30<", ">30%<")
            .replace("factor", "factr")
            .replace("<configuration>\n", "<configuration>\n" + duplicate)
        )
        (self.folder / FILE).write_text(slips)
        done = self.capsched("check", FILE, "--fix")
        self.assertEqual((done.returncode, self.text()), (0, clean))
        self.assertRegex(done.stdout, r"(?s)\n\+[^\n]*>30<.*vendor-key.*UNKNOWN_KEY")
        self.untouched(TREE | {"root.default.capacity": "20%"}, 1, "check --fix")
