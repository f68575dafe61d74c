"""What indexing and upkeep report."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from datetime import datetime
from typing import Any

from sennit.core.types.plain import Plain

Progress = Callable[[str, int, int], None]
"""Called with a step's name, how much of it is done, and its total."""


@dataclass(frozen=True, slots=True)
class Skipped(Plain):
    source: str
    reason: str


@dataclass(slots=True)
class Spending(Plain):
    """Use of hosted models. `input_tokens` leaves out cached ones."""

    calls: int = 0
    cost: float = 0.0
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    cache_hit_rate: float = 0.0
    """The share of the prompts' tokens that were read from the provider's cache."""

    def __post_init__(self) -> None:
        prompts = self.input_tokens + self.cache_read_tokens + self.cache_write_tokens
        self.cache_hit_rate = self.cache_read_tokens / prompts if prompts else 0.0


@dataclass(slots=True)
class IndexReport(Plain):
    """Counts are of sources, except `embedded`, which counts chunks."""

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    moved: int = 0
    removed: int = 0
    embedded: int = 0
    expired: int = 0
    skipped: list[Skipped] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    seconds: dict[str, float] = field(default_factory=dict)
    """By step."""
    spending: Spending = field(default_factory=Spending)


@dataclass(frozen=True, slots=True)
class SourceInfo(Plain):
    source: str
    group: str
    kind: str
    title: str
    time: datetime | None
    parent: str | None
    path: str | None
    _: KW_ONLY
    speaker: str | None = None
    """If one person said all of it."""
    opening: str = ""
    """Its first words, on one line."""
    expires: datetime | None = None


@dataclass(frozen=True, slots=True)
class Listing(Plain):
    sources: list[SourceInfo]
    """One page of those that match."""
    total: int
    labels: dict[str, list[tuple[str, int]]]
    """The commonest `kinds`, `folders`, `tags`, `people` and `parents`, with their counts."""
    counted: int
    """The labels are those of this many, from the first match on."""


@dataclass(frozen=True, slots=True)
class Echo(Plain):
    """A turn that stays, though it has rare words of one that was forgotten."""

    id: str
    """What `get` and `forget` take."""
    source: str
    speaker: str | None
    time: datetime | None
    words: tuple[str, ...]


@dataclass(slots=True)
class ForgetReport(IndexReport):
    forgotten: list[SourceInfo] = field(default_factory=list)
    """Each source, and each turn of a chat log, that went; in a dry run, that would go."""
    echoes: list[Echo] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Document(SourceInfo):
    """A stored source, or one hit of it, in full."""

    text: str
    tags: tuple[str, ...]
    metadata: dict[str, Any]
    lines: tuple[int, int] | None = None


@dataclass(frozen=True, slots=True)
class Status(Plain):
    home: str
    format: int
    groups: dict[str, int]
    """Sources by group."""
    sources: int
    chunks: int
    entities: int | None
    """None when the graph cannot be reached."""
    edges: int | None
    events: int
    embedder: str
    vector_sets: list[str]
    pending: dict[str, int]
    """Work that the next run will finish, by step."""
    skipped: list[Skipped]
    spending: Spending
    cache_hit_rate: float
    """Of this process's searches."""
    warnings: list[str]


@dataclass(frozen=True, slots=True)
class Statement(Plain):
    """Something that a person said, in their own words."""

    text: str
    speaker: str
    time: datetime | None
    source: str
    group: str
    standing: bool
    """It is a taste, a constraint or an instruction, which holds until further notice."""
    id: str = ""
    """Its turn, as `get` and `forget` take it."""
