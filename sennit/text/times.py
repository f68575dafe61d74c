"""Dates as people and programs write them."""

import re
import unicodedata
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from dateutil import parser, tz

from sennit.core.errors import InputError
from sennit.core.fields import Moment
from sennit.text.languages import LANGUAGES, standard

_LONGEST = 100
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# From 1973 to 5138, a count's size tells its unit: seconds, or a thousandth of the unit before.
_SMALLEST_EPOCH, _LARGEST_SECONDS = 10**8, 10**11
_NUMBER = re.compile(r"-?\d+(\.\d+)?(e\+?\d\d?)?", re.IGNORECASE)
_STAMP = re.compile(r"[12]\d{3}|(1\d|2[01])\d{6}|(19|20)\d{10}(\d\d)?")
_YEAR_LAST = re.compile(r"(?<![\d:./-])(\d\d?)([./ -]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
_YEAR_AND_MONTH = re.compile(r"(\d{4})[./-](\d\d?)")
# The parser takes the "+8" of "GMT+8" as POSIX does, to the west; people mean the east.
_NAMED_OFFSET = re.compile(r"(?:GMT|UTC) ?([+-]\d[\d:]*)(?: \(.*\))?")
_ZONE_HOURS = {
    "UTC": 0, "GMT": 0, "UT": 0, "Z": 0, "EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6,
    "PST": -8, "PDT": -7, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "HKT": 8, "SGT": 8, "JST": 9,
    "KST": 9, "AEST": 10, "AEDT": 11,
}  # fmt: skip


def parse_time(value: object, zone: tzinfo = UTC) -> datetime:
    """Read a date, a time or an epoch count; one with no zone of its own is in `zone`."""
    try:
        moment = _read(value)
        moment = moment if moment.tzinfo else moment.replace(tzinfo=zone)
        moment.astimezone(UTC)  # The calendar's first and last days overflow in other zones.
    except InputError:
        raise
    except (ValueError, ArithmeticError):
        shown = repr(value)[:_LONGEST] if isinstance(value, str | float) else "this"
        if isinstance(value, int) and value.bit_length() < _LONGEST:
            shown = str(value)
        raise InputError(f"{shown} is not a date; write it as 2024-05-31") from None
    return moment


def _read(value: object) -> datetime:
    if isinstance(value, datetime):
        return value
    if isinstance(value, date):
        return _midnight(value)
    if not isinstance(value, str | int | float) or len(str(value)) > _LONGEST:
        raise ValueError
    text = " ".join(unicodedata.normalize("NFKC", str(value)).split())
    if _STAMP.fullmatch(text):
        return parser.isoparse(f"{text[:8]}T{text[8:]}".removesuffix("T"))
    if (month := _YEAR_AND_MONTH.fullmatch(text)) is not None:
        return datetime.fromisoformat(f"{month[1]}-{month[2]:0>2}-01")
    if _NUMBER.fullmatch(text):
        return _from_epoch(float(text))
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        for language in LANGUAGES:
            text = language.date_in_digits(standard(text))
        return _from_words(text)


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time())


def _from_epoch(count: float) -> datetime:
    if 0 < abs(count) < _SMALLEST_EPOCH:
        raise ValueError
    for per_second in (1, 10**3, 10**6, 10**9):
        if abs(count) < _LARGEST_SECONDS * per_second:
            return _EPOCH + timedelta(seconds=count / per_second)
    raise ValueError


def _from_words(text: str) -> datetime:
    plain = _NAMED_OFFSET.sub(r" \1", _YEAR_LAST.sub(_year_first, text, count=1))
    # What the text leaves out comes from the default, so two defaults show a missing year.
    first, second = (
        parser.parse(plain, default=_midnight(date(year, 1, 1)), tzinfos=_zone_named)
        for year in (2000, 2004)
    )
    if first != second:
        raise InputError(f"{text!r} has no year; write it as 2024-05-31")
    return first


def _year_first(match: re.Match[str]) -> str:
    first, second, year = int(match[1]), int(match[3]), match[4]
    # Only day-first countries write 01.02.2024.
    day_first = first > 12 or match[2] == "."
    if len(year) == 2 or not (day_first or second > 12 or first == second):
        raise InputError(
            f"{match[0]!r} is ambiguous, since countries order day, month and year differently; "
            "write it as 2024-05-31"
        )
    day, month = (first, second) if day_first else (second, first)
    return date(int(year), month, day).isoformat()


def _zone_named(name: str | None, offset: int | None) -> tzinfo | None:
    if offset is not None:
        return tz.tzoffset(None, offset)
    if name is None:
        return None
    if name not in _ZONE_HOURS:
        raise InputError(f"the time zone {name!r} is ambiguous; write an offset such as +08:00")
    return tz.tzoffset(None, _ZONE_HOURS[name] * 3600)


def start_of(moment: Moment | None, zone: tzinfo) -> float | None:
    return None if moment is None else parse_time(moment, zone).timestamp()


def end_of(moment: Moment | None, zone: tzinfo) -> float | None:
    """The last instant of a plain date; a time stands for itself."""
    if moment is None:
        return None
    time = parse_time(moment, zone)
    plain = type(moment) is date or (isinstance(moment, str) and not re.search(r"\d:\d", moment))
    if plain and (time.hour, time.minute, time.second) == (0, 0, 0):
        time += timedelta(days=1, milliseconds=-1)
    return time.timestamp()
