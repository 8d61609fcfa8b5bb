"""What a ResourceManager does not publish is unknown: no command takes it for unset, or makes it up."""

from typing import Any

from tests.conformance.cases import PREFIX

from .stand_in import RUNNING, SCHEDULER, SITE, StandIn, StandInTest, keys_in, reported_queue

TEMPLATE = "auto-queue-creation-v2.template."


def codes(result: Any) -> set[str]:
    return {found["code"] for found in result["diagnostics"]}


def rows(result: Any) -> set[tuple[str, str]]:
    return {(change.get("queue", ""), change.get("subject", change["kind"])) for change in result["changes"]}


def with_store(server: StandIn) -> StandIn:
    names = {key if key.startswith("capsched.") else PREFIX + key: value for key, value in RUNNING.items()}
    server.pages[SCHEDULER + "-conf"] = {"property": [{"name": key, "value": value} for key, value in names.items()]}
    return server


class Export(StandInTest):
    def test_it_refuses_without_the_rest(self) -> None:
        url = self.manager().url
        overlay = self.write("overlay.xml", {"root.a.maximum-capacity": "60"})
        for words in [(url,), (url, "--base", url), (url, "--base", overlay), (overlay, "--base", url)]:
            with self.subTest(words):
                self.assertIn("--base", self.refused("export", *words, "-o", "out.xml"))
                self.assertFalse((self.folder / "out.xml").exists())

    def test_it_refuses_a_base_that_is_cut_short(self) -> None:
        file = self.folder / self.conf("base", {}) / "capacity-scheduler.xml"
        file.write_text(file.read_text()[:700])
        self.assertIn("--base cannot be read", self.refused("export", self.manager().url, "--base", "base"))

    def test_the_running_file_comes_back_unchanged(self) -> None:
        for site in (SITE, None):
            done = self.capsched("export", self.manager(site).url, "--base", self.conf("base", {}), "--strict")
            self.assertEqual(keys_in(done.stdout), RUNNING, done.stderr)
        self.assertEqual(keys_in(self.capsched("export", with_store(self.manager()).url).stdout), RUNNING)

    def test_what_is_reported_replaces_an_older_value(self) -> None:
        older: dict[str, str | None] = {
            "root.a.maximum-capacity": "70",
            "root.b.disable_preemption": None,
            "root.b.acl_application_max_priority": None,
            "root.a.acl_application_max_priority": "[user=eve max_priority=1]",
        }
        done = self.capsched("export", self.manager().url, "--base", self.conf("base", older))
        self.assertEqual(keys_in(done.stdout), RUNNING)
        self.assertIn("may be out of date", done.stderr)

    def test_it_infers_no_value(self) -> None:
        for older, named in [
            ({"maximum-applications": "500"}, "maximum-applications"),
            ({"root.a.maximum-applications": "7"}, "root.a.maximum-applications"),
            ({"queue-mappings": "u:bob:root.b,u:eve:root.gone"}, "queue-mappings"),
        ]:
            with self.subTest(named):
                self.assertIn(named, self.refused("export", self.manager().url, "--base", self.conf("base", {**older})))


class Place(StandInTest):
    def test_it_needs_the_rules(self) -> None:
        url = self.manager().url
        question = ("--user", "bob", "--queue", "a")
        self.assertIn("placement rules", self.refused("place", url, *question))
        overlay = self.write("overlay.xml", {"root.a.maximum-capacity": "60"})
        self.assertIn("placement rules", self.refused("place", overlay, "--base", url, *question))
        for source in [(url, "--base", self.conf("base", {})), (with_store(self.manager()).url,)]:
            answer = self.result("place", *source, *question)
            self.assertEqual((answer["queue"], answer["priority"]), ("root.b", 1))

    def test_without_the_site_it_answers_only_what_does_not_depend_on_it(self) -> None:
        url = with_store(self.manager(None)).url
        self.assertIn("yarn.acl.enable, which is unknown", self.refused("place", url, "--user", "eve", "--queue", "b"))
        answer = self.result("place", url, "--user", "bob")
        self.assertEqual(answer["queue"], "root.b")
        self.assertNotIn("priority", answer)
        self.assertNotIn("is off", str(answer))
        denied = self.result("place", url, "--user", "eve", "--queue", "b", "--base", self.conf("base", {}, SITE))
        self.assertIn("ACCESS_DENIED", codes(denied))


class Diff(StandInTest):
    def test_it_reads_the_switches_the_priority_acls_and_the_weights_in_use(self) -> None:
        changes: dict[str, str | None] = {
            "queue-mappings": "u:bob:root.a",
            "root.b.disable_preemption": None,
            "root.a.disable_preemption": "true",
            "root.b.acl_application_max_priority": "[user=eve max_priority=5 default_priority=1]",
            "root.a.user-settings.alice.weight": "0.5",
            "root.a.user-settings.absent.weight": "0.5",
            "capsched.root.a.lending-limit": "25%",
        }
        for site in (SITE, None):
            result = self.result("diff", self.manager(site).url, self.conf("new", changes))
            self.assertLessEqual(
                {
                    ("root.a", "disable_preemption"),
                    ("root.b", "disable_preemption"),
                    ("root.b", "acl_application_max_priority"),
                    ("root.a", "user-settings.alice.weight"),
                },
                rows(result),
            )
            unknown = {key.removeprefix(PREFIX) for key in result["notCompared"]}
            self.assertLessEqual(
                {"queue-mappings", "root.a.user-settings.absent.weight", "capsched.root.a.capability"}, unknown
            )
            self.assertIn("capsched.root.a.lending-limit", unknown)
            self.assertFalse(unknown & {f"{queue}.{subject}" for queue, subject in rows(result)})

    def test_keys_that_new_leaves_out_are_named_too(self) -> None:
        new = self.conf("new", {"queue-mappings": None, "queue-mappings-override.enable": None})
        done = self.capsched("diff", self.manager().url, new, "--strict")
        self.assertEqual(done.returncode, 1)
        self.assertNotIn("no changes", done.stdout)
        for name in ("queue-mappings", "node-locality-delay", "user-settings.NAME.weight", "keys not compared"):
            self.assertIn(name, done.stdout)

    def test_with_the_running_file_everything_is_compared(self) -> None:
        base = self.conf("base", {})
        for words in [(self.manager().url, base, "--base", base), (with_store(self.manager()).url, base)]:
            done = self.capsched("diff", *words, "--strict")
            self.assertIn("no changes", done.stdout)
            self.assertEqual(done.returncode, 0, done.stdout)
        new = self.conf("new", {"queue-mappings": "u:bob:root.a"})
        changes = self.result("diff", self.manager().url, new, "--base", base)["changes"]
        self.assertEqual({change["kind"] for change in changes}, {"placement"})

    def test_a_url_on_the_other_side_or_under_an_overlay_loses_no_key(self) -> None:
        url, old = self.manager().url, self.conf("old", {})
        overlay = self.write("overlay.xml", {"root.a.capacity": "25"})
        for words in [(old, url), (old, overlay, "--base", url), (url, overlay, "--base", url), (url, url)]:
            with self.subTest(words):
                result = self.result("diff", *words)
                self.assertEqual(rows(result), set())
                self.assertIn(PREFIX + "queue-mappings", result["notCompared"])
        self.assertIn("mutation", self.refused("diff", old, url, "--format", "mutation"))

    def test_a_switch_is_unknown_while_the_site_has_it_off(self) -> None:
        server = self.manager({})
        reported_queue(server, "a")["preemptionDisabled"] = reported_queue(server, "old")["preemptionDisabled"] = True
        result = self.result("diff", server.url, self.conf("new", {}))
        self.assertEqual(rows(result), set())
        self.assertIn(PREFIX + "root.b.disable_preemption", result["notCompared"])

    def test_the_inner_switch_of_a_protected_leaf_is_unknown(self) -> None:
        server = self.manager()
        for name in ("a", "old"):
            reported_queue(server, name)["intraQueuePreemptionDisabled"] = False
        self.assertEqual(rows(self.result("diff", server.url, self.conf("same", {}))), set())
        inner = "intra-queue-preemption.disable_preemption"
        new = self.conf("new", {f"root.a.{inner}": "true", f"root.b.{inner}": "false"})
        result = self.result("diff", server.url, new)
        self.assertEqual(rows(result), {("root.a", inner)})
        self.assertIn(f"{PREFIX}root.b.{inner}", result["notCompared"])

    def test_a_field_that_a_release_lacks_is_not_compared(self) -> None:
        key = "root.a.max-parallel-apps"
        new = self.conf("new", {key: "3"})
        self.assertEqual(rows(self.result("diff", self.manager().url, new)), {("root.a", "max-parallel-apps")})
        server = self.manager(release="3.3.6")
        root = server.pages[SCHEDULER]["scheduler"]["schedulerInfo"]
        for queue in [root, *root["queues"]["queue"]]:
            del queue["maxParallelApps"]
        result = self.result("diff", server.url, new)
        self.assertEqual(rows(result), set())
        self.assertIn(PREFIX + key, result["notCompared"])

    def test_a_template_key_that_new_adds_is_a_change(self) -> None:
        key = f"{TEMPLATE}maximum-capacity"
        self.assertIn(
            ("root", key), rows(self.result("diff", self.manager().url, self.conf("new", {f"root.{key}": "9"})))
        )

    def test_an_inferred_limit_is_not_given_as_the_running_key(self) -> None:
        result = self.result("diff", self.manager().url, self.conf("new", {"maximum-applications": "400"}))
        self.assertEqual({change["kind"] for change in result["changes"]}, {"applications"})


class UnknownSite(StandInTest):
    def test_acls_are_not_said_to_be_off(self) -> None:
        url = self.manager(None).url
        text = self.capsched("show", url, "--acls").stdout
        self.assertIn("yarn.acl.enable is unknown", text)
        self.assertIn("use priority 3", text)
        self.assertNotIn("is off", text)
        self.assertNotIn("aclsEnabled", self.result("show", url, "--acls"))
        self.assertIs(self.result("show", self.manager({}).url, "--acls")["aclsEnabled"], False)
        closed = self.conf("closed", {"root.acl_submit_applications": "alice"})
        self.assertNotRegex(self.capsched("diff", url, closed).stdout, "not enforced|is off")

    def test_the_site_keys_of_new_are_not_compared(self) -> None:
        result = self.result("diff", with_store(self.manager(None)).url, self.conf("new", {}, SITE))
        self.assertEqual(rows(result), set())
        self.assertLessEqual({"yarn.acl.enable", "yarn.admin.acl"}, set(result["notCompared"]))
        self.assertNotIn("yarn.resourcemanager.scheduler.monitor.enable", result["notCompared"])

    def test_check_and_simulate_say_what_they_lack(self) -> None:
        gaps = {"LIVE_KEYS_UNKNOWN", "LIVE_SITE_UNKNOWN"}
        url = self.manager(None).url
        for words in [("check", url), ("simulate", url, "--saturate"), ("report", url, "-o", "page.html")]:
            found = codes(self.result(*words))
            self.assertLessEqual(gaps, found)
            self.assertNotIn("NO_DEFAULT_QUEUE", found)
            self.assertFalse(gaps & codes(self.result(*words, "--base", self.conf("base", {}, SITE))))
