"""Keeping a search from finding the very turns that it is asked after."""

from collections.abc import Sequence
from typing import Any

from sennit.core.config.layers import merged
from sennit.core.config.options import SearchOptions
from sennit.core.ids import digest
from sennit.core.types.messages import Message

MAX_EXCLUDED_TURNS = 100  # Each is one more test in every store's filter.


def without(options: SearchOptions, turns: Sequence[Message]) -> dict[str, Any]:
    """These options, with a filter that leaves out the stored copies of these turns."""
    marks = [fingerprint(turn.role, turn.content) for turn in turns[-MAX_EXCLUDED_TURNS:]]
    if (theirs := options.filter.exclude.metadata.get("turn")) is not None:
        marks.append(theirs)
    given = options.model_dump(mode="json", exclude_unset=True)
    return merged(given, {"filter": {"exclude": {"metadata": {"turn": marks}}}})


def fingerprint(speaker: str, text: str) -> str:
    """By content: a client that resends its history gives the messages new ids each time."""
    return digest(speaker, text, size=8)
