"""The WebAssembly engine against the native program, byte for byte.

It takes $CASES cases from each pack, 6 unless given, and from those in the folder $MORE_PACKS too.
"""

import base64
import os
import shutil
import subprocess
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from tests.conformance.cases import Case, Files, is_refresh, load, unpack
from tests.conformance.scenarios import SCENARIOS
from tests.pages.page_test import EXAMPLES
from tests.program.running import PROGRAM, ROOT

from .workbench_test import WorkbenchTest

RUN_ALL = """
const [files, lines, done] = arguments;
const engine = window.engine ??= new capsched.Engine();
const list = Object.entries(files)
    .map(([name, bytes]) => ({name, data: new Blob([Uint8Array.from(atob(bytes), (one) => one.charCodeAt(0))])}));
const watch = setTimeout(() => lines.forEach((_, at) => setTimeout(() => engine.cancel(), 50 * at)), 40_000);
Promise.all(lines.map((words) => engine.run({words, blobs: {at: 'case', list}})
    .then(({status, out}) => [status, new TextDecoder().decode(out)], (error) => [-1, error.message])))
    .finally(() => clearTimeout(watch)).then(done);
"""


def commands(case: Case, turn: int) -> Iterator[list[str]]:
    files = case["files"]
    releases = list(case.get("expected", [case.get("hadoop", "3.5.0")]))
    common = ["--hadoop", releases[turn % len(releases)], "--format", "json"]
    on_cluster = ["--cluster", "case/cluster.json", *common]
    yield ["check", "case", "--format", "json"]
    yield ["show", "case", "--queue", "root", *common]
    yield ["show", "case", "--acls", *on_cluster]
    yield ["convert", "case", "--to", ("weights", "percentages", "absolute")[turn % 3], "--dry-run", *on_cluster]
    yield ["queue", "add", "case", "root.added", "--capacity", "7%", "--dry-run", *on_cluster]
    if is_refresh(case):
        yield ["diff", "case/before", "case", *on_cluster]
    for ask in files.get("submissions.json", [])[:4]:
        who = ["--user", ask["user"], "--groups", ",".join(ask["groups"])]
        yield ["place", "case", *who, "--queue", ask["queue"], "--name", ask["name"], *on_cluster]
    for workload in {"workload.json", "rm.log"} & files.keys():
        for scheduler in "stock", "capsched":
            until = "100s" if "expected" in case else "6h"
            run = ["--workload", f"case/{workload}", "--until", until, "--scheduler", scheduler]
            yield ["simulate", "case", *run, *on_cluster]


class SameAsNative(WorkbenchTest):
    def assert_same(self, lines: list[list[str]]) -> set[int]:
        """On the files in case/. Returns the exit statuses that came up."""
        folder = self.folder / "case"
        paths = [path for path in folder.rglob("*") if path.is_file()]
        files = {str(path.relative_to(folder)): base64.b64encode(path.read_bytes()).decode() for path in paths}
        replies = self.browser.execute_async_script(RUN_ALL, files, lines)
        for line, (status, output) in zip(lines, replies, strict=True):
            native = subprocess.run([PROGRAM, *line], cwd=self.folder, env={}, capture_output=True, check=False)
            wanted = native.stdout.decode()
            differs = (at for at, (a, b) in enumerate(zip_longest(output, wanted)) if a != b)
            at = 0 if output == wanted else max(next(differs) - 200, 0)
            self.assertEqual(f"{status} {output[at : at + 400]}", f"{native.returncode} {wanted[at : at + 400]}", line)
        return {status for status, _ in replies}

    def put(self, files: Files) -> None:
        shutil.rmtree(self.folder / "case", ignore_errors=True)
        unpack(files, self.folder / "case")

    def test_a_sample_of_every_pack(self) -> None:
        folders = [ROOT / "tests", *map(Path, filter(None, [os.environ.get("MORE_PACKS")]))]
        packs = {str(pack): load(pack) for folder in folders for pack in sorted(folder.rglob("*.jsonl.gz"))}
        self.assertGreaterEqual(len(packs), 15)
        wanted = int(os.environ.get("CASES", "6"))
        for pack, cases in (packs | {"scenarios": list(SCENARIOS)}).items():
            statuses: set[int] = set()
            for turn, case in enumerate(cases[:: max(len(cases) // wanted, 1)][:wanted]):
                self.put(case["files"])
                with self.subTest(pack=pack, case=case["name"]):
                    statuses |= self.assert_same(list(commands(case, turn)))
            self.assertIn(0, statuses, pack)

    def test_a_gzipped_log_and_a_policy(self) -> None:
        shutil.copytree(EXAMPLES / "nightly", self.folder / "case")
        run = ["case", "--workload", "case/rm.log.gz"]
        lines = [["simulate", *run, "--policy", "case/policy.yaml", "--format", "json"], ["policy", *run]]
        self.assertEqual(self.assert_same(lines), {0, 1})

    def test_the_fuzz_seeds(self) -> None:
        shutil.copytree(ROOT / "tests/fuzz/seeds", self.folder / "case")
        shutil.copytree(EXAMPLES / "percentages", self.folder / "case/conf")
        ways = {
            "xml": ["show"],
            "forms": ["show"],
            "cluster": ["show", "case/conf", "--cluster"],
            "policy": ["check", "case/conf", "--policy"],
            "workload": ["simulate", "case/conf", "--nodes", "4x16Gi/16", "--until", "1h", "--workload"],
            "log": ["simulate", "case/conf", "--workload"],
        }
        lines = [
            [*words, f"case/{target}/{seed.name}", "--format", "json"]
            for target, words in ways.items()
            for seed in sorted((self.folder / "case" / target).iterdir())
        ]
        self.assertEqual(self.assert_same(lines), {0, 1, 2})

    def test_real_numbers_at_their_edges(self) -> None:
        numbers = "1e-46 1e-45 1e-40 3.4028236e38 1e39 1e400 0x1.8p1 0x1p-200 0x.p1 1e 1e+2 .5 5. -0 +1 --1 1f NaN 0x10"
        for number in numbers.split():
            keys = {"root.queues": "a,b", "root.a.capacity": f"{number}w", "root.b.capacity": "1w"}
            self.put({})
            (self.folder / "case").mkdir()
            self.write("case/c.xml", keys | {"root.b.user-limit-factor": number})
            show = ["show", "case/c.xml", "--nodes", "3x100Gi/7", "--format", "json"]
            self.assert_same([[*show, "--queue", "root.b"], [*show, "--timeout", f"{number}s"]])

    def test_counts_and_times_past_32_bits(self) -> None:
        def app(submit_ms: int) -> object:
            request = {"count": 1, "resources": {"memory-mb": 1024, "vcores": 1}, "duration_ms": 2**34}
            return {"master": None, "submit_ms": submit_ms, "requests": [request]}

        many = {"nodes": [{"count": 2**32 + 1, "resources": {"memory-mb": 1024, "vcores": 1}}]}
        self.put({"w.json": {"apps": [app(0), app(1)]}, "many.json": many})
        self.write("case/c.xml", {"root.queues": "default", "root.default.capacity": "100"})
        lines = [
            ["show", "case/c.xml", "--nodes", f"{2**32 + 1}x1Gi/1"],
            ["show", "case/c.xml", "--cluster", "case/many.json"],
            ["simulate", "case/c.xml", "--nodes", "1x1Gi/1", "--workload", "case/w.json"],
        ]
        self.assertEqual(self.assert_same([[*line, "--format", "json"] for line in lines]), {0, 2})
