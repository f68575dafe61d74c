"""How much a subject is used, and how weak it is. Each measure runs from 0 to 1."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from datetime import datetime, timedelta
from statistics import fmean

from sennit.core.types.events import Event
from sennit.core.types.periods import Period
from sennit.stores.behavior.history import History, Subject

ATTENTION_HALF_LIFE = timedelta(days=30)
RECENCY_HALF_LIFE = timedelta(days=3)
ATTENTION = {"used": 0.5, "viewed": 0.3, "reviewed": 0.3, "scored": 0.3}
"""Having helped is about one question, and counts only for questions like it."""
FULL_DWELL_SECONDS = 60
LATEST_EVENTS = 50
"""Attention is long since full, so a busy source costs no more than this."""

MISSES = {"again": 1.0, "hard": 0.5}
LATEST_ATTEMPTS = 5
WEAK = 0.2
"""What is not due is a weak spot from here on."""
BARELY = 0.01


def attention(events: Sequence[Event], now: datetime) -> float:
    total = sum(
        _worth(e) * 0.5 ** ((now - e.time) / ATTENTION_HALF_LIFE) for e in _uses(events, now)
    )
    return 1 - math.exp(-total)


def recency(events: Sequence[Event], now: datetime) -> float:
    uses = _uses(events, now)
    return math.pow(0.5, (now - uses[-1].time) / RECENCY_HALF_LIFE) if uses else 0.0


def weakness(history: History, subject: Subject, now: datetime, period: Period | None) -> float:
    """0 unless it is weak or due, and was studied in the period.

    Retrievability alone will not do: it is 1 on the day of a review, even of a failed one.
    """
    misses = [
        1 - (event.score or 0.0) if event.kind == "scored" else MISSES.get(event.rating or "", 0.0)
        for event in history.of(subject)
        if event.kind in {"reviewed", "scored"}
        and event.time <= now
        and (period is None or period.holds(event.time))
    ]
    if not misses:  # It may be queued, and so due, though it was never tried.
        return BARELY if period is None and history.schedule(subject, now) else 0.0
    trouble = 0.4 * misses[-1] + 0.5 * fmean(misses[-LATEST_ATTEMPTS:])
    schedule = history.schedule(subject, now)
    recall = schedule.retrievability(now) if schedule and schedule.reviews else 1.0
    level = 1 - (1 - trouble) * recall
    due = schedule is not None and schedule.card.due <= now
    return max(level, BARELY) if due or level >= WEAK else 0.0


def urgency(history: History, subject: Subject, now: datetime, period: Period | None) -> float:
    """Its weakness; 0 unless it is due by now, or by the end of the period."""
    schedule = history.schedule(subject, now)
    if not schedule or schedule.card.due > max(now, (period and period.end) or now):
        return 0.0
    return max(weakness(history, subject, now, None), BARELY)


def freshness(history: History, subject: Subject, now: datetime, period: Period | None) -> float:
    """Higher for what was studied later; 0 unless it was studied in the period."""
    times = [
        event.time
        for event in history.of(subject)
        if event.kind in {"reviewed", "scored"}
        and event.time <= now
        and (period is None or period.holds(event.time))
    ]
    return 1 / (1 + (now - times[-1]) / RECENCY_HALF_LIFE) if times else 0.0


def _uses(events: Sequence[Event], now: datetime) -> list[Event]:
    end = bisect_right(events, now, key=lambda event: event.time)
    return [e for e in events[max(0, end - LATEST_EVENTS) : end] if e.kind in ATTENTION]


def _worth(event: Event) -> float:
    """A view is worth up to twice as much for a long stay, and nothing for a glance."""
    if event.kind != "viewed" or event.dwell is None:
        return ATTENTION[event.kind]
    return ATTENTION["viewed"] * 2 * min(1.0, event.dwell / FULL_DWELL_SECONDS)
