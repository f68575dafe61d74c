"""What was said in a conversation, from any of the forms in which callers hold it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from sennit.core.errors import InputError
from sennit.core.unicode import without_surrogates

if TYPE_CHECKING:
    from langchain_core.messages import BaseMessage


@dataclass(frozen=True, slots=True)
class Message:
    role: Literal["user", "assistant"]
    content: str


def read_messages(given: Any) -> list["BaseMessage"]:
    """From `(role, text)` pairs, `{"role", "content"}` or LangChain's own."""
    from langchain_core.messages import convert_to_messages

    try:
        if isinstance(given, str | Mapping):
            raise TypeError
        return convert_to_messages(
            (m.role, m.content) if isinstance(m, Message) else m for m in given or ()
        )
    except (TypeError, ValueError, KeyError, NotImplementedError):
        raise InputError(
            'give a list of messages such as {"role": "user", "content": "..."}, '
            'whose roles are "user" and "assistant"'
        ) from None


def turns_of(messages: Iterable["BaseMessage"]) -> list[Message]:
    """What the user and the assistant said: no system prompt or tool traffic."""
    from langchain_core.messages import AIMessage, HumanMessage

    return [
        Message("user" if isinstance(message, HumanMessage) else "assistant", text)
        for message in messages
        if isinstance(message, HumanMessage | AIMessage)
        and not getattr(message, "tool_calls", None)
        and (text := without_surrogates(message.text.strip()))
    ]


def is_summary(message: "BaseMessage") -> bool:
    """LangChain's summarizer writes as the user."""
    return message.additional_kwargs.get("lc_source") == "summarization"
