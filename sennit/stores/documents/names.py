"""What LanceDB's tables are called. Each group has its own, so that no other's text bears on its
statistics or its indexes, and erasing rewrites only what held the text."""

import re
from collections.abc import Collection, Sequence

from sennit.core.ids import digest
from sennit.core.types.filters import group_key

OURS = re.compile(r"(?:keywords|(?:vectors|statements)_[0-9a-f]{12})(?:_[0-9a-f]{16})?")
"""The location may hold other programs' tables too. Those of format 1 name no group."""


def keyword_table(group: str) -> str:
    return f"keywords_{group_key(group)}"


def vector_table(model: str, group: str) -> str:
    return f"vectors_{digest(model, size=6)}_{group_key(group)}"


def statement_table(model: str, group: str) -> str:
    """A row for each statement, under the id of its chunk."""
    return f"statements_{digest(model, size=6)}_{group_key(group)}"


def model_tables(model: str, group: str) -> set[str]:
    return {vector_table(model, group), statement_table(model, group)}


def is_keywords(table: str) -> bool:
    return table.startswith("keywords")


def of_groups(tables: Sequence[str], groups: Collection[str] | None) -> list[str]:
    """All of them, for None."""
    endings = ("",) if groups is None else tuple(map(group_key, groups))
    return [table for table in tables if table.endswith(endings)]


def is_for(table: str, model: str) -> bool:
    return table.split("_")[1] == digest(model, size=6)
