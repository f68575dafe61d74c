"""Calendar arithmetic that both languages share.

Days and longer units follow the wall clock, so a day may last 23 or 25 hours. Weeks start on
Monday and seasons are the northern ones. An impossible date raises ValueError or OverflowError.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Literal

Unit = Literal["minute", "hour", "day", "week", "month", "quarter", "year"]

SATURDAY = 5
SPRING, SUMMER, AUTUMN, WINTER = 3, 6, 9, 12
"""The month in which each season starts."""
DAWN, MORNING, NOON, AFTERNOON = (0, 6), (5, 12), (11, 14), (12, 18)
EVENING, NIGHT = (17, 24), (18, 30)
"""Hours from midnight; a night runs into the next day."""

_SECONDS = {"minute": 60, "hour": 3600}
_DAYS = {"day": 1, "week": 7}
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_LONGEST_LEAP_GAP = 8
_MOST_YEARS_AHEAD = 10
_MOST_YEARS_AGO = 150


@dataclass(frozen=True, slots=True)
class Window:
    start: datetime
    end: datetime
    relative: bool = False
    yearless: bool = False
    floating: bool = False
    """It recurs ("May", "Friday"), so the other end of a range may say which one is meant."""


def shift(moment: datetime, unit: Unit, count: int) -> datetime:
    """Move by whole units; months and longer ones move the start of a month only."""
    if unit in _SECONDS:
        moved = moment.astimezone(UTC) + timedelta(seconds=count * _SECONDS[unit])
        return moved.astimezone(moment.tzinfo)
    if unit in _DAYS:
        return moment + timedelta(days=count * _DAYS[unit])
    year, month = divmod(moment.year * 12 + moment.month - 1 + count * _MONTHS[unit], 12)
    return moment.replace(year=year, month=month + 1)


def floor(moment: datetime, unit: Unit) -> datetime:
    if unit in _SECONDS:
        minute = moment.minute if unit == "minute" else 0
        return moment.replace(minute=minute, second=0, microsecond=0)
    midnight = moment.replace(hour=0, minute=0, second=0, microsecond=0, fold=0)
    if unit in _DAYS:
        return midnight - timedelta(days=midnight.weekday() if unit == "week" else 0)
    return midnight.replace(month=moment.month - (moment.month - 1) % _MONTHS[unit], day=1)


def unit_at(now: datetime, unit: Unit, offset: int) -> Window:
    """The whole calendar unit that lies `offset` units from the present one."""
    start = shift(floor(now, unit), unit, offset)
    return Window(start, shift(start, unit, 1), relative=True)


def ago(now: datetime, unit: Unit, fewest: int, most: int) -> Window | None:
    if unit == "year" and most > _MOST_YEARS_AGO:
        return None
    if unit in _SECONDS:
        return Window(shift(now, unit, -most - 1), shift(now, unit, 1 - fewest), relative=True)
    return replace(unit_at(now, unit, -fewest), start=unit_at(now, unit, -most).start)


def trailing(now: datetime, unit: Unit, count: int) -> Window:
    """The last `count` units, with all of today."""
    if unit in _SECONDS:
        return Window(shift(now, unit, -count), unit_at(now, "minute", 0).end, relative=True)
    today = unit_at(now, "day", 0)
    if unit in _DAYS:
        return replace(today, start=shift(today.start, unit, -count))
    month = shift(floor(now, "month"), unit, -count)
    last_day = shift(month, "month", 1) - timedelta(days=1)
    return replace(today, start=month.replace(day=min(now.day, last_day.day)))


def months(now: datetime, year: int | None, first: int, count: int = 1) -> Window:
    def in_year(year: int) -> Window:
        start = datetime(year, first, 1, tzinfo=now.tzinfo)
        return Window(start, shift(start, "month", count))

    return _latest(now, in_year) if year is None else in_year(year)


def days(now: datetime, year: int | None, month: int, first: int, last: int = 0) -> Window:
    def in_year(year: int) -> Window:
        start = datetime(year, month, first, tzinfo=now.tzinfo)
        return Window(start, shift(start.replace(day=max(first, last)), "day", 1))

    return _latest(now, in_year) if year is None else in_year(year)


def _latest(now: datetime, in_year: Callable[[int], Window]) -> Window:
    for year in range(now.year, now.year - _LONGEST_LEAP_GAP - 1, -1):
        try:
            window = in_year(year)
        except ValueError:
            continue
        if window.start <= now:
            return replace(window, yearless=True, floating=True)
    raise ValueError("no year has this date")


def is_plausible_year(now: datetime, year: int) -> bool:
    return year <= now.year + _MOST_YEARS_AHEAD


def months_near(now: datetime, first: int, count: int, direction: int) -> Window:
    """The last such run of months to have ended (-1), this year's (0) or the next to start (1)."""
    runs = [months(now, now.year + offset, first, count) for offset in (-2, -1, 0, 1)]
    if direction < 0:
        window = [run for run in runs if run.end <= now][-1]
    elif direction > 0:
        window = next(run for run in runs if run.start > now)
    else:
        window = next((run for run in runs if run.start <= now < run.end), runs[2])
    return replace(window, relative=True)


def weekday_in_week(now: datetime, weekday: int, offset: int, length: int = 1) -> Window:
    start = shift(unit_at(now, "week", offset).start, "day", weekday)
    return Window(start, shift(start, "day", length), relative=True)


def weekday_near(now: datetime, weekday: int, direction: int, length: int = 1) -> Window:
    """The last such day to have ended (-1), the latest to start (0) or the next to start (1)."""
    window = weekday_in_week(now, weekday, 0, length)
    if direction > 0:
        return window if window.start > now else weekday_in_week(now, weekday, 1, length)
    if (window.end if direction else window.start) > now:
        window = weekday_in_week(now, weekday, -1, length)
    return replace(window, floating=not direction)


def hours_of(day: Window, hours: tuple[int, int]) -> Window:
    first, last = (day.start + timedelta(hours=hour) for hour in hours)
    return replace(day, start=first, end=last)


def share_of(window: Window, index: int, shares: int) -> Window:
    """One of several equal parts, cut at whole months where they divide, else at whole days."""
    start, end = window.start, window.end
    length = (end.year - start.year) * 12 + end.month - start.month
    unit: Unit = "month"
    if start.day != 1 or end.day != 1 or length % shares:
        unit, length = "day", (end - start).days
    if length < shares:
        return window
    step = length // shares
    last = end if index == shares - 1 else shift(start, unit, (index + 1) * step)
    return replace(window, start=shift(start, unit, index * step), end=last)


def week_of(window: Window, index: int) -> Window:
    """Seven days counted from the start; index -1 is the last seven."""
    start = shift(window.end if index < 0 else window.start, "week", index)
    if not window.start <= start < window.end:
        return window
    return replace(window, start=start, end=min(shift(start, "week", 1), window.end))


def weekday_of(window: Window, weekday: int, index: int, length: int = 1) -> Window:
    """The first, second or (index -1) last such weekday."""
    week = week_of(window, index).start
    start = shift(week, "day", (weekday - week.weekday()) % 7)
    return replace(window, start=start, end=shift(start, "day", length))
