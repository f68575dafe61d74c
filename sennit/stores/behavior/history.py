"""One group's events in memory, arranged for what a search asks of them."""

import threading
from bisect import insort
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from operator import attrgetter

from sennit.core.config.settings import Study
from sennit.core.types.events import STUDY_KINDS, Event
from sennit.stores.behavior.questions import Questions
from sennit.stores.behavior.schedule import Schedule, replay, unreviewed
from sennit.stores.ledger.events import concept_key
from sennit.text.terms import terms

CARD_PREFIX = "card:"
_TIME = attrgetter("time")


@dataclass(frozen=True, slots=True)
class Subject:
    """What an event is about: a source, a card in one, or a concept that has no page."""

    key: str
    is_source: bool = True
    card: str | None = None


class History:
    """Hold `lock` while using it."""

    def __init__(self, group: str, study: Study) -> None:
        self._study = study
        self.group = group
        self.lock = threading.RLock()
        self.revision = -1
        self.sequence = 0
        self.events: dict[str, Event] = {}
        self.concepts: dict[str, str] = {}
        """The name of each concept that events are filed under, by its key."""
        self.questions = Questions()
        self._filed: dict[Subject, list[Event]] = {}
        self._studied: set[Subject] = set()
        self._pages: Mapping[str, str] = {}
        self._titles: Mapping[str, Sequence[str]] = {}
        self._notes: defaultdict[str, set[str]] = defaultdict(set)
        self._schedules: dict[Subject, tuple[list[Event], Schedule]] = {}

    def add(self, new: Iterable[Event]) -> None:
        """An event that is already here has moved to another source, and is replaced."""
        for event in new:
            if old := self.events.get(event.id):
                self._remove(old)
            self.events[event.id] = event
            subject = _filed_under(event)
            insort(self._filed.setdefault(subject, []), event, key=_TIME)
            if not subject.is_source:
                self.concepts.setdefault(subject.key, event.concept or "")
            if event.kind in STUDY_KINDS:
                self._studied.add(subject)
            self.questions.add(event)
            for term in terms(event.note or ""):
                self._notes[term].add(event.id)

    def keep(self, ids: Collection[str]) -> None:
        for event in [event for event in self.events.values() if event.id not in ids]:
            self._remove(event)

    def set_pages(self, pages: Mapping[str, str]) -> None:
        """Which source each concept titles, by the concept's key. The two share their history."""
        titles = defaultdict(list)
        for key, source in pages.items():
            titles[source].append(key)
        self._pages, self._titles = pages, dict(titles)

    def concept(self, key: str) -> Subject:
        source = self._pages.get(key)
        return Subject(key, is_source=False) if source is None else Subject(source)

    def subject_of(self, event: Event) -> Subject:
        filed = _filed_under(event)
        return filed if filed.is_source else self.concept(filed.key)

    def name(self, subject: Subject) -> str:
        if subject.card:
            return f"{subject.key}#{subject.card}"
        return subject.key if subject.is_source else self.concepts.get(subject.key, subject.key)

    def of(self, subject: Subject) -> Sequence[Event]:
        """Oldest first."""
        own = self._filed.get(subject, [])
        if not subject.is_source or subject.card or subject.key not in self._titles:
            return own
        titles = (Subject(key, is_source=False) for key in self._titles[subject.key])
        return sorted([*own, *(e for t in titles for e in self._filed.get(t, ()))], key=_TIME)

    def about(self, name: str) -> Sequence[Event]:
        """The events of the source with this id and its cards, or else of the card or concept."""
        cards = [s for s in self._studied if s.card and name in {s.key, self.name(s)}]
        found = sorted((e for s in (Subject(name), *cards) for e in self.of(s)), key=_TIME)
        return found or self.of(self.concept(concept_key(name)))

    @property
    def has_studied(self) -> bool:
        return bool(self._studied)

    def studied(self) -> set[Subject]:
        """Those that were reviewed, scored or queued."""
        return {s if s.is_source else self.concept(s.key) for s in self._studied}

    def schedule(self, subject: Subject, until: datetime | None = None) -> Schedule | None:
        past = [event for event in self.of(subject) if until is None or event.time <= until]
        if not (reviews := [event for event in past if event.kind == "reviewed"]):
            return next((unreviewed(e.time, self._study) for e in past if e.kind == "queued"), None)
        replayed = self._schedules.get(subject)
        if replayed is None or replayed[0] != reviews:
            replayed = self._schedules[subject] = (reviews, replay(reviews, self._study))
        return replayed[1]

    def notes(self, rarity: Mapping[str, float]) -> dict[str, float]:
        """By the event's id, the share of these weighted terms that its note holds."""
        total = sum(rarity.values()) or 1.0
        shares: defaultdict[str, float] = defaultdict(float)
        for term, weight in rarity.items():
            for event_id in self._notes.get(term, ()):
                shares[event_id] += weight / total
        return shares

    def _remove(self, event: Event) -> None:
        del self.events[event.id]
        subject = _filed_under(event)
        self._filed[subject].remove(event)
        self._schedules.pop(subject, None)
        if not self._filed[subject]:
            del self._filed[subject]
            self._studied.discard(subject)
            if not subject.is_source:
                del self.concepts[subject.key]
        self.questions.remove(event)
        for term in terms(event.note or ""):
            self._notes[term].discard(event.id)


def _filed_under(event: Event) -> Subject:
    if event.source is not None:
        is_card = event.chunk and event.chunk.startswith(CARD_PREFIX)
        card = event.chunk.removeprefix(CARD_PREFIX) if event.chunk and is_card else None
        return Subject(event.source, card=card)
    return Subject(concept_key(event.concept or ""), is_source=False)
