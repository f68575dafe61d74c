"""Table rows that read on their own: `Route: Gull Island; Price: 7`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from sennit.core.errors import UnreadableError
from sennit.readers.shared.tables.cells import Row
from sennit.readers.shared.tables.headers import Columns, find_header, has_numbers, sample, spread

# Labels and merged cells are repeated, so long ones would multiply the file's size.
_LONGEST_LABEL, _LONGEST_REPEAT = 120, 200
_MAX_CHARS = 100_000_000


@dataclass(frozen=True, slots=True, eq=False)
class _Header:
    rows: Sequence[int]
    labels: dict[int, str]
    columns: Columns


def row_texts(
    rows: Sequence[Row], *, hint: int = 0, widths: Sequence[int] = (), limit: int = _MAX_CHARS
) -> list[str]:
    """A text for each row. A header's is empty when other rows carry all of it.

    `hint` is how much the format itself suggests a header: 1 for a setting that is on by default, 2
    for one that shows. With `widths`, a row that has more cells than its header is left unlabelled,
    since a stray separator has shifted some of them.
    """
    headers = dict(_headers(rows, hint))
    for number, header in list(headers.items()) if widths else ():
        if max(rows[number]) >= widths[header.rows[-1]]:
            del headers[number]
    unused = {header: set(header.labels) for header in set(headers.values())}
    for number, header in headers.items():
        if unused[header]:
            unused[header].difference_update(rows[number])
    carried = {n for header, columns in unused.items() if not columns for n in header.rows}
    texts = []
    for number, row in enumerate(rows):
        above = rows[number - 1] if number else {}
        labels = headers[number].labels if number in headers else {}
        texts.append("" if number in carried else _text(row, above, labels))
        limit -= len(texts[-1])
        if limit < 0:
            raise UnreadableError("too large once each row carries its column names; split it")
    return texts


def _headers(rows: Sequence[Row], hint: int) -> Iterator[tuple[int, _Header]]:
    """The header of each row that has one. After a gap, another table may begin."""
    header = None
    declared = _declared(rows)
    for numbers in [[n for n, row in enumerate(rows) if row]] if declared else _stretches(rows):
        stretch = [rows[n] for n in numbers]
        found = _runs(numbers, declared) if declared else [find_header(stretch, hint)]
        starts, own, hint = {span.start: span for span in found if span}, None, 0
        for index, row in enumerate(stretch):
            if span := starts.get(index):
                labels = _labels(stretch[span.start : span.stop])
                header = _Header(numbers[span.start : span.stop], labels, sample(stretch, span))
                own = span
            if header and index not in (own or ()) and _is_under(row, header, near=bool(own)):
                yield numbers[index], header


def _stretches(rows: Sequence[Row]) -> Iterator[list[int]]:
    """The rows between empty ones. One that stands alone goes with those that follow."""
    numbers: list[int] = []
    for filled, run in groupby(range(len(rows)), key=lambda n: bool(rows[n])):
        together = list(run) if filled else []
        numbers += together
        if len(together) > 1:
            yield numbers
            numbers = []
    yield numbers


def _declared(rows: Sequence[Row]) -> set[int]:
    """The rows that the file calls headers of columns, and not of their own row or of a section."""
    declared: set[int] = set()
    for number, row in enumerate(rows):
        cells = list(dict.fromkeys(row.values()))
        # The corner, above the rows' own headers, is often an ordinary cell.
        named = cells[1:] if len(cells) > 2 or (len(cells) == 2 and not number) else cells
        if named and all(c.header for c in named) and (len(cells) > 1 or min(row) > 0):
            # Below the first header, figures in header cells are totals.
            is_total = declared and number - 1 not in declared and has_numbers(row)
            declared |= set() if is_total else {number}
    return declared if len(declared) < sum(map(bool, rows)) else set()


def _runs(numbers: Sequence[int], declared: set[int]) -> Iterator[range]:
    for is_header, run in groupby(range(len(numbers)), key=lambda n: numbers[n] in declared):
        indices = list(run)
        if is_header:
            yield range(indices[0], indices[-1] + 1)


def _labels(header: Sequence[Row]) -> dict[int, str]:
    rows = [*map(spread, header, header[1:]), header[-1]]
    names: dict[int, dict[str, None]] = {}
    for row in rows:
        for column, cell in row.items():
            names.setdefault(column, {})[cell.text[:_LONGEST_LABEL].rstrip(":： ")] = None
    return {column: " ".join(parts)[-_LONGEST_LABEL:] for column, parts in names.items()}


def _is_under(row: Row, header: _Header, *, near: bool) -> bool:
    """A line across the table, a note below it or the header again is under no column's name."""
    if all(header.labels.get(column) == cell.text for column, cell in row.items()):
        return False
    if len(set(row.values())) == 1:
        leads = min(row) <= min(header.labels)
        return near and (not leads or (len(row) == 1 and header.columns.admit(row)))
    known = header.labels.keys() | header.columns.values.keys()
    return near or (row.keys() <= known and header.columns.admit(row))


def _text(row: Row, above: Row, labels: dict[int, str]) -> str:
    text, previous, previous_label = [], None, None
    for column, cell in row.items():
        label = labels.get(column)
        if cell is previous and label == previous_label:
            continue
        if previous:
            names_this = not labels and previous.header and not cell.header
            introduces = not labels and previous.text.endswith((":", "："))
            text.append(" " if introduces else ": " if names_this else "; ")
        repeated = cell is previous or cell is above.get(column)
        shown = cell.text
        if repeated and len(shown) > _LONGEST_REPEAT:
            shown = f"{shown[:_LONGEST_REPEAT].rpartition(' ')[0] or shown[:_LONGEST_REPEAT]}…"
        text.append(f"{label}: {shown}" if label else shown)
        previous, previous_label = cell, label
    return "".join(text)
