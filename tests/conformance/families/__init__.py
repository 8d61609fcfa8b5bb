"""Generators of random cases. A family draws one case's files from a seeded source."""

from collections.abc import Callable
from functools import partial
from random import Random

from ..cases import Files
from . import changes, creation, older, placement, slips, steady, trees

FAMILIES: dict[str, Callable[[Random], Files]] = {
    "legacy": trees.legacy,
    "mixed": trees.mixed,
    "slips": slips.slips,
    "refresh": changes.refresh,
    "reload": changes.reload,
    "placement": placement.placement,
    "creation": creation.creation,
    "older-trees": older.trees,
    "older-placement": older.placement,
    "older-refresh": older.refresh,
    "steady": partial(steady.steady, features=[]),
    **{f"steady-{feature.__name__}": partial(steady.steady, features=[feature]) for feature in steady.FEATURES},
    "steady-pair": steady.steady_pair,
}
