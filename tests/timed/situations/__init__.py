"""Small cases that each show one behaviour of Hadoop. They are compared container for container."""

from ...conformance.cases import Case
from ..cases import PACKS
from . import preemption, scheduling

PACK = PACKS / "situations.jsonl.gz"


def cases() -> list[Case]:
    named = scheduling.SITUATIONS | {f"preempt-{name}": each for name, each in preemption.SITUATIONS.items()}
    return [situation.case(name) for name, situation in named.items()]
