"""What is searched of an item."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from langgraph.store.base import get_text_at_path

from sennit.core.errors import InputError
from sennit.core.types.sources import Block, Source
from sennit.readers.chats import SPEAKER_FIELDS, TIME_FIELDS, speaker_of
from sennit.readers.shared.notes.markup import without_data_urls
from sennit.readers.shared.values import plain, time_field, unique
from sennit.stores.ledger.items import Place
from sennit.text.terms import terms

WHOLE_VALUE = "$"
MIN_SENTENCE_TERMS = 5
SAMPLE_CHARS = 200


def source_of(
    place: Place, value: Mapping[str, Any], fields: Sequence[str], now: datetime
) -> Source:
    """A value that tells who said it, or when, is ranked as any turn or dated record is."""
    group, name = place
    readable, time, speaker = plain(value), None, None
    with suppress(InputError):
        time = time_field(readable, now.tzinfo or UTC, *TIME_FIELDS)
    with suppress(InputError):
        speaker = speaker_of(readable)
    understood = {*(TIME_FIELDS if time else ()), *(SPEAKER_FIELDS if speaker else ())}
    rest = {key: inner for key, inner in readable.items() if key not in understood}
    time = time or now
    texts = (
        text
        for path in fields
        for text in (
            [_whole(rest or readable)]
            if path in {"", WHOLE_VALUE}
            else get_text_at_path(readable, path)
        )
    )
    blocks = tuple(
        Block(
            without_data_urls(text), "turn" if speaker else "paragraph", time=time, speaker=speaker
        )
        for text in dict.fromkeys(texts)
        if text.strip()
    )
    return Source(name, "record", blocks, time=time, people=unique([speaker]), group=group)


def _whole(value: Mapping[str, Any]) -> str:
    """A line for each field. A sentence speaks for itself; `blue` needs its field's name."""
    return "\n".join(
        text if len(terms(text[:SAMPLE_CHARS])) >= MIN_SENTENCE_TERMS else f"{name}: {text}"
        for name, text in _leaves(value, "")
    )


def _leaves(value: object, name: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, Mapping):
        for key, inner in value.items():
            yield from _leaves(inner, f"{name} {key}".lstrip())
    elif isinstance(value, list):
        for inner in value:
            yield from _leaves(inner, name)
    elif value not in {None, ""}:
        yield name, str(value)
