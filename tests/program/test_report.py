"""The report, in headless Chromium. With $SCREENSHOTS set to a folder, each test leaves its last view there."""

import json
import os
import shutil
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.keys import Keys

from tests.conformance.cases import to_xml

from .running import ROOT, ProgramTest

EXAMPLES = ROOT / "conf-examples"
FLAGS = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
DELETION_POLICY = "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.AutoCreatedQueueDeletionPolicy"


def job(count: int, duration_ms: int | None, **fields: object) -> dict[str, Any]:
    """An unmanaged application with containers of 1 GiB."""
    request = {"count": count, "resources": {"memory-mb": 1024, "vcores": 1}, "duration_ms": duration_ms}
    return {"master": None, "requests": [request], **fields}


class Report(ProgramTest):
    browser: Any

    @classmethod
    def setUpClass(cls) -> None:
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in [*FLAGS.split(), "disable-sync", "disable-dev-shm-usage", "window-size=1280,1100"]:
            options.add_argument(f"--{flag}")
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        options.ignore_local_proxy_environment_variables()
        cls.browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        cls.addClassCleanup(cls.browser.quit)

    def tearDown(self) -> None:
        if folder := os.environ.get("SCREENSHOTS"):
            self.browser.save_screenshot(f"{folder}/{self._testMethodName}.png")
        self.assertEqual(self.browser.get_log("browser"), [], "no script error, and nothing blocked")
        self.assertEqual(self.browser.execute_script("return performance.getEntriesByType('resource')"), [])

    def open(self, *words: str | Path, status: int = 0) -> None:
        done = self.capsched("report", *words, "-o", "report.html")
        self.assertEqual(done.returncode, status, done.stderr)
        self.browser.get((self.folder / "report.html").as_uri())

    def all(self, selector: str) -> Any:
        return self.browser.find_elements("css selector", selector)

    def text(self, selector: str) -> str:
        return "\n".join(found.text for found in self.all(selector))

    def widths(self, queue: str) -> list[float]:
        """Of each of its cells, where 1 is the whole picture."""
        whole = self.all(".picture")[0].rect["width"]
        return [round(cell.rect["width"] / whole, 2) for cell in self.all(f'.cell[title^="{queue}:"]')]

    def press(self, *keys: str) -> None:
        for key in keys:
            self.browser.switch_to.active_element.send_keys(key)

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
        self.assertEqual(self.widths("root.a"), [0.1])
        self.assertIn("gpu.capacity = 10 (c.xml:7)", self.text("#details"))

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
        self.assertEqual(len(self.all(".cell")), 1041)
        self.press(*[Keys.TAB] * 6, Keys.DOWN, Keys.DOWN, Keys.RIGHT, Keys.RIGHT, Keys.DOWN, Keys.ENTER)
        self.assertEqual(self.text("#details h3"), "root.t1.q1")
        self.assertEqual(self.widths("root.t1.q1"), [0.04])
        self.press(Keys.ESCAPE, Keys.SHIFT + Keys.TAB, "t39.q24", Keys.TAB, Keys.END)
        self.assertEqual(self.text("#details h3"), "root.t39.q24")
        self.assertEqual(len(self.all("#list .row")), 3)

    def test_before_and_after(self) -> None:
        old = self.write("old.xml", {"root.queues": "a,b", "root.a.capacity": "50", "root.b.capacity": "50"})
        new = self.write("new.xml", {"root.queues": "a,c", "root.a.capacity": "20", "root.c.capacity": "80"})
        self.open(new, "--before", old, "--nodes", "10x100Gi/10", status=1)
        self.assertEqual((self.widths("root.a"), self.widths("root.b")), ([0.5, 0.2], [0.5]))
        self.assertIn("500 GiB, 50 vcores 200 GiB, 20 vcores -60%", self.text("#changes"))
        self.assertIn("root.b.state = STOPPED", self.text("#changes"))

    def test_usage_over_time(self) -> None:
        size = '"resources": {"memory-mb": 1024, "vcores": 1}'
        requests = f'{{"count": 6, {size}, "duration_ms": 20000}}, {{"count": 2, {size}, "duration_ms": 80000}}'
        (self.folder / "w.json").write_text(f'{{"apps": [{{"name": "x", "master": null, "requests": [{requests}]}}]}}')
        conf = self.write("c.xml", {"root.queues": "default", "root.default.capacity": "100"})
        self.open(conf, "--nodes", "1x16Gi/16", "--workload", "w.json")
        self.assertIn("at most 8 GiB", self.text(".usage"))
        used = self.browser.execute_script("return data.usage.curves[0].used[0]")
        self.assertEqual((used[len(used) // 5], used[len(used) // 3], used[-1]), (8192, 2048, 2048))
        self.assertIn("81.4 s", self.text(".usage"))

    def play(self, conf: str | Path, apps: list[dict[str, Any]], *cluster: str | Path) -> None:
        (self.folder / "w.json").write_text(json.dumps({"apps": apps}))
        self.open(conf, *cluster, "--workload", "w.json")

    def test_peaks_of_bursts_and_of_late_work(self) -> None:
        conf = self.write("c.xml", {"root.queues": "default", "root.default.capacity": "100"})
        for late in job(6, 1000, submit_ms=3_600_000), job(6, 0, submit_ms=500), job(6, None, submit_ms=86_399_999):
            self.play(conf, [job(1, 86_400_000), late], "--nodes", "1x16Gi/16")
            self.assertIn("at most 7 GiB", self.text(".usage"))
        self.play(conf, [job(6, None, submit_ms=60_000)], "--nodes", "1x16Gi/16")
        self.assertIn("at most 6 GiB", self.text(".usage"))
        self.assertGreater(self.all(".usage path")[1].rect["height"], 30)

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
        self.assertIn("at most 14 GiB", self.text(".usage"))
        self.assertIn("ann (removed)", self.text(".usage"))

    def test_limits_step_and_reasons_are_given(self) -> None:
        topology = EXAMPLES / "topology"
        files = ("--cluster", topology / "cluster.json", "--workload", topology / "workload.json")
        self.open(topology, *files, "--until", "160s")
        self.all('.cell[title^="root.etl:"]')[0].click()
        self.assertIn("is 56 GiB, then 53.2 GiB from 2 min, then 48.2 GiB from 2.6 min", self.text(".usage"))
        self.assertIn("GANG_DOES_NOT_FIT", self.text("#waiting"))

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
        self.assertFalse(self.all("#queues")[0].is_displayed())

    def test_the_readmes_example(self) -> None:
        shutil.copytree(EXAMPLES / "percentages", self.folder / "conf")
        self.capsched("set", "conf", "root.queues=default,prod,ml", "root.ml.capacity=20", "--rebalance")
        self.open("conf", "--before", EXAMPLES / "percentages", "--nodes", "10x128Gi/32")
        self.all('.cell[title^="root.prod.etl:"]')[1].click()
        self.assertEqual(self.widths("root.prod"), [0.7, 0.56])
