"""What people tell in a chunk. A preference is one sentence of a long turn, and a vector of its own
finds it where the turn's does not."""

from collections.abc import Iterator
from dataclasses import replace

from sennit.core.types.chunks import Chunk
from sennit.core.types.filters import INSTRUCTS, STANDING, TELLS
from sennit.text.speakers import is_program
from sennit.text.statements import is_first_person, is_instruction, is_standing, statement_spans

MAX_STATEMENTS = 12  # A turn with more is a pasted document.
SHORT_TURN = 3  # In up to so many statements, the "I" goes without saying: "Just moved to Lisbon!"


def with_statements(chunk: Chunk) -> Chunk:
    if not (spans := tuple(_spans(chunk))[:MAX_STATEMENTS]):
        return chunk
    told = [chunk.text[start:end] for start, end in spans]
    tests = {STANDING: is_standing, INSTRUCTS: is_instruction}
    facets = " ".join(
        [chunk.facets, TELLS, *(f for f, test in tests.items() if any(map(test, told)))]
    )
    return replace(chunk, statements=spans, facets=facets)


def _spans(chunk: Chunk) -> Iterator[tuple[int, int]]:
    turns = [(p.speaker, p.start, p.end) for p in chunk.parts] or [
        (chunk.speaker, 0, len(chunk.text))
    ]
    for speaker, opening, close in turns:
        if not speaker or is_program(speaker) or chunk.kind != "passage":
            continue
        named = not chunk.record and chunk.text.startswith(f"{speaker}: ", opening)
        first = opening + (len(speaker) + 2) * named
        text = chunk.text[first:close]
        spans = list(statement_spans(text))
        for start, end in spans:
            sentence = text[start:end]
            if len(spans) <= SHORT_TURN or is_first_person(sentence) or is_standing(sentence):
                yield first + start, first + end
