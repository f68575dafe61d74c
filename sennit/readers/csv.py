"""CSV and TSV: a block for each row, with every cell under its column's name."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from sennit.core.errors import UnreadableError
from sennit.core.types.sources import Block, Lines, Source
from sennit.readers.shared.decoding import split_lines
from sennit.readers.shared.links import find_wikilinks
from sennit.readers.shared.names import document, split_name
from sennit.readers.shared.options import MAX_LINE_CHARS, ReadOptions
from sennit.readers.shared.tables.cells import plain_row
from sennit.readers.shared.tables.rows import row_texts

_SAMPLE_ROWS = 50
_SEPARATOR_HINT = re.compile(r"\"?sep=(.)\"?", re.IGNORECASE)


def read_csv(text: str, source_id: str, options: ReadOptions) -> Source:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARS))
    # With an empty line after it, a quote left open in the last row runs on like any other.
    lines = [f"{line}\n" for line in (*split_lines(text), "")]
    if hint := _SEPARATOR_HINT.fullmatch(lines[0][:-1]):
        lines[0], separator = "\n", hint[1]
    else:
        candidates = "\t;,|" if split_name(source_id)[1] == "tsv" else ";\t,|"
        separator = max(candidates, key=lambda candidate: _regularity(lines, candidate))
    spans, rows, widths = [], [], []
    for span, cells in _rows(lines, separator):
        spans.append(span)
        rows.append(plain_row(cells))
        widths.append(len(cells))
    texts = row_texts(rows, widths=widths, limit=2 * options.max_bytes)
    blocks = (
        Block(row, "table", span, links=find_wikilinks(row))
        for span, row in zip(spans, texts, strict=True)
        if row
    )
    return document(source_id, blocks, options.zone)


def _rows(lines: list[str], separator: str) -> Iterator[tuple[Lines, list[str]]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    first = 1
    try:
        for cells in reader:
            if reader.line_num > first:
                # A stray quote within a line is forgiven, but not one that takes in other rows.
                taken = lines[first - 1 : reader.line_num]
                next(csv.reader(taken, reader.dialect, strict=True))
            yield (first, reader.line_num), cells
            first = reader.line_num + 1
    except csv.Error:
        raise UnreadableError(
            f"line {first}: a quotation mark is never closed; close it, or remove it"
        ) from None


def _regularity(lines: list[str], separator: str) -> tuple[int, int]:
    """How many rows this separator cuts to one width. `csv.Sniffer` is misled by a title row."""
    widths: Counter[int] = Counter()
    reader = csv.reader(filter(str.strip, lines), delimiter=separator, skipinitialspace=True)
    with suppress(csv.Error):
        widths.update(map(len, islice(reader, _SAMPLE_ROWS)))
    return max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))
