"""What a search and a question return."""

import html
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from sennit.core.config.options import Disclosure
from sennit.core.lines import one_line
from sennit.core.types.cards import SourceCard
from sennit.core.types.chunks import ChunkKind
from sennit.core.types.labels import clock
from sennit.core.types.plain import Plain, frame, html_table
from sennit.core.types.sources import Fact, Lines, Symbol


@dataclass(frozen=True, slots=True)
class Hit(Plain):
    id: str
    kind: ChunkKind
    source: str
    text: str
    score: float = 0.0
    stores: tuple[str, ...] = ()
    citation: int | None = None
    """Its number in `context`, or None if the budget left it out."""
    group: str = ""
    title: str = ""
    headings: tuple[str, ...] = ()
    lines: Lines | None = None
    page: int | None = None
    path: str | None = None
    url: str | None = None
    media: str | None = None
    """The image, sound or video that the text stands for."""
    offset: float | None = None
    """Seconds into the media."""
    parent: str | None = None
    node: str | None = None
    block: str | None = None
    time: datetime | None = None
    speaker: str | None = None
    metadata: dict[str, Any] = field(default_factory=dict)
    before: str = ""
    """The text that comes before it, when `neighbors` asks for that."""
    after: str = ""
    fact: Fact | None = None
    concept: str | None = None
    """What it is grouped under, when `order` is `concept`."""
    symbol: Symbol | None = None
    """Of the definitions that begin in it, the one that the query names, else the first. In a
    later part of a long definition, that definition."""
    disclosure: Disclosure | None = None
    """How much of this code `context` shows. `text` is always whole."""
    dependency_of: str | None = None
    """The id of the hit that needs this definition."""
    weak: bool = False
    """With `recall`: it matches the query only weakly."""
    updates: str | None = None
    """With `recall`: the id of an earlier statement on the same matter."""
    label: str | None = None
    """The part of its source that holds it, such as `slide 4` or `Sheet1 rows 3-9`."""
    card: SourceCard | None = None
    """The canvas card or flash card that it is."""
    study: str | None = None
    """For a question about studying: its last rating or score, due date and notes on mistakes."""

    @property
    def place(self) -> str:
        """The source with its label, page, lines or time, as a citation gives it."""
        source, label = one_line(self.source), one_line(self.label or "")
        if label or self.page:
            page = f"p.{self.page}" if self.page else ""
            return " ".join(filter(None, (source, label, page)))
        if not self.lines:
            return source if self.offset is None else f"{source} at {clock(self.offset)}"
        first, last = self.lines
        return f"{source}:{first}" if first == last else f"{source}:{first}-{last}"


@dataclass(frozen=True, slots=True)
class SearchResult(Plain):
    query: str
    context: str
    tokens: int
    hits: list[Hit]
    dependencies: list[Hit]
    """Definitions that strong code hits use. They do not count toward `k`."""
    confidence: float
    """From 0 to 1: how likely the hits are to answer the query."""
    found: bool
    """False when nothing relevant turned up. `hits` then holds the nearest misses, if any."""
    warnings: list[str]
    trace: dict[str, Any]

    def to_frame(self) -> Any:
        """The hits as a pandas data frame."""
        return frame([hit.to_dict() for hit in self.hits])

    def _repr_html_(self) -> str:
        rows = [
            (hit.citation or "", hit.place, f"{hit.score:.2f}", ", ".join(hit.stores), hit.text)
            for hit in self.hits
        ]
        summary = f"{self.tokens} tokens, confidence {self.confidence:.2f}"
        notes = "".join(f"<p>{html.escape(note)}</p>" for note in (summary, *self.warnings))
        table = html_table(("", "Source", "Score", "Stores", "Text"), rows)
        return f"<p><b>{html.escape(self.query)}</b></p>{notes}{table}"


@dataclass(frozen=True, slots=True)
class Answer(Plain):
    text: str
    citations: list[Hit]
    """The hits that the text cites. `[2]` stands for those whose `citation` is 2."""
    warnings: list[str]
    quoted: bool
    """The text is sentences from the hits, because no LLM is set or it failed."""
    result: SearchResult
    """The search behind it. Its `query` is the question, made to stand alone."""

    def _repr_html_(self) -> str:
        sources = [(f"[{hit.citation}]", hit.place) for hit in self.citations]
        notes = [("Warning", warning) for warning in self.warnings]
        return html_table(("", "Answer"), [("", self.text), *sources, *notes])
