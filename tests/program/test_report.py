"""The report, in headless Chromium."""

import json
import re
import shutil
from pathlib import Path
from typing import Any

from selenium.webdriver import ActionChains
from selenium.webdriver.common.keys import Keys

from tests.conformance.cases import to_xml
from tests.pages.packed import data_of
from tests.pages.page_test import EXAMPLES, PageTest

NIGHTLY = EXAMPLES / "nightly"
DELETION_POLICY = "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.AutoCreatedQueueDeletionPolicy"


def job(count: int, duration_ms: int | None, **fields: object) -> dict[str, Any]:
    """An unmanaged application with containers of 1 GiB."""
    request = {"count": count, "resources": {"memory-mb": 1024, "vcores": 1}, "duration_ms": duration_ms}
    return {"master": None, "requests": [request], **fields}


class ReportTest(PageTest):
    def open(self, *words: str | Path, status: int = 0) -> None:
        done = self.capsched("report", *words, "-o", "report.html")
        self.assertEqual(done.returncode, status, done.stderr)
        self.browser.get("about:blank")
        self.browser.get((self.folder / "report.html").as_uri())
        self.one("#verdict")

    def widths(self, queue: str) -> list[float]:
        """Of each of its cells, where 1 is the whole picture."""
        whole = self.all(".picture")[0].rect["width"]
        return [round(cell.rect["width"] / whole, 2) for cell in self.all(f'.cell[title^="{queue}:"]')]


class Queues(ReportTest):
    def test_cells_follow_the_guarantees_and_the_selectors(self) -> None:
        keys = {
            "legacy-queue-mode.enabled": "false",
            "root.queues": "a,b",
            "root.a.capacity": "[memory=25%,vcores=60%]",
            "root.b.capacity": "1w",
            "root.a.accessible-node-labels.gpu.capacity": "10",
            "root.b.accessible-node-labels.gpu.capacity": "90",
        }
        self.open(self.write("c.xml", keys), "--nodes", "10x100Gi/10", "--nodes", "gpu=10x100Gi/10")
        self.assertEqual(self.widths("root.a"), [0.25])
        self.all('.cell[title^="root.a:"]')[0].click()
        self.assertIn("root.a.capacity = [memory=25%,vcores=60%] (c.xml:5)", self.text("#details"))
        self.all('option[value="vcores"]')[0].click()
        self.assertEqual(self.widths("root.a"), [0.6])
        self.all('option[value="gpu"]')[0].click()
        self.shows("#details", "gpu.capacity = 10 (c.xml:7)")
        self.assertEqual(self.widths("root.a"), [0.1])

    def test_a_name_like_a_script_tag_stays_text(self) -> None:
        name = "</script><script>document['title']='run'</script><img src=x><!--%DATA%"
        keys = {"root.queues": f"{name},b", f"root.{name}.capacity": "100"}
        self.open(self.write("c.xml", keys))
        self.all(".cell")[1].click()
        self.assertEqual(self.text("#details h3"), f"root.{name}")
        self.assertIn("<value>&lt;/script&gt;", self.text(".diagnostic pre"))
        self.assertEqual(self.browser.title, "c.xml - capsched report")
        self.assertEqual((len(self.all("script")), self.all("img")), (2, []))

    def test_a_thousand_queues_by_keyboard(self) -> None:
        keys = {"root.queues": ",".join(f"t{team}" for team in range(40))}
        for team in range(40):
            keys |= {f"root.t{team}.capacity": "1w", f"root.t{team}.queues": ",".join(f"q{q}" for q in range(25))}
            keys |= {f"root.t{team}.q{q}.capacity": "1w" for q in range(25)}
        self.open(self.write("c.xml", keys), "--nodes", "1000x100Gi/50")
        self.assertEqual(self.widths("root.t39") + self.widths("25 queues in root.t39"), [0.02, 0.02])
        self.press(*[Keys.TAB] * 3, Keys.DOWN, Keys.DOWN, Keys.RIGHT, Keys.RIGHT, Keys.DOWN, Keys.ENTER)
        self.assertEqual(self.text("#details h3"), "root.t1.q1")
        self.assertEqual(self.widths("root.t1.q1"), [0.04])
        self.press(Keys.ESCAPE, Keys.SHIFT + Keys.TAB, "t39.q24", Keys.ENTER)
        self.assertEqual(self.text("#details h3"), "root.t39.q24")
        self.assertEqual(len(self.all("#list .row")), 3)

    def test_before_and_after(self) -> None:
        old = self.write("old.xml", {"root.queues": "a,b", "root.a.capacity": "50", "root.b.capacity": "50"})
        new = self.write("new.xml", {"root.queues": "a,c", "root.a.capacity": "20", "root.c.capacity": "80"})
        self.open(new, "--before", old, "--nodes", "10x100Gi/10", status=1)
        self.assertEqual((self.widths("root.a"), self.widths("root.b")), ([0.5, 0.2], [0.5]))
        self.assert_changes(self.json("diff", old, new, "--nodes", "10x100Gi/10"))
        self.assertIn("root.b.state = STOPPED", self.text("#steps"))
        self.assertEqual(self.texts("h1, #cluster"), ["old.xml → new.xml", "Hadoop 3.5 · 10 nodes, from 10x100Gi/10"])
        self.assertEqual(self.texts("#list .change"), ["", "▼ -60%", "new", "removed"])
        self.click('.before .cell[title^="root.b:"]')
        self.shows("#details", "The change removes it. Its guarantee was 500 GiB")

    def test_amounts_without_a_cluster(self) -> None:
        self.open(EXAMPLES / "absolute-gpus")
        self.assertEqual((self.widths("root.default"), self.widths("root.ml.training")), ([0.25], [0.5]))
        keys = {
            "legacy-queue-mode.enabled": "false",
            "root.queues": "a,b",
            "root.a.capacity": "[memory=8192,vcores=8]",
            "root.b.capacity": "1w",
        }
        self.open(self.write("c.xml", keys))
        self.assertEqual((self.widths("root.a"), self.widths("root.b")), ([0.5], [0.5]))

    def test_a_rejected_file_shows_its_faults_beside_their_lines(self) -> None:
        self.open(self.write("c.xml", {"root.queues": "a", "root.a.capacity": "100%"}), status=1)
        self.assertIn("Rejected", self.text("#verdict"))
        self.assertEqual(self.text(".diagnostic mark"), "100%")
        self.assertEqual(self.all("#queues"), [])

    def test_the_manuals_example(self) -> None:
        shutil.copytree(EXAMPLES / "percentages", self.folder / "conf")
        self.capsched("set", "conf", "root.queues=default,prod,ml", "root.ml.capacity=20", "--rebalance")
        self.open("conf", "--before", EXAMPLES / "percentages", "--nodes", "10x128Gi/32")
        self.all('.cell[title^="root.prod.etl:"]')[1].click()
        self.assertEqual(self.widths("root.prod"), [0.7, 0.56])

    def test_a_link_about_a_label_opens_that_label_and_back_and_reload_keep_the_choice(self) -> None:
        keys = {"root.queues": "a,b", "root.a.capacity": "50", "root.b.capacity": "50"}
        label = "root.{}.accessible-node-labels.gpu.capacity".format
        old = self.write("old.xml", keys | {label("a"): "50", label("b"): "50"})
        new = self.write("new.xml", keys | {label("a"): "10", label("b"): "90"})
        nodes = ("--nodes", "2x100Gi/10", "--nodes", "gpu=10x100Gi/10")
        self.open(new, "--before", old, *nodes)
        self.click(self.row("root.b"))
        self.click(".changes .link", "root.a on gpu")
        for _ in range(2):
            self.shows("#details h3", "root.a on gpu")
            self.assert_figures(self.json("show", new, *nodes), "gpu")
            self.browser.refresh()
        self.one("#list")
        self.browser.back()
        self.eventually(lambda: self.assertEqual(self.text("#details h3"), "root.b"))
        self.assert_figures(self.json("show", new, *nodes))

    def test_a_long_list_of_findings_is_packed_and_whole(self) -> None:
        names = [f"q{at}" for at in range(1200)]
        keys = {"root.queues": ",".join(names)} | {f"root.{name}.capacity": "1w" for name in names}
        old, new = self.write("old.xml", keys), self.write("new.xml", keys | {"root.q0.capacity": "900w"})
        self.open(new, "--before", old, "--nodes", "1000x100Gi/50")
        diff = self.json("diff", old, new, "--nodes", "1000x100Gi/50")
        self.assert_changes(diff)
        self.assertEqual(self.texts(".filters button")[0], f"all {len(diff['changes']):,}")
        self.assertLess((self.folder / "report.html").stat().st_size, 400_000)

    def test_warnings_are_marked_in_the_tree_and_the_picture(self) -> None:
        words = (EXAMPLES / "warnings", "--cluster", EXAMPLES / "warnings/cluster.json")
        self.open(*words)
        warned = {one["queue"] for one in self.json("check", *words)["diagnostics"] if one["severity"] == "warning"}
        marked = {row.get_attribute("data-path") for row in self.all("#list .row:has(.icon.warning)")}
        self.assertEqual(marked, warned)
        in_picture = {cell.get_attribute("title").split(":")[0] for cell in self.all(".cell.warning")}
        self.assertEqual(in_picture, warned - {"root.starved.late"}, "that one has no width")

    def test_nothing_is_cut_off_on_a_laptop_or_a_phone(self) -> None:
        self.open(EXAMPLES / "mixed-labels", "--cluster", EXAMPLES / "mixed-labels/cluster.json")
        cut = "return [...document.querySelectorAll(arguments[0])].filter((one) => one.scrollWidth > one.clientWidth)"
        self.assertIn("[memory=128Gi,vcores=32]", self.texts("#list .capacity"))
        self.assertEqual(self.script(cut, "#list, #list .figure, #list .cut"), [])
        self.set_screen(375, 800)
        self.assertEqual(self.script(cut, "html, #list .figure, #list .cut"), [])
        self.assertGreater(min(name.rect["width"] for name in self.all("#list .cut")), 10)

    def test_the_selection_stands_out_in_the_dark(self) -> None:
        def luminance(colour: str) -> float:
            parts = [int(part) / 255 for part in re.findall(r"\d+", colour)[:3]]
            return 0.05 + sum(weight * float(part**2.2) for weight, part in zip((0.21, 0.72, 0.07), parts, strict=True))

        self.set_scheme("dark")
        self.open(EXAMPLES / "percentages")
        paper = luminance(self.one(".card").value_of_css_property("background-color"))
        row = self.one("#list .row[aria-selected=true]")
        self.assertGreater(luminance(row.value_of_css_property("background-color")) / paper, 1.7)
        self.assertGreater(luminance(self.one(".cell.chosen").value_of_css_property("outline-color")) / paper, 7)


class Simulations(ReportTest):
    def play(self, conf: str | Path, apps: list[dict[str, Any]], *cluster: str | Path) -> None:
        (self.folder / "w.json").write_text(json.dumps({"apps": apps}))
        self.open(conf, *cluster, "--workload", "w.json")

    def one_queue(self) -> str:
        return self.write("c.xml", {"root.queues": "default", "root.default.capacity": "100"})

    def hover(self, chart: int, part: float) -> str:
        over = self.all(".u-over")[chart]
        self.script("arguments[0].scrollIntoView({block: 'center'})", over)
        offset = round((part - 0.5) * over.rect["width"])
        ActionChains(self.browser, duration=0).move_to_element_with_offset(over, offset, 0).perform()
        self.one(".tip")
        return self.text(".tip")

    def test_usage_and_pending_demand_under_the_pointer_and_zoom(self) -> None:
        self.play(self.one_queue(), [job(20, 100_000), job(2, 400_000, submit_ms=200_000)], "--nodes", "1x16Gi/32")
        self.assertEqual(self.texts(".chart .legend")[0], "default 16 GiB peak 16 GiB guarantee 16 GiB maximum 16 GiB")
        self.assertRegex(self.hover(0, 0.1), r"default 16 GiB peak 16 GiB")
        self.assertRegex(self.hover(0, 0.25), r"^2 min [\d.]+ s default 4 GiB")
        self.assertRegex(self.hover(1, 0.1), r"pending 4 GiB$")
        self.assertRegex(self.hover(1, 0.25), r"pending 0 GiB$")
        self.drag(self.one(".u-over"), 0.5, 0.7)
        self.eventually(lambda: self.assertEqual(self.texts(".ticks span")[:2], ["5 min 15 s", "5 min 30 s"]))
        self.assertRegex(self.hover(0, 0.1), r"^5 min [\d.]+ s default 2 GiB")
        self.click("button", "Whole run")
        self.eventually(lambda: self.assertEqual(self.texts(".ticks span")[0], "0"))

    def test_pending_demand_is_on_the_label_that_is_asked_for(self) -> None:
        keys = {"root.queues": "a", "root.a.capacity": "100", "root.a.accessible-node-labels.gpu.capacity": "100"}
        conf = self.write("c.xml", keys | {"root.a.default-node-label-expression": "gpu"})
        self.play(conf, [job(7, None, queue="a")], "--nodes", "1x16Gi/16", "--nodes", "gpu=1x4Gi/16")
        curves = data_of((self.folder / "report.html").read_text())["simulation"]["after"]["curves"]
        at_end = {(one["queue"], one["label"]): (one["peaks"][0][-1], one["pending"][0][-1]) for one in curves}
        self.assertEqual(at_end, {("root", "gpu"): (4096, 3072), ("root.a", "gpu"): (4096, 3072)})

    def test_peaks_of_bursts_and_of_late_work(self) -> None:
        conf = self.one_queue()
        for late in job(6, 1000, submit_ms=3_600_000), job(6, 0, submit_ms=500), job(6, None, submit_ms=86_399_999):
            self.play(conf, [job(1, 86_400_000), late], "--nodes", "1x16Gi/16")
            self.assertIn("peak 7 GiB", self.text(".usage"))
        self.play(conf, [job(6, None, submit_ms=60_000)], "--nodes", "1x16Gi/16")
        self.assertIn("default 6 GiB peak 6 GiB", self.text(".usage"))

    def test_usage_of_a_queue_that_was_removed(self) -> None:
        keys = {
            "root.queues": "users",
            "root.users.capacity": "1w",
            "root.users.auto-queue-creation-v2.enabled": "true",
        }
        site = {
            "yarn.resourcemanager.scheduler.monitor.enable": "true",
            "yarn.resourcemanager.scheduler.monitor.policies": DELETION_POLICY,
        }
        apps = [job(12, 60_000, queue="root.users.ann"), job(2, 3_600_000, queue="root.users.bob")]
        self.write("capacity-scheduler.xml", keys)
        (self.folder / "yarn-site.xml").write_text(to_xml(site))
        self.play(".", apps, "--nodes", "1x16Gi/16")
        self.assertIn("peak 14 GiB", self.text(".usage"))
        self.assertIn("ann (removed)", self.text(".usage"))

    def test_limits_step_and_reasons_are_those_of_simulate(self) -> None:
        topology = EXAMPLES / "topology"
        words = (topology, "--cluster", topology / "cluster.json", "--workload", topology / "workload.json")
        self.open(*words, "--until", "160s")
        waiting = [app for app in self.json("simulate", *words, "--until", "160s")["apps"] if app["waiting"]]
        self.assertIn("GANG_DOES_NOT_FIT", [reason["code"] for app in waiting for reason in app["waiting"]])
        for app in waiting:
            self.click(".apps .cut", app["name"])
            for reason in app["waiting"]:
                self.shows("#story", f"{reason['message']} {reason['code']}")
        self.click('.cell[title^="root.etl:"]')
        self.shows(".usage", "guarantee 48.2 GiB to 56 GiB")

    def test_a_tuning_before_and_after(self) -> None:
        run = ("--policy", NIGHTLY / "policy.yaml", "--workload", NIGHTLY / "rm.log.gz")
        self.assertEqual(self.capsched("tune", NIGHTLY, *run, "-o", "tuned").returncode, 0)
        self.open("tuned", "--before", NIGHTLY, *run)
        self.assertRegex(self.texts("#goals tbody tr")[0], r"^nightly-\*: finish 06:00 06:30 missed 0[45]:\d\d met$")
        self.assertIn("8 nodes, from the log", self.text("#cluster"))
        self.assertRegex(self.text("#story"), r"nightly-ledger.* Before .*3 h 21 min.* on root.prod.etl's user limit")
        compared = self.json("simulate", NIGHTLY, "--compare", "tuned", *run)["comparison"]
        simulation = data_of((self.folder / "report.html").read_text())["simulation"]
        for side, native in zip(("before", "after"), compared, strict=True):
            waited = [sum(cause["ms"] for cause in app["waited"]) for app in native["apps"]]
            self.assertEqual([app["waited"] for app in simulation[side]["apps"]], waited)
            self.assertEqual(
                [sum(end - start for start, end, _ in app["spells"]) for app in simulation[side]["apps"]], waited
            )

    def test_a_queue_has_one_colour_everywhere(self) -> None:
        self.open(NIGHTLY, "--workload", NIGHTLY / "rm.log.gz")
        for parent, path in ("root", "root.prod"), ("root.prod", "root.prod.etl"), ("root.prod.etl", "root.prod.etl"):
            self.click(self.row(parent))
            self.shows("#timeline h3", parent)
            [band] = (one for one in self.all(".chart .legend li") if one.text.startswith(path.split(".")[-1]))
            in_chart = band.find_element("css selector", ".key").value_of_css_property("color")
            self.assertEqual(in_chart, self.one(self.row(path, ".swatch")).value_of_css_property("background-color"))
