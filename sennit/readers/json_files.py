"""JSON and JSONL files, told apart by their shape."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from sennit.core.errors import InputError
from sennit.core.types.sources import Source
from sennit.readers.chats import is_message, read_chat
from sennit.readers.records import read_record
from sennit.readers.shared.names import document
from sennit.readers.shared.options import ReadOptions
from sennit.readers.shared.values import id_field, load_json, unique
from sennit.readers.timed_notes import read_event


def read_json(text: str, source_id: str, options: ReadOptions, named: bool) -> list[Source] | None:
    """Read timed notes, chat logs or records. Any other JSON is configuration, and gives None."""
    try:
        value = load_json(text)
    except InputError:
        if '"timeNodes"' in text or ('"role"' in text and '"content"' in text):
            raise
        return None
    if isinstance(value, Mapping) and isinstance(value.get("events"), list):
        value = value["events"]
    items = value if isinstance(value, list) else [value]
    if not items or not all(isinstance(item, Mapping) for item in items):
        return None
    if any("timeNodes" in item for item in items):
        return _read_each(items, source_id, options, events=True)
    is_records = named and isinstance(value, list) and all(map(_is_record, items))
    if all(map(_is_chat, items)):
        return _read_each(items, source_id, options, events=False)
    if isinstance(value, list) and any(map(is_message, items)) and not is_records:
        return _read_each([{"messages": items}], source_id, options, events=False)
    if is_records:
        return _read_records(list(enumerate(items, 1)), "item", options)
    return None


def read_jsonl(text: str, source_id: str, options: ReadOptions, named: bool) -> list[Source]:
    items = json_lines(text)
    values = [item for _, item in items]
    if values and is_message(values[0]) and not _is_record(values[0]):
        return _read_each([{"messages": values}], source_id, options, events=False)
    if values and all(_is_chat(item) and not id_field(item, "id", "_id") for item in values):
        return _read_each(values, source_id, options, events=False)
    records = _read_records(items, "line", options)
    if named:
        return records
    # A file that merely lies in a folder does not get to write into other groups.
    found = [replace(record, id=f"{source_id}#{record.id}", group="") for record in records]
    return found if values else [document(source_id, (), options.zone)]


def json_lines(text: str) -> list[tuple[int, Any]]:
    if text.lstrip().startswith("["):
        raise InputError(
            "line 1: this is a JSON array; name the file .json, or put a record a line"
        )
    items = []
    for number, line in enumerate(text.split("\n"), 1):
        # Files that were joined end to end keep their byte order marks.
        if content := line.lstrip("\ufeff").strip():
            try:
                items.append((number, load_json(content)))
            except InputError as error:
                raise InputError(f"line {number}: {error}") from None
    return items


def _is_chat(item: object) -> bool:
    messages = item.get("messages") if isinstance(item, Mapping) else None
    return isinstance(messages, list) and bool(messages) and is_message(messages[0])


def _is_record(item: Any) -> bool:
    if not isinstance(item, Mapping):
        return False
    return ("text" in item and ("id" in item or "_id" in item)) or "predicate" in item


def _read_records(items: list[tuple[int, Any]], unit: str, options: ReadOptions) -> list[Source]:
    records = {}
    for number, item in items:
        try:
            record = read_record(item, options.zone)
        except InputError as error:
            raise InputError(f"{unit} {number}: {error}") from None
        records[record.group, record.id] = record  # As in `add`, the later one wins.
    return list(records.values())


def _read_each(
    items: list[Any], source_id: str, options: ReadOptions, *, events: bool
) -> list[Source]:
    file = document(source_id, (), options.zone)
    sources = {}
    for number, item in enumerate(items, 1):
        name = f"{source_id}#{id_field(item, 'id', '_id') or number}"
        if name in sources:
            raise InputError(f"item {number} has the id of an earlier one; give each its own")
        try:
            source = (read_event if events else read_chat)(item, name, options.zone)
        except InputError as error:
            raise InputError(f"item {number}: {error}" if items[1:] else str(error)) from None
        sources[name] = replace(
            source, title=source.title or file.title, time=source.time or file.time
        )
    if len(sources) > 1:
        return list(sources.values())
    aliases = unique(name for name in [file.title] if name != source.title and source.title)
    return [replace(only, id=source_id, aliases=aliases) for only in sources.values()]
