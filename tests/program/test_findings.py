"""How findings are grouped, the lints of limits that do not hold, and why place refuses."""

from .stand_in import StandInTest

PAIR = {"root.queues": "default,b", "root.default.capacity": "40", "root.b.capacity": "60"}


class Findings(StandInTest):
    def found(self, code: str, keys: dict[str, str], *words: str) -> list[str]:
        diagnostics = self.result("check", self.write("c.xml", keys), *words)["diagnostics"]
        return [one["message"] for one in diagnostics if one["code"] == code]

    def test_notes_of_one_cause_are_read_as_one(self) -> None:
        names = [f"q{number}" for number in range(35)]
        keys = {
            "root.queues": ",".join(["default", *names]),
            "root.default.capacity": "[memory=64Gi,vcores=16,yarn.io/gpu=4]",
        }
        keys |= {f"root.{name}.capacity": "[memory=64Gi,vcores=16,yarn.io/gpu=0]" for name in names}
        keys["resource-calculator"] = "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"
        self.write("capacity-scheduler.xml", keys)
        (self.folder / "resource-types.xml").write_text(
            "<configuration><property><name>yarn.resource-types</name><value>yarn.io/gpu</value></property></configuration>"
        )
        words = (".", "--nodes", "35x64Gi/16", "--nodes", "1x64Gi/16,yarn.io/gpu=4")
        in_json = [one["code"] for one in self.result("check", *words)["diagnostics"]]
        self.assertEqual(in_json.count("QUEUE_ZERO_RESOURCE"), 35)
        self.assertEqual(self.capsched("check", *words, "--notes").stdout.count("[QUEUE_ZERO_RESOURCE]"), 1)
        self.assertLess(self.capsched("report", *words, "-o", "-").stdout.count("guaranteed no yarn.io/gpu"), 3)

    def test_a_grouped_message_is_true_of_each_queue(self) -> None:
        factors = {"a": "1", "b": "5", "c": "2", "d": "1"}
        keys = {"root.queues": "default,a,b,c,d", "root.default.capacity": "80", "root.default.user-limit-factor": "2"}
        for name, factor in factors.items():
            keys |= {f"root.{name}.capacity": "5", f"root.{name}.user-limit-factor": factor}
        messages = self.found("USER_BELOW_MAXIMUM", keys)
        for name, factor in factors.items():
            (message,) = (text for text in messages if f"root.{name}" in text)
            self.assertIn(f"user-limit-factor is {factor}", message)

    def test_a_maximum_that_hadoop_ignores(self) -> None:
        amounts = {f"root.{name}.capacity": "[memory=4096,vcores=2]" for name in ("default", "b")}
        maximum = "root.b.maximum-capacity"
        self.assertEqual(len(self.found("MAXIMUM_IGNORED", PAIR | amounts | {maximum: "70"})), 1)
        self.assertEqual(len(self.found("MAXIMUM_IGNORED", PAIR | {maximum: "[memory=4096,vcores=2]"})), 1)
        self.assertEqual(self.found("MAXIMUM_IGNORED", PAIR | amounts | {maximum: "[memory=8192,vcores=4]"}), [])
        self.assertEqual(self.found("MAXIMUM_IGNORED", PAIR | {maximum: "70"}), [])

    def test_a_default_that_caps_the_root_below_a_leaf(self) -> None:
        keys = PAIR | {"max-parallel-apps": "5", "root.b.max-parallel-apps": "50"}
        self.assertEqual(len(self.found("PARALLEL_APPS_CAPPED", keys)), 1)
        self.assertEqual(self.found("PARALLEL_APPS_CAPPED", keys | {"root.max-parallel-apps": "55"}), [])

    def test_place_says_why_it_refuses(self) -> None:
        conf = self.conf(
            "conf",
            {
                "queue-mappings": None,
                "root.b.acl_application_max_priority": None,
                "root.acl_submit_applications": " ",
                "root.acl_administer_queue": " ",
                "root.b.acl_submit_applications": "bo",
                "root.b.acl_administer_queue": " ",
            },
            {"yarn.acl.enable": "true", "yarn.admin.acl": "yarn"},
        )
        for user, queue, refusal in [
            ("bo", "b", None),
            ("zed", "b", "denied"),
            ("bo", "bb", "unknownQueue"),
            ("bo", "root", "notALeaf"),
        ]:
            with self.subTest(refusal):
                self.assertEqual(self.result("place", conf, "--user", user, "--queue", queue).get("refusal"), refusal)
