"""Demand is inferred from a log without the old configuration's delays, and can be cut, scaled and shared."""

import json
from typing import Any

from .made_log import LogTest, MadeLog, Run, executors

QUEUES = {"root.queues": "a,b", "root.a.capacity": "25", "root.b.capacity": "75", "maximum-am-resource-percent": "1"}


def waves(start: int, width: int, count: int, seconds: int = 60) -> list[Run]:
    """Each task starts as another ends, as under a limit."""
    return [
        Run(at, at + seconds) for at in range(start, start + count * (seconds + 1), seconds + 1) for _ in range(width)
    ]


def shape(app: Any) -> list[tuple[int, int | None, list[int] | None]]:
    return [(request["count"], request.get("tasks"), request.get("after")) for request in app["requests"]]


class Stages(LogTest):
    def only(self, runs: list[Run], kind: str = "MAPREDUCE") -> Any:
        log = MadeLog()
        log.app(10, runs, kind)
        (app,) = self.infer(self.save(log.text()))["apps"]
        return app

    def test_waves_under_a_limit_were_wanted_at_once(self) -> None:
        app = self.only(waves(11, 4, 5))
        self.assertEqual(shape(app), [(20, None, None)])
        self.assertNotIn("after_ms", app["requests"][0])

    def test_one_wave_that_starts_with_the_others_end_shows_a_limit(self) -> None:
        second = [Run(71 + i, 131 + i) for i in range(4)]  # A node takes one with each heartbeat.
        self.assertEqual(shape(self.only([Run(11, 71)] * 4 + second)), [(8, None, None)])

    def test_reduces_follow_maps_also_if_they_seem_to_overlap(self) -> None:
        for gb in (2, 4):
            with self.subTest(gb):
                app = self.only([Run(11, 71)] * 3 + [Run(11, 72)] + [Run(71.5, 171, gb)] * 2)
                self.assertEqual(shape(app), [(4, None, None), (2, None, [0])])

    def test_a_short_reduce_of_the_maps_size_and_length_follows_them(self) -> None:
        self.assertEqual(shape(self.only([Run(11, 13.6), Run(13.8, 16.4)])), [(1, None, None), (1, None, [0])])

    def test_turns_with_room_are_the_applications_own(self) -> None:
        (request,) = self.only([Run(at, at + 60) for at in (11, 74, 137, 200)])["requests"]
        self.assertEqual((request["count"], request["tasks"] * request["duration_ms"]), (1, 249_000))

    def test_reduces_of_the_maps_size_follow_maps_that_ran_out_on_a_full_cluster(self) -> None:
        log = MadeLog()
        log.app(1, waves(2, 29, 9), queue="root.b")
        log.app(10, [Run(11, 41), Run(11, 91), Run(42, 140), Run(92, 120), Run(141, 190)])
        self.assertEqual(shape(self.infer(self.save(log.text()))["apps"][1]), [(4, None, None), (1, None, [0])])

    def test_unequal_tasks_keep_their_lengths(self) -> None:
        app = self.only([Run(11, 31.5), Run(11, 71.5), Run(12, 52.5)])
        self.assertEqual(app["requests"][0]["duration_ms"], [20_000, 60_000, 40_000])

    def test_a_preempted_task_counts_once(self) -> None:
        self.assertEqual(shape(self.only([Run(11, 71), Run(11, 30, how="PREEMPTED"), Run(50, 110)])), [(2, None, None)])

    def test_early_reducers_do_only_their_own_work_after_the_maps(self) -> None:
        maps, beside, reduces = self.only([*waves(11, 4, 5), Run(73, 345.5, 4)])["requests"]
        self.assertEqual(
            (maps["count"], beside.get("after"), reduces["after"], reduces["duration_ms"]), (20, None, [0], 30_000)
        )

    def test_a_pause_with_room_is_the_applications_own(self) -> None:
        app = self.only([Run(11, 71)] * 2 + [Run(132, 152, 4)], "YARN")
        self.assertEqual(app["requests"][1]["after_ms"], 60_000)

    def test_executors_share_their_work(self) -> None:
        (request,) = self.only(executors([11, 11, 11, 11], 411.5), "SPARK")["requests"]
        self.assertEqual((request["count"], request["tasks"] * request["duration_ms"]), (4, 1_600_000))

    def test_executors_after_all_were_released_are_another_stage(self) -> None:
        app = self.only(executors([11] * 6, 100) + executors([101] * 3, 150), "SPARK")
        self.assertEqual([(count, after) for count, _, after in shape(app)], [(6, None), (3, [0])])

    def test_executors_that_end_apart_take_as_long_as_the_last(self) -> None:
        (request,) = self.only([Run(11, end + 0.5, how="RELEASED") for end in (371, 381, 391, 421)], "SPARK")[
            "requests"
        ]
        self.assertAlmostEqual(request["tasks"] * request["duration_ms"], 1_520_000, delta=100)
        self.assertAlmostEqual(-(-request["tasks"] // 4) * request["duration_ms"], 410_000, delta=10_000)


class HeldBack(LogTest):
    """Maps in root.b keep the node full, but for the 9 GiB that Spark jobs in root.a use one after the other."""

    def counts(self, *jobs: tuple[str, list[float], float]) -> list[int]:
        """Each job has a name, its executors' starts and their end."""
        log = MadeLog()
        log.app(1, waves(2, 27, 100), queue="root.b")
        for i, (name, starts, end) in enumerate(jobs):
            at = 10 + 600 * i
            log.app(at, executors([at + start for start in starts], at + end), "SPARK", name=name)
        return [app["requests"][0]["count"] for app in self.infer(self.save(log.text()))["apps"][1:]]

    def test_a_full_cluster_alone_widens_nothing(self) -> None:
        quick = [(f"quick{i}", [1.0] * 4, 50.0) for i in range(5)]
        self.assertEqual(self.counts(*quick, ("slow", [1] * 3, 500))[-1], 3)

    def test_a_job_that_still_grows_wants_what_its_other_run_had(self) -> None:
        self.assertEqual(self.counts(("daily", [1] * 4, 100), ("daily", [1, 150, 190], 200)), [4, 4])
        self.assertEqual(self.notes("assumptions"), {"applications_held_back": 1})

    def test_or_else_what_other_jobs_suggest(self) -> None:
        quick = [(f"quick{i}", [1.0] * 4, 51.0) for i in range(5)]
        self.assertEqual(self.counts(*quick, ("slow", [1, 150, 190], 200))[-1], 5)  # 260 s of work, in 50 s


class Shaping(LogTest):
    def setUp(self) -> None:
        super().setUp()
        log = MadeLog()
        for i in range(8):
            at = 600 * i + 10
            log.app(at, [Run(at + 1, at + 401.5)] * 2, queue="root.a" if i % 2 else "root.b")
        self.save(log.text())

    def queues(self, *options: str) -> str:
        return "".join(sorted(app["queue"][-1] for app in self.infer("rm.log", *options)["apps"]))

    def test_a_window_keeps_the_rest_of_what_was_under_way(self) -> None:
        for window in (("09:15", "09:35"), ("2030-01-07T09:15", "2030-01-07 09:35:00"), ("890s", "2090s")):
            with self.subTest(window):
                workload = self.infer("rm.log", "--from", window[0], "--to", window[1])
                found = [(app["submit_ms"], app["requests"][0]["duration_ms"]) for app in workload["apps"]]
                self.assertEqual(found, [(0, 111_000), (310_000, 400_000), (910_000, 400_000)])
                self.assertEqual((workload["start"], self.codes()), ("2030-01-07T09:15:00", ["CARRIED_INTO_WINDOW"]))

    def test_a_window_cuts_a_workload_file_alike(self) -> None:
        self.infer("rm.log")
        run = ("simulate", self.write("conf.xml", QUEUES), "--nodes", "1x64Gi/64", "--from", "09:15", "--to", "09:35")
        of_log, of_file = (self.report(*run, "--workload", path)["apps"] for path in ("rm.log", "out.json"))
        for one, other in zip(of_log, of_file, strict=True):
            self.assertAlmostEqual(one["finished_ms"], other["finished_ms"], delta=2000)

    def test_slips_are_refused(self) -> None:
        for options, words in (
            (("--from", "14:00"), "submitted from 2030-01-07T09:00:10 to 2030-01-07T10:10:10"),
            (("--from", "25:00"), "is no time"),
            (("--from", "2h", "--to", "1h"), "is not after"),
            (("--scale", "-1"), "factor from 0"),
            (("--scale", "c=2"), "its queues are root.a and root.b"),
        ):
            self.assertIn(words, self.refusal("workload", "rm.log", "-o", "-", *options))
        self.assertIn("rm.log", self.refusal("workload", "rm.log", "-o", "rm.log"))

    def test_scaling_copies_or_drops_whole_applications(self) -> None:
        self.assertEqual(self.queues("--scale", "1.5"), "a" * 6 + "b" * 6)
        self.assertEqual(self.queues("--scale", "a=2"), "a" * 8 + "b" * 4)
        self.assertEqual(self.queues("--scale", "0.5", "--scale", "root.b=0"), "aa")

    def test_names_are_replaced_and_the_run_stays(self) -> None:
        def turnarounds() -> list[int]:
            run = self.report(
                "simulate", self.write("conf.xml", QUEUES), "--cluster", "nodes.json", "--workload", "out.json"
            )
            return [app["finished_ms"] for app in run["apps"]]

        self.infer("rm.log", "--write-cluster", "nodes.json")
        named = turnarounds()
        text = json.dumps(self.infer("rm.log", "--write-cluster", "nodes.json", "--anonymize"))
        self.assertNotRegex(text + (self.folder / "nodes.json").read_text(), "ann|job|application_|n1")
        self.assertEqual(turnarounds(), named)
        self.assertEqual(self.queues("--anonymize-queues"), "11112222")

    def test_a_queue_that_names_a_user_is_warned_of(self) -> None:
        log = MadeLog()
        log.app(10, [Run(11, 71)], queue="root.users.ann")
        self.infer(self.save(log.text()), "--anonymize")
        self.assertEqual(self.codes(), ["QUEUES_NAME_USERS"])


class Replay(LogTest):
    """root.a has 16 GiB, so its user ran eight tasks at a time."""

    def setUp(self) -> None:
        super().setUp()
        log = MadeLog()
        log.app(10, waves(11, 8, 4))
        self.save(log.text())
        self.write("old.xml", QUEUES)

    def test_the_log_stands_beside_its_replay_and_a_change_shows(self) -> None:
        check = self.report("simulate", "old.xml", "--workload", "rm.log")["replay_check"]
        (queue,) = check["queues"]
        self.assertEqual((queue["path"], queue["log"]["turnaround"]["mean_ms"]), ("root.a", 244_000))
        self.assertAlmostEqual(queue["replay"]["turnaround"]["mean_ms"], 244_000, delta=5000)
        self.write("new.xml", QUEUES | {"root.a.user-limit-factor": "2"})
        (app,) = self.report("simulate", "new.xml", "--workload", "rm.log")["apps"]
        self.assertAlmostEqual(app["finished_ms"], 122_000, delta=5000)
        for options in (("--compare", "new.xml"), ("--scale", "2"), ("--scheduler", "capsched")):
            self.assertEqual(
                self.report("simulate", "old.xml", "--workload", "rm.log", *options)["replay_check"], check
            )
        text = self.capsched("simulate", "old.xml", "--workload", "rm.log").stdout
        self.assertRegex(text, r"MEAN TURNAROUND: LOG +REPLAY\nroot\.a +1 ")

    def test_applications_follow_their_queue(self) -> None:
        moved = {"root.queues": "p", "root.p.capacity": "100", "root.p.queues": "a", "root.p.a.capacity": "100"}
        renamed = {"root.queues": "c", "root.c.capacity": "100"}
        for keys, options, queue, codes in (
            (moved, (), "root.p.a", ["QUEUE_MOVED"]),
            (renamed, ("--renamed", "a=c"), "root.c", []),
        ):
            self.said = self.report("simulate", self.write("new.xml", keys), "--workload", "rm.log", *options)
            self.assertEqual(
                (self.said["apps"][0]["queue"], [c for c in self.codes() if c.startswith("QUEUE")]), (queue, codes)
            )
        self.said = self.report("simulate", "new.xml", "--workload", "rm.log")
        self.assertIn("QUEUE_GONE", self.codes())
