"""The parts of a file that are found and reviewed by themselves: canvas cards and flash cards."""

from dataclasses import dataclass, replace
from datetime import datetime

COLORS = {"1": "red", "2": "orange", "3": "yellow", "4": "green", "5": "cyan", "6": "purple"}
"""JSON Canvas's presets. Any other colour is written in hex."""
BOARD_PREFIX = "sennit-"
"""Begins the id of each node that Sennit puts on a review board."""
ABOUT_MARK = "<!--sennit "
"""Opens the comment that says, as a query string, what a board's card stands for."""


def color_name(written: str) -> str:
    return COLORS.get(written.strip(), written.strip().lower())


@dataclass(frozen=True, slots=True)
class CardEdge:
    card: str
    """The id of the card at the other end."""
    name: str
    label: str | None
    outgoing: bool


@dataclass(frozen=True, slots=True)
class Sibling:
    id: str
    name: str


@dataclass(frozen=True, slots=True)
class SourceCard:
    id: str
    """`SOURCE#ID` names the card to `review` and `record`."""
    name: str
    """A canvas card's first line, or a flash card's question."""
    color: str | None = None
    group: str | None = None
    """The label of the innermost group around it."""
    edges: tuple[CardEdge, ...] = ()
    flash: bool = False
    """Its text gives away the answer to its name."""
    siblings: tuple[Sibling, ...] = ()
    """The other cards that the same text makes: its reverse, or a cloze's other gaps."""

    def with_siblings(self) -> list["SourceCard"]:
        every = (Sibling(self.id, self.name), *self.siblings)
        return [
            replace(self, id=own.id, name=own.name, siblings=every[:n] + every[n + 1 :])
            for n, own in enumerate(every)
        ]


@dataclass(frozen=True, slots=True)
class Mark:
    """What a file says of how well something is known: a colour, or a plug-in's schedule."""

    card: str | None = None
    """None is the whole source."""
    color: str | None = None
    due: datetime | None = None
    interval: int = 0
    """Days from the last review to `due`."""
    about: dict[str, str] | None = None
    """On a review board, what the card stands for: a `source` and its `card`, or a `concept`."""
