"""Claude's `conversations.json`."""

from collections.abc import Iterator
from datetime import UTC

from sennit.core.errors import InputError
from sennit.readers.chats import read_turns
from sennit.readers.histories.turns import Record, branch, conversation
from sennit.readers.shared.values import Item, id_field, objects_field


def is_conversation(item: Item) -> bool:
    return "chat_messages" in item and "uuid" in item


def records(item: Item) -> Iterator[Record]:
    if not (name := id_field(item, "uuid")):
        raise InputError("field 'uuid' is empty")
    messages = {
        m.get("uuid") or f"at-{n}": m for n, m in enumerate(objects_field(item, "chat_messages"))
    }
    parents = {key: message.get("parent_message_uuid") for key, message in messages.items()}
    kept = list(messages)
    if any(parent in messages for parent in parents.values()):  # Older exports have no branches.
        leaf = item.get("current_leaf_message_uuid")
        kept = branch(parents, leaf if leaf in messages else kept[-1])
    turns = (turn for key in kept for turn in _turns(str(key), messages[key]))
    return conversation(f"claude:{name}", item.get("name"), item.get("created_at"), turns)


def _turns(name: str, message: Item) -> Iterator[Record]:
    """`text` repeats `content`, with the model's reasoning and a notice for each tool call."""
    parts = [_artifact(part) or part for part in objects_field(message, "content")]
    # A long paste becomes an attachment, and leaves the message itself empty.
    attached = [file.get("extracted_content") for file in objects_field(message, "attachments")]
    content = [*(parts or [message.get("text")]), *attached]
    for block, _ in read_turns({"id": name, "role": message["sender"], "content": content}, 0, UTC):
        said = {"speaker": block.speaker, "text": block.text}
        yield {"id": block.id, "time": message.get("created_at"), **said}


def _artifact(part: Item) -> object:
    return part.get("name") == "artifacts" and (part.get("input") or {}).get("content")
