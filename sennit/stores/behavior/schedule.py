"""Spaced repetition, on the `fsrs` package."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache

import fsrs

from sennit.core.types.events import Event


@dataclass(frozen=True, slots=True)
class Schedule:
    card: fsrs.Card
    last_review: datetime
    reviews: int

    def retrievability(self, now: datetime) -> float:
        return _scheduler().get_card_retrievability(self.card, now)


@cache
def _scheduler() -> fsrs.Scheduler:
    # Fuzzing is random, so each replay of the log would give other due dates.
    return fsrs.Scheduler(enable_fuzzing=False)


def replay(reviews: Sequence[Event]) -> Schedule:
    """The reviews come oldest first."""
    card = fsrs.Card(card_id=0, due=reviews[0].time)  # With no id, it sleeps to make one.
    for review in reviews:
        rating = fsrs.Rating[str(review.rating).title()]
        card, _ = _scheduler().review_card(card, rating, review.time)
    return Schedule(card, reviews[-1].time, len(reviews))
