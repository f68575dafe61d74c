"""Chat logs: role/content messages, and LangChain's, live or serialized."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import tzinfo

from sennit.core.errors import InputError
from sennit.core.types.sources import Block, Source
from sennit.readers.shared.decoding import normalize
from sennit.readers.shared.links import find_wikilinks, without_code
from sennit.readers.shared.notes.markup import without_data_urls
from sennit.readers.shared.values import (
    Item,
    id_field,
    metadata_of,
    name_field,
    names_field,
    plain,
    time_field,
    unique,
)

TIME_FIELDS = ("time", "timestamp", "created_at", "createdAt", "create_time")
SPEAKER_FIELDS = ("role", "speaker")
_FIELDS = frozenset({"id", "_id", "group", "parent", "tags", "title", "messages", *TIME_FIELDS})
_BODIES = frozenset({"content", "parts", "text", "tool_calls"})
_RESULT_WRAPPERS = ("toolResult", "functionResponse", "function_response")
_RESULT_BODIES = ("content", "output", "result", "response")
_ROLES = {"human": "user", "ai": "assistant", "model": "assistant"}
_INSTRUCTIONS = frozenset({"system", "developer"})
_NOT_PEOPLE = frozenset({"user", "assistant", "tool", "function"})
_LANGCHAIN_TYPES = frozenset({"human", "ai", "system", "tool", "function", "chat"})


def is_message(value: object) -> bool:
    fields = _fields(value)
    return fields is not None and _role(fields) is not None and not _BODIES.isdisjoint(fields)


def speaker_of(value: object) -> str | None:
    """Who said it, if it is a message."""
    fields = _fields(value)
    return (
        (name_field(fields, "speaker") or _role(fields)) if fields and is_message(value) else None
    )


def read_chat(chat: Item, source_id: str, zone: tzinfo) -> Source:
    messages = chat["messages"]
    if not isinstance(messages, list | tuple):
        raise InputError("field 'messages' must be a list")
    started = time_field(chat, zone, *TIME_FIELDS)
    blocks, people = [], []
    for number, message in enumerate(messages, 1):
        try:
            turns = read_turns(message, number, zone)
        except InputError as error:
            raise InputError(f"message {number}: {error}") from None
        for block, person in turns:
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


def read_turns(message: object, number: int, zone: tzinfo) -> list[tuple[Block, str | None]]:
    """What a message says, each block with its speaker if that is someone with a name. A tool's
    result is the tool's turn, whichever message carries it."""
    fields = _fields(message)
    if fields is None or (role := _role(fields)) is None or _BODIES.isdisjoint(fields):
        raise InputError("it needs the fields 'role' and 'content'")
    # A system prompt is the same in every log, and nobody said it.
    if role.lower() in _INSTRUCTIONS:
        return []
    speaker = name_field(fields, "name", "speaker") or role
    extra = fields.get("additional_kwargs")
    timed = {**extra, **fields} if isinstance(extra, Mapping) else fields
    block = Block(
        "",
        "turn",
        id=id_field(fields, "id") or str(number),
        time=time_field(timed, zone, *TIME_FIELDS),
        speaker=speaker,
    )
    is_person = speaker.lower() not in _NOT_PEOPLE and role not in {"tool", "function"}
    content = fields.get("content") or fields.get("parts") or fields.get("text")
    parts = content if isinstance(content, list) else [content]
    said = _text(parts)
    turns = [(_saying(block, said), speaker if is_person else None)] if said else []
    if results := _text(list(_tool_results(parts))):
        name = f"{block.id}-tool" if said else block.id
        turns.insert(0, (_saying(replace(block, id=name, speaker="tool"), results), None))
    return turns


def _saying(block: Block, text: str) -> Block:
    return replace(block, text=text, links=find_wikilinks(without_code(text)))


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


def _tool_results(parts: list[object]) -> Iterator[object]:
    """The parts inside results, as Anthropic, Bedrock, Gemini and Vercel's AI SDK write them."""
    for part in parts:
        if not isinstance(part, Mapping):
            continue
        is_result = str(part.get("type")).replace("-", "_").endswith("tool_result")
        result = part if is_result else next(filter(None, map(part.get, _RESULT_WRAPPERS)), None)
        if isinstance(result, Mapping):
            held = next(filter(None, map(result.get, _RESULT_BODIES)), None)
            for inner in held if isinstance(held, list) else [held]:
                is_data = isinstance(inner, Mapping) and not {"text", "source", "image"} & set(
                    inner
                )
                yield json.dumps(plain(inner), ensure_ascii=False) if is_data else inner


def _text(parts: list[object]) -> str:
    texts = (part.get("text") if isinstance(part, Mapping) else part for part in parts)
    joined = "\n".join(str(text) for text in texts if isinstance(text, str | int | float))
    return normalize(without_data_urls(joined)).strip()
