"""Asking an LLM whether the evidence answers a query, and what to search for if it does not."""

from collections.abc import Sequence
from dataclasses import dataclass

from sennit.core.types.messages import Message
from sennit.models.fencing import IS_DATA, fenced
from sennit.models.protocols import ChatModel, Prompt

MAX_HITS = 10  # A top ten; each is paid for in every round.
MAX_HIT_CHARS = 1500  # A whole chunk.
MAX_NEXT_QUERIES = 3  # More than there are rounds would be wasted.
MAX_NEXT_QUERY_CHARS = 500  # Room for a long question.
MAX_REPLY_TOKENS = 400  # Room for those queries.

_SYSTEM = f"""You grade the results of a search over someone's notes, conversations and code.
- sufficient: whether the passages hold everything needed to answer the query, in all its parts.
- confidence: from 0 to 1, how likely it is that the passages answer the query.
- next_queries: if they are not sufficient, up to {MAX_NEXT_QUERIES} searches for what is missing, \
best first: a sub-question, a question about a name that the passages revealed, or the query in \
other words. Each must stand alone, be in the query's language, and differ from those already \
tried. Otherwise none.
{IS_DATA}"""

# Providers' strict modes take no bounds on numbers or lengths, so `judge` applies them.
_SCHEMA = {
    "type": "object",
    "properties": {
        "sufficient": {"type": "boolean"},
        "confidence": {"type": "number"},
        "next_queries": {"type": "array", "items": {"type": "string"}},
    },
    "required": ["sufficient", "confidence", "next_queries"],
    "additionalProperties": False,
}


@dataclass(frozen=True, slots=True)
class Judgement:
    sufficient: bool
    confidence: float
    """From 0 to 1: how likely the hits are to answer the query."""
    next_queries: tuple[str, ...]
    """Rewrites or sub-questions that have not been tried, best first. None if `sufficient`."""


def judge(chat: ChatModel, query: str, hits: Sequence[str], tried: Sequence[str]) -> Judgement:
    """One blocking call, which may raise `ModelError`."""
    parts = [
        *(fenced("passage", hit[:MAX_HIT_CHARS]) for hit in hits[:MAX_HITS]),
        *(fenced("tried", text) for text in tried),
        fenced("query", query),
    ]
    prompt = Prompt(_SYSTEM, [Message("user", "\n\n".join(parts))], max_tokens=MAX_REPLY_TOKENS)
    reply = chat.complete_json(prompt, _SCHEMA)
    sufficient = reply["sufficient"] and bool(hits)
    confidence = min(1.0, max(0.0, float(reply["confidence"]))) if hits else 0.0
    proposed = () if sufficient else _untried(reply["next_queries"], [query, *tried])
    return Judgement(sufficient, confidence, proposed)


def _untried(proposed: Sequence[str], tried: Sequence[str]) -> tuple[str, ...]:
    seen, fresh = {"", *map(_key, tried)}, []
    for text in proposed:
        if _key(text) not in seen:
            seen.add(_key(text))
            fresh.append(text.strip()[:MAX_NEXT_QUERY_CHARS])
    return tuple(fresh[:MAX_NEXT_QUERIES])


def _key(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip("?？")
