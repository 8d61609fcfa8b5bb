"""Runs a page's commands as its reader would: in order, in one shell, in a folder that has only the examples."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from tests.conformance.cases import to_xml
from tests.program.running import PROGRAM, ROOT
from tests.program.stand_in import REPLIES, SCHEDULER, SITE, StandIn, saved

from .page import Block, Command, Page

# How the pages name the reader's cluster. The test puts stand-ins in their place.
RM_URL = "http://rm:8088"
RM_CONF = "/etc/hadoop/conf"
PAGE_TIMEOUT_SECONDS = 300


class Outcome(NamedTuple):
    block: Block
    command: Command
    status: int
    printed: list[str]


@contextmanager
def resource_manager() -> Iterator[str]:
    """The URL of a stand-in with the saved replies of a real one."""
    apps = saved("apps-admin")
    with StandIn(403, b"", "") as server:
        server.pages |= {
            SCHEDULER: saved("scheduler"),
            "/conf": {"properties": [{"key": key, "value": value} for key, value in SITE.items()]},
            "/ws/v1/cluster/info": {"clusterInfo": {"resourceManagerVersion": "3.5.0"}},
            "/ws/v1/cluster/nodes": saved("nodes"),
            "/ws/v1/cluster/get-node-labels": {},
            "/ws/v1/cluster/apps": apps,
        }
        server.pages |= {f"/ws/v1/cluster/apps/{app['id']}": {"app": app} for app in apps["apps"]["app"]}
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server.url
        finally:
            server.shutdown()


def names_another_host(command: Command) -> bool:
    return any(url != RM_URL for url in re.findall(r"\w+://[^\s/?'\"]*", command.text))


def furnish(scratch: Path) -> None:
    for name in ("conf-examples", "examples"):
        shutil.copytree(ROOT / name, scratch / "home" / name)
    for name in ("bin", "conf", "records"):
        (scratch / name).mkdir()
    (scratch / "bin/capsched").symlink_to(Path(PROGRAM).resolve())
    shutil.copy(REPLIES / "capacity-scheduler.xml", scratch / "conf")
    (scratch / "conf/yarn-site.xml").write_text(to_xml(SITE))


def script_of(page: Page, records: Path, stand_ins: dict[str, str]) -> str:
    """It leaves LINE.printed and LINE.status in `records` for each command."""
    script = []
    for block in page.blocks:
        if block.file:
            content, name = shlex.quote("\n".join(block.lines)), shlex.quote(block.file)
            script.append(f'mkdir -p "$(dirname {name})"; printf "%s\\n" {content} >{name}')
        for command in block.commands() if block.runs else []:
            text = command.text
            for name, stand_in in stand_ins.items():
                text = text.replace(name, stand_in)
            record = shlex.quote(str(records / str(command.line)))
            script.append(f"eval {shlex.quote(text)} >{record}.printed 2>&1; echo $? >{record}.status")
    return "\n".join(script)


def run(page: Page, url: str) -> Iterator[Outcome]:
    commands = [(block, command) for block in page.blocks if block.runs for command in block.commands()]
    if not commands:
        return
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        furnish(scratch)
        home, records = scratch / "home", scratch / "records"
        stand_ins = {RM_URL: url, RM_CONF: str(scratch / "conf")}
        (scratch / "script").write_text(script_of(page, records, stand_ins))
        subprocess.run(
            ["bash", scratch / "script"],
            cwd=home,
            env={"PATH": f"{scratch / 'bin'}:{os.environ['PATH']}", "HOME": str(home), "LC_ALL": "C.UTF-8"},
            stdin=subprocess.DEVNULL,
            timeout=PAGE_TIMEOUT_SECONDS,
            check=True,
        )
        for block, command in commands:
            printed = (records / f"{command.line}.printed").read_text()
            for name, stand_in in stand_ins.items():
                printed = printed.replace(stand_in, name)
            status = int((records / f"{command.line}.status").read_text())
            yield Outcome(block, command, status, printed.rstrip().splitlines())
