"""Reads the data of a report, whose long parts are compressed."""

import base64
import json
import re
import zlib
from typing import Any


def data_of(page: str) -> dict[str, Any]:
    def unpacked(part: str) -> Any:
        return json.loads(zlib.decompress(base64.b64decode(part + "==")))

    data: dict[str, Any] = json.loads(
        re.findall(r'(?s)<script id="data" type="application/json">(.*?)</script>', page)[0]
    )
    parts = {name: unpacked(data[name]) for name in ("simulation", "limits") if name in data}
    findings: dict[str, Any] = unpacked(data["findings"]) if "findings" in data else {}
    return data | parts | findings | {"sheets": [unpacked(sheet) for sheet in data.get("sheets", [])]}
