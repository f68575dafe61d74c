"""Tables with no lines between their columns, told by gaps that run down through several rows."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from sennit.readers.pdf.words import Line, PageText, Table
from sennit.readers.shared.cells import Row

_MIN_ROWS = 3
# As shares of a line's height.
_COLUMN_GAP, _MAX_ROW_STEP = 0.8, 3.0
_MAX_USUAL_WORDS = 5
_MAX_MARKER_CHARS = 4
_Column = tuple[float, float]


def spaced_tables(items: Sequence[Line | Table], text: PageText) -> Iterator[Line | Table]:
    run: list[list[Line]] = []
    for item in items:
        parts = [] if isinstance(item, Table) else _parts(item)
        if run and not (len(parts) > 1 and _is_below(parts[0], run[-1][0])):
            yield from _table_or_lines(run, text)
            run = []
        if len(parts) > 1:
            run.append(parts)
        else:
            yield item
    yield from _table_or_lines(run, text)


def _parts(line: Line) -> list[Line]:
    parts = [[line[0]]]
    for before, word in pairwise(line):
        if word.left - before.right > _COLUMN_GAP * before.height:
            parts.append([])
        parts[-1].append(word)
    return parts


def _is_below(line: Line, above: Line) -> bool:
    return 0 < above[0].bottom - line[0].bottom < _MAX_ROW_STEP * above[0].height


def _table_or_lines(run: list[list[Line]], text: PageText) -> Iterator[Line | Table]:
    columns = _columns(run) if len(run) >= _MIN_ROWS else []
    if columns and _is_table(run, columns):
        yield Table([_row(parts, columns, text) for parts in run])
    else:
        yield from ([word for part in parts for word in part] for parts in run)


def _columns(run: Sequence[list[Line]]) -> list[_Column]:
    """The fullest rows set the columns, so that a cell across two does not join them."""
    columns: list[_Column] = []
    for parts in sorted([*run[1:], run[0]], key=len, reverse=True):
        for part in parts:
            met, extent = _met(part, columns), (part[0].left, part[-1].right)
            if not met:
                columns = sorted([*columns, extent])
            elif len(met) == 1:
                left, right = columns[met[0]]
                columns[met[0]] = min(left, extent[0]), max(right, extent[1])
    # A name may stand to the left of figures that are set to the right.
    named = {n for part in run[0] for n in _met(part, columns)}
    filled = {n for parts in run[1:] for part in parts for n in _met(part, columns)}
    for n in sorted(named - filled, reverse=True):
        if n + 1 in filled - named and (n - 1 in named or n - 1 not in filled or n == 1):
            columns[n : n + 2] = [(columns[n][0], columns[n + 1][1])]
    return columns


def _met(part: Line, columns: Sequence[_Column]) -> list[int]:
    return [
        n
        for n, (left, right) in enumerate(columns)
        if part[0].left < right and left < part[-1].right
    ]


def _is_table(run: Sequence[list[Line]], columns: Sequence[_Column]) -> bool:
    """Not justified prose, whose gaps wander; nor columns of prose; nor a list with its markers."""
    met = [[tuple(_met(part, columns)) for part in parts] for parts in run]
    tidy = sum(len(set(row)) == len(row) and all(len(each) == 1 for each in row) for row in met)
    is_short = median(min(map(len, parts)) for parts in run) <= _MAX_USUAL_WORDS
    firsts = [parts[0][0].text for parts in run if len(parts) == 2 and len(parts[0]) == 1]
    markers = [t for t in firsts if len(t) <= _MAX_MARKER_CHARS and not t[-1].isalnum()]
    is_dense = 2 * sum(map(len, run)) > len(run) * len(columns)
    return 3 * tidy >= 2 * len(run) and is_short and is_dense and len(markers) < len(run)


def _row(parts: Sequence[Line], columns: Sequence[_Column], text: PageText) -> Row:
    held: list[tuple[list[int], list[Line]]] = []
    for part in parts:
        met = _met(part, columns) or [len(columns)]
        if held and met[0] <= held[-1][0][-1]:
            held[-1][1].append(part)
        else:
            held.append((met, [part]))
    cells = ((met, text.cell(lines)) for met, lines in held)
    return {column: cell for met, cell in cells if cell.text for column in met}
