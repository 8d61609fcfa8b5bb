"""Small situations, played on a real ResourceManager under the plugin. Needs PLUGIN and CAPSCHED."""

import os
import tempfile
import unittest
from pathlib import Path
from typing import ClassVar

from ..conformance.cases import NEWEST_HADOOP, Json, unpack
from ..conformance.judge import Capsched
from .record import play
from .situations.kit import ONE_QUEUE, TWO_QUEUES, Situation, job, nodes

SEED = "1"
PREEMPTING = {"yarn.resourcemanager.scheduler.monitor.enable": "true"}
RACKS = {"nodes": [nodes(1, name="x", rack="/r0"), nodes(1, name="y", rack="/r1")]}


def master(queue: str, at: int, user: str, gib: int, linger_ms: int = 3_600_000) -> Json:
    """An AM that stays on after one short task."""
    size = {"memory-mb": gib * 1024, "vcores": 1}
    return job(queue, at, count=1, request={"duration_ms": 500}, user=user, master=size, linger_ms=linger_ms)


def gang(count: int, **terms: str | int) -> Json:
    return job("a", count=count, gib=4, request={"gang": terms, "priority": 7})


RECLAIM = Situation(TWO_QUEUES | PREEMPTING, [job("a"), job("b", 20, count=7)], seconds=90)
SMALL_AM_LIMIT = TWO_QUEUES | {"maximum-am-resource-percent": "0.25"}
SITUATIONS = {
    "reclaim": RECLAIM,
    "reclaim again": RECLAIM,
    "hard gang": Situation(ONE_QUEUE, [gang(5, mode="hard", tier=1)], 30, RACKS),
    "soft gang": Situation(ONE_QUEUE, [gang(5, mode="soft")], 30, RACKS),
    # The second AM waits for the first, and b would take any room that comes free.
    "next AM": Situation(
        TWO_QUEUES | {"root.a.maximum-am-resource-percent": "0.01"},
        [master("a", 0, "ann", 1, linger_ms=20_000), master("a", 1, "ann", 1), job("b", 2, count=99)],
        seconds=40,
    ),
    # The first AM of a arrives while b holds its guarantee, and the second once b is done.
    "AM limit rises": Situation(
        SMALL_AM_LIMIT,
        [job("b", count=47, request={"duration_ms": 20_000}), master("a", 10, "ann", 4), master("a", 40, "bob", 4)],
        seconds=60,
    ),
    "refused": RECLAIM.but({".preemption-to-balance-queue-after-satisfied.enabled": "true"}),
}


def play_under_plugin(situations: dict[str, Situation]) -> dict[str, Json]:
    files = [situation.case(name)["files"] for name, situation in situations.items()]
    with tempfile.TemporaryDirectory() as scratch:
        answers = play(NEWEST_HADOOP, files, scratch, SEED=SEED, PLUGIN=os.environ["PLUGIN"])
    return dict(zip(situations, answers, strict=True))


class UnderPlugin(unittest.TestCase):
    played: ClassVar[dict[str, Json]]

    @classmethod
    def setUpClass(cls) -> None:
        cls.played = play_under_plugin(SITUATIONS)

    def containers(self, name: str) -> list[int]:
        return [app["containers"] for app in self.played[name]["apps"]]

    def test_the_engine_preempts_and_the_lost_work_is_counted(self) -> None:
        answer = self.played["reclaim"]
        victim = answer["apps"][0]
        self.assertEqual(self.containers("reclaim"), [56, 8])
        self.assertEqual((victim["preempted"], answer["plugin"]["PreemptionKills"]), (8, 8))
        # Each has run from about 2 s until 15 s or more after b's submission.
        self.assertTrue(30_000 < victim["preempted_work_ms"] / 8 < 90_000, victim)

    def test_a_seed_always_gives_the_same_run(self) -> None:
        self.assertEqual(self.played["reclaim"], self.played["reclaim again"])

    def test_a_gang_reaches_the_plugin_with_its_terms(self) -> None:
        self.assertEqual((self.containers("soft gang"), self.played["soft gang"]["plugin"]["Gangs"]), ([6], 1))
        self.assertLessEqual(self.containers("hard gang")[0], 1)

    def test_an_activated_application_is_in_line_for_the_room_of_the_one_that_ended(self) -> None:
        self.assertEqual(self.containers("next AM"), [0, 1, 63])

    def test_the_am_limit_rises_with_the_room_that_others_leave(self) -> None:
        self.assertEqual(self.containers("AM limit rises"), [0, 1, 1])

    def test_the_simulator_starts_and_ends_each_application_as_played(self) -> None:
        for name in SITUATIONS.keys() - {"refused"}:
            with self.subTest(name), tempfile.TemporaryDirectory() as scratch:
                folder = unpack(SITUATIONS[name].case(name)["files"], Path(scratch))
                capsched = Capsched(Path(os.environ["CAPSCHED"]).resolve(), folder, NEWEST_HADOOP)
                run = capsched.simulate(f"{SITUATIONS[name].seconds}s", "--scheduler", "capsched", "--seed", SEED)
                for key in ("started_ms", "finished_ms", "containers"):
                    want, got = ([app.get(key) for app in each["apps"]] for each in (self.played[name], run))
                    self.assertEqual(want, got, key)

    def test_a_key_that_the_plugin_refuses_is_named(self) -> None:
        self.assertEqual(self.played["refused"]["verdict"], "rejected")
        self.assertIn("preemption-to-balance-queue-after-satisfied", self.played["refused"]["error"])

    def test_a_failed_audit_or_a_fallback_fails_the_play(self) -> None:
        for drill, cause in (("audit", "the audit failed"), ("library", "falls back to stock scheduling")):
            files = RECLAIM.case(drill)["files"]
            files["yarn-site.xml"]["capsched.drill"] = drill
            with self.subTest(drill), tempfile.TemporaryDirectory() as scratch:
                self.assertRaisesRegex(
                    RuntimeError, cause, play, NEWEST_HADOOP, [files], scratch, PLUGIN=os.environ["PLUGIN"]
                )
