"""A replay leaves out what Hadoop hid and what cannot be true, and keeps what still waits."""

import json
from typing import Any

from .stand_in import REPLIES, StandInTest, saved

START = 1_700_000_000_000
SOUND = {
    "id": f"application_{START}_0001",
    "user": "bob",
    "queue": "root.b",
    "state": "FINISHED",
    "startedTime": START + 100_000,
    "launchTime": START + 101_000,
    "finishedTime": START + 401_000,
    "elapsedTime": 301_000,
    "memorySeconds": 1_228_800,
    "vcoreSeconds": 1_200,
}


class Replay(StandInTest):
    def call(self, apps: list[Any]) -> tuple[str, ...]:
        (self.folder / "apps.json").write_text(json.dumps({"apps": {"app": apps}}))
        return ("simulate", self.conf("conf", {}), "--cluster", str(REPLIES / "nodes.json"), "--workload", "apps.json")

    def messages(self, result: Any, code: str) -> list[str]:
        return [found["message"] + found.get("fix", "") for found in result["diagnostics"] if found["code"] == code]

    def test_hidden_applications_are_not_played(self) -> None:
        hidden = saved("apps-anonymous")["apps"]["app"]
        self.assertIn("acl_administer_queue of root.a", self.refused(*self.call(hidden)))
        result = self.result(*self.call([hidden[0], SOUND]))
        self.assertEqual([app["name"] for app in result["apps"]], [SOUND["id"]])
        self.assertRegex(self.messages(result, "APPLICATIONS_HIDDEN")[0], f"{hidden[0]['id']}.*account of alice")

    def test_unmet_demand_is_kept(self) -> None:
        listed = saved("apps-admin")["apps"]["app"]
        server = self.manager()
        server.pages["/ws/v1/cluster/apps"] = saved("apps-admin")
        summed = [app | {"resourceRequests": None} for app in listed]
        for result in (
            self.result(*self.call(listed)),
            self.result(*self.call(summed)),
            self.result("simulate", server.url, "--workload", server.url),
        ):
            alice, carol = result["apps"]
            self.assertEqual((alice["containers"], carol["containers"]), (5, 0))
            self.assertEqual([reason["code"] for reason in alice["waiting"]], ["USER_LIMIT"])
            self.assertIn("16 containers", alice["waiting"][0]["message"])
            self.assertEqual([reason["code"] for reason in carol["waiting"]], ["MASTER_LIMIT"])

    def test_a_running_application_that_holds_only_its_am_stays(self) -> None:
        idle = {"state": "RUNNING", "finishedTime": 0, "allocatedMB": 1024, "allocatedVCores": 1}
        result = self.result(*self.call([SOUND | idle]))
        self.assertEqual((result["totals"]["allocations"], result["apps"][0]["containers"]), (4, 1))

    def test_a_busy_day_loads(self) -> None:
        unread = saved("apps-admin")["apps"]["app"][0] | {"diagnostics": "x" * 6000}
        apps = [unread | SOUND | {"id": f"application_{START}_{i}"} for i in range(4000)]
        call = self.call(apps)
        self.assertGreater((self.folder / "apps.json").stat().st_size, 35_000_000)
        self.assertEqual(len(self.result(*call, "--until", "1s")["apps"]), 4000)

    def test_an_impossible_record_is_set_aside_and_changes_nothing(self) -> None:
        alone = self.result(*self.call([SOUND]))
        other = f"application_{START}_0002"
        faults: list[tuple[dict[str, Any], str]] = [
            ({"elapsedTime": -1}, "elapsedTime is -1"),
            ({"elapsedTime": 2**62}, "elapsedTime"),
            ({"elapsedTime": 1}, "elapsedTime"),
            ({"startedTime": 0, "launchTime": 0, "elapsedTime": 0}, "startedTime is 0"),
            ({"startedTime": -5}, "startedTime is -5"),
            ({"startedTime": START // 1000, "launchTime": 0, "finishedTime": 0}, "startedTime"),
            ({"startedTime": START * 1000, "launchTime": 0, "finishedTime": 0}, "startedTime"),
            ({"finishedTime": START}, "finishedTime"),
            ({"launchTime": 1}, "launchTime"),
            ({"launchTime": START + 900_000}, "launchTime"),
            ({"memorySeconds": -1}, "memorySeconds is -1"),
            ({"memorySeconds": 2**62}, "more than any cluster"),
            ({"vcoreSeconds": 3_000_000}, "vcoreSeconds"),
            ({"elapsedTime": 0, "launchTime": 0, "finishedTime": 0}, "more than any cluster"),
            ({"id": SOUND["id"]}, "a second time"),
        ]
        for fields, words in faults:
            with self.subTest(fields):
                odd = SOUND | {"id": other} | fields
                result = self.result(*self.call([SOUND, odd]))
                self.assertEqual((result["apps"], result["totals"]), (alone["apps"], alone["totals"]))
                self.assertRegex("".join(self.messages(result, "RECORD_SET_ASIDE")), f"^{odd['id']}.*{words}")
