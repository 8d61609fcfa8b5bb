"""With the same heartbeats, each situation ends as it did on a real ResourceManager."""

import os
import tempfile
import unittest
from pathlib import Path

from ..conformance.cases import unpack
from ..conformance.judge import Capsched
from . import situations
from .cases import PLAY_OPTIONS, SEEDS, load_timed


class Situations(unittest.TestCase):
    def test_the_recording_is_of_the_situations_as_they_are_written(self) -> None:
        recorded = [{**case, "played": None} for case in load_timed(situations.PACK)]
        written = [{**case, "played": None} for case in situations.cases()]
        self.assertEqual(recorded, written, "run scripts/record --timed")

    def test_each_application_holds_what_it_did_in_hadoop(self) -> None:
        for case in load_timed(situations.PACK):
            with tempfile.TemporaryDirectory() as scratch:
                folder = unpack(case["files"], Path(scratch))
                capsched = Capsched(Path(os.environ["CAPSCHED"]).resolve(), folder, case["hadoop"])
                until = f"{case['files'][PLAY_OPTIONS]['until_ms']}ms"
                for seed, played in zip(SEEDS, case["played"], strict=True):
                    with self.subTest(case["name"], seed=seed):
                        apps = capsched.simulate(until, "--seed", str(seed))["apps"]
                        self.assertEqual([app["containers"] for app in apps], [app["containers"] for app in played])
