"""What a user does to the workbench, for its tests."""

import os
import shutil
from pathlib import Path

from selenium.webdriver.common.keys import Keys

from tests.pages.page_test import EXAMPLES, PageTest

WORKBENCH = Path(os.environ["WORKBENCH"]).resolve().as_uri()
UNDO = Keys.CONTROL + "z"


class WorkbenchTest(PageTest):
    def setUp(self) -> None:
        super().setUp()
        self.browser.execute_cdp_cmd("Storage.clearDataForOrigin", {"origin": "file://", "storageTypes": "all"})
        self.downloads = self.folder / "downloads"
        self.browser.execute_cdp_cmd(
            "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(self.downloads)}
        )
        self.browser.get(WORKBENCH)
        self.one(".start")

    def example(self, name: str) -> None:
        """The test's folder gets a copy, as conf/."""
        shutil.copytree(EXAMPLES / name, self.folder / "conf")
        self.click(f".tile[name={name}]")
        self.one("#list .row")

    def drop(self, *names: str) -> None:
        data = {"items": [], "files": [str(self.folder / name) for name in names], "dragOperationsMask": 1}
        for step in "dragEnter", "dragOver", "drop":
            self.browser.execute_cdp_cmd("Input.dispatchDragEvent", {"type": step, "x": 900, "y": 300, "data": data})

    def paste(self, text: str) -> None:
        code = """const data = new DataTransfer();
            data.setData('text/plain', arguments[0]);
            document.activeElement.dispatchEvent(new ClipboardEvent('paste', {clipboardData: data, bubbles: true}));"""
        self.script(code, text)

    def tab(self, name: str) -> None:
        self.click(f'#panels [role=tab][name="{name}"]')

    def fill(self, selector: str, text: str) -> None:
        self.click(selector)
        self.press(Keys.CONTROL + "a", text, Keys.ENTER)

    def set_capacity(self, path: str, text: str) -> None:
        self.fill(self.row(path, "[type=text]"), text)

    def has_capacity(self, path: str, text: str) -> None:
        self.eventually(lambda: self.assertEqual(self.one(self.row(path, "[type=text]")).get_property("value"), text))

    def type_after(self, text: str, *keys: str) -> None:
        """In the source, after the first place that has that text."""
        self.click(".cm-line")
        self.press(Keys.CONTROL + Keys.HOME, Keys.CONTROL + "f", text, Keys.ENTER, Keys.ESCAPE, Keys.RIGHT, *keys)

    def downloaded(self, name: str) -> bytes:
        path = self.downloads / name
        self.eventually(lambda: self.assertEqual([*self.downloads.glob("*")], [path]))
        content = path.read_bytes()
        path.unlink()
        return content

    def download(self, name: str = "capacity-scheduler.xml") -> bytes:
        self.click("button", "Download XML")
        return self.downloaded(name)

    def natively(self, *words: str) -> bytes:
        """Edits conf/ with the program, and gives its file."""
        done = self.capsched(*words)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return (self.folder / "conf/capacity-scheduler.xml").read_bytes()
