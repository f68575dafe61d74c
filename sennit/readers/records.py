"""One item of `Sennit.add`, or one line of a JSONL file."""

import math
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, tzinfo
from typing import Any

from sennit.core.errors import InputError
from sennit.core.ids import digest
from sennit.core.types.sources import Block, Fact, Source
from sennit.readers.chats import read_chat
from sennit.readers.shared.decoding import storable
from sennit.readers.shared.links import find_wikilinks, without_code
from sennit.readers.shared.values import (
    Item,
    id_field,
    metadata_of,
    name_field,
    names_field,
    time_field,
    unique,
)
from sennit.readers.timed_notes import read_event

_TRIPLE = ("subject", "predicate", "object")
_SHARED_FIELDS = frozenset({"id", "_id", "group", "parent", "tags"})
_RECORD_FIELDS = _SHARED_FIELDS | {"text", "title", "time", "speaker"}
_FACT_FIELDS = _SHARED_FIELDS | {
    *_TRIPLE, "valid_at", "invalid_at", "exclusive", "rating", "subject_label", "object_label",
}  # fmt: skip
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def read_record(item: object, zone: tzinfo) -> Source:
    """Read a record, a fact, a timed-note event or a chat log."""
    if not isinstance(item, Mapping):
        raise InputError(
            f'a record is an object such as {{"id": "m1", "text": "..."}}, '
            f"not {type(item).__name__}"
        )
    if "timeNodes" in item:
        source = read_event(item, _required_id(item), zone)
    elif "text" not in item and "messages" in item:
        source = read_chat(item, _required_id(item), zone)
    elif all(key in item for key in _TRIPLE) or (
        "text" not in item and any(key in item for key in _TRIPLE)
    ):
        source = _read_fact(item, zone)
    else:
        source = _read_text(item, zone)
    return replace(
        source,
        group=name_field(item, "group") or "",
        parent=id_field(item, "parent") or source.parent,
        tags=unique((*names_field(item, "tags"), *source.tags)),
        expires=time_field(item, zone, "expires"),
        metadata=_without_expiry(source.metadata, item),
    )


def _without_expiry(metadata: dict[str, Any], item: Item) -> dict[str, Any]:
    """Readers keep every field that they do not know as metadata."""
    if "expires" in (item.get("metadata") or ()):
        return metadata
    return {key: value for key, value in metadata.items() if key != "expires"}


def _required_id(item: Item) -> str:
    if (found := id_field(item, "id", "_id")) is None:
        raise InputError("field 'id' is missing; give each record an 'id' or '_id' of its own")
    return found


def _read_text(item: Item, zone: tzinfo) -> Source:
    record_id, text = _required_id(item), item.get("text")
    if text is None:
        raise InputError(f"field 'text' is missing from record {record_id!r}")
    text = storable(text) if isinstance(text, str) else name_field(item, "text") or ""
    time, speaker = time_field(item, zone, "time"), name_field(item, "speaker")
    links = find_wikilinks(without_code(text)) if "[[" in text else ()
    return Source(
        id=record_id,
        kind="record",
        blocks=(
            Block(
                text, "turn" if speaker else "paragraph", time=time, speaker=speaker, links=links
            ),
        ),
        title=name_field(item, "title") or "",
        time=time,
        people=unique([speaker]),
        metadata=metadata_of(item, _RECORD_FIELDS),
    )


def _read_fact(item: Item, zone: tzinfo) -> Source:
    subject, predicate, target = (_term(item, key) for key in _TRIPLE)
    start, end = time_field(item, zone, "valid_at"), time_field(item, zone, "invalid_at")
    if start and end and end < start:
        raise InputError(f"field 'invalid_at' ({end}) is before 'valid_at' ({start})")
    fact = Fact(
        subject,
        predicate,
        target,
        valid_at=start,
        invalid_at=end,
        exclusive=_exclusive(item.get("exclusive")),
        rating=_rating(item),
        subject_label=name_field(item, "subject_label"),
        object_label=name_field(item, "object_label"),
    )
    # In UTC, so that one moment gives one id however it is spelled.
    moment = start.astimezone(UTC).isoformat() if start else ""
    return Source(
        id=id_field(item, "id", "_id") or f"fact:{digest(subject, predicate, target, moment)}",
        kind="fact",
        time=start,
        metadata=metadata_of(item, _FACT_FIELDS),
        facts=(fact,),
    )


def _term(item: Item, key: str) -> str:
    if (term := name_field(item, key)) is None:
        raise InputError(f"field {key!r} is missing; a fact has a subject, predicate and object")
    return term


def _exclusive(value: object) -> bool:
    if not value:
        return False
    word = str(value).strip().lower() if isinstance(value, str | int) else ""
    if word not in _TRUTHS:
        raise InputError("field 'exclusive' must be true or false")
    return _TRUTHS[word]


def _rating(item: Item) -> float | None:
    if (text := name_field(item, "rating")) is None:
        return None
    try:
        rating = float(text)
    except ValueError:
        rating = math.nan
    if not math.isfinite(rating):
        raise InputError("field 'rating' must be a number, such as 0.8")
    return rating
