"""Docker's, Dataproc's and CloudFormation's forms, saved replies, and files that are no configuration."""

import json
import textwrap
from typing import Any

from tests.conformance.cases import PREFIX, to_xml

from .stand_in import REPLIES, SCHEDULER, StandInTest, saved

KEYS = {
    PREFIX + "root.queues": "default,etl",
    PREFIX + "root.default.capacity": "30",
    PREFIX + "root.default.maximum-capacity": "40",
    PREFIX + "root.etl.capacity": "70",
}
SECRET = "hunter2"
IMAGE = {f"CAPACITY-SCHEDULER.XML_{key}": value for key, value in KEYS.items()}
IMAGE |= {"CORE-SITE.XML_fs.s3a.secret.key": SECRET}
DATAPROC = {f"capacity-scheduler:{key}": value for key, value in KEYS.items()} | {"core:fs.s3a.secret.key": SECRET}
EMR = [
    {"Classification": "capacity-scheduler", "ConfigurationProperties": KEYS},
    {"Classification": "core-site", "ConfigurationProperties": {"fs.s3a.secret.key": SECRET}},
]


def lines(keys: dict[str, str], form: str) -> str:
    return "".join(form.format(key, value) + "\n" for key, value in keys.items())


CONFIG_MAP = "apiVersion: v1\nkind: ConfigMap\ndata:\n"
STACK = """Parameters:
  Share: {Type: Number, Default: 70}
Resources:
  Cluster:
    Type: AWS::EMR::Cluster
    Properties:
      Name: !Sub "${AWS::StackName}-emr"
      Configurations:
        - Classification: capacity-scheduler
          ConfigurationProperties:
""" + lines(KEYS, "            {}: {}").replace("capacity: 70", "capacity: !Ref Share")
FORMS = {
    "env file": lines(IMAGE, "{}={}"),
    "env file with quotes and comments": "# queues\n" + lines(IMAGE, 'export {}="{}"  # set'),
    "ConfigMap": CONFIG_MAP + lines(IMAGE, '  {}: "{}"'),
    "ConfigMap among others": "kind: Service\n---\n" + CONFIG_MAP + lines(IMAGE, "  {}: {}") + "---\nkind: Pod\n",
    "ConfigMap in JSON": json.dumps({"kind": "ConfigMap", "data": IMAGE}, indent=2),
    "ConfigMap of files": CONFIG_MAP + "  capacity-scheduler.xml: |\n" + textwrap.indent(to_xml(KEYS), "    "),
    "Compose file": "services:\n  rm:\n    environment:\n" + lines(IMAGE, "      - {}={}"),
    "container": "spec:\n  containers:\n  - env:\n" + lines(IMAGE, "    - name: {}\n      value: '{}'"),
    "Dataproc's lines": lines(DATAPROC, "{}={}"),
    "Dataproc's flag": ",".join(f"{key}={value}" for key, value in DATAPROC.items()),
    "Dataproc's JSON": json.dumps({"config": {"softwareConfig": {"properties": DATAPROC}}}),
    "Dataproc's YAML": "config:\n  softwareConfig:\n    properties:\n" + lines(DATAPROC, "      {}: '{}'"),
    "CloudFormation's YAML": STACK,
    "CloudFormation's JSON": json.dumps(
        {"Resources": {"C": {"Type": "AWS::EMR::Cluster", "Properties": {"Configurations": EMR}}}}, indent=1
    ),
}
NODES = ("--nodes", "4x64Gi/16")


def as_element(name: str, value: Any) -> str:
    """As the ResourceManager writes a reply when it is asked for XML."""
    if isinstance(value, list):
        return "".join(as_element(name, item) for item in value)
    if isinstance(value, dict):
        return f"<{name}>{''.join(as_element(*field) for field in value.items())}</{name}>"
    return f"<{name}>{value if isinstance(value, str) else '' if value is None else json.dumps(value)}</{name}>"


class Forms(StandInTest):
    def file(self, text: str, encoding: str = "utf-8", name: str = "input") -> str:
        (self.folder / name).write_bytes(text.encode(encoding))
        return name

    def test_each_form_as_it_is_saved_gives_the_figures_of_xml(self) -> None:
        expected = self.result("show", self.file(to_xml(KEYS)), *NODES)["queues"]
        self.assertEqual(expected[2]["partitions"][""]["min"]["memory-mb"], 183500)
        for form, text in FORMS.items():
            for encoding, saved_text in (("utf-8", text), ("utf-16", "\n" + text.replace("\n", "\r\n"))):
                with self.subTest(form, encoding=encoding):
                    self.assertEqual(self.result("show", self.file(saved_text, encoding), *NODES)["queues"], expected)

    def test_an_error_has_its_line_and_no_secret(self) -> None:
        for form, text in FORMS.items():
            with self.subTest(form):
                broken = text.replace("30", "3o")
                name = self.file(broken)
                (error,) = (d for d in self.result("check", name)["diagnostics"] if d["severity"] == "error")
                self.assertIn("3o", "".join(broken.splitlines()[error["line"] - 1 :][:2]))
                for command in (["check", name], ["export", name], ["report", name, "-o", "-"]):
                    done = self.capsched(*command)
                    self.assertNotIn(SECRET, done.stdout + done.stderr)

    def test_a_value_that_is_known_only_later_is_refused_with_its_line(self) -> None:
        self.assertRegex(
            self.refused("check", self.file(STACK.replace(", Default: 70", ""))), "input:14: error: Resources.*deploys"
        )

    def test_a_no_break_space_in_yaml_is_named(self) -> None:
        for line, field in ((1, "apiVersion"), (5, "default.capacity")):
            text = FORMS["ConfigMap"].replace(f"{field}: ", f"{field}:\u00a0")
            self.assertRegex(self.refused("check", self.file(text)), f"input:{line}: .*no-break space")

    def test_the_space_that_an_image_drops_from_an_acl(self) -> None:
        text = FORMS["env file"] + f"CAPACITY-SCHEDULER.XML_{PREFIX}root.etl.acl_submit_applications= ops\n"
        self.assertIn("groups are taken for users", self.capsched("check", self.file(text)).stdout)

    def test_a_saved_reply_gives_the_queues_of_the_file_that_ran(self) -> None:
        def guarantees(conf: str) -> Any:
            queues = self.result("show", conf, "--cluster", REPLIES / "nodes.json")["queues"]
            return {queue["path"]: (queue["partitions"][""]["min"], queue["partitions"][""]["max"]) for queue in queues}

        expected = guarantees(str(REPLIES / "capacity-scheduler.xml"))
        self.assertEqual(guarantees(str(REPLIES / "scheduler.json")), expected)
        self.assertEqual(guarantees(self.file(as_element("scheduler", saved("scheduler")["scheduler"]))), expected)
        self.assertIn("truncated", self.refused("check", self.file(json.dumps(saved("scheduler"))[:900])))

    def test_a_resource_manager_behind_a_prefix(self) -> None:
        expected = self.result("show", self.manager().url)["queues"]
        knox = "/gateway/default/resourcemanager"
        for api, typed in [
            (f"{knox}/v1", [knox, "/gateway/default", "/gateway/default/yarn", f"{knox}/v1/cluster/scheduler"]),
            ("/cluster/a/yarn/ws/v1", ["/cluster/a/yarn/", f"/cluster/a/yarn{SCHEDULER}"]),
        ]:
            server = self.serve(404)
            server.pages |= {path.replace("/ws/v1", api): page for path, page in self.manager(None).pages.items()}
            for path in typed:
                with self.subTest(path):
                    found = self.result("show", server.url + path)["queues"]
                    self.assertEqual(*([queue["partitions"][""]["min"] for queue in q] for q in (found, expected)))

    def test_templates_and_other_files_are_named(self) -> None:
        xml = to_xml(KEYS)
        for text, name in [
            (xml.replace(">30<", ">{{ share }}<"), "input:4: error: this is a Jinja template"),
            (xml.replace("<configuration>", "<configuration>{% for q in queues %}"), "Jinja template"),
            (xml.replace(">30<", "><%= @share %><"), "ERB template"),
            (xml.replace("root.etl.", "root.{{ .Values.queue }}."), "Helm or Go template"),
            (FORMS["ConfigMap"].replace('"30"', "{{ .Values.share | quote }}"), "Helm or Go template"),
            ("# Notes\n\nEach `<property>` ends with `</property>`.\n", "text with no scheduler settings"),
            ("<project><modelVersion>4</modelVersion></project>", 'XML whose root is "project"'),
            ("#!/bin/sh\necho hello\n", "a script"),
            ("\0\1\2\3" * 9, "binary"),
        ]:
            with self.subTest(name):
                self.assertIn(name, self.refused("check", self.file(text)))
        self.assertEqual(self.capsched("check", self.file(xml + "<!-- {{ ansible_managed }} -->")).returncode, 0)
        self.assertEqual(self.capsched("check", self.file("x" + xml)).returncode, 1)

    def test_a_cluster_and_a_workload_as_they_are_typed(self) -> None:
        conf = self.file(to_xml(KEYS))

        def simulated(cluster: str, workload: str) -> Any:
            files = ("--cluster", self.file(cluster, name="c"), "--workload", self.file(workload, name="w"))
            return self.result("simulate", conf, *files)["apps"]

        cluster = '{"nodes": [{"count": 4, "resources": {"memory-mb": 8192, "vcores": 8}}]}'
        workload = """{"apps": [{"name": "j", "user": "u", "queue": "etl",
            "requests": [{"count": 4, "resources": {"memory-mb": 1024, "vcores": 1}}]}]}"""
        typed = (
            f"// mine\n{text}".replace(": 4,", ': "4", /* four */').replace("}]", ",},]")
            for text in (cluster, workload)
        )
        self.assertEqual(simulated(*typed), simulated(cluster, workload))
