"""No output holds the value of a key that capsched does not use, or the password or token of a URL."""

import base64
import http.server
import json
import os
import random
import re
import subprocess
import threading

from tests.conformance.cases import PREFIX, to_xml
from tests.pages.packed import data_of
from tests.program import secret_files as files
from tests.program.running import PROGRAM, ROOT, ProgramTest

ROUNDS = int(os.environ.get("CAPSCHED_SECRET_ROUNDS", "1"))
NODES = ["--nodes", "2x8Gi/8"]
GOOD = {PREFIX + key: value for key, value in files.QUEUES.items()}
SECRET = "QZXJQZ"


def commands(conf: str) -> list[list[str]]:
    either = [
        ["check", conf, "--notes", "-v"],
        ["show", conf, "--acls", *NODES],
        ["diff", "good.xml", conf, "--all", "--notes", *NODES],
        ["diff", conf, "good.xml", "--all", "--notes"],
        ["place", conf, "--user", "ann", "--queue", "a", *NODES],
        ["simulate", conf, "--saturate", *NODES],
        ["set", conf, "root.a.priority=3", "root.b.capacity=60.0", "--dry-run"],
        ["check", "good.xml", "--cluster", conf],
        ["simulate", "good.xml", "--workload", conf, *NODES],
    ]
    return [
        *either,
        *([*words, "--format", "json"] for words in either),
        ["check", conf, "--notes", "--format", "sarif"],
        ["check", conf, "--notes", "--format", "github"],
        ["diff", "good.xml", conf, "--format", "mutation"],
        ["diff", conf, "good.xml", "--format", "mutation"],
        ["export", conf],
        ["export", conf, "--base", "good.xml"],
        ["report", conf, "-o", "report.html", *NODES],
    ]


class SecretsTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        (self.folder / "good.xml").write_text(to_xml(GOOD))
        (self.folder / "conf").mkdir()

    def put(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text)
        return name

    def output_of(self, *words: str, context: object = "") -> str:
        """Fails if it holds any part of a secret."""
        done = subprocess.run([PROGRAM, *words], cwd=self.folder, env={}, capture_output=True, check=False)
        output = (done.stdout + done.stderr).decode(errors="replace")
        if (page := self.folder / "report.html").exists():
            output += json.dumps(data_of(page.read_text()))
            page.unlink()
        self.assertIn(done.returncode, (0, 1, 2), (words, context))
        self.assertNotIn("internal error", output, (words, context))
        self.assertEqual([line[:600] for line in output.splitlines() if files.TRACE.search(line)], [], (words, context))
        return output


class PlantedSecrets(SecretsTest):
    def search(self, rng: random.Random, conf: str, written: dict[str, bytes]) -> set[str]:
        """Runs `check` and some of the other commands. Gives the codes that came up."""
        for name, content in written.items():
            (self.folder / name).write_bytes(content)
        first, *others = commands(conf)
        output = "".join(self.output_of(*words, context=written) for words in [first, *rng.sample(others, 4)])
        return set(re.findall(r"\[([A-Z_]+)\]$", output, re.MULTILINE))

    def test_around_every_fault_in_every_form(self) -> None:
        rng = random.Random(1)
        codes: set[str] = set()
        for form in files.FORMS * ROUNDS:
            for fault in files.FAULTS:
                text = form(rng, files.among_secrets(rng, [*GOOD.items(), *fault]))
                codes |= self.search(rng, "one", {"one": text.encode()})
        self.assertLessEqual({"NOT_A_NUMBER", "UNKNOWN_KEY", "DUPLICATE_KEY", "VARIABLE_LOOP", "KEYS_LEFT_OUT"}, codes)

    def test_in_a_folder_with_an_include(self) -> None:
        rng = random.Random(2)
        include = '<xi:include xmlns:xi="http://www.w3.org/2001/XInclude" href="more.xml"/></configuration>'
        for fault in files.FAULTS * 3 * ROUNDS:
            keys: dict[str, files.Pairs] = {"core-site": [], "yarn-site": [], "more": []}
            keys["capacity-scheduler"] = list(GOOD.items())
            keys[rng.choice(list(keys))] += fault
            texts = {name: files.as_xml(rng, files.among_secrets(rng, pairs)) for name, pairs in keys.items()}
            texts["capacity-scheduler"] = texts["capacity-scheduler"].replace("</configuration>", include)
            if rng.random() < 0.3:
                name = rng.choice(list(texts))
                texts[name] = files.with_slip(rng, texts[name])
            self.search(rng, "conf", {f"conf/{name}.xml": text.encode() for name, text in texts.items()})

    def test_in_broken_files(self) -> None:
        rng = random.Random(3)
        codes: set[str] = set()
        for _ in range(150 * ROUNDS):
            pairs = files.among_secrets(rng, list(GOOD.items()))
            careless = rng.random() < 0.3
            text = (
                files.as_xml(rng, pairs, True)
                if careless
                else files.with_slip(rng, rng.choice(files.FORMS)(rng, pairs))
            )
            codes |= self.search(rng, "one", {"one": files.encoded(rng, text)})
        self.assertLessEqual({"XML_MALFORMED", "BAD_INPUT"}, codes)

    def test_every_command_on_a_file_of_one_line(self) -> None:
        for fault in ({}, {PREFIX + "root.a.capacity": "40%"}):
            self.put("one", to_xml({"a.key": SECRET} | GOOD | fault | {"b.key": SECRET}).replace("\n", ""))
            for words in commands("one"):
                self.output_of(*words)

    def test_as_the_variable_of_a_key_that_cannot_take_it(self) -> None:
        rows = re.findall(r'CAPSCHED_KEY\(\w+, k(\w+), "([^"]+)", k(\w+),', (ROOT / "config/keys.def").read_text())
        self.assertGreater(len(rows), 100)
        self.put("conf/core-site.xml", to_xml({"db.password": SECRET + "%"}))
        for scope, name, kind in rows:
            if kind not in ("Text", "List"):
                key = {"Site": "", "Scheduler": PREFIX}.get(scope, PREFIX + "root.a.") + name
                self.put("conf/capacity-scheduler.xml", to_xml(GOOD | {key: "${db.password}"}))
                self.output_of("check", "conf", "--notes", context=key)


class UsefulMessages(SecretsTest):
    def check_site(self, body: str) -> str:
        self.put("conf/capacity-scheduler.xml", to_xml(GOOD))
        self.put("conf/yarn-site.xml", f"<configuration>{body}</configuration>")
        return self.output_of("check", "conf", "--notes")

    def test_a_bare_ampersand_names_its_property(self) -> None:
        output = self.check_site(
            f"<property>\n<name>ldap.password</name>\n<value>{SECRET}&{SECRET}</value>\n</property>"
        )
        self.assertIn(
            'yarn-site.xml:3: error: a bare "&" starts an entity in XML (in the property "ldap.password")', output
        )
        self.assertIn('    3 | <value>***</value>\n  fix: write "&amp;" for each "&"', output)

    def test_an_unclosed_cdata_section_does_not_bring_its_neighbours(self) -> None:
        body = "<property><name>yarn.scheduler.minimum-allocation-mb</name><value><![CDATA[1</value></property>\n"
        body += f"<property><name>a.b</name><value><![CDATA[{SECRET}]]></value></property>"
        self.assertIn("end its <![CDATA[ with ]]>", self.check_site(body))

    def test_only_the_property_at_fault_is_quoted(self) -> None:
        own = "<property><name>yarn.scheduler.minimum-allocation-mb</name><value>1g</value></property>"
        other = f"<property><name>fs.key</name><value>{SECRET}</value></property>"
        self.assertIn(f"    1 | ...{own}...\n", self.check_site(other + own + other))

    def test_other_programs_keys_are_not_linted(self) -> None:
        body = "<property name='fs.a' value='1' final='true'/><property name='fs.a' value='2'/>"
        body += "<property><name>fs.b</name><vaule>1</vaule></property>"
        body += "<property><Name>fs.c</Name><value>1</value></property>"
        self.assertNotIn("yarn-site.xml:", self.check_site(body))
        self.assertIn("FINAL_OVERRIDDEN", self.check_site(body + "<property name='yarn.admin.acl' value='${fs.a}'/>"))

    def test_a_dry_run_is_a_patch_that_applies(self) -> None:
        keys = {"a.key": SECRET} | GOOD | {"b.key": SECRET}
        self.put("one", to_xml(keys))
        for change in ("root.a.capacity=40.0", "root.b.priority=1"):
            patch = self.output_of("set", "one", change, "--dry-run")
            self.assertIn("\n+", patch.split("@@")[2])
            old = [line[1:] for line in patch.split("@@")[2].split("\n\n")[0].splitlines() if line[:1] in ("-", " ")]
            self.assertIn("\n".join(old), to_xml(keys))

    def test_set_does_not_show_the_value_that_it_replaces(self) -> None:
        self.put("one", to_xml(GOOD | {"a.key": SECRET}))
        self.assertIn("a.key", self.output_of("set", "one", f"a.key=new{SECRET}", "--format", "json"))
        self.assertIn("a.key", self.output_of("set", "one", "--unset", "a.key"))

    def test_export_and_mutations_carry_what_the_scheduler_needs(self) -> None:
        needed = {
            PREFIX + "root.a.capacity": "${share.${which}}",
            "which": "a",
            "share.a": "${base.share}",
            "base.share": "40",
            PREFIX + "root.a.acl_submit_applications": "${env.OWNER},${team}",
            "team": "ann",
            "yarn.scheduler.maximum-allocation-mb": "16384",
            PREFIX + "root.a.vendor-switch": "true",
        }
        self.put("one", to_xml(GOOD | needed | {"fs.key": SECRET, "fs.url": "${fs.key}", PREFIX + "licence": SECRET}))
        for words in (["export", "one"], ["diff", "good.xml", "one", "--format", "mutation"]):
            output = self.output_of(*words)
            for key, value in needed.items():
                self.assertRegex(
                    output, rf"{re.escape(key.removeprefix(PREFIX + 'root.a.'))}</\w+>\s*<value>{re.escape(value)}<"
                )
            self.assertIn(f"3 settings that the scheduler does not read: fs.key, fs.url and {PREFIX}licence", output)

    def test_every_sarif_result_has_a_location(self) -> None:
        emr = [{"Classification": "capacity-scheduler", "Properties": {PREFIX + "root.queues": "a"}}]
        for text in (json.dumps(emr), to_xml(GOOD)):
            words = ["check", self.put("one", text), "--format", "sarif", "--notes", "--cluster", "nodes.json"]
            node = {"name": "n", "state": "UNHEALTHY", "resources": {"memory-mb": 1024, "vcores": 1}}
            self.put("nodes.json", json.dumps({"nodes": [node]}))
            results = json.loads(self.output_of(*words))["runs"][0]["results"]
            self.assertGreater(len(results), 0)
            for result in results:
                self.assertIn(
                    result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], ("one", "nodes.json")
                )


class Urls(SecretsTest):
    PASSWORDS = tuple(
        f"{start}{joint}{SECRET}" for start in (SECRET, "12") for joint in ("", *"/#?@:%&=,", "?a=", "//")
    )

    def serve(self, status: int, location: str = "") -> tuple[str, list[str]]:
        """A server that echoes each request's URL. Gives its HOST:PORT, and the credentials that reach it."""
        seen: list[str] = []

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                given = self.headers.get("Authorization", "")
                seen.extend([base64.b64decode(given.split()[1]).decode()] if given else [])
                self.send_response(status)
                self.send_header("WWW-Authenticate", 'Basic realm="x"')
                self.send_header("Location", location)
                self.end_headers()
                self.wfile.write(f"cannot serve http://host{self.path}".encode())

            def log_message(self, *_: object) -> None:
                pass

        server = self.enterContext(http.server.HTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        self.addCleanup(server.shutdown)
        return f"127.0.0.1:{server.server_port}", seen

    def test_a_password_reaches_the_server_and_no_message(self) -> None:
        host, seen = self.serve(401)
        for password in self.PASSWORDS:
            output = self.output_of("show", f"http://u:{password}@{host}/", "-v", "--format", "json")
            if password.startswith("12?a="):
                self.assertIn("may end a password", output)
            else:
                self.assertEqual(seen[-1], f"u:{password}")

    def test_in_any_place_and_however_mistyped(self) -> None:
        host, _ = self.serve(404)
        rng = random.Random(4)
        places = [
            *(["show", "good.xml", option] for option in ("--cluster", "--labels", "--base", "--nodes", "--format")),
            *(["show", "good.xml", option] for option in ("--timeout", "--ignore", "--without", "--url")),
            *([command] for command in ("check", "export", "explain", "why", "set")),
            ["why", "application_1_1"],
            ["diff", "good.xml"],
            ["check", "good.xml"],
            ["simulate", "good.xml", *NODES, "--workload"],
            [],
        ]
        for place in places * ROUNDS:
            for scheme in ("http://", "HTTP://", "htp://", "http:/", "http//", ""):
                for url in (f"u:{rng.choice(self.PASSWORDS)}@{host}", f"{host}/?token={SECRET * rng.choice([1, 30])}"):
                    self.output_of(*place, scheme + url, "-v")

    def test_a_redirect(self) -> None:
        target, _ = self.serve(500)
        for scheme in ("http", "ftp"):
            host, _ = self.serve(307, f"{scheme}://u:{SECRET}@{target}/ws/v1/cluster/scheduler?token={SECRET}")
            self.assertIn("CANNOT_OPEN", self.output_of("show", f"http://{host}", "-v"))

    def test_an_include(self) -> None:
        include = f"<include href='https://u:{SECRET}@files.invalid/a.xml?token={SECRET}'/>"
        self.assertIn(
            "files.invalid", self.output_of("check", self.put("one", f"<configuration>{include}</configuration>"))
        )
