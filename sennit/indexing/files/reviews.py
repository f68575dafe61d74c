"""The review history that comes with a deck of cards."""

from collections.abc import Sequence

from sqlalchemy import Connection

from sennit.core.types.events import Event
from sennit.core.types.sources import Source
from sennit.stores.behavior.review_log import review_id
from sennit.stores.ledger import events, sources
from sennit.stores.ledger.sources import Entry


def log_reviews(db: Connection, group: str, read: Sequence[Source], left: Sequence[Entry]) -> None:
    """They are filed under the card's number, as a review log's are, and the card answers to it.
    So a history counts once, however many exports hold it.

    `left` is what the files no longer hold. A card that was deleted or suspended in its deck loses
    the history that came from there, or it would be due for ever.
    """
    cards = [source for source in read if source.kind == "card"]
    log = [
        Event(
            review_id(_number(card), review.time, review.rating),
            group,
            "reviewed",
            review.time,
            concept=_number(card),
            dwell=review.seconds,
            rating=review.rating,
        )
        for card in cards
        for review in card.reviews
    ]
    had = sources.get(db, group, (entry.id for entry in left)).values() if cards else ()
    retired = {_number(card) for card in had if card.kind == "card"}
    retired |= {_number(card) for card in cards if card.metadata.get("suspended")}
    if retired := retired - {event.concept for event in log}:
        events.forget(db, group, retired)
    events.append(db, group, log)


def _number(card: Source) -> str:
    return card.id.rpartition("#")[2]
