"""Asking an LLM to turn a follow-up into a query that stands alone."""

from collections.abc import Sequence

from sennit.core.types.messages import Message
from sennit.models.fencing import IS_DATA, fenced
from sennit.models.protocols import ChatModel, Prompt

MAX_TURNS = 6  # A follow-up leans on what was just said.
MAX_TURN_CHARS = 1000  # A turn's subject is in its opening.
MAX_REPLY_TOKENS = 300  # Room for one query.

_SYSTEM = f"""Rewrite the question as one search query that is clear without the conversation: \
put in the names and subjects that it refers to. Keep its language, and add nothing else. If it \
is clear already, return it unchanged. Do not answer it.
{IS_DATA}"""
_SCHEMA = {
    "type": "object",
    "properties": {"query": {"type": "string"}},
    "required": ["query"],
    "additionalProperties": False,
}


def rewritten(chat: ChatModel, history: Sequence[Message], question: str) -> str:
    turns = (f"{turn.role}: {turn.content[:MAX_TURN_CHARS]}" for turn in history[-MAX_TURNS:])
    text = fenced("conversation", "\n".join(turns)) + "\n\n" + fenced("question", question)
    prompt = Prompt(_SYSTEM, [Message("user", text)], max_tokens=MAX_REPLY_TOKENS)
    query: str = chat.complete_json(prompt, _SCHEMA)["query"]
    return query.strip() or question
