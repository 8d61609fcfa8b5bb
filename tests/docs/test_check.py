"""That the check of the manual passes a true page, and fails on each way of being wrong."""

from tests.program.running import ProgramTest

from .check import faults_of
from .session import resource_manager

CHECK = "capsched check conf-examples/percentages"
TRUE_PAGE = """# A `page`, with commas

See [above](#a-page-with-commas), [this](page.md), `show --acls` and `scripts/run`.

1. A file:

   ```json file=nodes/cluster.json
   {"nodes": [{"resources": {"memory-mb": 8192, "vcores": 8}}]}
   ```

```sh
cd nodes
capsched show /etc/hadoop/conf \\
  --cluster cluster.json
capsched check missing   # exit status 2
capsched show http://rm:8088
```

```console
$ seq 9 14
9
...
1...3
14
$ echo http://rm:8088 /etc/hadoop/conf
http://rm:8088 /etc/hadoop/conf
```

```sh
# Needs a real cluster.
capsched show https://rm.invalid --cacert ca.pem | sort --reverse
```
"""


def block(language: str, *lines: str) -> str:
    return "\n".join([f"```{language}", *lines, "```", ""])


class Check(ProgramTest):
    def faults(self, text: str, update: bool = False) -> list[str]:
        (self.folder / "page.md").write_text(text)
        with resource_manager() as url:
            return [f"{line}: {message}" for line, message in faults_of(self.folder / "page.md", url, update)]

    def test_a_true_page_passes(self) -> None:
        self.assertEqual(self.faults(TRUE_PAGE), [])

    def test_each_fault_is_found_on_its_line(self) -> None:
        for text, fault in [
            (block("console", f"$ {CHECK}", "Rejected..."), "2: the output differs"),
            (block("console", f"$ {CHECK}"), "2: the output differs"),
            (block("console", "$ seq 3", "1", "2"), "2: the output differs"),
            (block("console", "$ seq 3", "1...", "3"), "2: the output differs"),
            (block("console", "$ seq 3", "...", "2", "...", "1"), "2: the output differs"),
            (block("console", CHECK), "1: the block has no command"),
            (block("sh", "true", "capsched check missing"), "3: the exit status is 2, not 0"),
            (block("sh", f"{CHECK}  # exit status 1"), "2: the exit status is 0, not 1"),
            (block("sh", "echo http://rm:8089"), "2: the page is not run"),
            (block("sh", "# Needs a cluster.", "capsched why \\", "  --acls"), "3: capsched why has no option --acls"),
            (block("sh", "# Needs the sources.", "scripts/gone"), "3: the project has no scripts/gone"),
            (block("yaml", "run: capsched lint conf"), "2: capsched has no command lint"),
            (block("", CHECK), "1: name the block's language"),
            ("```sh skip", "1: a fence takes"),
            ("\n`diff --max`", "2: capsched diff has no option --max"),
            ("[it](gone.md)", "1: the link gone.md leads to no file"),
            (block("text", "# Gone") + "[it](page.md#gone)", "4: the link page.md#gone leads to no heading"),
        ]:
            with self.subTest(text):
                self.assertEqual([found[: len(fault)] for found in self.faults(text)], [fault])

    def test_update_rewrites_only_the_output_that_differs(self) -> None:
        stale = block("console", "$ seq 2", "0", "$ seq 9", "1", "...", "$ echo a", "b", "c")
        self.assertEqual(self.faults(stale, update=True), [])
        fresh = block("console", "$ seq 2", "1", "2", "$ seq 9", "1", "...", "$ echo a", "a")
        self.assertEqual((self.folder / "page.md").read_text(), fresh)
