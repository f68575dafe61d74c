"""Judgement files: BEIR's, TREC's, and what a spreadsheet makes of them."""

import csv
import re
from collections.abc import Sequence

from sennit.core.errors import InputError

_SEPARATORS = "\t,;|"
_COLUMNS = (
    re.compile(r"q(?:uery|uestion)?(?:id|no)|topic(?:id)?|query|question"),
    re.compile(r"(?:corpus|doc|document|passage|source|record|p|d)(?:id|no)|doc(?:ument)?|source"),
    re.compile(r"score|rel(?:evance|evant)?(?:score|grade)?|grade|label|judge?ment|rating"),
)
"""What the three may be called, in lower case and without punctuation."""
_LINES_BEFORE_HEADER = 10
_CURE = "write a query id, a corpus id and a score, under the header query-id, corpus-id, score"


def read_judgments(text: str, file: object) -> dict[str, dict[str, int]]:
    """For each query, its sources' grades. Without a known header the columns go by position."""
    lines = text.split("\n")
    gold: dict[str, dict[str, int]] = {}
    for number, fields in _by_header(lines) or _by_position(lines):
        place = f"{file}, line {number}"
        if len(fields) != len(_COLUMNS) or not all(fields[:2]):
            raise InputError(f"{place}: {_CURE}")
        query, source, score = fields
        if (grade := _number(score)) is None or not grade.is_integer():
            raise InputError(f"{place}: the score {score!r} is not a whole number; 1 is relevant")
        gold.setdefault(query, {})[source] = int(grade)
    return gold


def _by_header(lines: Sequence[str]) -> list[tuple[int, list[str]]]:
    for start, line in enumerate(lines[:_LINES_BEFORE_HEADER], 1):
        for separator in _SEPARATORS:
            if columns := _columns(header := _cells(line, separator)):
                rows = [
                    (start + number, row, [row[n] for n in columns if n < len(row)])
                    for number, row in _rows(lines[start:], separator)
                    if any(row) and row != header
                ]
                return [(n, picked if row[1:] else _fields(row[0])) for n, row, picked in rows]
    return []


def _columns(header: Sequence[str]) -> list[int]:
    names = [re.sub(r"[\W_]", "", cell.casefold()) for cell in header]
    found = [[n for n, name in enumerate(names) if known.fullmatch(name)] for known in _COLUMNS]
    # Beside `query-id`, a column `query` holds the text.
    return [max(f, key=lambda n: names[n].endswith("id")) for f in found] if all(found) else []


def _by_position(lines: Sequence[str]) -> list[tuple[int, list[str]]]:
    rows = [(n, fields) for n, fields in enumerate(map(_fields, lines), 1) if any(fields)]
    has_header = rows and len(rows[0][1]) == len(_COLUMNS) and _number(rows[0][1][-1]) is None
    return rows[1:] if has_header else rows


def _fields(line: str) -> list[str]:
    tables = (_cells(line, separator) for separator in _SEPARATORS if separator in line)
    fields = next((cells for cells in tables if len(cells) >= len(_COLUMNS)), line.split())
    if len(fields) == len(_COLUMNS) + 1 and fields[1].removeprefix("Q").isdecimal():
        del fields[1]  # TREC's unused iteration column.
    return fields


def _cells(line: str, separator: str) -> list[str]:
    cells = _rows([line], separator)[0][1]
    while len(cells) > len(_COLUMNS) and not cells[-1]:
        cells.pop()
    return cells


def _rows(lines: Sequence[str], separator: str) -> list[tuple[int, list[str]]]:
    """Quotation marks that a spreadsheet cannot have written are part of the ids."""
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, strict=True)
    try:
        rows = [(reader.line_num, row) for row in reader]
    except csv.Error:
        rows = [(number, line.split(separator)) for number, line in enumerate(lines, 1)]
    return [(number, [cell.strip() for cell in row]) for number, row in rows]


def _number(text: str) -> float | None:
    try:
        return float(re.sub(r",(?=\d\d?$)", ".", text))
    except ValueError:
        return None
