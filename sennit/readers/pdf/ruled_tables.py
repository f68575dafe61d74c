"""Tables whose cells are drawn. A missing line merges the cells on its two sides."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, product

import pypdfium2 as pdfium

from sennit.readers.pdf.rules import grids
from sennit.readers.pdf.words import Box, Line, PageText, Table, Word, parts_of
from sennit.readers.shared.tables.cells import Row

_MAX_CELL_WORDS = 250
"""More is a frame around running text."""
_Places = dict[tuple[int, int], Box]


def ruled_tables(lines: list[Line], page: pdfium.PdfPage, text: PageText) -> list[Line | Table]:
    """The lines, with each table in the place of its first word."""
    owners: dict[Word, Table] = {}
    # A table within a frame has the first claim to its words.
    for boxes in sorted(grids(page, text) if lines else (), key=_area):
        free = [[word for word in line if word not in owners] for line in lines]
        places, held = _fill(boxes, free)
        if (divided := _divided(boxes, held)) != boxes:
            places, held = _fill(divided, free)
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


def _divided(boxes: Sequence[Box], held: dict[Box, list[Line]]) -> list[Box]:
    """Some styles draw no lines within a row, though its text keeps to the others' columns."""
    xs = sorted({x for box in boxes for x in box[::2]})
    divided = []
    for box in boxes:
        parts = parts_of(held[box][0]) if box in held else []
        ends = [(bisect_left(xs, part[0].left), bisect_left(xs, part[-1].right)) for part in parts]
        if len(set(ends)) > 1 and all(first == last for first, last in ends):
            inner = pairwise(x for x in xs if box[0] <= x <= box[2])
            divided += [(left, box[1], right, box[3]) for left, right in inner]
        else:
            divided.append(box)
    return divided


def _rows(places: _Places, held: dict[Box, list[Line]], text: PageText) -> Iterator[Row]:
    cells = {box: text.cell(lines) for box, lines in held.items()}
    bands = [
        {column: box for (_, column), box in band if box in held and cells[box].text}
        for _, band in groupby(places.items(), key=lambda item: item[0][0])
    ]
    spanned = Counter(box for band in bands for box in set(band.values()))
    for band in filter(None, bands):
        for own in _stacked({box: held[box] for box in band.values() if spanned[box] == 1}):
            found = {box: text.cell(lines) for box, lines in own.items()}
            row = (
                (n, found.get(box) if spanned[box] == 1 else cells[box]) for n, box in band.items()
            )
            yield {column: cell for column, cell in row if cell and cell.text}


def _stacked(held: dict[Box, list[Line]]) -> list[dict[Box, list[Line]]]:
    """Some tables have no lines between their rows. Programs write a row a cell at a time, so text
    that comes back to a cell starts another row."""
    written = [(box, line) for box, lines in held.items() for line in lines]
    if any(word.index < 0 for _, line in written for word in line):
        return [held]  # What was filled into a form has no place in that order.
    rows: list[dict[Box, list[Line]]] = [{}]
    last = None
    for box, line in sorted(written, key=lambda pair: pair[1][0].index):
        if box != last and box in rows[-1]:
            rows.append({})
        rows[-1].setdefault(box, []).append(line)
        last = box
    return rows
