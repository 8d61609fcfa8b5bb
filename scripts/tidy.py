"""Usage: tidy.py BUILD_FOLDER SOURCE... Runs clang-tidy on each source, with the flags that the build gives it.

Most of clang-tidy's time goes into library headers, so sources with the same flags are joined into batches that
read those headers once. A batch that fails is split until it passes or single files remain: that gives findings
their true places, and tells them from a clash between two files' local names.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CONFIG = Path(__file__).resolve().parent.parent / ".clang-tidy"
BATCH_SIZE = 40
Flags = tuple[str, ...]


def flags_by_source(build: Path) -> dict[Path, Flags]:
    found: dict[Path, Flags] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        unit = Path(entry["file"])
        is_unity = unit.parent.name == "Unity"
        for source in re.findall(r'#include "(.+)"', unit.read_text()) if is_unity else [unit]:
            # The compiler's warnings are the build's business, and some of g++'s are unknown to clang.
            found[Path(source).resolve()] = tuple(w for w in words[1 : words.index("-o")] if not w.startswith("-W"))
    return found


def tidy(source: Path, flags: Flags) -> list[str]:
    command = ["clang-tidy-22", "--quiet", f"--config-file={CONFIG}", str(source), "--", *flags]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    return [f"{source}:\n{done.stdout}"] if done.returncode else []


def tidy_batch(sources: list[Path], flags: Flags) -> list[str]:
    """The sources share a folder. They are pasted, not included: some checks look at the main file only."""
    if len(sources) == 1:
        return tidy(sources[0], flags)
    with tempfile.NamedTemporaryFile(suffix=".cpp") as joined:
        joined.write(b"\n".join(source.read_bytes() for source in sources))
        joined.flush()
        if not tidy(Path(joined.name), (*flags, "-iquote", str(sources[0].parent))):
            return []
    half = len(sources) // 2
    findings = tidy_batch(sources[:half], flags) + tidy_batch(sources[half:], flags)
    if not findings:
        print(f"Slow: local names clash among {' '.join(source.name for source in sources)}", flush=True)
    return findings


def main(build: Path, sources: list[Path]) -> int:
    flags = flags_by_source(build)
    findings = [f"{source}: no target builds it" for source in sources if source not in flags]
    groups: dict[tuple[Path, Flags], list[Path]] = defaultdict(list)
    for source in sorted(flags.keys() & sources):
        groups[source.parent, flags[source]].append(source)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        jobs = [
            pool.submit(tidy_batch, group[start : start + BATCH_SIZE], shared)
            for (_, shared), group in groups.items()
            for start in range(0, len(group), BATCH_SIZE)
        ]
        findings += [finding for job in jobs for finding in job.result()]
    print(*findings, f"clang-tidy: {len(findings)} of {len(sources)} sources have findings", sep="\n")
    return 1 if findings else 0


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1]), [Path(name).resolve() for name in sys.argv[2:]]))
