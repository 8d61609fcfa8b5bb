"""What can be checked without running a page: its fences, and the links, paths and options that it names."""

import functools
import re
import subprocess
from collections.abc import Iterator

from tests.program.running import PROGRAM, ROOT

from .page import Fault, Page

# Other blocks hold data or source code, where "capsched" is no command.
COMMAND_LANGUAGES = ("sh", "console", "yaml", "text")
OPTION = re.compile(r"(?<![^\s,\[])--?[a-z][a-z-]*")
# A call ends at a comment, or where the shell starts another.
CALL = re.compile(r"(?<![\w/.-])capsched ([a-z]+)\b((?:(?! [|#] |&&|;).)*)")
PROJECT_PATH = re.compile(r"(?<![\w/.-])(?:scripts|tests|conf-examples|examples)/[a-z0-9_./-]*+(?!\*)")


@functools.cache
def help_of(*command: str) -> str:
    return subprocess.run([PROGRAM, *command, "--help"], capture_output=True, text=True, check=True).stdout


def program_commands(*group: str) -> list[str]:
    listing = help_of(*group).partition("Subcommands:\n")[2].partition("\n\n")[0]
    return re.findall(r"^  (\w+)", listing, re.MULTILINE)


def options_of(command: str, arguments: str) -> list[str]:
    nested = [word for word in arguments.split()[:1] if word in program_commands(command)]
    first_column = re.findall(r"^  (-\S+)", help_of(command, *nested), re.MULTILINE)
    return OPTION.findall(" ".join(first_column))


def quoted_code(page: Page) -> Iterator[tuple[int, str]]:
    """Inline code and the blocks' commands, each on one line."""
    for line, code in page.find(r"`([^`]+)`"):
        is_short_call = code.partition(" ")[0] in program_commands()  # Such as `show --acls`.
        yield line, ("capsched " if is_short_call else "") + code.replace("\n", " ")
    for block in page.blocks:
        if block.language in COMMAND_LANGUAGES and not block.file:
            yield from ((command.line, " ".join(command.lines)) for command in block.commands())


def code_faults(page: Page) -> Iterator[Fault]:
    for line, code in quoted_code(page):
        for command, arguments in CALL.findall(code.partition(" # ")[0]):
            if command not in program_commands():
                yield Fault(line, f"capsched has no command {command}")
                continue
            for option in OPTION.findall(arguments):
                if option not in options_of(command, arguments):
                    yield Fault(line, f"capsched {command} has no option {option}")
        for path in PROJECT_PATH.findall(code):
            if not (ROOT / path).exists():
                yield Fault(line, f"the project has no {path}")


def link_faults(page: Page) -> Iterator[Fault]:
    for line, link in page.find(r"\]\((?!\w+:)([^)\s]+)\)"):
        name, _, anchor = link.partition("#")
        target = page.path.parent / name if name else page.path
        if not target.exists():
            yield Fault(line, f"the link {link} leads to no file")
        elif anchor and target.suffix == ".md" and anchor not in Page(target).anchors():
            yield Fault(line, f"the link {link} leads to no heading")


def fence_faults(page: Page) -> Iterator[Fault]:
    """A slip in a fence must not let commands go unrun."""
    for line, _ in page.find(r"^ *(```)"):
        yield Fault(line, "a fence takes a language and file=NAME, and nothing else")
    for block in page.blocks:
        if block.language in ("", "bash", "shell"):
            yield Fault(block.line, "name the block's language: sh or console for commands, text for plain text")
        elif block.runs and not block.commands():
            yield Fault(block.line, "the block has no command")
