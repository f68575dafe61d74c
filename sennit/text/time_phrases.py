"""Finds dates, then grows each by the words around it: parts, ranges and open sides."""

import re
import string
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import cache

from sennit.core.types.periods import Period
from sennit.text.languages import LANGUAGES, compiled, standard, stop_words, word_list
from sennit.text.languages.time_grammar import Grammar, Match, Modifier, Rule
from sennit.text.languages.time_windows import Window

_REACH = 32
"""How far before a date its modifiers and cues can start."""
_IMPOSSIBLE_DATE = (ValueError, OverflowError)
_ALMOST_A_YEAR = timedelta(days=364)
_ALMOST_A_WEEK = timedelta(days=6)
# One character for one, so that spans hold in the text as written.
_FOLD = str.maketrans(
    string.ascii_uppercase + "０１２３４５６７８９\t\n\xa0\u3000–—～’",
    string.ascii_lowercase + "0123456789    --~'",
)
_GLUED_BEFORE, _GLUED_AFTER = re.compile(r"[@#_]\Z"), re.compile(r"\.[a-z]{2}|_")
_WORD_BEFORE, _WORD_AFTER = re.compile(r"([A-Za-z]+) \Z"), re.compile(r" ([A-Za-z]+)")
_WEEKDAYS = word_list(lambda language: language.weekday_words)
_ARTICLES = word_list(lambda language: language.name_article_words)


@dataclass(frozen=True, slots=True)
class TimePhrase:
    period: Period
    span: tuple[int, int]
    """Where it stands in the text, without a leading "in" or "on"."""
    relative: bool
    """It is counted from now, as "yesterday" is and "8 May" is not."""
    yearless: bool = False
    """It names no year, and the latest one that is not after now was assumed."""


@dataclass(frozen=True, slots=True)
class _Date:
    grammar: Grammar
    rule: Rule
    match: Match
    window: Window
    start: int
    end: int
    certain: bool
    modifiers: tuple[tuple[Modifier, Match], ...] = ()


def find_time_phrase(text: str, now: datetime) -> TimePhrase | None:
    """The first time phrase. `now` carries the user's zone; without one it is UTC."""
    return next(iter(find_time_phrases(text, now)), None)


def find_time_phrases(text: str, now: datetime) -> list[TimePhrase]:
    """Every time phrase, in order; no two overlap."""
    now = now if now.tzinfo else now.replace(tzinfo=UTC)
    folded = standard(text).translate(_FOLD)
    dates = _dates(text, folded, now)
    phrases: list[TimePhrase] = []
    free = 0
    for date, following in zip(dates, [*dates[1:], None], strict=False):
        if date.start < free:
            continue
        phrase = _range(folded, free, date, following) if following else None
        phrase = phrase or _single(folded, free, date)
        if phrase and not _is_in_a_name(text, date):
            phrases.append(phrase)
            free = phrase.span[1]
    return phrases


def _is_in_a_name(text: str, date: _Date) -> bool:
    """As in Black Friday, The Sunday Times, USA Today and Monday.com."""
    start, end = date.start, date.end
    written, opening = text[start:end], max(0, start - _REACH)
    if any(map(str.isdigit, written)):
        return False
    if _GLUED_AFTER.match(text, end) or _GLUED_BEFORE.search(text, opening, start):
        return True
    if not written.isascii():
        near = text[opening : end + _REACH]
        spans = (s for it in LANGUAGES if it.proper_nouns for s in it.proper_nouns(near))
        return any(
            a <= start - opening and end - opening <= b and b - a > len(written) for a, b in spans
        )
    first, *rest = written.split()
    is_day = first.lower() in _WEEKDAYS()
    if not first[0].isupper() or (rest and not is_day):
        return False
    before = match[1] if (match := _WORD_BEFORE.search(text, opening, start)) else ""
    after = match[1] if (match := _WORD_AFTER.match(text, end)) else ""
    introduced = before.lower() in stop_words() - _ARTICLES() or _has_opener(text.lower(), date)
    return not introduced and (_is_proper(before) or (is_day and _is_proper(after)))


def _is_proper(word: str) -> bool:
    return word[:1].isupper() and word.lower() not in stop_words()


def _has_opener(text: str, date: _Date) -> bool:
    leading = (opener.pattern for opener in date.grammar.openers if not opener.follows)
    return any(_before(pattern, text, 0, date.start) for pattern in leading)


def _grammars() -> list[Grammar]:
    return [language.time_phrases for language in LANGUAGES if language.time_phrases]


def _compiled(pattern: str) -> re.Pattern[str]:
    # In ASCII mode a Chinese character next to an English word is a word boundary.
    return compiled(pattern, re.ASCII)


def _before(pattern: str, text: str, free: int, position: int) -> Match | None:
    return _compiled(rf"(?:{pattern})\Z").search(text, max(free, position - _REACH), position)


def _dates(text: str, folded: str, now: datetime) -> list[_Date]:
    hinted = cache(lambda hint: _compiled(hint).search(folded))
    matches = [
        (grammar, rule, match)
        for grammar in _grammars()
        for rule in grammar.rules
        if hinted(rule.hint)
        for match in _compiled(rule.pattern).finditer(folded)
        if not grammar.vetoes(text, match)
    ]
    matches.sort(key=lambda found: (found[2].start(), -found[2].end()))
    dates: list[_Date] = []
    taken = 0
    for grammar, rule, match in matches:
        if match.start() < taken:
            continue
        # An impossible date keeps its place, lest "31 February 2023" be read as the month.
        taken = match.end()
        try:
            if window := rule.read(match, now):
                date = _Date(grammar, rule, match, window, *match.span(), certain=not rule.cue)
                dates.append(_modified(folded, date))
        except _IMPOSSIBLE_DATE:
            continue
    return list(_outermost(dates))


def _modified(text: str, date: _Date) -> _Date:
    for modifier in date.grammar.modifiers:
        if modifier.follows:
            match = _compiled(modifier.pattern).match(text, date.end)
        else:
            match = _before(modifier.pattern, text, 0, date.start)
        if match and (window := modifier.apply(match, date.window)):
            date = replace(
                date,
                window=window,
                start=min(date.start, match.start()),
                end=max(date.end, match.end()),
                certain=True,
                modifiers=(*date.modifiers, (modifier, match)),
            )
    return date


def _outermost(dates: list[_Date]) -> Iterator[_Date]:
    """Drop a date that became part of the next one, as in "the Friday before 8 May"."""
    for date, following in zip(dates, [*dates[1:], None], strict=False):
        if following is None or following.start >= date.match.end():
            yield date


def _reread(date: _Date, now: datetime) -> Window:
    window = date.rule.read(date.match, now) or date.window
    for modifier, match in date.modifiers:
        window = modifier.apply(match, window) or window
    return window


def _range(text: str, free: int, first: _Date, last: _Date) -> TimePhrase | None:
    for lead, link in first.grammar.ranges:
        if not _compiled(link).fullmatch(text, first.end, last.start):
            continue
        opening = _before(lead, text, free, first.start)
        if not opening or not (opening[0] or last.certain or _is_cued(text, free, first)):
            continue
        try:
            start, end = _ends(first, last)
        except _IMPOSSIBLE_DATE:
            return None
        if start.start < end.end:
            return TimePhrase(
                Period(start.start, end.end),
                (opening.start(), last.end),
                relative=first.window.relative or last.window.relative,
                yearless=first.window.yearless and last.window.yearless,
            )
    return None


def _ends(first: _Date, last: _Date) -> tuple[Window, Window]:
    """An end that recurs takes its year, or its week, from the other."""
    if last.window.floating:
        cycle = _ALMOST_A_YEAR if last.window.yearless else _ALMOST_A_WEEK
        return first.window, _reread(last, first.window.start + cycle)
    if first.window.floating:
        return _reread(first, last.window.end - timedelta(seconds=1)), last.window
    return first.window, last.window


def _is_cued(text: str, free: int, date: _Date) -> bool:
    # The search runs on past the date's start because a cue may look ahead at it.
    cues = _compiled(rf"\b(?:{date.rule.cue}) ")
    nearby = cues.finditer(text, max(free, date.start - _REACH), date.end)
    return date.certain or any(cue.end() == date.start for cue in nearby)


def _single(text: str, free: int, date: _Date) -> TimePhrase | None:
    if not _is_cued(text, free, date):
        return None
    window = date.window
    period, span = Period(window.start, window.end), (date.start, date.end)
    # Any language's words can open a date that is written in digits.
    for opener in (opener for grammar in _grammars() for opener in grammar.openers):
        if opener.follows:
            match = _compiled(opener.pattern).match(text, date.end)
        else:
            match = _before(opener.pattern, text, free, date.start)
        if match:
            period = {
                "since": Period(start=window.start),
                "after": Period(start=window.end),
                "before": Period(end=window.start),
                "until": Period(end=window.end),
            }[opener.side]
            span = (min(date.start, match.start()), max(date.end, match.end()))
            break
    return TimePhrase(period, span, window.relative, window.yearless)
