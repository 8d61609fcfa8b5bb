"""Which release answers, what is said about it, and the upgrade check."""

import json
import subprocess
from typing import Any

from .running import PROGRAM
from .stand_in import StandInTest

PAIR = {"root.queues": "default,b", "root.default.capacity": "40", "root.b.capacity": "60"}


def codes(result: Any, severity: str) -> list[str]:
    return [found["code"] for found in result["diagnostics"] if found["severity"] == severity]


class Releases(StandInTest):
    def test_the_flag_comes_before_the_url_the_environment_and_the_policy(self) -> None:
        (self.folder / "policy.yaml").write_text("hadoop: 3.1.1\n")
        conf, url = self.write("c.xml", PAIR), self.manager(release="3.4.1-amzn-0").url
        for words, usual, expected in [
            ([conf], "", "3.1"),
            ([conf], "3.2.4", "3.2"),
            ([url], "3.2.4", "3.4"),
            ([url, "--hadoop", "3.5.0"], "3.2.4", "3.5"),
        ]:
            command = [PROGRAM, "check", *words, "--policy", "policy.yaml", "--format", "json"]
            done = subprocess.run(command, cwd=self.folder, env={"CAPSCHED_HADOOP": usual}, capture_output=True)
            self.assertEqual(json.loads(done.stdout)["hadoop"], expected)

    def test_a_resource_manager_gets_the_nearest_release(self) -> None:
        for release, nearest in {
            "2.10.2": "3.1",
            "3.1.1.7.1.9.0-387": "3.1",
            "3.10.0": "3.5",
            "Unknown": "3.5",
        }.items():
            self.assertEqual(self.result("check", self.manager(release=release).url)["hadoop"], nearest)

    def test_what_is_said_of_a_version(self) -> None:
        conf = self.write("c.xml", PAIR)
        self.assertIn(
            "Cloudera's build, which is known to differ: it has weights",
            self.capsched("check", conf, "--hadoop", "3.1.1.7.1.9.0-387").stdout,
        )
        self.assertIn("is another build", self.capsched("check", conf, "--hadoop", "3.1.1.3.1.4.0-315").stdout)
        self.assertIn("Hadoop 2.7.3 is not covered", self.capsched("check", conf, "--hadoop", "2.7.3").stdout)
        self.assertNotIn("VENDOR_BUILD", codes(self.result("check", conf, "--hadoop", "3.3.6"), "note"))
        for typed in ("33", "1.2.1", "4.0", "three"):
            self.assertIn("no Hadoop release", self.refused("check", conf, "--hadoop", typed))

    def test_an_upgrade_names_the_figures_and_defaults_that_move(self) -> None:
        conf = self.write("c.xml", PAIR | {"root.b.user-limit-factor": "-1"})
        result = self.result("diff", "--old-hadoop", "3.1", "--hadoop", "3.4", conf, conf)
        self.assertEqual((result["oldHadoop"], result["hadoop"], result["verdict"]), ("3.1", "3.4", "accepted"))
        moved = {
            change.get("subject", change["kind"]): (change["before"], change["after"]) for change in result["changes"]
        }
        self.assertEqual(moved["per-node-heartbeat.maximum-container-assignments"], ("-1", "100"))
        self.assertEqual(moved["userLimit"], ("0%", "100%"))

    def test_one_cause_is_one_error(self) -> None:
        conf = self.write("c.xml", PAIR | {"root.default.capacity": "1w", "root.b.capacity": "2w"})
        self.assertEqual(
            codes(self.result("diff", "--old-hadoop", "3.4", "--hadoop", "3.1", conf), "error"), ["BAD_CAPACITY"]
        )

    def test_3_1_skips_cdata(self) -> None:
        conf = self.folder / self.write("c.xml", PAIR)
        conf.write_text(conf.read_text().replace(">40<", "><![CDATA[40]]><"))
        result = self.result("check", conf, "--hadoop", "3.1")
        self.assertEqual(codes(result, "error"), ["CAPACITY_SUM"])
        self.assertIn("PROPERTY_DROPPED", codes(result, "warning"))
        self.assertEqual(self.result("check", conf, "--hadoop", "3.2")["verdict"], "accepted")
        self.assertEqual(self.result("diff", "--old-hadoop", "3.2", "--hadoop", "3.1", conf)["verdict"], "rejected")
