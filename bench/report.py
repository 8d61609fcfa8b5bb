"""Measures capsched beside Hadoop, and prints figures and targets as Markdown. Exits with 1 if a target is missed."""

import argparse
import sys
from collections.abc import Callable
from operator import itemgetter
from pathlib import Path

from .subjects import ROOT, Command, Figures, Settings, Subject
from .targets import TARGETS, Target, against_jar

Row = list[str]
MISSED = "MISSED"


def print_table(header: Row, rows: list[Row]) -> None:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    for row in [header, ["-" * width for width in widths], *rows]:
        print("|", " | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)), "|")
    print()


def number(value: float | None) -> str:
    return "" if value is None else f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def spread(values: list[float]) -> str:
    return f"{number(min(values))} to {number(max(values))}" if len(values) > 1 else ""


def median(rounds: list[Figures]) -> Figures:
    return sorted(rounds, key=lambda figures: figures.merit)[(len(rounds) - 1) // 2]


def figure_row(subject: Subject, figures: Figures) -> Row:
    cells = [figures.seconds * 1000, figures.megabytes, figures.allocations, figures.rate]
    return [subject.name, *map(number, cells)]


def summary_row(subject: Subject, rounds: list[Figures]) -> Row:
    """The range is that of the rate, or of the time where there is none."""
    return [*figure_row(subject, median(rounds)), spread([each.rate or each.seconds * 1000 for each in rounds])]


def target_row(target: Target, measured: dict[Subject, list[Figures]]) -> Row:
    """The medians are judged. The range is that of the single rounds, each against the same round of its base."""
    base = target.relative_to
    what = f"{target.figure}, times {base.name}'s" if base else target.figure
    row = [target.case.name, what, f"{target.side} {target.bound:g}"]
    if target.case not in measured or (base and base not in measured):
        return [*row, "", "", "not measured"]

    def value(pick: Callable[[list[Figures]], Figures]) -> float:
        own: float = getattr(pick(measured[target.case]), target.figure)
        return own / float(getattr(pick(measured[base]), target.figure)) if base else own

    rounds = [value(itemgetter(at)) for at in range(len(measured[target.case]))]
    return [*row, number(value(median)), spread(rounds), "met" if target.met_by(value(median)) else MISSED]


def measure_in_rounds(subjects: list[Subject], settings: Settings, rounds: int) -> dict[Subject, list[Figures]]:
    """A machine's speed drifts, so both sides of a ratio take turns, and every other round goes backwards."""
    taken: dict[Subject, list[Figures]] = {subject: [] for subject in subjects}
    for round_number in range(1, rounds + 1):
        for subject in subjects if round_number % 2 else reversed(subjects):
            figures = subject.measure(settings)
            taken[subject].append(figures)
            print(f"Round {round_number}:", *filter(None, figure_row(subject, figures)), file=sys.stderr)
    return taken


def arguments() -> argparse.Namespace:
    names = list(dict.fromkeys(target.case.name for target in TARGETS))
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("cases", nargs="*", default=names, help=f"names or their beginnings: {', '.join(names)}")
    parser.add_argument("--no-hadoop", action="store_true", help="leave Hadoop, and the ratios to it, out")
    parser.add_argument("--rounds", type=int, default=3, help="how often each case is measured (default: 3)")
    parser.add_argument("--seconds", type=int, default=12, help="length of a ResourceManager's churn (default: 12)")
    parser.add_argument("--capsched", type=Path, default=ROOT / "build/release/capsched", help="the program to measure")
    parser.add_argument("--baseline-jar", type=Path, help="another build of the plugin, to compare plugin-churn with")
    args = parser.parse_args()
    if args.baseline_jar and not args.baseline_jar.is_file():
        parser.error(f"no such file: {args.baseline_jar}")
    for case in args.cases:
        if not any(name.startswith(case) for name in names):
            parser.error(f"no such case: {case}")
    if min(args.rounds, args.seconds) < 1:
        parser.error("--rounds and --seconds need at least 1")
    return args


def main() -> int:
    args = arguments()
    settings = Settings(args.capsched.resolve(), args.seconds)
    baseline = [against_jar(args.baseline_jar.resolve())] if args.baseline_jar else []
    targets = [target for target in baseline + TARGETS if target.case.name.startswith(tuple(args.cases))]
    wanted = dict.fromkeys(subject for target in targets for subject in (target.case, target.relative_to))
    subjects = [subject for subject in wanted if subject and (isinstance(subject, Command) or not args.no_hadoop)]
    measured = measure_in_rounds(subjects, settings, args.rounds)
    print_table(
        ["Case", "Time, ms", "Peak MB", "Allocations", "Allocations/s", "Range of the rounds"],
        [summary_row(*item) for item in measured.items()],
    )
    rows = [target_row(target, measured) for target in targets]
    print_table(["Case", "Figure", "Target", "Measured", "Range of the rounds", "Result"], rows)
    return 1 if any(row[-1] == MISSED for row in rows) else 0


if __name__ == "__main__":
    sys.exit(main())
