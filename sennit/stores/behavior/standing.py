"""How a subject stands, in words that a tutor can act on."""

from datetime import datetime

from sennit.stores.behavior.history import History, Subject
from sennit.stores.behavior.schedule import stated_due

MAX_NOTES = 3
MAX_NOTE_CHARS = 200
"""In a context, which pays for them from its budget."""


def standing(history: History, subject: Subject, now: datetime) -> str:
    """Its last rating and score, its recall and its due date. Dates are in the zone of `now`."""

    def day(moment: datetime) -> str:
        return moment.astimezone(now.tzinfo).date().isoformat()

    past, facts = [event for event in history.of(subject) if event.time <= now], []
    schedule = history.schedule(subject, now)
    if schedule and not schedule.reviews:
        facts.append("not reviewed yet")
    elif schedule:
        reviews = [event for event in past if event.kind == "reviewed"]
        last = reviews[-1]
        verb = "reviewed" if stated_due(last) else f"rated {last.rating}"
        facts.append(f"last {verb} on {day(last.time)}")
        if len(reviews) > 1 and (failed := sum(event.rating == "again" for event in reviews)):
            facts.append(f"failed {failed} of {len(reviews)}")
        # FSRS gives 100% on the day of a review, even of a failed one.
        if (now - last.time).days:
            facts.append(f"recall {schedule.retrievability(now):.0%}")
        facts.append(f"due {day(schedule.card.due)}")
    if scored := [event for event in past if event.kind == "scored"]:
        facts.append(f"last scored {scored[-1].score or 0:.0%} on {day(scored[-1].time)}")
    return ", ".join(facts)


def mistakes(history: History, subject: Subject, now: datetime) -> list[str]:
    """The learner's notes on reviews and scores, latest first."""
    noted = (
        event.note
        for event in reversed(history.of(subject))
        if event.note and event.kind in {"reviewed", "scored"} and event.time <= now
    )
    return list(dict.fromkeys(noted))[:MAX_NOTES]


def quoted(notes: list[str]) -> list[str]:
    lines = (" ".join(note.split()) for note in notes)
    return [
        f'note: "{line[:MAX_NOTE_CHARS]}{"…" * (len(line) > MAX_NOTE_CHARS)}"' for line in lines
    ]


def why(history: History, subject: Subject, now: datetime) -> str:
    return "; ".join([standing(history, subject, now), *quoted(mistakes(history, subject, now))])
