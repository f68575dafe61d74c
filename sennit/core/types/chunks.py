"""The piece of text that is indexed, and the form in which every store returns it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from sennit.core.ids import digest
from sennit.core.types.cards import SourceCard
from sennit.core.types.periods import Period
from sennit.core.types.sources import Fact, Lines, Symbol

ChunkKind = Literal["passage", "code", "fact"]


@dataclass(frozen=True, slots=True)
class Part:
    """Where a block lies in its chunk's text, so that a hit can be cut to a finer grain."""

    start: int
    end: int
    lines: Lines | None = None
    block: str | None = None
    node: str | None = None
    time: datetime | None = None
    speaker: str | None = None
    label: str | None = None
    offset: float | None = None


@dataclass(frozen=True, slots=True)
class Chunk:
    id: str
    group: str
    source: str
    family: str
    """Shared by the chunks of one document, conversation, or history of a fact."""
    kind: ChunkKind
    text: str
    context: str = ""
    terms: str = ""
    """The text's search terms, with a space between them."""
    context_terms: str = ""
    facets: str = ""
    """What filters can match; see `core.filters`."""
    ordinal: int = 0
    before: tuple[str, ...] = ()
    """The ids of its neighbours in the family, nearest first."""
    after: tuple[str, ...] = ()
    parts: tuple[Part, ...] = ()
    record: bool = False
    title: str = ""
    headings: tuple[str, ...] = ()
    lines: Lines | None = None
    page: int | None = None
    label: str | None = None
    path: str | None = None
    url: str | None = None
    media: str | None = None
    offset: float | None = None
    parent: str | None = None
    time: datetime | None = None
    dated: bool = False
    """Its time comes from its content or name, not from when its file was saved."""
    periods: tuple[Period, ...] = ()
    """The times that its text speaks of."""
    speaker: str | None = None
    links: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    metadata: dict[str, Any] = field(default_factory=dict)
    symbols: tuple[Symbol, ...] = ()
    """The definitions that begin here."""
    role: str = ""
    """For code: source, test, example, reexport or legacy."""
    fact: Fact | None = None
    language: str = ""
    """Its language's name; empty for the first, in which any other letters are read."""
    statements: tuple[tuple[int, int], ...] = ()
    """Where in its text a person tells something. Each has a vector of its own."""
    card: SourceCard | None = None

    @property
    def is_turn(self) -> bool:
        """One person's turn in a conversation that comes as a record a turn."""
        return self.record and bool(self.speaker)

    @property
    def length(self) -> int:
        """In terms, with its context."""
        own, context = self.terms, self.context_terms
        return own.count(" ") + context.count(" ") + bool(own) + bool(context)

    @property
    def told(self) -> list[str]:
        return [self.text[start:end] for start, end in self.statements]

    def part_at(self, position: int) -> Part:
        whole = Part(0, len(self.text), time=self.time, speaker=self.speaker)
        return next((part for part in self.parts if part.start <= position < part.end), whole)

    @property
    def embedded(self) -> str:
        return f"{self.context}\n{self.text}" if self.context else self.text

    @property
    def vector_key(self) -> str:
        return digest(self.embedded)

    @property
    def last_time(self) -> datetime | None:
        return max([part.time for part in self.parts if part.time], default=self.time)


@dataclass(slots=True)
class Evidence:
    """A candidate's place in one ranked list."""

    rank: int
    score: float


UNLOADED = Chunk("", "", "", "", "passage", "")


@dataclass(slots=True)
class Candidate:
    """The one currency of a search. Stores fill in `id` and `score`, later nodes the rest.

    None is ever changed. It is not frozen only because a search makes a thousand, and a frozen one
    takes three times as long to make.
    """

    id: str
    score: float
    chunk: Chunk = UNLOADED
    evidence: Mapping[str, Evidence] = field(default_factory=dict)
    """By the name of the list."""
    signals: Mapping[str, float] = field(default_factory=dict)
    """From fusion on, the parts of the score, each under the name of its weight."""
    path: tuple[str, ...] = ()
    """The sources and entities through which the graph reached it."""
    bridge: str = ""
    """The sentence that led here from an earlier hit."""
    odds: float | None = None
    """The cross-encoder's log-odds, if it read this one."""

    def lifted(self, amounts: Mapping[str, float]) -> "Candidate":
        signals = dict(self.signals)
        for name, amount in amounts.items():
            if amount:
                signals[name] = signals.get(name, 0.0) + amount
        score = self.score + sum(amounts.values())
        rest = (self.path, self.bridge, self.odds)
        return Candidate(self.id, score, self.chunk, self.evidence, signals, *rest)


def best_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: (-candidate.score, candidate.id))
