"""The labels by which a passage is cited where lines and pages do not serve.

A label is free text: `slide 4`, `chapter 2`, `Sheet1 row 3`. Neighbouring rows of one sheet are the
only different labels that may share a chunk or a citation, as `Sheet1 rows 3-9`.
"""

import re
from collections.abc import Iterable

_ROWS = re.compile(r" rows? (\d{1,9})(?:-(\d{1,9}))?\Z")


def row_label(sheet: str, row: int) -> str:
    return f"{sheet} row {row}"


def division(label: str | None) -> str | None:
    """The slide, chapter or sheet that a label lies in."""
    return label and _ROWS.sub("", label)


def join_labels(labels: Iterable[str | None]) -> str | None:
    """One label for several of one division."""
    given = [label for label in labels if label]
    spans = filter(None, map(_ROWS.search, given))
    rows = [int(row) for span in spans for row in span.groups() if row]
    if not rows:
        return given[0] if given else None
    first, last, sheet = min(rows), max(rows), _ROWS.sub("", given[0])
    return row_label(sheet, first) if first == last else f"{sheet} rows {first}-{last}"


def clock(seconds: float) -> str:
    """A moment in a recording, as players show it."""
    minutes, second = divmod(int(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"
