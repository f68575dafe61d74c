"""ChatGPT's `conversations.json`, in which a conversation is a tree of messages."""

import re
from collections.abc import Iterator

from sennit.core.errors import InputError
from sennit.readers.histories.turns import Record, branch, conversation
from sennit.readers.shared.values import Item, id_field

_SHOWN = frozenset({"text", "multimodal_text", "code", "execution_output"})
"""The other kinds of content are reasoning, fetched pages, and the user's standing instructions."""
# The web page draws these as citations and cards. An entity's card stands where its name was.
_ENTITY = re.compile(r'\ue200entity\ue202\["[^"]{0,100}", ?"([^"]{0,300})"[^\ue201]{0,500}\ue201')
_WIDGET = re.compile(r"\ue200[^\ue200\ue201]*\ue201|[\ue203-\ue206]|【\d[\d:]*†[^】]{0,200}】")


def is_conversation(item: Item) -> bool:
    return "mapping" in item and ("current_node" in item or {"title", "create_time"} <= item.keys())


def records(item: Item) -> Iterator[Record]:
    nodes, began = item["mapping"] or {}, item.get("create_time")
    if not (name := id_field(item, "conversation_id", "id", "create_time")):
        raise InputError("field 'conversation_id' is missing")
    parents = {key: node.get("parent") for key, node in nodes.items()}
    leaf = item.get("current_node")
    if leaf not in nodes:
        inner = set(parents.values())
        leaves = [key for key in reversed(nodes) if key not in inner]
        leaf = max(leaves, key=lambda key: _time(nodes[key]), default=None)
    turns = (
        {"id": key, "speaker": m["author"]["role"], "time": m.get("create_time"), "text": _text(m)}
        for key in branch(parents, leaf)
        if (m := nodes[key].get("message")) and _is_shown(m)
    )
    return conversation(f"chatgpt:{name}", item.get("title"), began, turns)


def _time(node: Item) -> float:
    return float((node.get("message") or {}).get("create_time") or 0)


def _is_shown(message: Item) -> bool:
    role, kind = message["author"]["role"], (message.get("content") or {}).get("content_type")
    return (
        kind in _SHOWN
        and (role in {"user", "assistant"} or kind == "execution_output")
        and message.get("recipient") in {None, "all"}
        and not (message.get("metadata") or {}).get("is_visually_hidden_from_conversation")
    )


def _text(message: Item) -> str:
    """A part that is an object is a picture, a sound, or the transcript of a sound."""
    content = message["content"]
    parts = content.get("parts") or [content.get("text")]
    texts = (part.get("text") if isinstance(part, dict) else part for part in parts)
    text = "\n".join(filter(None, texts))
    return _WIDGET.sub("", _ENTITY.sub(r"\1", text))
