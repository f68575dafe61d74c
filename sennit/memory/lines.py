"""Remembered turns as a prompt shows them: a line each, in the order in which they were said."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from sennit.core.lines import one_line, without_citation_lines
from sennit.core.types.chunks import Candidate
from sennit.core.types.filters import seconds
from sennit.core.types.results import Hit
from sennit.nodes.pack.hits import whole_hit, with_own_id
from sennit.nodes.pack.layout import ELLIPSIS
from sennit.text.matching import best_window
from sennit.text.terms import terms

WHOLE_TURN_CHARS = 600  # Of a longer turn, only what bears on the query is shown.
WEAK = "(weak match)"
NOTHING_SURE = "Nothing in memory clearly matches; what follows may be unrelated."


@dataclass(frozen=True, slots=True)
class Line:
    found: Candidate
    text: str
    start: int = 0
    """Where the text begins in its chunk."""
    weak: bool = False
    updates: str | None = None

    @property
    def speaker(self) -> str:
        return self.found.chunk.part_at(self.start).speaker or ""

    @property
    def time(self) -> datetime | None:
        return self.found.chunk.part_at(self.start).time or self.found.chunk.time

    @property
    def wording(self) -> tuple[str, ...]:
        """What its repetitions share."""
        return (self.found.chunk.group, self.speaker, *(terms(self.text) or [self.text]))

    def hit(self, citation: int, stores: Sequence[str]) -> Hit:
        chunk = self.found.chunk
        whole = replace(whole_hit(chunk, self.found.score, stores), citation=citation)
        if not chunk.is_turn:
            whole = replace(whole, text=self.text, speaker=self.speaker, time=self.time)
        return with_own_id(replace(whole, weak=self.weak, updates=self.updates), chunk)


def line_of(found: Candidate, rarity: Mapping[str, float], statement: int | None = None) -> Line:
    """`statement` is the one that matched best, which a long turn is shown around."""
    text = found.chunk.text
    if len(text) <= WHOLE_TURN_CHARS and found.chunk.is_turn:
        return Line(found, text)
    if statement is None:
        start, end = best_window(rarity, text, WHOLE_TURN_CHARS)
    else:
        spans = found.chunk.statements
        start, end = spans[statement]
        for first, last in spans if found.chunk.is_turn else ():
            if max(end, last) - min(start, first) <= WHOLE_TURN_CHARS:
                start, end = min(start, first), max(end, last)
    end = min(end, start + WHOLE_TURN_CHARS)
    cut = found.chunk.is_turn
    shown = ELLIPSIS * (cut and start > 0) + text[start:end].strip()
    return Line(found, shown + ELLIPSIS * (cut and end < len(text)), start)


def in_time_order(lines: Sequence[Line]) -> list[Line]:
    return sorted(lines, key=lambda line: (seconds(line.time), line.found.chunk.ordinal))


def heading(now: datetime, *, found: bool, said: bool) -> str:
    notes = [f"Today is {now:%A %Y-%m-%d}."]
    if said:
        notes.append("What was said is in time order; of two statements, the later one holds.")
    return " ".join([*notes, *[NOTHING_SURE] * (not found)])


def written(lines: Sequence[Line], first: int, now: datetime, *, found: bool) -> list[str]:
    """Numbered from `first`. A time of day is given where it tells two lines apart."""
    times = [_local_time(line, now) for line in lines]
    days = Counter(time.date() for time in times if time)
    shown = []
    for number, (line, time) in enumerate(zip(lines, times, strict=True), first):
        head = [one_line(line.speaker), *[WEAK] * (line.weak and found)]
        if time and days[time.date()] > 1 and (time.hour or time.minute):
            head.insert(0, f"{time:%H:%M}")
        if time:
            head.insert(0, "today" if time.date() == now.date() else f"{time:%Y-%m-%d}")
        shown.append(f"[{number}] {' '.join(head)}: {without_citation_lines(line.text)}")
    return shown


def _local_time(line: Line, now: datetime) -> datetime | None:
    return line.time.astimezone(now.tzinfo) if line.time and line.found.chunk.dated else None
