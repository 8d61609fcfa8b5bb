"""One short job in Firefox, through the driver that $GECKODRIVER names."""

import os
import shutil

from selenium import webdriver
from selenium.webdriver.firefox.service import Service

from tests.pages.page_test import EXAMPLES
from tests.program.running import ProgramTest

from .workbench_test import WORKBENCH, WorkbenchTest


class Firefox(WorkbenchTest):
    @classmethod
    def setUpClass(cls) -> None:
        options = webdriver.FirefoxOptions()
        options.binary_location = shutil.which("firefox-esr")
        options.add_argument("-headless")
        # It looks up no host.
        options.set_preference("network.dns.disabled", True)
        options.ignore_local_proxy_environment_variables()
        cls.browser = webdriver.Firefox(
            service=Service(os.environ["GECKODRIVER"], log_path=os.devnull), options=options
        )
        cls.addClassCleanup(cls.browser.quit)

    # Those of the other tests speak Chromium's protocol.
    def setUp(self) -> None:
        ProgramTest.setUp(self)
        self.browser.set_window_size(1280, 1000)
        self.browser.get(WORKBENCH)

    def tearDown(self) -> None:
        self.screenshot()

    def test_edit_simulate_and_reload(self) -> None:
        self.example("nightly")
        self.set_capacity("root.default", "5")
        self.natively("set", "conf", "root.default.capacity=5", "--rebalance")
        shown = self.json("show", "conf", "--cluster", "conf/cluster.json")
        self.assert_figures(shown)
        self.shows("#saving", "Saved")
        self.browser.refresh()
        self.assert_figures(shown)
        self.tab("changes")
        self.assert_changes(self.json("diff", EXAMPLES / "nightly", "conf", "--cluster", "conf/cluster.json"))
        self.tab("simulation")
        self.click("button", "Simulate")
        self.shows("#goals", "06:30 missed")
        self.assertEqual(len(self.all(".chart canvas")), 4)
