"""Generators of random cases. A family draws one case's files from a seeded source."""

from collections.abc import Callable
from random import Random

from ..cases import Files
from . import changes, placement, slips, steady, trees

FAMILIES: dict[str, Callable[[Random], Files]] = {
    "legacy": trees.legacy,
    "mixed": trees.mixed,
    "slips": slips.slips,
    "refresh": changes.refresh,
    "reload": changes.reload,
    "placement": placement.placement,
    "steady": steady.steady,
}
