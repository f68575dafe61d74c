"""What LanceDB's tables are called."""

import re

from sennit.core.ids import digest

KEYWORDS = "keywords"
OURS = re.compile(rf"{KEYWORDS}|(?:vectors|statements)_[0-9a-f]{{12}}")
"""The location may hold other programs' tables too."""


def vector_table(model: str) -> str:
    return f"vectors_{digest(model, size=6)}"


def statement_table(model: str) -> str:
    """A row for each statement, under the id of its chunk."""
    return f"statements_{digest(model, size=6)}"
