"""Spaced repetition, on the `fsrs` package."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cache
from typing import get_args

import fsrs

from sennit.core.config.settings import Study
from sennit.core.types.events import Event, Rating

SCHEDULED = "scheduled:"
"""Begins the id of a review that another program scheduled. The interval in days follows."""
_INTERVAL = re.compile(rf"{SCHEDULED}([1-9][0-9]{{0,4}}):")


@dataclass(frozen=True, slots=True)
class Schedule:
    card: fsrs.Card
    last: Event | None
    """The latest review."""
    reviews: int
    scheduler: fsrs.Scheduler

    def retrievability(self, now: datetime) -> float:
        return self.scheduler.get_card_retrievability(self.card, now)

    def intervals(self, now: datetime) -> dict[Rating, float]:
        def wait(rating: Rating) -> float:
            card, _ = self.scheduler.review_card(self.card, fsrs.Rating[rating.title()], now)
            return (card.due - now).total_seconds()

        return {rating: wait(rating) for rating in get_args(Rating)}


@cache
def _scheduler(retention: float, parameters: tuple[float, ...]) -> fsrs.Scheduler:
    # Fuzzing is random, so each replay of the log would give other due dates.
    chosen = parameters or fsrs.scheduler.DEFAULT_PARAMETERS
    return fsrs.Scheduler(chosen, retention, enable_fuzzing=False)


def stated_due(review: Event) -> datetime | None:
    interval = _INTERVAL.match(review.id)
    return review.time + timedelta(days=int(interval[1])) if interval else None


def as_given(event: Event) -> Event:
    """Another program's schedule is replayed as a good review, but the learner gave no rating."""
    return replace(event, rating=None) if stated_due(event) else event


def unreviewed(due: datetime, study: Study) -> Schedule:
    scheduler = _scheduler(study.desired_retention, study.fsrs_parameters)
    return Schedule(fsrs.Card(card_id=0, due=due), None, 0, scheduler)


def replay(reviews: Sequence[Event], study: Study) -> Schedule:
    """The reviews come oldest first."""
    scheduler = _scheduler(study.desired_retention, study.fsrs_parameters)
    card = fsrs.Card(card_id=0, due=reviews[0].time)  # With no id, it sleeps to make one.
    for review in reviews:
        rating = fsrs.Rating[str(review.rating).title()]
        card, _ = scheduler.review_card(card, rating, review.time)
        if due := stated_due(review):
            # Stability is the interval at which recall falls to 90%, which such programs aim at.
            card.state, card.step, card.due = fsrs.State.Review, None, due
            card.stability = float((due - review.time).days)
    return Schedule(card, reviews[-1], len(reviews), scheduler)
