"""Cards and schedules as Obsidian's Spaced Repetition plug-in writes them in a note."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, tzinfo
from itertools import islice
from typing import Any

from sennit.core.ids import digest
from sennit.core.types.cards import Mark, Sibling, SourceCard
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
_MAX_SIBLINGS = 50
_GAP = "…"
_OPTIONS = r"(?:\^\[(?P<hint>[^\[\]\n]+)\])?(?:\[\^(?P<order>\d{1,4}|[ash]+)\])?"
_CLOZE = re.compile(rf"(?P<answer>==[^=\n]+==){_OPTIONS}")
_OTHER_CLOZE = re.compile(rf"(?P<answer>\*\*[^*\n]+\*\*|\{{\{{[^{{}}\n]+\}}\}}){_OPTIONS}")
"""These are clozes only by a setting, which a schedule after them gives away."""
_NOT_ASKED = re.compile(rf"^\s*(?:[-*+>]|\d+[.)]) |#{DECK_TAG}\S*| \^[\w-]+\s*$")
_BREAK = re.compile(r"\s*$|#{1,6} ")


@dataclass(frozen=True, slots=True)
class Flashcard:
    card: SourceCard
    start: int
    end: int
    """Lines, as a slice takes them."""
    marks: tuple[Mark, ...]


def is_deck(tags: Sequence[str], text: str) -> bool:
    """Elsewhere `::` is a Dataview field, and `==` a highlight."""
    tagged = any(tag.casefold().partition("/")[0] == DECK_TAG for tag in tags)
    return tagged or SCHEDULE_OPENING in text


def find_flashcards(written: list[str], prose: list[str], zone: tzinfo) -> list[Flashcard]:
    """`prose` is the `written` lines without their comments and code blocks."""
    found, taken = [], set()
    for start, end in _paragraphs(written, prose):
        for first, last, questions in _cards(written, prose, start, end):
            comments = "".join(line.partition(SCHEDULE_OPENING)[2] for line in written[first:last])
            schedules, sides, marks = _SCHEDULE.findall(f":{comments}"), [], []
            for place, asked in enumerate(questions):
                if not (question := " ".join(as_shown(_NOT_ASKED.sub("", asked)).split())):
                    continue
                if (name := digest(question, size=6)) in taken:
                    name = digest(question, prose[first:last], first, place, size=6)
                taken.add(name)
                sides.append(Sibling(name, _shortened(question)))
                # The plug-in writes one schedule for each side or gap, in their order.
                marks += [_mark(name, due, days, zone) for due, days in schedules[place:][:1]]
            if sides:
                card = SourceCard(sides[0].id, sides[0].name, flash=True, siblings=tuple(sides[1:]))
                found.append(Flashcard(card, first, last, tuple(filter(None, marks))))
    return found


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
) -> Iterator[tuple[int, int, list[str]]]:
    """Each one's lines, and a question for each of its sides or gaps."""
    lines = prose[start:end]
    if cut := next((n for n, line in enumerate(lines) if line.strip() in _SEPARATORS), 0):
        sides = ["\n".join(lines[:cut]), "\n".join(lines[cut + 1 :])]
        yield start, end, sides if lines[cut].strip() == "??" else sides[:1]
        return
    masked = [_INLINE_CODE.sub(lambda code: " " * len(code[0]), line) for line in lines]
    inline = [(n, line.index("::")) for n, line in enumerate(masked, start) if "::" in line]
    for number, column in inline:
        has_schedule = number + 1 < end and written[number + 1].lstrip().startswith(
            SCHEDULE_OPENING
        )
        front, back = prose[number][:column], prose[number][column + 2 :]
        yield number, number + 1 + has_schedule, [front, back[1:]] if back[:1] == ":" else [front]
    if lines and not inline:
        scheduled = SCHEDULE_OPENING in written[end - 1]
        for cloze in (_CLOZE, _OTHER_CLOZE) if scheduled else (_CLOZE,):
            if gaps := list(islice(cloze.finditer("\n".join(masked)), _MAX_SIBLINGS)):
                yield start, end, [_asking("\n".join(lines), gaps, each) for each in _plans(gaps)]
                return


def _plans(gaps: Sequence[re.Match[str]]) -> list[list[str]]:
    """For each card of a cloze, what it does with each gap: `a`sk, `s`how or `h`ide."""
    orders = [gap["order"] or "" for gap in gaps]
    if count := max((len(order) for order in orders if order.isalpha()), default=0):
        spelt = [(order * order.isalpha()).ljust(count, "s") for order in orders]
        return [[order[n] for order in spelt] for n in range(min(count, _MAX_SIBLINGS))]
    numbers = [int(order or 0) for order in orders] if any(orders) else range(1, len(gaps) + 1)
    return [["a" if own == n else "s" for own in numbers] for n in sorted(set(numbers) - {0})]


def _asking(text: str, gaps: Sequence[re.Match[str]], plan: Sequence[str]) -> str:
    for gap, action in reversed(list(zip(gaps, plan, strict=True))):
        hint = f"{_GAP} ({text[slice(*gap.span('hint'))]})" if gap["hint"] else _GAP
        answer = text[gap.start() + 2 : gap.end("answer") - 2]
        text = text[: gap.start()] + {"a": hint, "h": "_", "s": answer}[action] + text[gap.end() :]
    return text


def _shortened(question: str) -> str:
    """A long cloze keeps the words around its gap."""
    start = min(question.find(_GAP) - LONGEST_HEADING // 2, len(question) - LONGEST_HEADING)
    return question[max(start, 0) :][:LONGEST_HEADING]


def _mark(card: str | None, due: str, interval: str, zone: tzinfo) -> Mark | None:
    for form in ("%Y-%m-%d", "%d-%m-%Y") if due != _NEVER_REVIEWED else ():
        with suppress(ValueError, OverflowError):
            day = datetime.strptime(due[:10], form).replace(tzinfo=zone)
            days = min(max(1, round(float(interval))), _MAX_INTERVAL)
            if day.year - days // 365 > 1971 and day.year < 3000:
                return Mark(card, due=day, interval=days)
    return None
