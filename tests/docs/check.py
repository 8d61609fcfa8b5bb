"""Checks pages of the manual against the program that $CAPSCHED names."""

import argparse
import difflib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from tests.program.running import ROOT

from .page import Fault, Page
from .references import code_faults, fence_faults, link_faults
from .session import RM_URL, Outcome, names_another_host, resource_manager, run

ELLIPSIS = "..."


def as_text(lines: list[str]) -> str:
    """Without blanks at the end of a line, or of the whole."""
    return "\n".join(line.rstrip() for line in lines).rstrip() + "\n"


def is_as_shown(outcome: Outcome) -> bool:
    """An ellipsis alone on a line stands for any lines, and within a line for any text."""
    if outcome.command.shown is None:
        return True
    pattern = "".join(
        r"(?:.*\n)*?" if line.strip() == ELLIPSIS else ".*".join(map(re.escape, line.split(ELLIPSIS))) + r"\n"
        for line in as_text(outcome.command.shown).splitlines()
    )
    return re.fullmatch(pattern, as_text(outcome.printed)) is not None


def outcome_faults(outcome: Outcome) -> Iterator[Fault]:
    command = outcome.command
    if outcome.status != command.status:
        headline = f"the exit status is {outcome.status}, not {command.status}: {command.text}"
        yield Fault(command.line, "\n".join([headline, *outcome.printed]))
    elif not is_as_shown(outcome):
        difference = difflib.unified_diff(command.shown or [], outcome.printed, "shown", "printed", lineterm="")
        yield Fault(command.line, "\n".join([f"the output differs: {command.text}", *difference]))


def write_outputs(page: Page, outcomes: list[Outcome]) -> None:
    lines = page.lines.copy()
    for block, command, _, printed in reversed(outcomes):
        start = command.line - 1 + len(command.lines)
        lines[start : start + len(command.shown or [])] = [(block.indent + line).rstrip() for line in printed]
    page.path.write_text("\n".join(lines) + "\n")


def faults_of(path: Path, url: str, update: bool = False) -> list[Fault]:
    page = Page(path)
    faults = [*fence_faults(page), *link_faults(page), *code_faults(page)]
    remote = [one for block in page.blocks if block.runs for one in block.commands() if names_another_host(one)]
    if remote:
        return faults + [Fault(one.line, f"the page is not run: only {RM_URL} has a stand-in") for one in remote]
    outcomes = list(run(page, url))
    stale = [one for one in outcomes if one.status == one.command.status and not is_as_shown(one)]
    if update and stale:
        write_outputs(page, stale)
        return faults_of(path, url)
    return sorted(faults + [fault for outcome in outcomes for fault in outcome_faults(outcome)])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", type=Path, help="the README, the changelog and all of docs/ unless given")
    parser.add_argument("--update", action="store_true", help="write the real output where a page shows another")
    options = parser.parse_args()
    pages = options.pages or [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/**/*.md"))]
    count = 0
    with resource_manager() as url:
        for path in pages:
            for fault in faults_of(path, url, options.update):
                print(f"{path}:{fault.line}: {fault.message}")
                count += 1
    print(f"{len(pages)} pages, {count} faults")
    return 1 if count else 0


if __name__ == "__main__":
    sys.exit(main())
