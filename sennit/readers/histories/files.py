"""Finding a history in a file, and making sources of it."""

import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial

from sennit.core.errors import InputError, UnreadableError
from sennit.core.types.sources import Block, Source
from sennit.readers.histories import chatgpt, checkpoints, claude, graphiti, mem0, threads
from sennit.readers.histories.turns import Record
from sennit.readers.json_files import json_lines
from sennit.readers.records import read_record
from sennit.readers.shared.decoding import decode, normalize
from sennit.readers.shared.names import document, split_name
from sennit.readers.shared.notes.markup import without_data_urls
from sennit.readers.shared.options import ReadOptions
from sennit.readers.shared.secrets import refuse_keys
from sennit.readers.shared.values import Item, load_json

CONTAINERS = {
    "zip": b"PK",
    **dict.fromkeys(("db", "sqlite", "sqlite3"), checkpoints.SQLITE_HEADER),
}
"""By extension, what such a file starts with."""
_SHAPES: tuple[Callable[[Item], bool], ...] = (
    chatgpt.is_conversation,
    claude.is_conversation,
    mem0.is_memory,
    graphiti.is_edge,
    graphiti.is_node,
    threads.is_state,
)
_MARKS = (
    ('"mapping"', '"create_time"'),
    ('"chat_messages"', '"uuid"'),
    ('"memory"', '"created_at"'),
    ('"memory"', '"user_id"'),
    ('"fact"', '"uuid"'),
    ('"thread_id"', '"values"'),
)
"""A text with none of these pairs is not worth parsing."""
_WRAPPER_DEPTH = 3
"""As in `{"ada": {"results": [...]}}`."""
_IN_ZIP = re.compile(r"(?:(?!__MACOSX/)[^/]*/)*conversations(?:-\d+)?\.json")
"""ChatGPT splits a large export into numbered files."""
_LEFT_OUT = "(left out: it holds a private key)"


class HistoryError(InputError):
    """A file is a history, but cannot be read. What it gave earlier must stay."""


def read_history(
    content: bytes | str, source_id: str, options: ReadOptions, named: bool
) -> list[Source] | None:
    """Of a zip or a database, or of JSON or JSONL text. None if the text is no history.

    As with records, only a file that the user `named` keeps its own ids and groups. So a later
    export replaces an earlier one, and a file that lies in a folder writes into no other group.
    """
    try:
        if isinstance(content, str):
            found = _in_text(content, by_line=split_name(source_id)[1] != "json")
        else:
            found = _in_bytes(content, options)
        if found is None:
            return None
        latest = {(s.group, s.id): s for s in (_source(record, options) for record in found)}
    except InputError as error:
        raise HistoryError(str(error)) from None
    if named or not latest:
        return list(latest.values()) or [document(source_id, (), options.zone)]
    if len({group for group, _ in latest}) > 1:
        raise HistoryError("holds several users' data: index it by name, to give each a group")
    return [
        replace(
            s, id=f"{source_id}#{s.id}", parent=s.parent and f"{source_id}#{s.parent}", group=""
        )
        for s in latest.values()
    ]


def _in_bytes(data: bytes, options: ReadOptions) -> Iterator[Record]:
    if data.startswith(checkpoints.SQLITE_HEADER):
        yield from checkpoints.records(data)
        return
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            yield from _in_zip(archive, options.max_bytes)
    except zipfile.BadZipFile:
        raise InputError("the zip is damaged or incomplete: download it again") from None


def _in_zip(archive: zipfile.ZipFile, max_bytes: int) -> Iterator[Record]:
    members = [member for member in archive.infolist() if _IN_ZIP.fullmatch(member.filename)]
    if not members:
        raise UnreadableError("a zip with no conversations.json: unpack it, and index its files")
    if (size := sum(member.file_size for member in members)) > max_bytes:
        raise InputError(f"its conversations unpack to {size:,} bytes: raise max_file_bytes")
    for member in members:
        if member.flag_bits & 1:
            raise InputError("the zip has a password: unpack it, and index conversations.json")
        with archive.open(member) as opened:
            value = load_json(decode(opened.read(member.file_size)))
        if value and not (items := list(_items(value, 0))):
            raise InputError(f"{member.filename} is not in the form of ChatGPT or Claude")
        yield from _records(items) if value else ()


def _in_text(text: str, *, by_line: bool) -> Iterable[Record] | None:
    if not any(all(mark in text for mark in marks) for marks in _MARKS):
        return None
    try:
        value = [item for _, item in json_lines(text)] if by_line else load_json(text)
    except InputError:
        if _begins_as_history(text):
            raise
        return None
    items = list(_items(value, 0))
    return _records(items) if any(not graphiti.is_node(item) for item in items) else None


def _begins_as_history(text: str) -> bool:
    """Of a file that is cut off or broken, by the names of the fields near its start."""
    fields = dict.fromkeys(re.findall(r'"(\w{1,30})"\s*:', text[:20_000]), "x")
    return any(shape(fields) for shape in _SHAPES)


def _has_shape(value: object) -> bool:
    """What has a `text` is a record, whatever else it has."""
    return (
        isinstance(value, Mapping)
        and "text" not in value
        and any(shape(value) for shape in _SHAPES)
    )


def _items(value: object, depth: int) -> Iterator[Item]:
    """People wrap what a call returns, or join the results of one call for each user."""
    if isinstance(value, Mapping) and _has_shape(value):
        yield value
    elif isinstance(value, list) and any(map(_has_shape, value)):
        for number, item in enumerate(value, 1):
            if not _has_shape(item):
                raise InputError(f"item {number} lacks fields that the others have")
            yield item
    elif depth < _WRAPPER_DEPTH and isinstance(value, list):
        for inner in value:
            yield from _items(inner, depth + 1)
    elif depth < _WRAPPER_DEPTH and isinstance(value, Mapping) and "text" not in value:
        for inner in value.values():
            yield from _items(inner, depth + 1)


def _records(items: list[Item]) -> Iterator[Record]:
    nodes = {str(item["uuid"]): item for item in items if graphiti.is_node(item)}
    readers: dict[Callable[[Item], bool], Callable[[Item], Iterable[Record]]] = {
        chatgpt.is_conversation: chatgpt.records,
        claude.is_conversation: claude.records,
        mem0.is_memory: mem0.records,
        graphiti.is_edge: partial(graphiti.records, nodes=nodes),
    }
    for number, item in enumerate(items, 1):
        try:
            yield from next((read(item) for shape, read in readers.items() if shape(item)), ())
        except InputError as error:
            raise InputError(f"item {number}: {error}") from None
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            cause = f"field {error} is missing" if isinstance(error, KeyError) else error
            raise InputError(f"item {number} is not as its app exports it ({cause})") from None
    yield from threads.records(filter(threads.is_state, items))


def _source(record: Record, options: ReadOptions) -> Source:
    """A fact's `sentence` is how it was worded."""
    fields = dict(record)
    sentence = fields.pop("sentence", None)
    if isinstance(fields.get("text"), str):
        fields["text"] = _cleaned(fields["text"])
    try:
        source = read_record(fields, options.zone)
    except InputError as error:
        raise InputError(f"{record['id']}: {error}") from None
    return replace(source, blocks=(Block(_cleaned(str(sentence))),)) if sentence else source


def _cleaned(text: str) -> str:
    """One key that was pasted into a chat must not cost years of history."""
    try:
        refuse_keys(text)
    except UnreadableError:
        return _LEFT_OUT
    return normalize(without_data_urls(text))
