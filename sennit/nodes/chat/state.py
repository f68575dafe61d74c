"""What flows through a turn. But for the messages it is JSON, which any checkpointer keeps."""

from typing import Annotated, Any, TypedDict

from langchain_core.messages import AnyMessage
from langgraph.graph import add_messages


class ChatInput(TypedDict):
    messages: Annotated[list[AnyMessage], add_messages]


class ChatState(ChatInput):
    query: str
    """The last question, made to stand alone."""
    options: Any
    notes: list[str]
    """Warnings from before the search."""

    context: str
    tokens: int
    hits: list[dict[str, Any]]
    dependencies: list[dict[str, Any]]
    confidence: float
    found: bool
    warnings: list[str]
    trace: dict[str, Any]

    citations: list[dict[str, Any]]
    """The hits that the answer cites."""
    quoted: bool
