"""Writes a pack of random cases; `record` adds Hadoop's answers."""

import argparse
import fnmatch
from pathlib import Path
from random import Random

from .cases import Case, save
from .families import FAMILIES


def generate(family: str, count: int, seed: str) -> list[Case]:
    """Each case has a seed of its own, so it does not depend on the count."""
    return [
        {"name": f"{family}-{seed}-{i}", "files": FAMILIES[family](Random(f"{family}{seed}-{i}"))} for i in range(count)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("family", help=f"one of {', '.join(FAMILIES)}, or a pattern such as 'steady-*'")
    parser.add_argument("count", type=int, help="of each family")
    parser.add_argument("seed", help="any word")
    parser.add_argument("pack", type=Path, help="the file to write")
    args = parser.parse_args()
    families = fnmatch.filter(FAMILIES, args.family)
    if not families:
        parser.error(f"no such family: {args.family}")
    save(args.pack, [case for family in families for case in generate(family, args.count, args.seed)])


if __name__ == "__main__":
    main()
