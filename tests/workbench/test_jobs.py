"""Whole jobs, by mouse and by keyboard, each held to what the program gives."""

import json
import shutil

from selenium.webdriver import ActionChains
from selenium.webdriver.common.keys import Keys

from tests.pages.packed import data_of
from tests.pages.page_test import EXAMPLES, gib

from .workbench_test import UNDO, WORKBENCH, WorkbenchTest

CLUSTER = ("--cluster", "conf/cluster.json")


class Editing(WorkbenchTest):
    def assert_consequences(self, example: str) -> None:
        """Of the edits that conf/ has had."""
        self.assert_figures(self.json("show", "conf", *CLUSTER))
        self.tab("changes")
        diff = self.json("diff", EXAMPLES / example, "conf", *CLUSTER)
        self.assert_changes(diff)
        for step in diff["steps"]:
            self.shows("#steps", step["text"])

    def answer(self, button: str, **answers: str) -> None:
        self.click("#queues button", button)
        for name, text in answers.items():
            self.click(f"dialog [name={name}]")
            self.press(Keys.CONTROL + "a", text)
        self.click("dialog [type=submit]")

    def test_add_a_team_and_retire_a_queue_by_mouse(self) -> None:
        self.example("percentages")
        self.answer("Add", name="ml", capacity="20%", map="g:ml")
        self.natively("queue", "add", "conf", "root.ml", "--capacity", "20%", "--map", "g:ml", *CLUSTER)
        self.shows(self.row("root.ml", ".change"), "new")
        self.click(self.row("root.prod.reports", ".cut"))
        self.answer("Remove")
        wanted = self.natively("queue", "remove", "conf", "root.prod.reports", *CLUSTER)
        self.shows("#refresh", "refuses this refresh, but takes it in steps")
        self.assert_consequences("percentages")
        self.click(self.row("root.prod.reports", ".cut"))
        self.tab("queue")
        self.shows("#details", "The change removes it")
        self.assertEqual(self.download(), wanted)

    def test_the_same_by_keyboard_in_the_dark(self) -> None:
        def tab_to(selector: str) -> None:
            self.one(selector)
            for _ in range(60):
                if self.script("return document.activeElement.matches(arguments[0])", selector):
                    return
                self.press(Keys.TAB)
            self.fail(f"Tab does not reach {selector}")

        self.set_scheme("dark")
        tab_to(".tile[name=percentages]")
        self.press(Keys.ENTER)
        tab_to("#list")
        self.press(Keys.INSERT)
        self.press("ml", Keys.TAB, "20%", Keys.ENTER)
        self.one(self.row("root.ml") + "[aria-selected=true]")
        self.press(Keys.SHIFT + Keys.TAB)
        tab_to("#find")
        self.press("reports", Keys.ENTER, Keys.DELETE)
        self.one("dialog")
        self.press(Keys.ENTER)
        self.shows(self.row("root.prod.reports"), "removed")
        self.press(Keys.SHIFT + Keys.TAB)
        tab_to("#find")
        self.press("default", Keys.ENTER, Keys.TAB, Keys.RIGHT)
        self.has_capacity("root.default", "25")
        tab_to("#panels [role=tab]")
        self.press(Keys.RIGHT)
        self.shows("#steps", "Stop root.prod.reports")
        tab_to(".bar-top .primary")
        self.press(Keys.ENTER)
        shutil.copytree(EXAMPLES / "percentages", self.folder / "conf")
        self.natively("queue", "add", "conf", "root.ml", "--capacity", "20%")
        self.natively("queue", "remove", "conf", "root.prod.reports")
        wanted = self.natively("set", "conf", "root.default.capacity=25", "--rebalance")
        self.assertEqual(self.downloaded("capacity-scheduler.xml"), wanted)

    def test_a_drag_is_one_step_of_undo(self) -> None:
        self.example("percentages")
        original = self.download()
        slider = self.one(self.row("root.default", "[type=range]"))
        self.drag(slider, 0.33, 0.45)
        value = slider.get_property("value")
        self.assertIn(int(value), range(40, 50))
        self.has_capacity("root.prod", str(100 - int(value)))
        wanted = self.natively("set", "conf", f"root.default.capacity={value}", "--rebalance")
        self.assert_consequences("percentages")
        self.assertEqual(self.download(), wanted)
        self.press(UNDO)
        self.has_capacity("root.default", "30")
        self.assertEqual((self.download(), slider.get_property("value")), (original, "30"))
        self.click("[aria-label=Redo]")
        self.has_capacity("root.default", value)

    def test_a_slider_stays_put_when_a_check_of_an_earlier_position_arrives(self) -> None:
        self.example("percentages")
        slider = self.one(self.row("root.default", "[type=range]"))
        # Selecting a queue asks for a check, of the file as it is before the edit that is under way.
        move_and_select = """const [slider, value, row] = arguments;
            const shown = (window.shown = new Set());
            new MutationObserver(() => shown.add(slider.value)).observe(slider, {attributes: true});
            slider.value = value;
            slider.dispatchEvent(new Event('input', {bubbles: true}));
            setTimeout(() => row.click());"""
        for value, queue in (("41", "root.prod"), ("52", "root.default"), ("63", "root.prod")):
            self.script(move_and_select, slider, value, self.one(self.row(queue)))
            self.has_capacity("root.default", value)
            self.assertEqual(self.script("return [...window.shown]"), [value])

    def test_dragging_the_memory_of_a_vector_and_a_labels_capacity(self) -> None:
        self.example("mixed-labels")
        self.one(self.row("root.services", "[type=range]")).send_keys(Keys.RIGHT)
        self.has_capacity("root.services", "[memory=132096,vcores=32]")
        self.one(self.row("root.etl", "[type=range]")).send_keys(Keys.LEFT)
        self.has_capacity("root.etl", "[memory=59%,vcores=3w]")
        self.click("[name=label] [value=highmem]")
        self.eventually(lambda: self.assertNotIn("128 GiB", self.text(self.row("root.services"))))
        self.set_capacity("root.default", "3w")
        self.natively(
            "set",
            "conf",
            "root.services.capacity=[memory=132096,vcores=32]",
            "root.etl.capacity=[memory=59%,vcores=3w]",
            "root.default.accessible-node-labels.highmem.capacity=3w",
        )
        self.assert_figures(self.json("show", "conf", *CLUSTER), "highmem")

    def test_moving_a_queue_by_dragging_its_name(self) -> None:
        self.example("percentages")
        name, root = (self.one(self.row(path, ".name")) for path in ("root.prod.reports", "root"))
        moves = ActionChains(self.browser, duration=50).click_and_hold(name).move_by_offset(0, -12)
        moves.move_to_element(root).move_by_offset(4, 0).release().perform()
        self.natively("queue", "move", "conf", "root.prod.reports", "root", *CLUSTER)
        self.assert_consequences("percentages")

    def test_split_rename_convert_and_a_setting(self) -> None:
        self.example("percentages")
        self.click(self.row("root.prod.etl", ".cut"))
        self.answer("Split", children="nightly=70 hourly")
        self.click(self.row("root.prod.etl.hourly", ".cut"))
        self.answer("Rename", name="a.b")
        self.shows("dialog .refusal", self.capsched("queue", "rename", "conf", "etl", "a.b").stderr.split("\n")[0])
        self.fill("dialog [name=name]", "quick")
        self.one(self.row("root.prod.etl.quick") + "[aria-selected=true]")
        self.tab("queue")
        self.one(".halves:not(.stale)")
        self.fill("[name=user-limit-factor]", "3")
        self.answer("Convert")
        self.has_capacity("root.default", "30w")
        self.natively("queue", "split", "conf", "etl", "nightly=70", "hourly")
        self.natively("queue", "rename", "conf", "hourly", "quick")
        self.natively("set", "conf", "root.prod.etl.quick.user-limit-factor=3")
        self.assertEqual(self.download(), self.natively("convert", "conf", "--to", "weights"))

    def test_through_a_rejected_file_and_back(self) -> None:
        self.example("percentages")
        self.click("[name=rebalance]")
        self.set_capacity("root.default", "40")
        self.shows("#verdict", "Rejected")
        self.one(self.row("root", ".icon.error"))
        self.set_capacity("root.prod", "60")
        self.natively("set", "conf", "root.default.capacity=40", "root.prod.capacity=60")
        self.assert_consequences("percentages")

    def test_a_slip_in_the_source_is_marked_on_its_line_and_fixed(self) -> None:
        self.example("percentages")
        original = self.download()
        self.type_after("<value>30", "%")
        self.shows("#verdict", "Rejected")
        self.shows(".diagnostic", "capacity-scheduler.xml:11")
        self.eventually(lambda: self.assertIn("root.default.capacity", self.text(".cm-line:has(.cm-lintRange-error)")))
        self.click(".diagnostic button", "Fix")
        self.shows("#verdict", "Accepted")
        self.assertEqual(self.download(), original)

    def test_the_tree_stays_while_the_source_is_broken(self) -> None:
        self.example("percentages")
        self.type_after("<configuration>", "<")
        self.one(".diagnostic[data-code=XML_MALFORMED]")
        self.assertIn("384 GiB", self.text(".table-pane.stale"))
        self.press(UNDO)
        self.shows("#verdict", "Accepted")

    def test_the_release_and_the_nodes(self) -> None:
        self.example("weights")
        self.fill("[name=nodes]", "7x100Gi/9 gpu=1x64Gi/8")
        self.assert_figures(self.json("show", "conf", "--nodes", "7x100Gi/9"))
        self.fill("[name=nodes]", "many")
        self.shows(".refusal", self.capsched("check", "conf", "--nodes", "many").stderr.split("\n")[0])
        self.press(UNDO)
        self.click("[name=hadoop] option", "3.3")
        self.shows("#verdict", "Rejected: Hadoop 3.3 will not start")


class Keeping(WorkbenchTest):
    def edited(self) -> None:
        self.example("percentages")
        self.set_capacity("root.default", "10")
        self.shows("#refresh", "Accepted")
        self.shows("#saving", "Saved")

    def new_tab(self, address: str) -> None:
        self.browser.switch_to.new_window("tab")
        self.browser.get(address)

    def close_other_tabs(self) -> None:
        kept = self.browser.current_window_handle
        for other in set(self.browser.window_handles) - {kept}:
            self.browser.switch_to.window(other)
            self.browser.close()
        self.browser.switch_to.window(kept)

    def test_a_reload_and_a_closed_tab_lose_nothing(self) -> None:
        self.edited()
        self.tab("queue")
        self.browser.refresh()
        self.shows("#details", "384 GiB, 96 vcores → 128 GiB, 32 vcores")
        self.new_tab(WORKBENCH)
        self.close_other_tabs()
        self.click("#saved .tile")
        self.has_capacity("root.default", "10")

    def test_opening_another_file_and_going_back(self) -> None:
        self.edited()
        self.drop(self.write("other.xml", {"root.queues": "x", "root.x.capacity": "100"}))
        self.one(self.row("root.x"))
        self.browser.back()
        self.has_capacity("root.default", "10")

    def test_two_tabs_on_one_work_keep_both_edits(self) -> None:
        self.edited()
        first = self.browser.current_window_handle
        self.new_tab(self.browser.current_url)
        for window, text in (self.browser.current_window_handle, "11"), (first, "12"):
            self.browser.switch_to.window(window)
            self.set_capacity("root.default", text)
            self.has_capacity("root.prod", str(100 - int(text)))
            self.shows("#saving", "Saved")
        self.close_other_tabs()
        for at, text in enumerate(("12", "11")):
            self.click(".home")
            self.one("#saved .tile")
            self.all("#saved .tile")[at].click()
            self.has_capacity("root.default", text)

    def test_a_work_stored_in_version_1_opens(self) -> None:
        store = """const [before, after, done] = arguments;
            const file = (text) => ({text, charset: 'UTF-8', hidden: []});
            const conf = {name: 'c.xml', isXml: true, hasSite: false};
            const work = {title: 'old', conf, original: conf, given: {}, workload: [], hadoop: '3.4',
                nodes: '1x100Gi/10', without: '', env: '', classPath: false,
                files: new Map([['conf/c.xml', file(after)], ['original/c.xml', file(before)]])};
            const saved = {version: 1, work, workloadNames: [], isEdited: true, savedAt: 0, stamp: 's'};
            indexedDB.open('capsched-works').onsuccess = ({target: {result}}) =>
                result.transaction('works', 'readwrite').objectStore('works').put(saved, 'x').onsuccess = () => done();
        """
        self.edited()
        names = [
            self.write(f"{a}.xml", {"root.queues": "a,b", "root.a.capacity": a, "root.b.capacity": "1w"})
            for a in ("1w", "3w")
        ]
        self.browser.execute_async_script(store, *((self.folder / name).read_text() for name in names))
        self.browser.get(f"{WORKBENCH}#work=x")
        self.shows(self.row("root.a"), "75 GiB 100 GiB ▲ +50%")
        self.shows("#verdict", "Hadoop 3.4")

    def test_without_storage_it_says_so_and_asks_before_leaving(self) -> None:
        asks = "return !dispatchEvent(new Event('beforeunload', {cancelable: true}))"
        self.edited()
        self.assertFalse(self.script(asks))
        self.script("IDBObjectStore.prototype.put = () => { throw new DOMException('', 'QuotaExceededError'); }")
        self.set_capacity("root.default", "15")
        self.shows("#saving", "Not saved")
        self.assertTrue(self.script(asks))


class Questions(WorkbenchTest):
    def test_a_submission_is_traced(self) -> None:
        self.example("placement")
        self.tab("submission")
        for user, groups, queue in ("alice", "analysts", "default"), ("bob", "staff", "root.nowhere"):
            for name, text in ("user", user), ("groups", groups), ("queue", queue):
                self.fill(f"#panels [name={name}]:not([role])", text)
            placed = self.json("place", "conf", "--user", user, "--groups", groups, "--queue", queue, *CLUSTER)
            self.shows("#placed", placed["diagnostics"][0]["message"] if "refusal" in placed else placed["queue"])
            outcomes = [step["outcome"] for step in placed["trace"]]
            self.assert_texts("#trace td:last-child", outcomes)

    def test_a_policy_holds_and_then_breaks(self) -> None:
        self.example("percentages")
        self.tab("policy")
        self.click("button", "Start from what holds today")
        self.one("#policy.good")
        self.set_capacity("root.default", "45")
        self.one("#policy.error")
        (self.folder / "policy.yaml").write_text(self.capsched("policy", "conf", *CLUSTER).stdout)
        self.natively("set", "conf", "root.default.capacity=45", "--rebalance")
        found = self.json("check", "conf", "--policy", "policy.yaml", *CLUSTER)["diagnostics"]
        wanted = [one["message"] for one in found if one["code"] == "POLICY_VIOLATED"]
        self.assertEqual(self.texts("#panels .message"), wanted)

    def test_a_log_before_against_after(self) -> None:
        self.example("percentages")
        self.drop(*(str(EXAMPLES / "nightly" / name) for name in ("capacity-scheduler.xml", "yarn-site.xml")))
        self.one(self.row("root.prod.stream"))
        self.click(self.row("root.prod.etl", ".cut"))
        self.tab("queue")
        self.shows("#details h3", "root.prod.etl")
        self.one(".halves:not(.stale)")
        self.fill("[name=user-limit-factor]", "2")
        self.shows("#refresh", "Accepted")
        log, policy = EXAMPLES / "nightly/rm.log.gz", EXAMPLES / "nightly/policy.yaml"
        self.drop(str(log), str(policy))
        self.shows("#goals", "06:30 missed")
        self.shows("#policy", "all 2 goals are met")

        (self.folder / "conf/capacity-scheduler.xml").write_bytes(self.download())
        (self.folder / "conf/yarn-site.xml").write_bytes((EXAMPLES / "nightly/yarn-site.xml").read_bytes())
        for side, conf in enumerate((EXAMPLES / "nightly", self.folder / "conf")):
            native = self.json("simulate", conf, "--workload", log)
            [etl] = (queue for queue in native["usage"] if queue["path"] == "root.prod.etl")
            self.assertIn(f"peak {gib(etl['partitions']['']['peak']['memory-mb'])}", self.texts(".usage")[side])
            self.assertIn(native["usage"][0]["waited"][0]["code"], self.texts(".costs")[side].split()[:20])

        self.click("button", "Report")
        self.assertEqual(data_of(self.downloaded("report.html").decode())["goals"][0]["before"]["text"], "06:30")
        self.set_capacity("root.default", "12")
        self.one("#stale")

    def test_tune_applies_its_settings(self) -> None:
        self.example("nightly")
        self.tab("simulation")
        self.click("button", "Tune")
        self.shows("#goals", "06:30 missed")
        self.capsched("tune", "conf", *CLUSTER, "--policy=conf/policy.yaml", "--workload=conf/rm.log.gz", "-o", "tuned")
        self.assertEqual(self.download(), (self.folder / "tuned/capacity-scheduler.xml").read_bytes())

    def test_a_long_simulation_shows_progress_leaves_the_page_free_and_is_cancelled(self) -> None:
        self.example("percentages")
        request = {"resources": {"memory-mb": 1024, "vcores": 1}, "duration_ms": 1000}
        for name, count in ("long.json", 90_000_000), ("short.json", 5):
            (self.folder / name).write_text(json.dumps({"apps": [{"requests": [request | {"count": count}]}]}))
        self.drop("long.json")
        self.eventually(
            lambda: self.assertRegex(self.text("#progress"), r"simulating: at .*, [\d,]+ containers placed")
        )
        self.set_capacity("root.default", "10")
        self.shows("#refresh", "Accepted")
        self.click("#progress button", "Cancel")
        self.eventually(lambda: self.assertEqual(self.all(".notice"), []))
        self.drop("short.json")
        self.shows(".simulation", "After: 6 containers placed")
