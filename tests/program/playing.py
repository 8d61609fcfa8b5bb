"""A base for tests that play whole days under the plugin's scheduler."""

import json

from tests.conformance.cases import Files, Json, unpack

from .running import ProgramTest

COMMAND = "simulate . --cluster cluster.json --workload workload.json --scheduler capsched --format json"


class PlayingTest(ProgramTest):
    def simulate(self, files: Files, *more: str) -> Json:
        unpack(files, self.folder)
        done = self.capsched(*COMMAND.split(), *more)
        self.assertEqual(done.returncode, 0, done.stdout[:1000] + done.stderr)
        result: Json = json.loads(done.stdout)
        return result
