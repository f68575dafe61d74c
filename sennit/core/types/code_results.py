"""What `references`, `definitions`, `outline` and `duplicates` return."""

from dataclasses import dataclass
from typing import Literal

from sennit.core.types.plain import Plain
from sennit.core.types.sources import Symbol


@dataclass(frozen=True, slots=True)
class Defined(Plain):
    source: str
    path: str | None
    group: str
    symbol: Symbol


@dataclass(frozen=True, slots=True)
class Site(Plain):
    """A line that has a name in it."""

    source: str
    path: str | None
    group: str
    line: int
    text: str
    within: str
    """The qualified name of the enclosing definition; empty at the top of a file."""
    kind: Literal["calls", "inherits", "uses", "imports", "mentions"]
    """`mentions` is any other spelling: in a comment or a string, or as a local name."""
    resolved: bool
    """It is known to mean one of the definitions."""


@dataclass(frozen=True, slots=True)
class References(Plain):
    name: str
    definitions: list[Defined]
    sites: list[Site]
    """One page of them. The resolved ones come first, and mentions last."""
    total: int
    resolved: int
    """How many of the total are resolved."""
    offset: int
    next_offset: int | None
    """None on the last page."""
    nearest: list[str]
    """If it is defined nowhere, the defined names that are most like it."""


@dataclass(frozen=True, slots=True)
class Duplicates(Plain):
    """Functions of which each is a near copy of another."""

    definitions: list[Defined]
    likeness: float
    """The least among those pairs; 1 where only variables, comments and layout differ."""


@dataclass(frozen=True, slots=True)
class CodeOutline(Plain):
    text: str
    tokens: int
    definitions: list[Defined]
    """Those that `text` shows, the most used first."""
    total: int
