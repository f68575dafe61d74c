"""Cards and schedules as Obsidian's Spaced Repetition plug-in writes them in a note."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import Any

from sennit.core.ids import digest
from sennit.core.types.cards import Mark, SourceCard
from sennit.readers.shared.links import as_shown
from sennit.readers.shared.names import LONGEST_HEADING

DECK_TAG = "flashcards"
SCHEDULE_OPENING = "<!--SR:"
_NEVER_REVIEWED = "2000-01-01"
"""The plug-in's date for a card whose sibling alone has been reviewed."""
_MAX_INTERVAL = 36_525
_SCHEDULE = re.compile(r"[!:]([\d-]{10}),(\d{1,5})(?:\.\d+)?,\d")
_SEPARATORS = frozenset({"?", "??"})
_INLINE_CODE = re.compile(r"`[^`\n]*`")
_CLOZE = re.compile(r"==[^=\n]+==")
_OTHER_CLOZE = re.compile(r"\*\*[^*\n]+\*\*|\{\{[^{}\n]+\}\}")
"""These are clozes only by a setting, which a schedule after them gives away."""
_NOT_ASKED = re.compile(rf"^\s*(?:[-*+>]|\d+[.)]) |#{DECK_TAG}\S*")
_BREAK = re.compile(r"\s*$|#{1,6} ")


@dataclass(frozen=True, slots=True)
class Flashcard:
    card: SourceCard
    start: int
    end: int
    """Lines, as a slice takes them."""
    mark: Mark | None


def is_deck(tags: Sequence[str], text: str) -> bool:
    """Elsewhere `::` is a Dataview field, and `==` a highlight."""
    tagged = any(tag.casefold().partition("/")[0] == DECK_TAG for tag in tags)
    return tagged or SCHEDULE_OPENING in text


def find_flashcards(written: list[str], prose: list[str], zone: tzinfo) -> list[Flashcard]:
    """`prose` is the `written` lines without their comments and code blocks."""
    found: dict[str, Flashcard] = {}
    for start, end in _paragraphs(written, prose):
        for first, last, asked in _cards(written, prose, start, end):
            if not (question := " ".join(as_shown(_NOT_ASKED.sub("", asked)).split())):
                continue
            name = digest(question, size=6)
            name = digest(question, prose[first:last], first, size=6) if name in found else name
            card = SourceCard(name, question[:LONGEST_HEADING], flash=True)
            comments = "".join(line.partition(SCHEDULE_OPENING)[2] for line in written[first:last])
            marks = (
                _mark(name, due, days, zone) for due, days in _SCHEDULE.findall(f":{comments}")
            )
            # A reversed card, or one with several clozes, is due when its first side is.
            mark = min(filter(None, marks), key=lambda mark: str(mark.due), default=None)
            found[name] = Flashcard(card, first, last, mark)
    return list(found.values())


def note_schedule(properties: Mapping[str, Any], zone: tzinfo) -> Mark | None:
    """That of a note which is reviewed whole."""
    return _mark(None, str(properties.get("sr-due")), str(properties.get("sr-interval")), zone)


def _paragraphs(written: list[str], prose: list[str]) -> Iterator[tuple[int, int]]:
    start, fenced = 0, False
    for number, line in enumerate(written):
        fenced ^= line.lstrip().startswith(("```", "~~~"))
        if not fenced and _BREAK.match(line):
            yield start, number
            start = number + 1
        elif not fenced and SCHEDULE_OPENING in line:
            yield start, number + 1
            start = number + 1
    yield start, len(prose)


def _cards(
    written: list[str], prose: list[str], start: int, end: int
) -> Iterator[tuple[int, int, str]]:
    """Each one's lines and question."""
    lines = prose[start:end]
    if cut := next((n for n, line in enumerate(lines) if line.strip() in _SEPARATORS), 0):
        yield start, end, "\n".join(lines[:cut])
        return
    masked = [_INLINE_CODE.sub(lambda code: " " * len(code[0]), line) for line in lines]
    inline = [(n, line.index("::")) for n, line in enumerate(masked, start) if "::" in line]
    for number, column in inline:
        has_schedule = number + 1 < end and written[number + 1].lstrip().startswith(
            SCHEDULE_OPENING
        )
        yield number, number + 1 + has_schedule, prose[number][:column]
    if lines and not inline:
        scheduled = SCHEDULE_OPENING in written[end - 1]
        for cloze in (_CLOZE, _OTHER_CLOZE) if scheduled else (_CLOZE,):
            if any(map(cloze.search, masked)):
                yield start, end, cloze.sub("…", "\n".join(lines))
                return


def _mark(card: str | None, due: str, interval: str, zone: tzinfo) -> Mark | None:
    for form in ("%Y-%m-%d", "%d-%m-%Y") if due != _NEVER_REVIEWED else ():
        with suppress(ValueError, OverflowError):
            day = datetime.strptime(due[:10], form).replace(tzinfo=zone)
            days = min(max(1, round(float(interval))), _MAX_INTERVAL)
            if day.year - days // 365 > 1971 and day.year < 3000:
                return Mark(card, due=day, interval=days)
    return None
