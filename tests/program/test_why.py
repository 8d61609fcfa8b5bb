"""why, on replies that are hidden, unusual or the plugin's. The plugin's tests have real ResourceManagers."""

from typing import Any

from tests.conformance.cases import PREFIX

from .stand_in import SITE, StandIn, StandInTest, reported_queue, saved

RUNS, WAITS = 0, 1
CAPABILITY = "root.a has a capability of 5 GiB: it holds 5 GiB, and it needs 1 GiB more"


class Why(StandInTest):
    def question(self, server: StandIn, app: Any) -> tuple[str, ...]:
        server.pages[f"/ws/v1/cluster/apps/{app['id']}"] = {"app": app}
        return ("why", app["id"], server.url)

    def reasons(self, server: StandIn, which: int, fields: dict[str, Any], *words: str) -> list[tuple[str, str]]:
        app = saved("apps-admin")["apps"]["app"][which] | fields
        waiting = self.result(*self.question(server, app), *words)["waiting"]
        return [(one["code"], one.get("key", "").removeprefix(PREFIX)) for one in waiting]

    def test_a_hidden_application_gets_no_answer(self) -> None:
        for app in saved("apps-anonymous")["apps"]["app"]:
            words = self.refused(*self.question(self.manager(), app))
            for account in (f"account of {app['user']}", "yarn.admin.acl", "acl_administer_queue of root.a"):
                self.assertIn(account, words)

    def test_a_scheduling_request_is_seen(self) -> None:
        request = saved("apps-admin")["apps"]["app"][RUNS]["resourceRequests"][0]
        del request["resourceName"], request["nodeLabelExpression"]
        request |= {"relaxLocality": False, "placementConstraint": "notin,node,hbase"}
        fields = {"resourceRequests": [request]}
        server = self.manager()
        self.assertEqual(self.reasons(server, RUNS, fields), [("USER_LIMIT", "root.a.user-limit-factor")])
        reported_queue(server, "a")["userLimitFactor"] = 10
        self.assertEqual(self.reasons(server, RUNS, fields), [("NOT_YET", "")])
        app = saved("apps-admin")["apps"]["app"][RUNS] | fields
        self.assertIn("notin,node,hbase", self.capsched(*self.question(server, app)).stdout)
        request["placementConstraint"] = "in,node,yarn_node_partition/=[gpu]"
        self.assertEqual(self.reasons(server, RUNS, fields), [("NO_USABLE_NODE", "")])

    def test_demand_that_the_reply_does_not_list_is_not_called_nothing(self) -> None:
        app = saved("apps-admin")["apps"]["app"][RUNS] | {"resourceRequests": None}
        self.assertIn("It waits for 16 GiB", self.capsched(*self.question(self.manager(), app)).stdout)
        processor = self.manager({"yarn.resourcemanager.placement-constraints.handler": "placement-processor"})
        self.assertIn(
            "placement processor", self.result(*self.question(processor, app | {"resourceInfo": None}))["unseen"]
        )

    def test_the_plugins_reason_is_read(self) -> None:
        server = self.manager()
        reported_queue(server, "a")["maxParallelApps"] = 2
        key = "capsched.root.a.capability"
        other = "1 container of priority 7: no node has room: it needs 1 GiB"
        for which, subject in [
            (WAITS, "its AM"),
            (WAITS, "its master"),
            (WAITS, "it is not admitted"),
            (RUNS, "16 containers of priority 1"),
        ]:
            said = f"capsched: waiting: {other}. {subject}: {CAPABILITY}; see {key}"
            self.assertEqual(self.reasons(server, which, {"diagnostics": said}), [("CAPABILITY", key)])

    def test_a_capability_binds_only_under_the_plugin(self) -> None:
        base = self.conf("base", {"capsched.root.a.capability": "[memory=5Gi]"})
        plugin = SITE | {"yarn.resourcemanager.scheduler.class": "capsched.yarn.NativeScheduler"}
        for site, code in [
            (plugin, "CAPABILITY"),
            (plugin | {"capsched.mode": "shadow"}, "USER_LIMIT"),
            (SITE, "USER_LIMIT"),
        ]:
            self.assertEqual(self.reasons(self.manager(site), RUNS, {}, "--base", base)[0][0], code)

    def test_an_earlier_attempts_diagnostics_do_not_make_it_a_parallel_limit(self) -> None:
        server = self.manager()
        reported_queue(server, "a")["maxParallelApps"] = 2
        self.assertEqual(
            self.reasons(server, WAITS, {"diagnostics": "AM Container exited with exitCode: 1"}),
            [("MASTER_LIMIT", "root.a.maximum-am-resource-percent")],
        )

    def test_a_users_parallel_limit(self) -> None:
        server = self.manager()
        reported_queue(server, "a")["numApplications"] = 3
        fields = {"diagnostics": "", "user": "alice"}
        base = self.conf("base", {"user.max-parallel-apps": "1"})
        self.assertEqual(
            self.reasons(server, WAITS, fields, "--base", base), [("MAX_PARALLEL_APPS", "user.alice.max-parallel-apps")]
        )
        self.assertEqual(self.reasons(server, WAITS, fields | {"user": "dan"}), [("MAX_PARALLEL_APPS", "")])
