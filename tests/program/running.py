"""Runs the program that $CAPSCHED names, on files in a folder of the test's own."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from tests.conformance.cases import PREFIX, to_xml

PROGRAM = os.environ["CAPSCHED"]
ROOT = Path(__file__).resolve().parents[2]


class ProgramTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name: str, keys: dict[str, str]) -> str:
        """The first key is on line 3."""
        (self.folder / name).write_text(to_xml({PREFIX + key: value for key, value in keys.items()}))
        return name

    def capsched(self, *words: str | Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run([PROGRAM, *words], cwd=self.folder, env={}, capture_output=True, text=True, check=False)
