"""Writes settings with secrets among them in every form, and breaks the files in the ways that people do."""

import json
import random
import re
import string
from collections.abc import Callable
from xml.sax.saxutils import escape, quoteattr

from tests.conformance.cases import PREFIX

Pairs = list[tuple[str, str]]

# A secret is made of these letters, in runs that no message or key has, so that a part of one is found too.
LETTERS = "QZXJ"
TRACE = re.compile(f"[{LETTERS}]{{4}}", re.IGNORECASE)

QUEUES = {"root.queues": "a,b", "root.a.capacity": "40", "root.b.capacity": "60"}

# Each brings a diagnostic of another kind.
FAULTS: list[Pairs] = [
    [],
    [(PREFIX + "root.a.capacity", "40%")],
    [(PREFIX + "root.a.capacity", "45")],
    [(PREFIX + "root.a.maximum-capactiy", "50")],
    [(PREFIX + "root.c.capacity", "5")],
    [(PREFIX + "root.a.state", "PAUSED")],
    [(PREFIX + "root.a.ordering-policy", "com.example.Policy")],
    [(PREFIX + "root.a.disable_preemption", "yes")],
    [(PREFIX + "root.a.acl_submit_applications", "ann, bob")],
    [(PREFIX + "root.acl_submit_applications", "")],
    [(PREFIX + "queue-mappings", "u:ann:nowhere")],
    [(PREFIX + "root.a.priority", "${env.LEVEL:-1}")],
    [(PREFIX + "root.a.priority", "${x.loop}"), ("x.loop", "${x.back}"), ("x.back", "${x.loop}")],
    [("yarn.scheduler.minimum-allocation-mb", "1g")],
    [("yarn.acl.enable", "true")],
]

NAMES = [
    "fs.s3a.secret.key",
    "ssl.server.keystore.password",
    "hadoop.zk.auth",
    "harmless.looking.note",
    "yarn.resourcemanager.zk-auth",
    "yarn.scheduler.vendor.token",
    PREFIX + "vendor.licence",
    PREFIX + "root.a.token",
    "capsched.token",
    "pin",
]

JOINTS = [
    "",
    "",
    " ",
    "&",
    "&amp;",
    ";",
    "<",
    ">",
    '"',
    "'",
    "\n",
    "=",
    "#",
    "\\",
    "--",
    "é",
    "\u201c",
    ",",
    "}",
    "</",
    "<!--",
]


def run_of_letters(rng: random.Random) -> str:
    return "".join(rng.choices(LETTERS, k=6)) + rng.choice(string.digits)


def secret(rng: random.Random) -> str:
    return run_of_letters(rng) + "".join(rng.choice(JOINTS) + run_of_letters(rng) for _ in range(rng.randrange(3)))


def secrets(rng: random.Random) -> Pairs:
    return [(rng.choice(NAMES), secret(rng)) for _ in range(rng.randint(2, 5))]


def among_secrets(rng: random.Random, pairs: Pairs) -> Pairs:
    mixed = list(pairs)
    for pair in secrets(rng):
        mixed.insert(rng.randint(0, len(mixed)), pair)
    return mixed


def xml_property(rng: random.Random, key: str, value: str, gap: str, careless: bool) -> str:
    is_secret = bool(TRACE.search(value))
    text = value if careless and is_secret and rng.random() < 0.4 else escape(value)
    name = f"<name>{key}</name>"
    style = rng.randrange(9)
    if style == 0 and value:
        return f'<property name="{key}" value={quoteattr(value) if text != value else chr(34) + text + chr(34)}/>'
    parts = [name, f"<value><![CDATA[{value}]]></value>" if style == 1 else f"<value>{text}</value>"]
    if style == 2:
        parts.reverse()
    if style == 3:
        parts.insert(rng.randrange(3), f"<!-- was {run_of_letters(rng)} -->")
    if style == 4 and is_secret:
        parts.append(rng.choice(["<final>true</final>", f"<description>or {run_of_letters(rng)}</description>"]))
    return gap.join(["<property>", *parts, "</property>"])


def xml_body(rng: random.Random, pairs: Pairs, careless: bool = False) -> str:
    inner, outer = rng.choice([("", ""), ("", "\n"), ("\n  ", "\n"), ("\r\n", "\r\n")])
    items = [xml_property(rng, key, value, inner, careless) for key, value in pairs]
    old = f"<!-- <property><name>old.key</name>{inner}<value>{run_of_letters(rng)}</value></property> -->"
    items.insert(rng.randint(0, len(items)), old)
    return outer + outer.join(items) + outer


def as_xml(rng: random.Random, pairs: Pairs, careless: bool = False) -> str:
    body = xml_body(rng, pairs, careless)
    if rng.random() < 0.8:
        return f"<configuration>{body}</configuration>"
    entity = f'<!DOCTYPE configuration [<!ENTITY pw "{run_of_letters(rng)}">]>'
    return f"{entity}<configuration><property><name>db.pw</name><value>&pw;</value></property>{body}</configuration>"


def as_lines(rng: random.Random, pairs: Pairs) -> str:
    return f"# old.key={run_of_letters(rng)}\n" + "".join(f"{key}={value}\n" for key, value in pairs)


def dumped(rng: random.Random, document: object) -> str:
    return json.dumps(document, indent=rng.choice([None, 1]), ensure_ascii=False)


def as_emr(rng: random.Random, pairs: Pairs) -> str:
    sections = {"capacity-scheduler": pairs, "yarn-site": secrets(rng), "hive-site": secrets(rng)}
    lists = [{"Classification": name, "Properties": dict(keys)} for name, keys in sections.items()]
    return dumped(rng, {"Cluster": {"Configurations": lists, "KerberosAttributes": {"KdcAdminPassword": secret(rng)}}})


def as_blueprint(rng: random.Random, pairs: Pairs) -> str:
    sections = {"capacity-scheduler": pairs, "yarn-site": secrets(rng), "core-site": secrets(rng)}
    lists = [{name: {"properties": dict(keys)}} for name, keys in sections.items()]
    return dumped(rng, {"default_password": secret(rng), "configurations": lists})


def as_reply(rng: random.Random, pairs: Pairs) -> str:
    items = [dict(rng.sample([("name", key), ("value", value)], 2)) for key, value in pairs]
    return dumped(rng, {"property": items})


def as_cloudera(rng: random.Random, pairs: Pairs) -> str:
    items = [*secrets(rng), ("resourcemanager_capacity_scheduler_configuration", as_xml(rng, pairs))]
    return dumped(rng, {"items": [{"name": key, "value": value} for key, value in items]})


def as_object(rng: random.Random, pairs: Pairs) -> str:
    return dumped(rng, dict(pairs))


FORMS: list[Callable[[random.Random, Pairs], str]] = [
    as_xml, xml_body, as_lines, as_emr, as_blueprint, as_reply, as_cloudera, as_object
]  # fmt: skip

SLIPS = [
    ("</value>", ""),
    ("</value>", "</value"),
    ("<value>", "<value"),
    ("<value>", "<vaule>"),
    ("<value>", ""),
    ("</name>", ""),
    ("<name>", "<nmae>"),
    ("</property>", ""),
    ("<property>", ""),
    ("</property>", "</property></configuration>"),
    ("<configuration>", ""),
    ("<!--", ""),
    ("-->", ""),
    ("]]>", ""),
    ('"', ""),
    ('"', "\u201c"),
    ('"', "'"),
    (",", ""),
    (":", ""),
    ("}", ""),
]


def with_slip(rng: random.Random, text: str) -> str:
    """One slip in the markup, or the file cut short."""
    places = [(found.start(), old, new) for old, new in SLIPS for found in re.finditer(re.escape(old), text)]
    if not places or rng.random() < 0.15:
        return text[: rng.randrange(len(text))]
    at, old, new = rng.choice(places)
    return text[:at] + new + text[at + len(old) :]


def encoded(rng: random.Random, text: str) -> bytes:
    return text.encode(rng.choice(["utf-8"] * 6 + ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"]))
