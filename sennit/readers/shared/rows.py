"""Table rows that read on their own."""

from collections.abc import Sequence
from itertools import chain, repeat

# A header is repeated on every row, so a long one would multiply the file's size.
_LONGEST_LABEL = 80


def label_row(header: Sequence[str], cells: Sequence[str]) -> str:
    labels = chain((" ".join(label[:_LONGEST_LABEL].split()) for label in header), repeat(""))
    pairs = ((label, " ".join(cell.split())) for cell, label in zip(cells, labels, strict=False))
    return "; ".join(f"{label}: {cell}" if label else cell for label, cell in pairs if cell)


def label_rows(rows: Sequence[Sequence[str]], *, has_header: bool) -> list[str]:
    """A text for each row. The header's is empty when the others carry it."""
    if not has_header or len(rows) < 2 or len(rows[0]) < 2:
        return [label_row((), row) for row in rows]
    return ["", *(label_row(rows[0], row) for row in rows[1:])]
