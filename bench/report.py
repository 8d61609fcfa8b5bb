"""Measures capsched beside Hadoop, and prints figures and targets as Markdown. Exits with 1 if a target is missed."""

import argparse
import sys
from pathlib import Path

from .subjects import ROOT, Command, Figures, Settings, Subject
from .targets import TARGETS, Target

Row = list[str]
MISSED = "MISSED"


def print_table(header: Row, rows: list[Row]) -> None:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    for row in [header, ["-" * width for width in widths], *rows]:
        print("|", " | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)), "|")
    print()


def number(value: float | None) -> str:
    return "" if value is None else f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def figure_row(subject: Subject, figures: Figures) -> Row:
    cells = [figures.seconds * 1000, figures.megabytes, figures.allocations, figures.rate]
    return [subject.name, *map(number, cells)]


def target_row(target: Target, measured: dict[Subject, Figures]) -> Row:
    base = target.relative_to
    what = f"{target.figure}, times {base.name}'s" if base else target.figure
    row = [target.case.name, what, f"{target.side} {target.bound:g}"]
    if base and base not in measured:
        return [*row, "", "not measured"]
    value = getattr(measured[target.case], target.figure) / (getattr(measured[base], target.figure) if base else 1)
    return [*row, number(value), "met" if target.met_by(value) else MISSED]


def arguments() -> argparse.Namespace:
    names = list(dict.fromkeys(target.case.name for target in TARGETS))
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("cases", nargs="*", default=names, help=f"names or their beginnings: {', '.join(names)}")
    parser.add_argument("--no-hadoop", action="store_true", help="leave Hadoop, and the ratios to it, out")
    parser.add_argument("--runs", type=int, default=9, help="timed runs of each capsched case (default: 9)")
    parser.add_argument("--seconds", type=int, default=12, help="length of Hadoop's churn (default: 12)")
    parser.add_argument("--capsched", type=Path, default=ROOT / "build/release/capsched", help="the program to measure")
    args = parser.parse_args()
    for case in args.cases:
        if not any(name.startswith(case) for name in names):
            parser.error(f"no such case: {case}")
    if min(args.runs, args.seconds) < 1:
        parser.error("--runs and --seconds need at least 1")
    return args


def main() -> int:
    args = arguments()
    settings = Settings(args.capsched.resolve(), args.runs, args.seconds)
    targets = [target for target in TARGETS if target.case.name.startswith(tuple(args.cases))]
    measured: dict[Subject, Figures] = {}
    for subject in (subject for target in targets for subject in (target.case, target.relative_to)):
        if subject and subject not in measured and (isinstance(subject, Command) or not args.no_hadoop):
            print(f"Measuring {subject.name}", file=sys.stderr)
            measured[subject] = subject.measure(settings)
    print_table(
        ["Case", "Wall ms", "Peak MB", "Allocations", "Allocations/s"], [figure_row(*item) for item in measured.items()]
    )
    rows = [target_row(target, measured) for target in targets]
    print_table(["Case", "Figure", "Target", "Measured", "Result"], rows)
    return 1 if any(row[-1] == MISSED for row in rows) else 0


if __name__ == "__main__":
    sys.exit(main())
