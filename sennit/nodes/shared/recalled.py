"""What the behavior store knows of a query. Its branch finds it, and `steer` applies it."""

from dataclasses import dataclass, field
from datetime import datetime

from sennit.core.ids import digest
from sennit.core.types.chunks import Candidate, Chunk, best_first
from sennit.stores.behavior.history import Subject
from sennit.stores.behavior.likeness import PARAPHRASE


@dataclass(frozen=True, slots=True)
class Verdict:
    group: str
    subject: Subject
    chunk: str | None
    """The digest of the one passage that it is about."""
    strength: float
    """From -1 to 1."""
    time: datetime

    @property
    def explicit(self) -> bool:
        """The user said so, for this very question or a paraphrase."""
        return abs(self.strength) >= PARAPHRASE

    def covers(self, chunk: Chunk) -> bool:
        if chunk.group != self.group or self.chunk not in {None, digest(chunk.text)}:
            return False
        return self.subject == Subject(chunk.source)


@dataclass(frozen=True, slots=True)
class Spot:
    concept: str
    found: Candidate
    why: str = ""
    """Empty unless the query asks about studying."""


@dataclass(frozen=True, slots=True)
class Recalled:
    groups: list[str] = field(default_factory=list)
    """Those of the search's groups that have any events."""
    studying: list[str] = field(default_factory=list)
    """Those that have reviews or scores."""
    verdicts: list[Verdict] = field(default_factory=list)
    helpful: list[Candidate] = field(default_factory=list)
    notes: list[Candidate] = field(default_factory=list)
    spots: list[Spot] = field(default_factory=list)

    @property
    def candidates(self) -> list[Candidate]:
        best: dict[str, Candidate] = {}
        for found in best_first([*self.helpful, *self.notes, *(s.found for s in self.spots)]):
            best.setdefault(found.id, found)
        return list(best.values())
