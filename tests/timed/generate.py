"""Writes a pack of random workloads that run through time; `record` adds Hadoop's answers."""

import argparse
import fnmatch
from pathlib import Path
from random import Random

from ..conformance.cases import NEWEST_HADOOP, Case, save
from .day import HALF_HOUR, HOUR, Scale
from .families import FAMILIES


def generate(family: str, count: int, seed: str, scale: Scale, hadoop: str) -> list[Case]:
    """Each case has a seed of its own, so it does not depend on the count."""
    names = [f"{family}-{seed}-{i}" for i in range(count)]
    return [
        {"name": name, "family": family, "hadoop": hadoop, "files": FAMILIES[family].draw(Random(name), scale)}
        for name in names
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("family", help=f"one of {', '.join(FAMILIES)}, or a pattern such as 'preempt-*'")
    parser.add_argument("count", type=int, help="of each family")
    parser.add_argument("seed", help="any word")
    parser.add_argument("pack", type=Path, help="the file to write")
    parser.add_argument("--hadoop", default=NEWEST_HADOOP, help="the version to record them on")
    parser.add_argument("--hour", action="store_true", help="an hour on 10 to 24 nodes, not half of one on 7 to 10")
    args = parser.parse_args()
    families = fnmatch.filter(FAMILIES, args.family)
    if not families:
        parser.error(f"no such family: {args.family}")
    scale = HOUR if args.hour else HALF_HOUR
    save(args.pack, [case for name in families for case in generate(name, args.count, args.seed, scale, args.hadoop)])


if __name__ == "__main__":
    main()
