"""English time phrases, and dates written in digits."""

import re
from dataclasses import replace
from datetime import datetime
from typing import cast

from sennit.text.languages import time_windows as windows
from sennit.text.languages.time_grammar import Grammar, Match, Modifier, Opener, Rule
from sennit.text.languages.time_windows import Unit, Window

MONTH_NAMES = (
    "january|february|march|april|may|june|july|august|september|october|november|december"
)
_SHORT_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
WEEKDAYS = "monday|tuesday|wednesday|thursday|friday|saturday|sunday"
_NUMBERS = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_VAGUE_COUNTS = {"couple": (2, 3), "few": (2, 5), "several": (3, 7)}
_ROUND_COUNTS = {
    "a": 1,
    "an": 1,
    "the": 1,
    "fourteen": 14,
    "fifteen": 15,
    "twenty": 20,
    "thirty": 30,
}
_ORDINALS = {"first": 0, "second": 1, "third": 2, "fourth": 3, "last": -1, "final": -1}
_ORDINALS |= {"1st": 0, "2nd": 1, "3rd": 2, "4th": 3}
_DIRECTIONS = {"last": -1, "this past": -1, "previous": -1, "this": 0, "next": 1, "this coming": 1}
_THIRDS = {"early": 0, "beginning": 0, "start": 0, "mid": 1, "middle": 1, "late": 2, "end": 2}
_NAMED_DAYS = {
    "day before yesterday": -2,
    "yesterday": -1,
    "today": 0,
    "tomorrow": 1,
    "day after tomorrow": 2,
}
_SEASONS = {
    "spring": windows.SPRING,
    "summer": windows.SUMMER,
    "autumn": windows.AUTUMN,
    "fall": windows.AUTUMN,
    "winter": windows.WINTER,
}
_DAY_PARTS = {
    "morning": windows.MORNING,
    "noon": windows.NOON,
    "afternoon": windows.AFTERNOON,
    "evening": windows.EVENING,
    "night": windows.NIGHT,
}

# A number that runs on into a version, a path, a sum, a time of day or a unit is no date.
_START = r"(?<![\w.$#/:=@])(?<!\d,)"
_END = (
    r"(?![\w%]|[.,:/]\d{1,3}\b|\.\d| (?:ms|px|[kmg]b|percent|dollars|euros|miles|km"
    r"|(?:bit|byte|pixel|token|word|char|character|line|row|record|item|file|step|iteration|epoch"
    r"|request|user|time|millisecond|second|minute|hour|day|week|month|year)s|people|bce?)\b)"
)
_YEAR = r"(?P<year>1[5-9]\d\d|20\d\d)"
_MONTH = rf"(?P<month>{MONTH_NAMES}|(?:sept|{_SHORT_MONTHS})\b\.?)"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?(?:(?: ?- ?| to )(?P<last>[0-3]?\d)(?:st|nd|rd|th)?)?"
_OF_YEAR = rf"(?:(?:, ?| of | ){_YEAR}|,? (?:of )?(?P<which>last|this|next) year)"
_WHICH = rf"(?P<which>{'|'.join(_DIRECTIONS)})"
_SEASON = rf"(?P<season>{'|'.join(_SEASONS)})"
_DAY_PART = rf"(?P<part>{'|'.join(_DAY_PARTS)})"
_ORDINAL = rf"(?P<ordinal>{'|'.join(_ORDINALS)})"
_WEEKDAY = rf"(?P<weekday>{WEEKDAYS}|weekend)"
_UNIT = r"(?P<unit>minute|hour|day|week|month|quarter|year)s?"
_COUNT = (
    rf"(?:a )?(?P<count>\d{{1,4}}|{_NUMBERS}|{'|'.join(_VAGUE_COUNTS | _ROUND_COUNTS)})(?: of)?"
)
_CUE = r"in|during|throughout|since|before|after|until|till|as of"
_NOT_OF = r"\b(?! of\b)"
_VERSION = r"\b(?:version|release|build|port|v)[ :]{0,2}\Z"
_AFTER_A_MONTH = r"(?! [a-z])| (?:and|or|to|through|until|at|in|when|with|about|for|i|we)\b"


def _year(match: Match, now: datetime) -> int | None:
    if match["which"]:
        return now.year + _DIRECTIONS[match["which"]]
    return int(match["year"]) if match["year"] else None


def _month(match: Match) -> int:
    return _SHORT_MONTHS.split("|").index(match["month"][:3]) + 1


def _counts(word: str) -> tuple[int, int]:
    if word in _VAGUE_COUNTS:
        return _VAGUE_COUNTS[word]
    if word.isdigit():
        return int(word), int(word)
    count = _ROUND_COUNTS.get(word) or _NUMBERS.split("|").index(word) + 1
    return count, count


def _weekday(match: Match) -> tuple[int, int]:
    """The first day and the number of days."""
    if match["weekday"] == "weekend":
        return windows.SATURDAY, 2
    return [name[:3] for name in WEEKDAYS.split("|")].index(match["weekday"][:3]), 1


def _unit(match: Match) -> Unit:
    return cast("Unit", match["unit"])


def _read_day(match: Match, now: datetime) -> Window:
    first, last = int(match["day"]), int(match["last"] or 0)
    window = windows.days(now, _year(match, now), _month(match), first, last)
    return replace(window, relative=bool(match["which"]))


def _read_month(match: Match, now: datetime) -> Window:
    window = windows.months(now, _year(match, now), _month(match))
    return replace(window, relative=bool(match["which"]))


def _read_digits(match: Match, now: datetime) -> Window:
    return windows.days(now, int(match["year"]), int(match["month"]), int(match["day"]))


def _read_year_last(match: Match, now: datetime) -> Window | None:
    month, day = sorted((int(match["first"]), int(match["second"])))
    # 5/8/2023 is in May or in August, depending on who wrote it.
    return windows.days(now, int(match["year"]), month, day) if day > 12 or day == month else None


def _read_year(match: Match, now: datetime) -> Window | None:
    year = int(match["year"])
    return windows.months(now, year, 1, 12) if windows.is_plausible_year(now, year) else None


def _read_season(match: Match, now: datetime) -> Window:
    year, first = _year(match, now), _SEASONS[match["season"]]
    if year and first == windows.WINTER:
        year -= 1  # Most of "winter 2022" lies in 2022.
    return replace(windows.months(now, year, first, 3), relative=bool(match["which"]))


def _read_quarter(match: Match, now: datetime) -> Window:
    length = 3 if match["size"] in {"q", "quarter"} else 6
    number = match["number"]
    index = int(number) - 1 if number.isdigit() else _ORDINALS[number] % (12 // length)
    window = windows.months(now, _year(match, now), index * length + 1, length)
    return replace(window, relative=bool(match["which"]))


def _read_near_months(match: Match, now: datetime) -> Window:
    first, count = (_SEASONS[match["season"]], 3) if match["season"] else (_month(match), 1)
    return windows.months_near(now, first, count, _DIRECTIONS[match["which"]])


def _named_weekday(match: Match, now: datetime, week: str | None) -> Window:
    weekday, length = _weekday(match)
    if week or match["which"] == "this":
        return windows.weekday_in_week(now, weekday, _DIRECTIONS[week or "this"], length)
    return windows.weekday_near(now, weekday, _DIRECTIONS[match["which"] or "this"], length)


def _read_day_part(match: Match, now: datetime) -> Window:
    offset = -1 if match[0] == "last night" else 0
    return windows.hours_of(
        windows.unit_at(now, "day", offset), _DAY_PARTS[match["part"] or "night"]
    )


def _part_of_day(match: Match, window: Window) -> Window | None:
    is_day = (window.end - window.start).days == 1
    return windows.hours_of(window, _DAY_PARTS[match["part"]]) if is_day else None


def _nth_of(match: Match, window: Window) -> Window:
    index = _ORDINALS[match["ordinal"]]
    if not match["weekday"]:
        return windows.week_of(window, index)
    weekday, length = _weekday(match)
    return windows.weekday_of(window, weekday, index, length)


def _weekday_beside(match: Match, window: Window) -> Window:
    weekday, length = _weekday(match)
    if match["side"] == "before":
        near = windows.weekday_near(window.start, weekday, -1, length)
    else:
        near = windows.weekday_near(windows.shift(window.end, "minute", -1), weekday, 1, length)
    return replace(window, start=near.start, end=near.end)


def _days_beside(match: Match, window: Window) -> Window:
    """The whole stretch up to that far away: "a week before" is seldom meant to the day."""
    count = _counts(match["count"])[1]
    if match["side"] == "before":
        start, end = windows.shift(window.start, _unit(match), -count), window.start
    else:
        start, end = window.end, windows.shift(window.end, _unit(match), count)
    return replace(window, start=start, end=end)


def _vetoes(text: str, match: Match) -> bool:
    start, end = match.span()
    if match[0][0].isdigit() and re.search(_VERSION, match.string[max(0, start - 10) : start]):
        return True
    # In lower case and followed by more words, these are verbs: "step 3 may fail".
    is_verb = text[start:end].endswith(("may", "march"))
    return is_verb and not re.match(_AFTER_A_MONTH, match.string[end : end + 10])


_YEAR_HINT = r"\d{4}"
_WHICH_HINT = "last|this|next|previous"
_SEASON_HINT = "|".join(_SEASONS)

_RULES = (
    Rule(rf"\b{_MONTH} (?:the )?{_DAY}{_OF_YEAR}?{_END}", _read_day, _SHORT_MONTHS),
    Rule(rf"{_START}(?:the )?{_DAY}(?: of)? {_MONTH}{_OF_YEAR}?(?!\w)", _read_day, _SHORT_MONTHS),
    Rule(
        rf"\b(?={MONTH_NAMES}|(?:sept|{_SHORT_MONTHS})\.?,? \d){_MONTH}{_OF_YEAR}{_END}",
        _read_month,
        _SHORT_MONTHS,
    ),
    Rule(
        rf"\b(?P<month>{MONTH_NAMES})\b(?!'s)",
        lambda match, now: windows.months(now, None, _month(match)),
        _SHORT_MONTHS,
        # "From April" may well be from a person.
        cue=rf"{_CUE}|month of|from(?! april| may| june)",
    ),
    Rule(
        rf"{_START}(?<!-){_YEAR}(?P<mark>[-/.])(?P<month>[01]?\d)(?P=mark)(?P<day>[0-3]?\d)"
        r"(?:t\d\d:\d\d(?::\d\d)?z?|(?!\w|[./]\d))",
        _read_digits,
        _YEAR_HINT,
    ),
    Rule(
        rf"{_START}(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark){_YEAR}{_END}",
        _read_year_last,
        _YEAR_HINT,
    ),
    Rule(
        rf"{_START}{_YEAR}-(?P<month>0[1-9]|1[0-2])(?!-\d){_END}",
        lambda match, now: windows.months(now, int(match["year"]), int(match["month"])),
        _YEAR_HINT,
        cue=rf"{_CUE}|from",
    ),
    Rule(
        rf"{_START}{_YEAR}(?!-\d\d?\b|-[a-z]){_END}",
        _read_year,
        _YEAR_HINT,
        cue=rf"{_CUE}|from|year",
    ),
    Rule(rf"\b(?:the )?{_SEASON}{_OF_YEAR}{_END}", _read_season, _SEASON_HINT),
    Rule(
        rf"\bthe {_SEASON}{_NOT_OF}(?! boot| framework)",
        lambda match, now: windows.months(now, None, _SEASONS[match["season"]], 3),
        _SEASON_HINT,
        cue="in|during|over|since",
    ),
    Rule(rf"\b(?P<size>[qh])(?P<number>[1-4]){_OF_YEAR}{_END}", _read_quarter, r"[qh]\d"),
    Rule(
        rf"\b(?:{_YEAR}[ -]?|(?P<which>last|this|next) year's )(?P<size>q)(?P<number>[1-4])\b",
        _read_quarter,
        r"q\d",
    ),
    Rule(
        r"\bq(?P<number>[1-4])\b",
        lambda match, now: windows.months(now, None, int(match["number"]) * 3 - 2, 3),
        r"q\d",
        cue=_CUE,
    ),
    Rule(
        rf"\b(?:the )?(?P<number>{'|'.join(_ORDINALS)}) (?P<size>quarter){_OF_YEAR}{_END}",
        _read_quarter,
        "quarter",
    ),
    Rule(
        rf"\b(?:the )?(?P<name>{'|'.join(_NAMED_DAYS)})\b",
        lambda match, now: windows.unit_at(now, "day", _NAMED_DAYS[match["name"]]),
        "day|tomorrow",
    ),
    Rule(
        rf"\b(?:this {_DAY_PART}|tonight|(?<!the )last night){_NOT_OF}",
        _read_day_part,
        "this|night",
    ),
    Rule(
        rf"\b{_WHICH} (?P<unit>week|month|quarter|year){_NOT_OF}",
        lambda match, now: windows.unit_at(now, _unit(match), _DIRECTIONS[match["which"]]),
        _WHICH_HINT,
    ),
    Rule(
        rf"\b{_WHICH} (?:{_SEASON}|(?P<month>{MONTH_NAMES})){_NOT_OF}(?!,? \d| boot)",
        _read_near_months,
        _WHICH_HINT,
    ),
    Rule(
        rf"\b(?<!every )(?<!each )(?:{_WHICH} |(?!weekend)){_WEEKDAY}"
        rf"(?:,? (?:of )?(?P<week>last|this|next) week)?{_NOT_OF}",
        lambda match, now: _named_weekday(match, now, match["week"]),
        "day|weekend",
    ),
    Rule(
        rf"\b{_WHICH} (?P<weekday>mon|tues?|wed|thu(?:rs?)?|fri)\b",
        lambda match, now: _named_weekday(match, now, week=None),
        _WHICH_HINT,
    ),
    Rule(
        rf"\b(?:(?:the (?:last|past)|(?:this )?past)(?= (?:hour|day|week|month|year)\b)"
        rf"|(?:the )?(?:last|past|previous) {_COUNT}) {_UNIT}{_NOT_OF}",
        lambda match, now: windows.trailing(now, _unit(match), _counts(match["count"] or "a")[1]),
        "last|past|previous",
    ),
    Rule(
        rf"{_START}(?<!-){_COUNT} {_UNIT} ago\b",
        lambda match, now: windows.ago(now, _unit(match), *_counts(match["count"])),
        " ago",
    ),
)

_MODIFIERS = (
    Modifier(rf"\b{_WEEKDAY},? ", lambda _, day: day if (day.end - day.start).days == 1 else None),
    Modifier(rf" (?:in the |at )?{_DAY_PART}\b", _part_of_day, follows=True),
    Modifier(rf"\b(?:the )?{_DAY_PART} of ", _part_of_day),
    Modifier(rf"\b(?:the )?{_ORDINAL} (?:week|{_WEEKDAY}) (?:of|in) ", _nth_of),
    Modifier(
        r"\b(?:the )?(?P<half>first|second|last) half of ",
        lambda match, window: windows.share_of(window, int(match["half"] != "first"), 2),
    ),
    Modifier(
        r"\b(?:(?P<word>early|mid|late)(?: in |[ -])"
        r"|(?:the )?(?P<noun>beginning|start|middle|end) of )",
        lambda match, window: windows.share_of(window, _THIRDS[match["word"] or match["noun"]], 3),
    ),
    Modifier(rf"\b(?:the |last )?{_WEEKDAY} (?P<side>before|after) ", _weekday_beside),
    Modifier(rf"\b{_COUNT} (?P<unit>day|week)s? (?P<side>before|after) ", _days_beside),
)

GRAMMAR = Grammar(
    rules=_RULES,
    modifiers=_MODIFIERS,
    openers=(
        Opener(r"\bsince ", "since"),
        Opener(r"\bafter ", "after"),
        Opener(r"\b(?:before|prior to) ", "before"),
        Opener(r"\b(?:until|till|up to) ", "until"),
        Opener(r" onwards?\b", "since", follows=True),
    ),
    ranges=(
        (r"\bbetween ", " and "),
        (r"\bfrom ", " (?:to|until|till|through) | ?- ?"),
        ("", " (?:to|through) | ?[-~到至] ?"),
    ),
    vetoes=_vetoes,
)
