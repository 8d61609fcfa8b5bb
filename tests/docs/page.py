"""A Markdown page as its prose, its fenced blocks and the commands in them. Lines count from 1."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

FENCE = re.compile(r"( *)```(\S*)(?: file=(\S+))? *")
PROMPT = "$ "


class Fault(NamedTuple):
    line: int
    message: str


@dataclass
class Command:
    line: int
    lines: list[str]
    # What the page says that it prints. None in an `sh` block, which does not say.
    shown: list[str] | None

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def status(self) -> int:
        stated = re.search(r"# exit status (\d+)", self.lines[-1])
        return int(stated[1]) if stated else 0

    @property
    def continues(self) -> bool:
        return self.lines[-1].endswith(("\\", "|", "&&"))


@dataclass
class Block:
    line: int
    indent: str
    language: str
    file: str | None
    lines: list[str] = field(default_factory=list)

    @property
    def runs(self) -> bool:
        marked = bool(self.lines) and self.lines[0].startswith("# Needs ")
        return self.language in ("sh", "console") and not self.file and not marked

    def commands(self) -> list[Command]:
        """A `console` block has a prompt before each, and its output after it. In any other, each line is one."""
        found: list[Command] = []
        for number, line in enumerate(self.lines, self.line + 1):
            if found and found[-1].continues:
                found[-1].lines.append(line)
            elif self.language != "console":
                if line.strip() and not line.startswith("#"):
                    found.append(Command(number, [line], None))
            elif line.startswith(PROMPT):
                found.append(Command(number, [line.removeprefix(PROMPT)], []))
            elif found and found[-1].shown is not None:
                found[-1].shown.append(line)
        return found


class Page:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.lines = path.read_text().splitlines()
        self.blocks: list[Block] = []
        prose = []
        block = None
        for number, line in enumerate(self.lines, 1):
            fence = FENCE.fullmatch(line)
            prose.append("" if block or fence else line)
            if fence and block:
                block = None
            elif fence:
                block = Block(number, fence[1], fence[2], fence[3])
                self.blocks.append(block)
            elif block:
                block.lines.append(line.removeprefix(block.indent))
        # The page with its blocks blanked, so that lines keep their numbers.
        self.prose = "\n".join(prose)

    def find(self, pattern: str) -> Iterator[tuple[int, str]]:
        """The line and the first group of each match in the prose."""
        for match in re.finditer(pattern, self.prose, re.MULTILINE):
            yield self.prose.count("\n", 0, match.start()) + 1, match[1]

    def anchors(self) -> set[str]:
        """As GitHub makes them from the headings."""
        found: set[str] = set()
        for _, heading in self.find(r"^#+ (.*)"):
            stem = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
            anchor, repeats = stem, 0
            while anchor in found:
                repeats += 1
                anchor = f"{stem}-{repeats}"
            found.add(anchor)
        return found
