"""Timed notes: an event holds time nodes, which hold Slate-style blocks."""

from collections.abc import Iterator
from datetime import UTC, datetime, tzinfo

from sennit.core.errors import InputError
from sennit.core.types.sources import Block, BlockKind, Source
from sennit.readers.shared.decoding import normalize
from sennit.readers.shared.links import describe, find_tags, find_wikilinks, local_path
from sennit.readers.shared.names import Outline
from sennit.readers.shared.options import MAX_DEPTH
from sennit.readers.shared.values import (
    TOO_DEEP,
    Item,
    id_field,
    metadata_of,
    name_field,
    names_field,
    objects_field,
    time_field,
    unique,
)

_FIELDS = frozenset(
    {"id", "_id", "group", "parent", "title", "startTime", "tags", "attendees", "timeNodes"}
)
# Editors name their types freely (bulleted-list, list_item, ul), so a part of the name decides.
_KINDS: dict[BlockKind, tuple[str, ...]] = {
    "media": ("image", "img", "video", "audio", "media"),
    "heading": ("heading", "h1", "h2", "h3", "h4", "h5", "h6"),
    "list": ("list", "bullet", "todo", "check", "task"),
    "code": ("code",),
    "quote": ("quote", "callout"),
    "table": ("table",),
}
_LEVELS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_INLINES = frozenset({"text", "link", "a", "mention", "tag"})
_MEDIA_TEXTS = ("caption", "alt", "transcript", "ocrText")
_SMALL_COUNT = 10**8


def read_event(event: Item, source_id: str, zone: tzinfo) -> Source:
    start = _time(event, "startTime", zone)
    outline = Outline()
    blocks: list[Block] = []
    for number, node in enumerate(objects_field(event, "timeNodes"), 1):
        try:
            blocks += _node_blocks(node, id_field(node, "id") or str(number), start, zone, outline)
        except InputError as error:
            raise InputError(f"time node {number}: {error}") from None
    return Source(
        id=source_id,
        blocks=tuple(blocks),
        title=name_field(event, "title") or "",
        time=start or next((block.time for block in blocks if block.time), None),
        parent=id_field(event, "id", "_id"),
        tags=unique((*names_field(event, "tags"), *(tag for b in blocks for tag in b.tags))),
        people=names_field(event, "attendees"),
        metadata=metadata_of(event, _FIELDS),
    )


def _node_blocks(
    node: Item, node_id: str, start: datetime | None, zone: tzinfo, outline: Outline
) -> Iterator[Block]:
    created = _time(node, "createdAt", zone) or start
    for element in objects_field(node, "blocks"):
        name = (name_field(element, "type") or "").lower()
        kind, text = _kind(name), normalize(_text(element, 0)).strip()
        if not text:
            continue
        if kind == "heading":
            outline.enter(_level(element, name), text)
        url = name_field(element, "url", "src") if kind == "media" else None
        yield Block(
            text,
            kind,
            headings=outline.path,
            id=id_field(element, "id"),
            node=node_id,
            time=_time(element, "createdAt", zone) or created,
            links=() if kind == "code" else find_wikilinks(text),
            tags=() if kind == "code" else find_tags(text),
            media=local_path(url) if url else None,
        )


def _time(item: Item, key: str, zone: tzinfo) -> datetime | None:
    value = item.get(key)
    # Too small for its size to tell its unit, so it is in the format's own.
    if isinstance(value, int) and 0 <= value < _SMALL_COUNT:
        return datetime.fromtimestamp(value / 1000, UTC)
    return time_field(item, zone, key)


def _kind(name: str) -> BlockKind:
    if name in {"ul", "ol", "li"}:
        return "list"
    kinds = (kind for kind, parts in _KINDS.items() if any(part in name for part in parts))
    return next(kinds, "paragraph")


def _level(element: Item, name: str) -> int:
    if isinstance(level := element.get("level"), int):
        return level
    return int(name[-1]) if name[-1] in "123456" else _LEVELS.get(name.rpartition("-")[2], 1)


def _text(element: Item, depth: int) -> str:
    """Leaves and links run on within a line; any other child starts a line of its own."""
    if depth > MAX_DEPTH:
        raise InputError(TOO_DEEP)
    own = element.get("text")
    lines = [[str(own)] if isinstance(own, str | int | float) else []]
    children = objects_field(element, "children")
    has_leaves = any("text" in child and "type" not in child for child in children)
    for child in children:
        text, name = _text(child, depth + 1), str(child.get("type") or "text").lower()
        if name in _INLINES or (has_leaves and _kind(name) == "paragraph"):
            lines[-1].append(text)
        else:
            lines += [[text], []]
    labels = (element.get(key) for key in _MEDIA_TEXTS)
    lines.append([describe(*(label for label in labels if isinstance(label, str)))])
    return "\n".join(filter(None, map("".join, lines)))
