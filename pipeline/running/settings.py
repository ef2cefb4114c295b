"""What `nerbeam run` and `nerbeam resolve` were asked to do."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..beam_options import BeamChoice
from ..graph import TagPass
from ..scoring.gold import Labels


@dataclass(frozen=True, kw_only=True)
class ResolveSettings:
    output: str
    beam: BeamChoice
    workers: int | None
    wave_units: int
    bases: Sequence[str] | None
    """None for those that the folder remembers."""
    corrections: str | None
    """None for the file that the folder remembers, and empty for no file."""


@dataclass(frozen=True, kw_only=True)
class RunSettings(ResolveSettings):
    inputs: Sequence[str]
    tag_pass: TagPass
    input_root: str | None
    reprocess: bool
    on_duplicate: str
    prune: bool
    poll_seconds: float
    commit_seconds: float
    max_rejects: float
    settle_seconds: float | None
    """With `--watch`, how long a file must stay unchanged. None for a single run."""
    gold: Sequence[Path]
    labels: Labels
    min_f1: float | None
