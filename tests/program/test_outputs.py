"""Results for terminals, shells and code review tools."""

import json
import os
import pty
import subprocess

from .running import PROGRAM, ROOT, ProgramTest

BAD = {"root.queues": "a,b", "root.a.capacity": "30%", "root.b.capacity": "70"}


class Outputs(ProgramTest):
    def on_terminal(self, environment: dict[str, str]) -> bytes:
        reader, writer = pty.openpty()
        command = [PROGRAM, "check", self.write("c.xml", BAD)]
        subprocess.run(command, cwd=self.folder, env=environment, stdout=writer, check=False)
        shown = os.read(reader, 4096)
        os.close(reader)
        os.close(writer)
        return shown

    def test_colour_is_for_terminals_that_want_it(self) -> None:
        self.assertIn(b"\x1b[1;31merror:", self.on_terminal({}))
        self.assertIn(b"\x1b[1;31merror:", self.on_terminal({"NO_COLOR": ""}))
        self.assertIn(b"c.xml:4: error:", self.on_terminal({"NO_COLOR": "1"}))
        self.assertIn(b"c.xml:4: error:", self.on_terminal({"TERM": "dumb"}))
        self.assertIn("c.xml:4: error:", self.capsched("check", "c.xml").stdout)

    def test_the_value_is_marked_under_its_line(self) -> None:
        source, marks = self.capsched("check", self.write("c.xml", BAD)).stdout.splitlines()[1:3]
        self.assertTrue(source.startswith("    4 | "))
        self.assertEqual(marks.index("^~~"), source.index("30%"))

    def test_sarif(self) -> None:
        done = self.capsched("check", self.write("my queues.xml", BAD), "--format", "sarif")
        self.assertEqual(done.returncode, 1)
        log = json.loads(done.stdout)
        self.assertEqual(log["version"], "2.1.0")
        (result,) = log["runs"][0]["results"]
        self.assertEqual(result["level"], "error")
        self.assertEqual([rule["id"] for rule in log["runs"][0]["tool"]["driver"]["rules"]], [result["ruleId"]])
        place = {"artifactLocation": {"uri": "my%20queues.xml"}, "region": {"startLine": 4}}
        self.assertEqual(result["locations"], [{"physicalLocation": place}])

    def test_github_annotations_hold_no_second_command(self) -> None:
        keys = BAD | {"root.a.capacity": "30%\n::add-mask::x"}
        first, *rest = self.capsched("check", self.write("a,b.xml", keys), "--format", "github").stdout.splitlines()
        self.assertRegex(first, r"^::error file=a%2Cb.xml,line=4,title=\w+::.*30%25")
        self.assertEqual([line.split(":")[0] for line in rest], ["Rejected"])

    def complete(self, *words: str) -> list[str]:
        script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _capsched; echo "${COMPREPLY[@]}"'
        command = ["bash", "-c", script, str(ROOT / "packaging/completion.bash"), PROGRAM, *words]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()

    def test_completion(self) -> None:
        self.assertEqual(self.complete("s"), ["show", "simulate", "set"])
        self.assertEqual(self.complete("set", "conf", "--reb"), ["--rebalance"])
        self.assertEqual(self.complete("queue", "re"), ["remove", "rename"])
        self.assertEqual(self.complete("queue", "remove", "conf", "--rem"), ["--remap"])
        self.assertEqual(self.complete("convert", "--to", "w"), ["weights"])
        self.assertEqual(self.complete("diff", "--format", ""), ["text", "json", "mutation"])
        self.assertEqual(self.complete("explain", "BRANCH_D"), ["BRANCH_DOWNSCALED"])
        self.assertEqual(self.complete("check", "--cluster", ""), [])

    def test_every_command_has_examples(self) -> None:
        for command in set(self.complete("")) - {"--help", "--version"}:
            self.assertIn(f"Examples:\n  capsched {command} ", self.capsched(command, "--help").stdout)
