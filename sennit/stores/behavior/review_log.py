"""Reading a review log: the CSV that the FSRS tools exchange."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, tzinfo
from pathlib import Path

from sennit.core.errors import InputError, NotFoundError, UnreadableError
from sennit.core.ids import digest
from sennit.core.types.events import Event
from sennit.readers.shared.decoding import decode
from sennit.stores.behavior.event_input import read_event

_COLUMNS = {
    "concept": ("cardid", "card", "source", "concept"),
    "rating": ("reviewrating", "rating"),
    "time": ("reviewtime", "reviewdatetime", "time"),
}
_DURATION = "reviewduration"
_DELIMITERS = ",;\t|"
_HEADER_LINES = 20
_RESCHEDULED = "0"
"""Anki logs a change of the due date as a review with this rating."""
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
_GROUPED = re.compile(r"\d{1,3}(?:[,.' \u00a0\u202f]\d{3}){2,}")
_MILLISECONDS = re.compile(r"(\d{1,3}(?:[,.'\s]\d{3}){1,2}|\d{1,9})(?:[.,]\d{1,2})?")
"""They are counted whole, so three digits after a mark are thousands."""


def read_reviews(path: Path, group: str, zone: tzinfo) -> list[Event]:
    """Each card is given as a concept. The ids come from the rows, so a second import adds none."""
    try:
        text = decode(path.read_bytes())
    except FileNotFoundError:
        raise NotFoundError(f"there is no file {path}") from None
    except (OSError, UnreadableError) as error:
        raise InputError(f"cannot read {path}: {error}") from None
    seen: Counter[object] = Counter()
    reviews = []
    for line, row in _rows(path, text):
        if row["rating"] == _RESCHEDULED:
            continue
        try:
            review = read_event(_checked(row), group, zone)
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
        same = (review.concept, review.time, review.rating)
        seen[same] += 1
        reviews.append(replace(review, id=review_id(*same, seen[same])))
    return reviews


def review_id(card: str | None, time: datetime, rating: str | None, repeat: int = 1) -> str:
    return digest("review", digest(card, time.isoformat(), rating), repeat)


def _checked(row: dict[str, str]) -> dict[str, object]:
    for name, column in (("concept", "card_id"), ("time", "review_time")):
        if not row[name]:
            raise InputError(f"{column} is empty")
        # Two cards would become one, or one two.
        if _ROUNDED.fullmatch(row[name]) or _GROUPED.fullmatch(row[name]):
            raise InputError(
                f"a spreadsheet has reformatted the {column} {row[name]!r}; save it as text"
            )
    duration = _MILLISECONDS.fullmatch(row.pop(_DURATION, ""))
    dwell = int(re.sub(r"\D", "", duration[1])) / 1000 if duration else None
    card = re.sub(r"^(\d{10,})[.,]0+$", r"\1", row["concept"])
    return {**row, "concept": card, "kind": "reviewed", "dwell": dwell}


def _rows(path: Path, text: str) -> Iterator[tuple[int, dict[str, str]]]:
    lines = io.StringIO(text).readlines()
    start, delimiter, places = _header(path, lines)
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True)
    try:
        header = [cell.strip() for cell in next(reader)]
        for raw in reader:
            cells = [cell.strip() for cell in raw]
            if any(cells) and cells != header:
                row = {name: cells[i] if i < len(cells) else "" for name, i in places.items()}
                yield start + reader.line_num, row
    except csv.Error as error:
        raise InputError(f"{path}, line {start + reader.line_num}: {error}") from None


def _header(path: Path, lines: Sequence[str]) -> tuple[int, str, dict[str, int]]:
    """Its line, the delimiter, and where each column is."""
    for start, line in enumerate(lines[:_HEADER_LINES]):
        for delimiter in _DELIMITERS:
            cells = [re.sub(r"[\W_]", "", cell).lower() for cell in line.split(delimiter)]
            places = {
                name: cells.index(spelling)
                for name, spellings in {**_COLUMNS, _DURATION: (_DURATION,)}.items()
                for spelling in reversed(spellings)
                if spelling in cells
            }
            if places.keys() >= _COLUMNS.keys():
                return start, delimiter, places
    raise InputError(
        f"{path} is not a review log: it needs the columns card_id, review_rating and review_time"
    )
