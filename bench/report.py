"""Measures capsched beside Hadoop, and prints its figures as a Markdown table. Exits with 1 if a target is missed."""

import argparse
import sys
from collections.abc import Callable
from operator import itemgetter
from pathlib import Path

from .subjects import ROOT, Figures, Settings, Subject, WithHadoop
from .targets import TARGETS, Target, against_jar, pack_targets

Rounds = dict[Subject, list[Figures]]
MISSED = "**missed**"
# How a figure reads by itself, and as a ratio.
WORDS = {
    "seconds": ("s", "times the time"),
    "speed": ("a second", "times the speed"),
    "rate": ("allocations a second", "times the rate"),
    "megabytes": ("MB", "times the memory"),
    "page_megabytes": ("MB of HTML", "times the size"),
    "least_share": ("of its guarantee for the least served leaf", "times the least share"),
    "lock_ms": ("ms in the write lock", "times the time in the write lock"),
}


def number(value: float | None) -> str:
    return "" if value is None else f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def spread(values: list[float]) -> str:
    least, most = number(min(values)), number(max(values))
    return f" ({least} to {most})" if least != most else ""


def median(rounds: list[Figures]) -> Figures:
    return sorted(rounds, key=lambda figures: figures.merit)[(len(rounds) - 1) // 2]


def figure_cells(figures: Figures) -> list[str]:
    time = f"{number(figures.seconds)} s" if figures.seconds >= 1 else f"{number(figures.seconds * 1000)} ms"
    return [time, f"{figures.megabytes:,.0f} MB" if figures.megabytes else "", number(figures.rate)]


def judge(target: Target, measured: Rounds) -> str:
    """The medians are judged. The range is that of the single rounds, each against the same round of its base."""
    base = target.relative_to
    if base and base not in measured:
        return f"not measured against `{base.name}`"

    def value(pick: Callable[[list[Figures]], Figures]) -> float:
        own: float = getattr(pick(measured[target.case]), target.figure)
        return own / float(getattr(pick(measured[base]), target.figure)) if base else own

    unit, ratio = WORDS[target.figure]
    rounds = [value(itemgetter(at)) for at in range(len(measured[target.case]))]
    what = f"{ratio} of `{base.name}`" if base else unit
    verdict = "met" if target.met_by(value(median)) else MISSED
    return f"{number(value(median))}{spread(rounds)} {what}: {target.side} {target.bound:g}, {verdict}"


def table(targets: list[Target], measured: Rounds) -> str:
    lines = ["| Case | Time | Peak memory | Allocations/s | Against its targets |", "|---|---|---|---|---|"]
    for subject, rounds in measured.items():
        verdicts = "<br>".join(judge(target, measured) for target in targets if target.case == subject)
        cells = [f"`{subject.name}`", *figure_cells(median(rounds)), verdicts]
        lines.append("|" + "".join(f" {cell} |" if cell else " |" for cell in cells))
    return "\n".join(lines)


def measure_in_rounds(subjects: list[Subject], settings: Settings, rounds: int) -> Rounds:
    """A machine's speed drifts, so both sides of a ratio take turns, and every other round goes backwards."""
    taken: Rounds = {subject: [] for subject in subjects}
    for round_number in range(1, rounds + 1):
        for subject in subjects if round_number % 2 else reversed(subjects):
            figures = subject.measure(settings)
            taken[subject].append(figures)
            print(f"Round {round_number}:", subject.name, *filter(None, figure_cells(figures)), file=sys.stderr)
    return taken


def arguments() -> argparse.Namespace:
    names = list(dict.fromkeys(target.case.name for target in TARGETS))
    groups = ", ".join(dict.fromkeys(name.split("-")[0] for name in names))
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("cases", nargs="*", default=names, help=f"names of cases, or their beginnings: {groups}")
    parser.add_argument("--no-hadoop", action="store_true", help="leave Hadoop, and the ratios to it, out")
    parser.add_argument("--rounds", type=int, default=3, help="how often each case is measured (default: 3)")
    parser.add_argument("--seconds", type=int, default=12, help="length of a ResourceManager's churn (default: 12)")
    parser.add_argument("--capsched", type=Path, default=ROOT / "build/release/capsched", help="the program to measure")
    parser.add_argument("--baseline-jar", type=Path, help="another build of the plugin, to compare plugin-churn with")
    parser.add_argument("--goals", type=Path, help="a pack of days with policies, to time tune on instead of the cases")
    args = parser.parse_args()
    for file in (args.baseline_jar, args.goals):
        if file and not file.is_file():
            parser.error(f"no such file: {file}")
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
    if args.goals:
        targets = pack_targets(args.goals)
    wanted = dict.fromkeys(subject for target in targets for subject in (target.relative_to, target.case))
    subjects = [subject for subject in wanted if subject and not (args.no_hadoop and isinstance(subject, WithHadoop))]
    figures = table(targets, measure_in_rounds(subjects, settings, args.rounds))
    print(figures)
    return 1 if MISSED in figures else 0


if __name__ == "__main__":
    sys.exit(main())
