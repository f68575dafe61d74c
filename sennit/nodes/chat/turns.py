"""A conversation's turns: as LangChain passes them, and as a model reads them."""

from collections.abc import Iterable, Sequence
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage

from sennit.core.config.layers import merged
from sennit.core.config.options import SearchOptions
from sennit.core.ids import digest
from sennit.models.protocols import Message
from sennit.nodes.chat.citations import uncited

MAX_EXCLUDED_TURNS = 100  # Each is one more test in every store's filter.


def turns_of(messages: Iterable[BaseMessage]) -> list[Message]:
    """What the user and the assistant said: no system prompt, tool traffic or citation numbers."""
    return [turn for message in messages if (turn := _turn(message))]


def without(options: SearchOptions, turns: Sequence[Message]) -> dict[str, Any]:
    """These options, with a filter that leaves out the stored copies of these turns."""
    marks = [fingerprint(turn) for turn in turns[-MAX_EXCLUDED_TURNS:]]
    if (theirs := options.filter.exclude.metadata.get("turn")) is not None:
        marks.append(theirs)
    given = options.model_dump(mode="json", exclude_unset=True)
    return merged(given, {"filter": {"exclude": {"metadata": {"turn": marks}}}})


def _turn(message: BaseMessage) -> Message | None:
    if isinstance(message, HumanMessage):
        turn = Message("user", message.text.strip())
    elif isinstance(message, AIMessage) and not message.tool_calls:
        turn = Message("assistant", uncited(message.text).strip())
    else:
        return None
    return turn if turn.content else None


def fingerprint(turn: Message) -> str:
    """By content: a client that resends its history gives the messages new ids each time."""
    return digest(turn.role, turn.content, size=8)
