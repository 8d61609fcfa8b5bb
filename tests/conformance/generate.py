"""Writes a pack of random cases; `record` adds Hadoop's answers."""

import argparse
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
    parser.add_argument("family", choices=FAMILIES)
    parser.add_argument("count", type=int)
    parser.add_argument("seed", help="any word")
    parser.add_argument("pack", type=Path, help="the file to write")
    args = parser.parse_args()
    save(args.pack, generate(args.family, args.count, args.seed))


if __name__ == "__main__":
    main()
