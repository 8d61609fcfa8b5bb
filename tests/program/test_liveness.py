"""Whatever could run on the empty cluster starts while small jobs keep arriving. SEEDS=FIRST-LAST plays others."""

import os

from tests.conformance.cases import Files, Json

from .gang_days import HOUR, day
from .playing import PlayingTest

HOURS = 6
FIRST, LAST = map(int, os.environ.get("SEEDS", "1-25").split("-"))
# In these, preemption keeps taking the room that is held for a gang above its guarantee.
CONTESTED = () if "SEEDS" in os.environ else (691, 1122)


def is_held_back_by_hadoop(outcome: Json) -> bool:
    """Hadoop activates applications, under the plugin too, and its AM limit lets smaller AMs pass a larger one."""
    held = sum(cause["ms"] for cause in outcome["waited"] if cause["code"] in ("MASTER_LIMIT", "USER_MASTER_LIMIT"))
    return bool(held > HOURS * HOUR / 2)


class Liveness(PlayingTest):
    def runs_alone(self, files: Files, app: Json) -> bool:
        return "finished_ms" in self.simulate(files | {"workload.json": {"apps": [app]}})["apps"][0]

    def test_what_fits_the_empty_cluster_starts_before_the_stream_ends(self) -> None:
        started = 0
        for seed in (*range(FIRST, LAST + 1), *CONTESTED):
            files, large = day(seed, HOURS)
            outcomes = self.simulate(files)["apps"]
            with self.subTest(seed=seed):
                for given, outcome in zip(large, outcomes, strict=False):
                    in_time = outcome["requests"][0].get("started_ms", HOURS * HOUR) < HOURS * HOUR
                    started += in_time
                    if not (in_time or is_held_back_by_hadoop(outcome)) or "finished_ms" not in outcome:
                        self.assertFalse(self.runs_alone(files, given), (given, outcome))
                codes = {reason["code"] for outcome in outcomes for reason in outcome["waiting"]}
                self.assertNotIn("NODES_HELD", codes)
        self.assertGreater(started, LAST - FIRST, "too few could run to prove anything")
