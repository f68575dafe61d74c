"""Indexed terms carry their group's key, so that a search reads the postings of its own groups
alone, and a term's rarity in one group does not depend on another's text."""

from collections.abc import Iterable, Sequence

from sennit.core.types.filters import group_key

_KEY_CHARS = 4
"""A clash between two groups costs only time: results are also tested by the whole key."""


def walled(wall: str, found: Iterable[str]) -> str:
    prefix = wall[:_KEY_CHARS]
    joined = f" {prefix}".join(found)
    return joined and prefix + joined


def sought(groups: Sequence[str], found: Iterable[str]) -> list[str]:
    walls = [group_key(group) for group in dict.fromkeys(groups)]
    return [walled(wall, [term]) for term in found for wall in walls]
