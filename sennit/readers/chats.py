"""Chat logs: role/content messages, and LangChain's, live or serialized."""

from collections.abc import Mapping
from datetime import tzinfo

from sennit.core.errors import InputError
from sennit.core.types.sources import Block, Source
from sennit.readers.shared.decoding import normalize
from sennit.readers.shared.links import find_wikilinks, without_code
from sennit.readers.shared.markup import without_data_urls
from sennit.readers.shared.values import (
    Item,
    id_field,
    metadata_of,
    name_field,
    names_field,
    time_field,
    unique,
)

_TIME_FIELDS = ("time", "timestamp", "created_at", "createdAt", "create_time")
_FIELDS = frozenset({"id", "_id", "group", "parent", "tags", "title", "messages", *_TIME_FIELDS})
_BODIES = frozenset({"content", "parts", "text", "tool_calls"})
_ROLES = {"human": "user", "ai": "assistant", "model": "assistant"}
_INSTRUCTIONS = frozenset({"system", "developer"})
_NOT_PEOPLE = frozenset({"user", "assistant", "tool", "function"})
_LANGCHAIN_TYPES = frozenset({"human", "ai", "system", "tool", "function", "chat"})


def is_message(value: object) -> bool:
    fields = _fields(value)
    return fields is not None and _role(fields) is not None and not _BODIES.isdisjoint(fields)


def read_chat(chat: Item, source_id: str, zone: tzinfo) -> Source:
    messages = chat["messages"]
    if not isinstance(messages, list | tuple):
        raise InputError("field 'messages' must be a list")
    started = time_field(chat, zone, *_TIME_FIELDS)
    blocks, people = [], []
    for number, message in enumerate(messages, 1):
        try:
            block, person = _turn(message, number, zone)
        except InputError as error:
            raise InputError(f"message {number}: {error}") from None
        if block.text:
            blocks.append(block)
            people.append(person)
    return Source(
        id=source_id,
        kind="conversation",
        blocks=tuple(blocks),
        title=name_field(chat, "title") or "",
        time=started or next((block.time for block in blocks if block.time), None),
        tags=names_field(chat, "tags"),
        people=unique(people),
        metadata=metadata_of(chat, _FIELDS),
    )


def _turn(message: object, number: int, zone: tzinfo) -> tuple[Block, str | None]:
    """A message's block, and its speaker if that is someone with a name."""
    fields = _fields(message)
    if fields is None or (role := _role(fields)) is None or _BODIES.isdisjoint(fields):
        raise InputError("it needs the fields 'role' and 'content'")
    # A system prompt is the same in every log, and nobody said it.
    text = "" if role.lower() in _INSTRUCTIONS else _content(fields)
    speaker = name_field(fields, "name", "speaker") or role
    extra = fields.get("additional_kwargs")
    timed = {**extra, **fields} if isinstance(extra, Mapping) else fields
    block = Block(
        text,
        "turn",
        id=id_field(fields, "id") or str(number),
        time=time_field(timed, zone, *_TIME_FIELDS),
        speaker=speaker,
        links=find_wikilinks(without_code(text)),
    )
    is_person = speaker.lower() not in _NOT_PEOPLE and role not in {"tool", "function"}
    return block, speaker if is_person else None


def _fields(message: object) -> Item | None:
    if isinstance(message, tuple) and len(message) == 2:
        return {"role": message[0], "content": message[1]}
    if not isinstance(message, Mapping):
        # Duck-typed, so that reading a file never has to import LangChain.
        return vars(message) if hasattr(message, "additional_kwargs") else None
    if message.get("lc") and isinstance(message.get("kwargs"), Mapping):
        path = message.get("id")
        name = str(path[-1]) if isinstance(path, list) and path else ""
        return {"type": name.partition("Message")[0].lower(), **message["kwargs"]}
    if "type" in message and isinstance(message.get("data"), Mapping):
        return {"type": message["type"], **message["data"]}
    return message


def _role(fields: Item) -> str | None:
    role = fields.get("role") or fields.get("speaker")
    if role is None and isinstance(kind := fields.get("type"), str):
        kind = kind.removesuffix("MessageChunk").lower()
        role = kind if kind in _LANGCHAIN_TYPES else None
    return _ROLES.get(role.lower(), normalize(role)) if isinstance(role, str) and role else None


def _content(fields: Item) -> str:
    content = fields.get("content") or fields.get("parts") or fields.get("text")
    parts = content if isinstance(content, list) else [content]
    texts = (part.get("text") if isinstance(part, Mapping) else part for part in parts)
    joined = "\n".join(str(text) for text in texts if isinstance(text, str | int | float))
    return normalize(without_data_urls(joined)).strip()
