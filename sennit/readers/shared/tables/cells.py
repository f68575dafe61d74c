"""The one form in which every reader describes a table: rows of cells, by column."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sennit.core.errors import UnreadableError

# A few bytes can declare a cell that covers millions of places.
_PLACES_PER_CELL, _FREE_PLACES = 64, 2_000


@dataclass(frozen=True, slots=True, eq=False)
class Cell:
    text: str
    header: bool = False
    """The file says that it labels others."""
    stressed: bool = False
    """It only looks like a label: bold, or shaded."""


Row = dict[int, Cell]
"""The cells that hold text, from left to right. A merged cell stands in each of its places."""
Span = tuple[Cell, int, int]
"""A cell, with the number of rows and of columns that it covers."""
Area = tuple[range, range]
"""Rows and columns."""


def cell(text: str, *, header: bool = False, stressed: bool = False) -> Cell:
    return Cell(" ".join(text.split()), header, stressed)


def plain_row(texts: Iterable[str], *, header: bool = False) -> Row:
    return {n: cell(text, header=header) for n, text in enumerate(texts) if text.strip()}


def lay_out(lines: Sequence[Sequence[Span]]) -> list[Row]:
    """Place cells as HTML does: each takes the first column that none from above covers."""
    rows: list[Row] = [{} for _ in lines]
    room = _room(sum(map(len, lines)))
    for number, line in enumerate(lines):
        column = 0
        for placed, down, across in line:
            while column in rows[number]:
                column += 1
            covered = rows[number : number + down]
            room = _spend(room, len(covered) * across)
            for row in covered:
                row.update(dict.fromkeys(range(column, column + across), placed))
            column += across
    return [{n: row[n] for n in sorted(row) if row[n].text} for row in rows]


def merge(rows: dict[int, Row], areas: Iterable[Area]) -> None:
    """Spread the first cell of each area over the rows and columns of it that are in use."""
    room = _room(sum(map(len, rows.values())))
    height = max(rows, default=0) + 1
    width = max((max(row, default=0) for row in rows.values()), default=0) + 1
    changed = set()
    for down, across in areas:
        if first := rows.get(down.start, {}).get(across.start):
            numbers = range(down.start, min(down.stop, height))
            columns = range(across.start, min(across.stop, width))
            room = _spend(room, len(numbers) * len(columns))
            for number in filter(rows.__contains__, numbers):
                rows[number].update(dict.fromkeys(columns, first))
                changed.add(number)
    for number in changed:
        rows[number] = {column: rows[number][column] for column in sorted(rows[number])}


def _room(cells: int) -> int:
    return _FREE_PLACES + _PLACES_PER_CELL * cells


def _spend(room: int, places: int) -> int:
    if places > room:
        raise UnreadableError("a table's merged cells cover far more than it holds; unmerge them")
    return room - places
