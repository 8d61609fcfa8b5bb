"""Usage: typing_rounds.py WORKBENCH FOLDER. Types in that folder's scheduler file, and prints the times."""

import json
import statistics
import sys
import time
from pathlib import Path
from typing import Any

from selenium.webdriver import ActionChains
from selenium.webdriver.common.keys import Keys

from tests.pages.browser import start_chromium

WARM_UP = 5
EDITS = 20
BURST_KEYS = 100
SECONDS_A_KEY = 0.08

# For each key: how long until it is in the editor, until the verdict and the figures are, and until the changes are.
WATCH = """
const keys = window.keys = [];
addEventListener('keydown', (event) => keys.push({at: event.timeStamp}), true);
const stamp = (name) => keys.forEach((key) => key[name] ??= performance.now() - key.at);
const watch = (selector, what, then) => new MutationObserver(then).observe(document.querySelector(selector), what);
const onIdle = (selector, name) => watch(selector, {attributes: true},
    ([{target}]) => target.getAttribute('aria-busy') === 'false' && stamp(name));
watch('.cm-content', {childList: true, characterData: true, subtree: true}, () => stamp('typing'));
onIdle('.verdicts', 'recheck');
onIdle('#panels [role=tabpanel]', 'changes');
"""
WHEN_DONE = """
const done = arguments[0];
(function look() { window.keys.at(-1).changes ? setTimeout(done, 100) : setTimeout(look, 100); })();
"""


def measure(browser: Any, page: Path, folder: Path) -> dict[str, float]:
    browser.implicitly_wait(60)
    browser.get(page.as_uri())
    files = (folder / name for name in ("capacity-scheduler.xml", "yarn-site.xml", "cluster.json"))
    browser.find_element("css selector", "input[name=files]").send_keys("\n".join(map(str, files)))
    browser.find_element("css selector", "#list .row")
    browser.find_element("css selector", ".cm-line").click()
    # The first leaf's weight goes from 10 to 102 and back.
    for keys in Keys.CONTROL + "f", "q0.capacity</name><value>1" + Keys.ENTER, Keys.ESCAPE, Keys.RIGHT, "0":
        browser.switch_to.active_element.send_keys(keys)
    browser.find_element("css selector", "#refresh")
    browser.execute_script(WATCH)
    for turn in range(WARM_UP + EDITS):
        ActionChains(browser).send_keys(Keys.BACKSPACE if turn % 2 else "2").perform()
        time.sleep(0.3)
        browser.execute_async_script(WHEN_DONE)
    edits = browser.execute_script("return window.keys.splice(0)")[WARM_UP:]
    burst = ActionChains(browser)
    for turn in range(BURST_KEYS):
        burst.send_keys(Keys.BACKSPACE if turn % 2 else "2").pause(SECONDS_A_KEY)
    burst.perform()
    typing = [key["typing"] for key in browser.execute_script("return window.keys")]
    milliseconds = {name: statistics.median(key[name] for key in edits) for name in ("recheck", "changes")}
    return {name: ms / 1000 for name, ms in (milliseconds | {"typing": statistics.quantiles(typing, n=20)[-1]}).items()}


if __name__ == "__main__":
    chromium = start_chromium()
    try:
        print(json.dumps(measure(chromium, *(Path(name).resolve() for name in sys.argv[1:3]))))
    finally:
        chromium.quit()
