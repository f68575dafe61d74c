"""Tables whose cells are drawn. A missing line merges the cells on its two sides."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby, product

import pypdfium2 as pdfium

from sennit.readers.pdf.rules import grids
from sennit.readers.pdf.words import Box, Line, PageText, Table, Word
from sennit.readers.shared.cells import Row

_MAX_CELL_WORDS = 250
"""More is a frame around running text."""
_MAX_BANDS, _MAX_VALUE_WORDS = 3, 4
_Places = dict[tuple[int, int], Box]


def ruled_tables(lines: list[Line], page: pdfium.PdfPage, text: PageText) -> list[Line | Table]:
    """The lines, with each table in the place of its first word."""
    owners: dict[Word, Table] = {}
    # A table within a frame has the first claim to its words.
    for boxes in sorted(grids(page, text) if lines else (), key=_area):
        free = [[word for word in line if word not in owners] for line in lines]
        places, held = _fill(boxes, free)
        words = [[word for line in inside for word in line] for inside in held.values()]
        table = Table(list(_rows(places, held, text)))
        is_grid = sum(len(set(row.values())) > 1 for row in table.rows) > 1
        if is_grid and max(map(len, words)) <= _MAX_CELL_WORDS:
            owners |= {word: table for inside in words for word in inside}
    items: list[Line | Table] = []
    placed = set()
    for line in lines:
        for _, run in groupby(line, key=lambda word: id(owners.get(word))):
            part = list(run)
            owner = owners.get(part[0])
            if owner is None or id(owner) not in placed:
                items.append(owner or part)
            placed.add(id(owner))
    return items


def _area(boxes: Sequence[Box]) -> float:
    return sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)


def _fill(boxes: Sequence[Box], lines: Sequence[Line]) -> tuple[_Places, dict[Box, list[Line]]]:
    """The cell at each row and column, and the lines of each cell that has any."""
    xs = sorted({x for box in boxes for x in box[::2]})
    ys = sorted({-y for box in boxes for y in box[1::2]})
    places = {
        place: box
        for box in boxes
        for place in product(
            range(bisect_left(ys, -box[3]), bisect_left(ys, -box[1])),
            range(bisect_left(xs, box[0]), bisect_left(xs, box[2])),
        )
    }

    def box_of(word: Word) -> Box | None:
        x, y = word.middle
        return places.get((bisect_left(ys, -y) - 1, bisect_left(xs, x) - 1))

    held: dict[Box, list[Line]] = {}
    for line in lines:
        for box, run in groupby(line, key=box_of):
            if box:
                held.setdefault(box, []).append(list(run))
    return dict(sorted(places.items())), held


def _rows(places: _Places, held: dict[Box, list[Line]], text: PageText) -> Iterator[Row]:
    cells = {box: text.cell(lines) for box, lines in held.items()}
    bands = [
        {column: box for (_, column), box in band if box in held and cells[box].text}
        for _, band in groupby(places.items(), key=lambda item: item[0][0])
    ]
    bands = list(filter(None, bands))
    for number, band in enumerate(bands):
        stacks = {column: held[box] for column, box in band.items()}
        if (number or len(bands) == 1) and len(bands) <= _MAX_BANDS and _holds_rows(stacks):
            yield from _unstacked(stacks, text)
        else:
            yield {column: cells[box] for column, box in band.items()}


def _holds_rows(stacks: dict[int, list[Line]]) -> bool:
    """Some tables rule only their columns and header. Short lines side by side are then rows."""
    short = all(len(line) <= _MAX_VALUE_WORDS for lines in stacks.values() for line in lines)
    return short and sum(len(lines) > 1 for lines in stacks.values()) > 1


def _unstacked(stacks: dict[int, list[Line]], text: PageText) -> Iterator[Row]:
    placed = [(column, line) for column, lines in stacks.items() for line in lines]
    rows: list[dict[int, list[Line]]] = []
    floor = float("inf")
    for column, line in sorted(placed, key=lambda pair: -pair[1][0].middle[1]):
        if line[0].middle[1] < floor:
            rows.append({})
            floor = line[0].bottom
        rows[-1].setdefault(column, []).append(line)
    return ({column: text.cell(row[column]) for column in sorted(row)} for row in rows)
