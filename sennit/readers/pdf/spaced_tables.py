"""Tables with no lines between their columns, told by gaps that run down through several rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import median

from sennit.readers.pdf.words import Line, PageText, Table, parts_of
from sennit.readers.shared.tables.cells import Row

_MIN_ROWS = 3
# As shares of a line's height.
_MAX_LINE_GAP, _MAX_ROW_GAP = 0.6, 2.0
_MAX_USUAL_WORDS, _MAX_MARKER_CHARS, _MAX_FIRST_CELL_LINES = 5, 4, 6
_Cell = list[Line]
_Extent = tuple[float, float]


@dataclass(slots=True)
class _Band:
    """What may be a row: its cells, and the lines to give back if it is none."""

    cells: list[_Cell]
    lines: list[Line]

    @property
    def bottom(self) -> float:
        return min(cell[-1][0].bottom for cell in self.cells)

    @property
    def top(self) -> float:
        return max(cell[0][0].top for cell in self.cells)


def spaced_tables(items: Sequence[Line | Table], text: PageText) -> Iterator[Line | Table]:
    for is_table, together in groupby(items, key=lambda item: isinstance(item, Table)):
        if is_table:
            yield from together
            continue
        for run in _runs(_bands([line for line in together if isinstance(line, list)])):
            columns = _columns(run) if len(run) >= _MIN_ROWS else []
            if columns and _is_table(run, columns):
                yield Table([_row(band, columns, text) for band in run])
            else:
                yield from (line for band in run for line in band.lines)


def _bands(lines: Sequence[Line]) -> list[_Band]:
    """Programs write a row a cell at a time, so a cell's lines come before the next cell's."""
    bands: list[_Band] = []
    for line in lines:
        first, *rest = parts_of(line)
        if bands and _is_beside(first, bands[-1]):
            _gather_first_cell(bands, first[0].top)
            bands[-1].cells.append([first])
        elif bands and _wraps(first, bands[-1]):
            bands[-1].cells[-1].append(first)
        else:
            bands.append(_Band([[first]], []))
        bands[-1].cells += ([part] for part in rest)
        bands[-1].lines.append(line)
    return bands


def _is_beside(part: Line, band: _Band) -> bool:
    return part[0].left > _extent(band.cells[-1])[1] and part[0].middle[1] > band.bottom


def _wraps(part: Line, band: _Band) -> bool:
    if len(band.cells) < 2:
        return False
    above, (left, right) = band.cells[-1][-1][0], _extent(band.cells[-1])
    is_close = part[0].middle[1] < above.bottom < part[0].top + _MAX_LINE_GAP * above.height
    is_under = left < part[-1].right and _extent(band.cells[-2])[1] < part[0].left < right
    return is_close and is_under


def _gather_first_cell(bands: list[_Band], top: float) -> None:
    """A first cell's lines pass for prose until the second cell starts beside one of them."""
    for _ in range(_MAX_FIRST_CELL_LINES):
        if [len(band.cells) for band in bands[-2:]] != [1, 1]:
            return
        if not bands[-1].top - 1 < bands[-2].cells[0][0][0].middle[1] < top:
            return
        lower = bands.pop()
        bands[-1].cells[0] += lower.cells[0]
        bands[-1].lines += lower.lines


def _runs(bands: Sequence[_Band]) -> Iterator[list[_Band]]:
    run: list[_Band] = []
    for band in bands:
        if run:
            gap, height = run[-1].bottom - band.top, band.lines[0][0].height
            is_next = -height / 2 < gap < _MAX_ROW_GAP * height
            if not is_next or min(len(band.cells), len(run[-1].cells)) < 2:
                yield run
                run = []
        run.append(band)
    yield run


def _columns(run: Sequence[_Band]) -> list[_Extent]:
    """The fullest rows set the columns, so that a cell across two does not join them."""
    columns: list[_Extent] = []
    for band in sorted([*run[1:], run[0]], key=lambda band: -len(band.cells)):
        for cell in band.cells:
            met, (left, right) = _met(cell, columns), _extent(cell)
            if not met:
                columns = sorted([*columns, (left, right)])
            elif len(met) == 1:
                columns[met[0]] = min(left, columns[met[0]][0]), max(right, columns[met[0]][1])
    # A name may stand to the left of figures that are set to the right.
    named = {n for cell in run[0].cells for n in _met(cell, columns)}
    filled = {n for band in run[1:] for cell in band.cells for n in _met(cell, columns)}
    for n in sorted(named - filled, reverse=True):
        if n + 1 in filled - named and (n - 1 in named or n - 1 not in filled or n == 1):
            columns[n : n + 2] = [(columns[n][0], columns[n + 1][1])]
    return columns


def _extent(cell: _Cell) -> _Extent:
    return min(line[0].left for line in cell), max(line[-1].right for line in cell)


def _met(cell: _Cell, columns: Sequence[_Extent]) -> list[int]:
    start, end = _extent(cell)
    return [n for n, (left, right) in enumerate(columns) if start < right and left < end]


def _is_table(run: Sequence[_Band], columns: Sequence[_Extent]) -> bool:
    """Not justified prose, whose gaps wander; nor columns of prose; nor a list with its markers."""
    rows = [band.cells for band in run]
    met = [[tuple(_met(cell, columns)) for cell in row] for row in rows]
    tidy = sum(len(set(row)) == len(row) and all(len(each) == 1 for each in row) for row in met)
    is_short = median(min(sum(map(len, cell)) for cell in row) for row in rows) <= _MAX_USUAL_WORDS
    firsts = [row[0][0][0].text for row in rows if len(row) == 2 and len(row[0][0]) == 1]
    markers = [text for text in firsts if len(text) <= _MAX_MARKER_CHARS and not text[-1].isalnum()]
    is_dense = 2 * sum(map(len, rows)) > len(rows) * len(columns)
    return 3 * tidy >= 2 * len(rows) and is_short and is_dense and len(markers) < len(rows)


def _row(band: _Band, columns: Sequence[_Extent], text: PageText) -> Row:
    held: list[tuple[list[int], _Cell]] = []
    for lines in band.cells:
        met = _met(lines, columns) or [len(columns)]
        if held and met[0] <= held[-1][0][-1]:
            held[-1][1].extend(lines)
        else:
            held.append((met, list(lines)))
    cells = ((met, text.cell(lines)) for met, lines in held)
    return {column: cell for met, cell in cells if cell.text for column in met}
