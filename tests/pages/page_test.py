"""A test of a page in Chromium. With $SCREENSHOTS set to a folder, each test leaves its last view there."""

import json
import os
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains

from tests.conformance.cases import Json
from tests.program.running import ROOT, ProgramTest

from .browser import start_chromium

EXAMPLES = ROOT / "conf-examples"
PATIENCE_SECONDS = float(os.environ.get("PATIENCE", "60"))


def gib(megabytes: int) -> str:
    return f"{megabytes / 1024:,.1f}".removesuffix(".0") + " GiB"


class PageTest(ProgramTest):
    browser: Any

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = start_chromium(logs_requests=True)
        cls.addClassCleanup(cls.browser.quit)

    def setUp(self) -> None:
        super().setUp()
        self.browser.get("about:blank")
        self.browser.get_log("performance")
        self.set_screen(1280, 1000)
        self.set_scheme("light")

    def screenshot(self) -> None:
        if folder := os.environ.get("SCREENSHOTS"):
            self.browser.save_screenshot(f"{folder}/{self._testMethodName}.png")

    def tearDown(self) -> None:
        self.screenshot()
        self.assertEqual(self.browser.get_log("browser"), [], "no script error, and nothing blocked")
        events = (json.loads(entry["message"])["message"] for entry in self.browser.get_log("performance"))
        asked = [event["params"] for event in events if event["method"] == "Network.requestWillBeSent"]
        own = [one["request"]["url"] for one in asked if one["documentURL"].startswith("file:")]
        self.assertNotEqual(own, [], "the log has at least the page itself")
        self.assertEqual([url for url in own if not re.match(r"blob:|data:|file:[^#]*\.html($|#)", url)], [])

    def set_screen(self, width: int, height: int) -> None:
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def set_scheme(self, scheme: str) -> None:
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def json(self, *words: str | Path) -> Json:
        result: Json = json.loads(self.capsched(*words, "--format", "json").stdout)
        return result

    def script(self, code: str, *arguments: object) -> Any:
        return self.browser.execute_script(code, *arguments)

    def eventually(self, check: Callable[[], object]) -> None:
        """Pages answer after a while, so this repeats an assertion until it holds."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                check()
                return
            except (AssertionError, StaleElementReferenceException):
                if time.monotonic() > deadline:
                    raise
            time.sleep(0.02)

    def all(self, selector: str) -> Any:
        return self.browser.find_elements("css selector", selector)

    def one(self, selector: str) -> Any:
        self.eventually(lambda: self.assertTrue(self.all(selector), f"nothing is {selector}"))
        return self.all(selector)[0]

    def click(self, selector: str, text: str = "") -> None:
        def attempt() -> None:
            found = [one for one in self.all(selector) if not text or one.text == text]
            self.assertTrue(found and found[0].is_enabled(), f"no {selector} {text} to click")
            self.script("arguments[0].scrollIntoView({block: 'center'})", found[0])
            found[0].click()

        self.eventually(attempt)

    def texts(self, selector: str) -> list[str]:
        code = "return [...document.querySelectorAll(arguments[0])].map((one) => one.innerText)"
        return [" ".join(text.split()) for text in self.script(code, selector)]

    def text(self, selector: str) -> str:
        return "\n".join(self.texts(selector))

    def assert_texts(self, selector: str, wanted: list[str]) -> None:
        self.eventually(lambda: self.assertEqual(self.texts(selector), wanted))

    def shows(self, selector: str, words: str) -> None:
        self.eventually(lambda: self.assertIn(words, self.text(selector)))

    def press(self, *keys: str) -> None:
        for key in keys:
            self.browser.switch_to.active_element.send_keys(key)

    def drag(self, element: Any, start: float, end: float) -> None:
        """Across an element, where 0 is its left edge and 1 its right."""
        self.script("arguments[0].scrollIntoView({block: 'center'})", element)
        width = element.rect["width"]
        actions = ActionChains(self.browser, duration=30)
        actions.move_to_element_with_offset(element, round((start - 0.5) * width), 0).click_and_hold()
        for _ in range(4):
            actions.move_by_offset(round((end - start) * width / 4), 0)
        actions.release().perform()

    def row(self, path: str, part: str = "") -> str:
        return f"#list [data-path={json.dumps(path)}] {part}".strip()

    def assert_figures(self, shown: Json, label: str = "") -> None:
        """The list has the memory that `show` gives."""

        def words(megabytes: int) -> str:
            return gib(megabytes).replace(",", "") if megabytes >= 1024 or megabytes == 0 else f"{megabytes:,} MB"

        wanted = {
            queue["path"]: [words(queue["partitions"][label][limit]["memory-mb"]) for limit in ("min", "max")]
            for queue in shown["queues"]
        }
        code = """return Object.fromEntries([...document.querySelectorAll('#list .row:not(.removed)')].map((row) =>
            [row.dataset.path, ['.min', '.max'].map((cell) => row.querySelector(cell).innerText)]))"""
        self.eventually(lambda: self.assertEqual(self.script(code), wanted))

    def assert_changes(self, diff: Json) -> None:
        """The table has the rows of `diff`, and a guarantee of memory that moves has its colour."""
        changes = diff["changes"][:25]
        wanted = [one[side] for one in changes for side in ("before", "after")]
        self.assert_texts(".changes td:is(:nth-child(3), :nth-child(4))", wanted)
        for row, change in zip(self.all(".changes tbody tr"), changes, strict=True):
            if change["kind"] == "guarantee" and (memory := change["resources"].get("memory-mb")):
                look = ".gain" if memory["after"] > memory["before"] else ".loss"
                self.assertTrue(row.find_elements("css selector", look), change)
