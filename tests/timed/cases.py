"""A timed case has `played`: for each of SEEDS, when Hadoop started and finished each application."""

from pathlib import Path

from ..conformance.cases import NEWEST_HADOOP, Case, Files, load

PACKS = Path(__file__).resolve().parent / "packs"
SEEDS = (1, 2)
CHANGED = "changed/"
LOG = "rm.log"
PLAY_OPTIONS = "play.json"


def load_timed(pack: Path) -> list[Case]:
    """A case that does not say otherwise is of the newest Hadoop, and of the family that its name starts with."""
    return [{"hadoop": NEWEST_HADOOP, "family": case["name"].split("-")[0], **case} for case in load(pack)]


def is_changed(case: Case) -> bool:
    """Such a case is predicted for its second configuration, from the log of a run under the first."""
    return f"{CHANGED}capacity-scheduler.xml" in case["files"]


def to_predict(case: Case) -> Files:
    files: Files = case["files"]
    return files | {name.removeprefix(CHANGED): file for name, file in files.items() if name.startswith(CHANGED)}
