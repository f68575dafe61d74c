"""What a language tells the finder. Patterns see text whose ASCII letters are in lower case."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sennit.text.languages.time_windows import Window

Match = re.Match[str]
Side = Literal["since", "after", "before", "until"]


@dataclass(frozen=True, slots=True)
class Rule:
    pattern: str
    read: Callable[[Match, datetime], Window | None]
    hint: str
    """A cheap pattern that every match contains; most text is spared the full one."""
    cue: str = ""
    """What must stand before a match that could be something else ("2021", "May")."""


@dataclass(frozen=True, slots=True)
class Modifier:
    """Words next to a date that pick a part of it, or a time near it."""

    pattern: str
    apply: Callable[[Match, Window], Window | None]
    follows: bool = False


@dataclass(frozen=True, slots=True)
class Opener:
    """A word that leaves one side of the period open."""

    pattern: str
    side: Side
    follows: bool = False


@dataclass(frozen=True, slots=True)
class Grammar:
    rules: tuple[Rule, ...]
    modifiers: tuple[Modifier, ...] = ()
    openers: tuple[Opener, ...] = ()
    ranges: tuple[tuple[str, str], ...] = ()
    """What stands before a range, and what between its ends."""
    vetoes: Callable[[str, Match], bool] = lambda _text, _match: False
    """Whether the text as written, case and all, shows that a match is no date."""
