"""Case packs: gzipped JSON lines, each a Hadoop configuration folder with Hadoop's answers."""

import gzip
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

Json = dict[str, Any]
Files = dict[str, Any]
Case = dict[str, Any]

PACKS = Path(__file__).resolve().parent / "packs"
NEWEST_HADOOP = "3.5.0"
PREFIX = "yarn.scheduler.capacity."
DOMINANT = "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"


def locate(pack: str) -> Path:
    """A pack is given as a file, or as the name of one of the recorded samples."""
    return Path(pack) if Path(pack).is_file() else PACKS / f"{pack}.jsonl.gz"


def is_refresh(case: Case) -> bool:
    return "before/capacity-scheduler.xml" in case["files"]


def load(pack: Path) -> list[Case]:
    with gzip.open(pack, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def save(pack: Path, cases: Iterable[Case]) -> None:
    text = "".join(json.dumps(case, separators=(",", ":")) + "\n" for case in cases)
    pack.write_bytes(gzip.compress(text.encode(), mtime=0))


def to_xml(properties: dict[str, str]) -> str:
    rows = "".join(
        f"  <property><name>{escape(key)}</name><value>{escape(value)}</value></property>\n"
        for key, value in properties.items()
    )
    return f'<?xml version="1.0"?>\n<configuration>\n{rows}</configuration>\n'


def unpack(files: Files, folder: Path) -> Path:
    """A file's content is a property map (.xml), a JSON value (.json) or its exact text."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, str):
            content = to_xml(content) if name.endswith(".xml") else json.dumps(content, indent=1)
        path.write_bytes(content.encode("utf-8", "surrogateescape"))
    return folder
