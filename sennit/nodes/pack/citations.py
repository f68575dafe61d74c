"""How excerpts are joined, headed and numbered in the context."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from itertools import groupby
from typing import Literal

from sennit.core.config.options import Disclosure
from sennit.core.lines import one_line, without_citation_lines
from sennit.core.types.chunks import Chunk
from sennit.core.types.labels import clock, division, join_labels
from sennit.core.types.results import Hit
from sennit.core.types.sources import Fact
from sennit.text.terms import fold

MAX_LABEL_CHARS = 80  # Headers are paid for from the budget.
MAX_COPIES = MAX_EDGES = 3  # Likewise.
MAX_EDGE_CHARS = 30  # Likewise.
BETWEEN_RUNS = "\n\n"

_SHORTENED = {"signature": "signature", "signature_doc": "signature and doc"}


@dataclass(frozen=True, slots=True)
class Excerpt:
    """What the context shows of one hit."""

    place: int
    """Its turn in the context. Surroundings that are no hit come after all hits."""
    hit: Hit
    chunk: Chunk
    text: str
    disclosure: Disclosure | None = None
    cut: bool = False
    copies: tuple[Hit, ...] = ()
    """Other hits with the same text."""
    heading: Literal["whole", "place", "number"] = "whole"

    @property
    def start(self) -> int:
        return self.chunk.text.find(self.hit.text)

    @property
    def joinable(self) -> bool:
        shortened = self.cut or self.disclosure in _SHORTENED
        return not shortened and not self.hit.dependency_of and self.start >= 0


Run = Sequence[Excerpt]
"""Excerpts that follow each other in their document, and share a citation."""


def write(excerpts: Iterable[Excerpt], now: datetime, zone: tzinfo) -> tuple[str, dict[int, int]]:
    """The context, and the citation of each place."""
    runs = list(enumerate(runs_of(excerpts), 1))
    numbers = {excerpt.hit.id: number for number, run in runs for excerpt in run}
    texts = ("".join(pieces(run, number, numbers, now, zone)) for number, run in runs)
    return BETWEEN_RUNS.join(texts), {e.place: number for number, run in runs for e in run}


def runs_of(excerpts: Iterable[Excerpt]) -> list[Run]:
    """In the order of their best excerpts."""
    runs: list[list[Excerpt]] = []
    by_chunk = defaultdict(list)
    for excerpt in excerpts:
        by_chunk[excerpt.chunk.id].append(excerpt)
    chunks = [same[0].chunk for same in by_chunk.values()]
    for chunk in sorted(chunks, key=lambda c: bool(c.before) and c.before[0] in by_chunk):
        here = by_chunk.pop(chunk.id, [])
        while here:
            for excerpt in sorted(here, key=lambda excerpt: excerpt.start):
                if runs and _continues(runs[-1][-1], excerpt):
                    runs[-1].append(excerpt)
                else:
                    runs.append([excerpt])
            after = here[0].chunk.after
            here = by_chunk.pop(after[0], []) if after else []
    return sorted(runs, key=lambda run: min(excerpt.place for excerpt in run))


def _continues(left: Excerpt, right: Excerpt) -> bool:
    if not (left.joinable and right.joinable) or left.hit.after or right.hit.before:
        return False
    if (left.hit.card, left.hit.study) != (right.hit.card, right.hit.study):
        return False
    end = left.start + len(left.hit.text)
    if left.chunk.id == right.chunk.id:
        return not left.chunk.text[end : right.start].strip()
    return (
        left.chunk.after[:1] == (right.chunk.id,)
        and left.hit.page == right.hit.page
        and division(left.hit.label) == division(right.hit.label)
        and (right.hit.offset is None or right.hit.offset == left.hit.offset)
        and (end, right.start) == (len(left.chunk.text), 0)
    )


def pieces(
    run: Run, number: int, numbers: Mapping[str, int], now: datetime, zone: tzinfo
) -> list[str]:
    """The run's text, cut so that most pieces recur from search to search. `numbers` gives the
    citations of the hits that dependencies serve."""
    first = run[0]
    notes = [_places(run)] if first.heading != "number" else []
    if first.heading == "whole":
        notes += _notes(run, numbers, now, zone)
    header = " ".join(" · ".join(filter(None, notes)).split())
    written = [f"[{number}]", f" {header}" if header else "", "\n"]
    for index, excerpt in enumerate(run):
        hit, text = excerpt.hit, excerpt.text
        if excerpt.chunk.record and hit.speaker:
            text = f"{one_line(hit.speaker)}: {text}"
        if index:
            previous = run[index - 1]
            written.append(_gap(previous.hit, hit))
            if (date := _date(excerpt, zone)) and date != _date(previous, zone):
                written.append(f"({date})\n")
        text = "\n\n".join(filter(None, (hit.before, text, hit.after)))
        written.append(without_citation_lines(text))
    return written


def _gap(left: Hit, right: Hit) -> str:
    if left.kind == "code" and left.lines and right.lines and left.source == right.source:
        # The blank lines are kept, so that a reader can count lines from the header's first.
        return "\n" * max(1, right.lines[0] - left.lines[1])
    return "\n" if left.speaker or left.kind == "code" else "\n\n"


def _places(run: Run) -> str:
    places = []
    for _, together in groupby((excerpt.hit for excerpt in run), lambda hit: hit.source):
        first, *rest = together
        if rest and first.lines and (last := rest[-1].lines):
            first = replace(first, lines=(first.lines[0], last[1]))
        label = join_labels(hit.label for hit in (first, *rest))
        places.append((first if label == first.label else replace(first, label=label)).place)
    return ", ".join(places)


def _notes(run: Run, numbers: Mapping[str, int], now: datetime, zone: tzinfo) -> Iterator[str]:
    first = run[0]
    hit = first.hit
    yield _label(first)
    if hit.offset is not None and not hit.place.endswith(moment := f"at {clock(hit.offset)}"):
        yield moment
    if hit.fact:
        yield _validity(hit.fact, now, zone)
    elif (date := _date(first, zone)) not in hit.source:
        yield date
    if hit.card:
        yield hit.card.color or ""
        edges = hit.card.edges[:MAX_EDGES]
        yield ", ".join(f"{'→' if e.outgoing else '←'} {e.name[:MAX_EDGE_CHARS]}" for e in edges)
    if hit.study and hit.study not in first.text:
        yield hit.study
    if hit.dependency_of:
        yield f"dependency of [{numbers.get(hit.dependency_of, 1)}]"
    yield "excerpt" if first.cut else _SHORTENED.get(first.disclosure or "", "")
    if copies := [copy.place for excerpt in run for copy in excerpt.copies]:
        more = len(copies) - MAX_COPIES
        yield f"also in {', '.join(copies[:MAX_COPIES])}{f' and {more} more' * (more > 0)}"


def _label(excerpt: Excerpt) -> str:
    """The title and headings that neither the source's name nor the text's opening gives."""
    hit = excerpt.hit
    if hit.kind == "code":
        first = hit.lines[0] if hit.lines else 0
        defined = {symbol.name for symbol in excerpt.chunk.symbols if symbol.lines[0] >= first}
        label = ".".join(scope for scope in hit.headings if scope not in defined)
    else:
        known = _letters(hit.source), _letters(excerpt.text[: 2 * MAX_LABEL_CHARS])
        label = " > ".join(
            name
            for name in dict.fromkeys((hit.title, *hit.headings))
            if _letters(name) not in known[0] and not known[1].startswith(_letters(name))
        )
    return label if len(label) <= MAX_LABEL_CHARS else f"{label[: MAX_LABEL_CHARS - 1]}…"


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", fold(text))


def _date(excerpt: Excerpt, zone: tzinfo) -> str:
    """Only a date that the content gives. The day on which a file was last saved would mislead."""
    hit, chunk = excerpt.hit, excerpt.chunk
    if hit.time is None or hit.kind != "passage":
        return ""
    time = hit.time.astimezone(zone)
    if hit.node and (time.hour or time.minute):
        return f"{time:%Y-%m-%d %H:%M}"
    return time.date().isoformat() if chunk.dated else ""


def _validity(fact: Fact, now: datetime, zone: tzinfo) -> str:
    def day(moment: datetime) -> str:
        return moment.astimezone(zone).date().isoformat()

    notes = ["fact"]
    if begins := fact.valid_at:
        notes.append(f"from {day(begins)}" + " (not yet begun)" * (begins > now))
    if ends := fact.invalid_at:
        notes.append(f"{'ended' if ends <= now else 'until'} {day(ends)}")
    return ", ".join(notes)
