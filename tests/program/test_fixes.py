"""Makes the change that each fix spells out, on the recorded cases, and sees the diagnostic go away."""

import copy
import json
import os
import re
import shutil
from collections import Counter
from collections.abc import Iterator

from tests.conformance.cases import PREFIX, Files, Json, is_refresh, load, locate, unpack
from tests.program.running import ProgramTest

EVERY = int(os.environ.get("CAPSCHED_EVERY", "9"))
SCHEDULER = "capacity-scheduler.xml"
KEY = rf"{re.escape(PREFIX)}\S*[\w*]"
VALUE = r"\[[^\]]*\]|[\w.-]*\w"

Edits = dict[str, str | None]


def roomy_maximum(files: Files, key: str, found: Json) -> str:
    """A vector is raised to the whole label, with an entry for every resource; a percentage to 100."""
    if not files[SCHEDULER][key].strip().startswith("["):
        return "100"
    totals = Counter[str]()
    for node in files["cluster.json"]["nodes"]:
        if node.get("label", "") == found.get("label", "") and node.get("state", "RUNNING") == "RUNNING":
            totals.update({name: amount * node.get("count", 1) for name, amount in node["resources"].items()})
    # Hadoop's checks at start know no cluster, so the amounts that they compare can be larger than it.
    times = 100 if found["severity"] == "error" else 1
    return "[" + ",".join(f"{name}={amount * times}" for name, amount in totals.items()) + "]"


def edits_of(files: Files, found: Json, way: str) -> Edits:
    """Empty for a way that leaves the values to the admin."""
    if way in ("remove the key", "remove it"):
        return {found["key"]: None}
    if match := re.fullmatch(rf"write (?:at (?:least|most) )?({VALUE})", way):
        typed = next(keys[found["key"]] for name, keys in files.items() if found["key"] in keys and ".xml" in name)
        if match[1].startswith("yarn."):
            return {found["key"]: None, match[1]: typed}
        return {} if found["code"] == "VECTOR_MISREAD" else {found["key"]: match[1]}
    edits: Edits = dict(re.findall(rf"set ({KEY}) to (?:at (?:least|most) )?({VALUE})", way))
    if not re.search(" then | also |; and ", way):  # otherwise the maximum is only a part of the change
        for key in re.findall(rf"(?:raise|add .*? to) ({KEY})", way):
            if key.endswith(".maximum-capacity"):
                edits[key] = roomy_maximum(files, key, found)
    return edits


def edited(files: Files, edits: Edits) -> Files:
    made = copy.deepcopy(files)
    for key, value in edits.items():
        home = next((keys for name, keys in made.items() if name.endswith(".xml") and key in keys), made[SCHEDULER])
        home.pop(key, None)
        if value is not None:
            home[key] = value
    return made


def identity(found: Json) -> tuple[str | None, ...]:
    return tuple(found.get(field) for field in ("code", "severity", "queue", "label", "key"))


def recorded_files() -> Iterator[tuple[str, Files]]:
    for pack in ("legacy", "mixed", "slips", "habits"):
        for case in load(locate(pack))[::EVERY]:
            if not is_refresh(case) and not any(isinstance(content, str) for content in case["files"].values()):
                yield case["name"], {name: content for name, content in case["files"].items() if "/" not in name}


class FixesTest(ProgramTest):
    def diagnostics(self, files: Files) -> list[Json]:
        shutil.rmtree(self.folder / "case", ignore_errors=True)
        unpack(files, self.folder / "case")
        result = self.capsched("check", "case", "--cluster", "case/cluster.json", "--format", "json")
        found: list[Json] = json.loads(result.stdout)["diagnostics"]
        return found

    def test_each_spelt_out_change_removes_its_diagnostic(self) -> None:
        tried = Counter[str]()
        for name, files in recorded_files():
            for found in self.diagnostics(files):
                if found["severity"] == "note":
                    continue
                for way in re.split(r"[,;] or |\. To close", found.get("fix", "")):
                    edits = edits_of(files, found, way)
                    if not edits:
                        continue
                    tried[found["code"]] += 1
                    left = [one for one in self.diagnostics(edited(files, edits)) if identity(one) == identity(found)]
                    with self.subTest(case=name, way=way, message=found["message"]):
                        self.assertEqual([one["message"] for one in left], [])
        self.assertGreater(len(tried), 5, tried)
