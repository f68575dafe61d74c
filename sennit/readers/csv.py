"""CSV and TSV: a block for each row, with every cell under its column's name."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from sennit.core.errors import UnreadableError
from sennit.core.types.sources import Block, BlockKind, Lines, Source
from sennit.readers.shared.decoding import split_lines
from sennit.readers.shared.links import find_wikilinks
from sennit.readers.shared.names import document, split_name
from sennit.readers.shared.options import MAX_LINE_CHARS, ReadOptions
from sennit.readers.shared.rows import label_row

_SAMPLE_ROWS = 50
_SEPARATOR_HINT = re.compile(r"\"?sep=(.)\"?", re.IGNORECASE)
_FIGURE = re.compile(r"[-+]?\d[\d.,:/ -]*")


def read_csv(text: str, source_id: str, options: ReadOptions) -> Source:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARS))
    lines = split_lines(text)
    if hint := _SEPARATOR_HINT.fullmatch(lines[0]):
        lines[0], separator = "", hint[1]
    else:
        candidates = "\t;,|" if split_name(source_id)[1] == "tsv" else ";\t,|"
        separator = max(candidates, key=lambda candidate: _regularity(lines, candidate))
    sample = [cells for _, cells in islice(_rows(lines, separator), _SAMPLE_ROWS)]
    titles, header = _layout(sample)
    blocks, size = [], 0
    for index, (span, cells) in enumerate(_rows(lines, separator)):
        if index == titles and header:
            continue
        row = label_row(header if index > titles else (), cells)
        size += len(row)
        if size > 2 * options.max_bytes:
            raise UnreadableError("too large once each row carries its column names; split it")
        kind: BlockKind = "paragraph" if index < titles else "table"
        blocks.append(Block(row, kind, span, links=find_wikilinks(row)))
    return document(source_id, blocks, options.zone)


def _rows(lines: list[str], separator: str) -> Iterator[tuple[Lines, list[str]]]:
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True)
    first = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield (first, reader.line_num), [cell.strip() for cell in cells]
            first = reader.line_num + 1
    except csv.Error:
        raise UnreadableError(f"line {first}: a quotation mark is never closed") from None


def _regularity(lines: list[str], separator: str) -> tuple[int, int]:
    """How many rows this separator cuts to one width. `csv.Sniffer` is misled by a title row."""
    widths = Counter(len(cells) for _, cells in islice(_rows(lines, separator), _SAMPLE_ROWS))
    return max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))


def _layout(rows: list[list[str]]) -> tuple[int, list[str]]:
    """How many rows of titles come first, and the header if there is one."""
    filled = [sum(map(bool, cells)) for cells in rows]
    widest = max(filled, default=0)
    for index, cells in enumerate(rows[:-1]):
        # Data frames leave the first column's name empty.
        if filled[index] + (not cells[0]) > widest / 2:
            is_data = widest == 1 or _FIGURE.fullmatch(cells[0])
            return index, [] if is_data else cells
    return 0, []
