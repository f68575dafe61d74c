"""Which rows of a table name its columns, where the file does not say.

Each column votes on whether its top cell is a name or one more value. A wrong label misleads and a
missing one does not, so a header needs evidence.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, pairwise

from sennit.readers.shared.tables.cells import Row
from sennit.text.languages import cue, language_cache, word_list

_ENOUGH = 2
_MAX_PREAMBLE, _MAX_HEADER_ROWS = 30, 4
_SAMPLE_ROWS, _SAMPLE_COLUMNS = 30, 40
_USUAL_SHARE = 0.75
_FIGURES = frozenset({"year", "date", "number"})
_COLONS = (":", "：")
_TYPED = _FIGURES | {"code", "address"}
_SHAPES = re.compile(
    r"(?P<year>(?:19|20)\d\d$)"
    r"|(?P<date>\d{4}[^\d.,\s]\d\d?(?!\d)|\d{1,4}([-/.])\d\d?\3\d{1,4}(?!\d)"
    r"|(?:\d\d?\W{1,2})?[^\W\d]{3,9}\W{1,2}(?:\d\d?\W{1,2})?(?:19|20)\d\d$)"
    r"|(?P<number>\W{0,3}\d[\d\W]*+[^\W\d]{0,3}$)"
    r"|(?P<address>\S+@\S|\w+://)"
    r"|(?P<sentence>.{60}|(?:\S+ ){7}|\S+ .*\.$|.*。$)"
    r"|(?P<code>.*\d)"
    r"|(?P<identifier>[^\W_]+_\w+$|[a-z]+[A-Z]\w+$)"
)
_WORDS = re.compile(r"[A-Z]?[a-z]+(?![^\W\dA-Z_])|[^\W\d_]+")
_UNIT = re.compile(r"[(\[（].*")
_MISSING = cue(lambda language: language.missing_value, neutral=r"\W*")
_COLUMN_WORDS = word_list(lambda language: language.column_words)


class Columns:
    """What the rows under a header hold."""

    def __init__(self, body: Sequence[Row]) -> None:
        self.values: dict[int, list[str]] = {}
        for row in body:
            for column, cell in islice(row.items(), _SAMPLE_COLUMNS):
                if _shape(cell.text):
                    self.values.setdefault(column, []).append(cell.text)
        self.shapes = {column: _usual_shape(texts) for column, texts in self.values.items()}
        pairs = pairwise(set(islice(row.values(), _SAMPLE_COLUMNS)) for row in body)
        self.are_grouped = any(upper & lower for upper, lower in pairs)
        self.full = {n for n, texts in self.values.items() if 2 * len(texts) > len(body)}

    def admit(self, row: Row) -> bool:
        """Whether the row could be one more of them."""
        return all(self.admits(column, cell.text) for column, cell in row.items())

    def admits(self, column: int, text: str) -> bool:
        return self.shapes.get(column) not in _TYPED or _shape(text) in _TYPED | {""}


def sample(rows: Sequence[Row], header: range) -> Columns:
    top = _texts(rows[header.stop - 1])
    body = rows[header.stop : header.stop + _SAMPLE_ROWS]
    return Columns([row for row in body if _texts(row) != top])


def find_header(rows: Sequence[Row], hint: int = 0) -> range | None:
    """None of the rows is empty. `hint` counts toward the first row that is no title."""
    best, most = None, _ENOUGH - 1
    for start, row in enumerate(rows[: min(_MAX_PREAMBLE, len(rows) - 1)]):
        if is_title(row, rows[start + 1]):
            continue
        if _names_itself(row, rows[start + 1]):
            continue
        header = range(start, start + _depth(rows[start : start + _MAX_HEADER_ROWS + 1]))
        columns = sample(rows, header)
        if not columns.values:
            break
        # Two columns are as often fields and their values, whatever a default setting says.
        hint = 0 if hint < _ENOUGH and len(columns.values) < 3 else hint
        score, hint = (
            hint + _score([rows[n] for n in header], rows[header.stop : header.stop + 2], columns),
            0,
        )
        if not best and score < 2 * _ENOUGH and start and _is_rival(rows[start - 1], row):
            break
        if score > most:
            # A row of units has nothing under the first column's name.
            adds = best and best.stop == start and row.keys() < rows[start - 1].keys()
            best, most = range(best.start if best and adds else start, header.stop), score
        elif best or _is_data(row, rows[start + 1 : start + _SAMPLE_ROWS]):
            # A row further down that stands out is then only odd data.
            break
    return best


def is_title(row: Row, below: Row) -> bool:
    """One cell, unless it names the second of two columns, as a data frame's header does."""
    if len(set(row.values())) > 1:
        return False
    return len(row) > 1 or len(below) != 2 or min(row) != max(below)


def has_numbers(row: Row) -> bool:
    return any(_shape(cell.text) == "number" for cell in row.values())


def spread(upper: Row, lower: Row) -> Row:
    """A group's name stands over only its first column once a merged header is saved as text."""
    starts = [n for n in upper if n in lower and n + 1 in lower and n + 1 not in upper]
    if len(starts) < 2 or len({lower[n].text for n in starts}) > 1:
        return upper
    names = Counter(cell.text for cell in lower.values())
    if starts[0] != next(n for n in lower if names[lower[n].text] > 1):
        return upper
    filled = dict(upper)
    for column in lower:
        if column > starts[0] and column - 1 in filled:
            filled.setdefault(column, filled[column - 1])
    return dict(sorted(filled.items()))


def _depth(rows: Sequence[Row]) -> int:
    """A header goes on while a row divides the groups of the one above, or is stressed like it."""
    depth = 1
    for upper, lower, below in zip(rows, rows[1:], rows[2:], strict=False):
        # Every other row of data may be shaded too, but it has figures where the next has.
        alike = _is_stressed(upper) and _is_stressed(lower) and not _is_stressed(below)
        alike = alike and not Columns([below]).admit(lower)
        if has_numbers(lower) or not (alike or _divides(spread(upper, lower), lower)):
            break
        depth += 1
    return depth


def _divides(upper: Row, lower: Row) -> bool:
    divided = False
    for text, run in groupby(upper, key=lambda column: upper[column].text):
        under = {lower[column].text for column in run if column in lower}
        if len(under) == 1 and under != {text} and not _is_name(*under):
            return False
        divided = divided or len(under) > 1
    return divided


def _score(header: Sequence[Row], below: Sequence[Row], columns: Columns) -> int:
    top = {column: cell.text for row in header for column, cell in row.items()}
    first = min(*top, *columns.values)
    periods = set(_periods(top, columns))
    score = -_ENOUGH * len(columns.full - top.keys() - {first})
    for column in top.keys() & columns.values.keys():
        # A line of the preamble differs from the data too, but the data does not follow it.
        follows = column not in below[0] or columns.admits(column, below[0][column].text)
        if column in periods:
            score += 1
        else:
            score += _vote(top[column], column, columns, leads=column == first, follows=follows)
    # Names of columns share a letter case, and rows that are grouped have a header above them.
    cases = {_shape(text) for text in top.values() if not _is_name(text)}
    score += columns.are_grouped - ("lower" in cases and not cases.isdisjoint({"capital", "names"}))
    stands_out = all(map(_is_stressed, header)) and not all(map(_is_stressed, below))
    return score + _ENOUGH * (stands_out + (len(header) > 1)) + (first not in top)


def _vote(top: str, column: int, columns: Columns, *, leads: bool, follows: bool) -> int:
    values, usual, shape = columns.values[column], columns.shapes[column], _shape(top)
    # Names down the first column make it a list of fields, whose first is no header.
    names = sum(_is_name(text) or text.endswith(_COLONS) for text in values) if leads else 0
    if shape in _FIGURES | {"address"}:
        return -2 * _ENOUGH
    if top in values:
        return -_ENOUGH
    if not shape:
        return 0
    if 2 * names > len(values):
        return -1
    if usual in _TYPED and shape != "code" and follows:
        return _ENOUGH + _is_name(top)
    if _is_name(top):
        # Two columns may be fields and their values, which then differ in shape.
        is_regular = len(columns.values) > 2 or (len(values) > 1 and all(columns.shapes.values()))
        return _ENOUGH if leads and not names and is_regular else 1
    if shape == usual and shape in {"code", "sentence", "names"}:
        return -1
    differs = usual and shape != usual and (len(values) > 2 or usual in _TYPED | {"sentence"})
    has_few_kinds = len(values) >= 3 * len(set(values))
    return int(follows and bool(differs or has_few_kinds))


def _periods(top: dict[int, str], columns: Columns) -> Iterator[int]:
    """The columns that are named by years in even steps, or by dates, and hold something else."""
    for shape in ("year", "date"):
        named = [n for n, text in top.items() if _shape(text) == shape]
        if any(shape in map(_shape, columns.values.get(n, [])[:1]) for n in named):
            continue
        years = dict.fromkeys(int(top[n]) for n in named if shape == "year")
        steps = {abs(later - earlier) for earlier, later in pairwise(years)}
        if len(named) > 1 and max(steps, default=0) <= 10:
            yield from named


def _usual_shape(texts: Sequence[str]) -> str:
    shapes = Counter(map(_shape, texts))
    if len(texts) > 4:
        shapes["number"] += shapes.pop("year", 0)
    ((shape, count),) = shapes.most_common(1)
    return shape if count >= _USUAL_SHARE * len(texts) else ""


@language_cache
def _shape(text: str) -> str:
    if _MISSING().fullmatch(text):
        return ""
    if match := _SHAPES.match(text[:61]):
        return match.lastgroup or ""
    if text.istitle():
        return "names" if " " in text else "capital"
    return "upper" if text.isupper() else "lower" if text.islower() else "other"


@language_cache
def _is_name(text: str) -> bool:
    """Whether it is made of words that usually name a column."""
    words = [word.lower() for word in _WORDS.findall(_UNIT.sub("", text[:61]))]
    known = _COLUMN_WORDS()
    return bool(words) and all(word in known or word.removesuffix("s") in known for word in words)


def _is_rival(above: Row, row: Row) -> bool:
    """The row above may as well be the header, and this one data with a word for a figure."""
    if any(cell.stressed or _is_name(cell.text) for cell in row.values()):
        return False
    is_wordy = not any(_shape(c.text) in _TYPED or c.text.endswith(_COLONS) for c in above.values())
    return is_wordy and above.keys() == row.keys() and len(set(above.values())) > 1


def _names_itself(row: Row, below: Row) -> bool:
    """Its first cell alone is marked, as the header of its own row."""
    first, *rest = dict.fromkeys(row.values())
    if first.header and not all(cell.header for cell in rest):
        return True
    stressed = first.stressed and next(iter(below.values())).stressed
    return stressed and bool(rest) and not any(cell.stressed for cell in rest)


def _is_data(row: Row, below: Sequence[Row]) -> bool:
    """Whether it is like the rows below, leaving out the next, which may be their header."""
    if next(iter(row.values())).text.endswith(_COLONS):
        return False
    columns, following = Columns(below[1:]), below[0].values()
    is_named = all(_is_name(cell.text) for cell in following) or _is_stressed(below[0])
    return not is_named and columns.full <= row.keys() and columns.admit(row)


def _is_stressed(row: Row) -> bool:
    return all(cell.stressed for cell in row.values())


def _texts(row: Row) -> dict[int, str]:
    return {column: cell.text for column, cell in row.items()}
