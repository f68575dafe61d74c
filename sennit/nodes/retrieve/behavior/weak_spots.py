"""The weak, due or reviewed concepts that a query asks for, or names."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from heapq import nlargest

from sennit.core.types.chunks import Candidate, Chunk
from sennit.core.types.periods import Period
from sennit.models.chosen import Models
from sennit.nodes.plan.study_questions import StudyQuestion, study_question
from sennit.nodes.retrieve.behavior.notes import standalone
from sennit.nodes.retrieve.behavior.topics import (
    MAX_CONSIDERED,
    MIN_COVERAGE,
    Fit,
    Studied,
    meaning_of,
    topic_fits,
)
from sennit.nodes.shared.recalled import Spot
from sennit.nodes.shared.state import Plan
from sennit.stores.behavior.history import History, Subject
from sennit.stores.behavior.standing import mistakes, why
from sennit.stores.behavior.strength import freshness, urgency, weakness
from sennit.stores.behavior.subjects import CARD_PREFIX, pages_of, passages_of, title_of
from sennit.stores.catalog import Catalog
from sennit.stores.ledger.engine.statements import batches
from sennit.text.matching import share
from sennit.text.names import query_words
from sennit.text.terms import terms

ASKED_FOR = 0.6
"""The least score of a weak spot that answers the query; its weakness supplies the rest."""
MAX_NAME_WORDS = 8  # Every phrase up to this long is looked up.


def spots_for(catalog: Catalog, models: Models, plan: Plan, history: History) -> list[Spot]:
    if not history.has_studied:
        return []
    ask = study_question(plan)
    subjects = history.studied() if ask else _named(catalog, plan, history)
    measure, period = freshness if ask and ask.about_log else weakness, studied_in(plan, ask)
    if ask and ask.about_due:
        measure, period = urgency, plan.period
    weak = {s: level for s in subjects if (level := measure(history, s, plan.now, period))}
    weakest = nlargest(
        MAX_CONSIDERED, weak, key=lambda subject: (weak[subject], history.name(subject))
    )
    spots: list[Spot] = []
    meaning = None
    if weak and ask and ask.topic and ask.is_sure:
        meaning = meaning_of(catalog, models, plan, ask.topic_text)
    topic = ask.topic if ask else plan.rarity
    # Passages are loaded a few at a time, since the first few usually fill the result.
    for part in batches(weakest, MAX_CONSIDERED if meaning else max(plan.options.k, 20)):
        with catalog.read() as db:
            studied = _visible(plan, history, passages_of(db, history, part))
            fits = topic_fits(db, topic, meaning, list(studied.values()))
        for (subject, each), fit in zip(studied.items(), fits, strict=True):
            if spot := _spot(plan, ask, history, subject, weak[subject], each.title, fit):
                spots.append(spot)
        if len(spots) >= plan.options.k:
            break
    return spots


def studied_in(plan: Plan, ask: StudyQuestion | None) -> Period | None:
    """In "what should I review today" the period is not when the studying was done."""
    period = plan.period
    if ask is None or period is None or ask.about_due:
        return None
    looks_ahead = period.start is not None and period.start > plan.now - timedelta(days=1)
    return None if looks_ahead and ask.about_reviews else period


def _named(catalog: Catalog, plan: Plan, history: History) -> dict[Subject, None]:
    found = query_words(plan.text)
    phrases = {
        " ".join(word.key for word in found[start:end]): plan.text[
            found[start].start : found[end - 1].end
        ]
        for start in range(len(found))
        for end in range(start + 1, min(start + MAX_NAME_WORDS, len(found)) + 1)
    }
    with catalog.read() as db:
        pages = pages_of(db, history.group, phrases)
    concepts = (history.concept(key) for key in phrases if key in history.concepts)
    return dict.fromkeys([*map(Subject, pages.values()), *concepts])


def _visible(
    plan: Plan, history: History, loaded: Mapping[Subject, Sequence[Chunk]]
) -> dict[Subject, Studied]:
    found = {}
    for subject, passages in loaded.items():
        visible = list(filter(plan.scope.admits, passages))
        is_bare = not subject.is_source and not passages
        if visible or (is_bare and plan.scope.admits(_card(plan, history, subject))):
            title = title_of(history, subject, passages)
            found[subject] = Studied(title, mistakes(history, subject, plan.now), visible)
    return found


def _spot(
    plan: Plan,
    ask: StudyQuestion | None,
    history: History,
    subject: Subject,
    level: float,
    name: str,
    fitting: Fit,
) -> Spot | None:
    fit, best = fitting[0], fitting[1] or _card(plan, history, subject)
    if ask is None:
        score = plan.options.weights.use.named_spot * level * share(plan.rarity, set(terms(name)))
    elif ask.topic and fit < MIN_COVERAGE:
        score = 0.0
    else:
        counted = fit if ask.topic and not ask.about_log else 1.0
        score = ASKED_FOR + (1 - ASKED_FOR) * level * counted
    if not score:
        return None
    reason = why(history, subject, plan.now) if ask else ""
    is_one_of_several = subject.card and best.card and best.card.siblings
    if reason and (is_one_of_several or not subject.is_source) and reason not in best.text:
        reason = f"{name}: {reason}"  # The passage does not stand for it alone.
    return Spot(name, Candidate(best.id, score, best), reason)


def _card(plan: Plan, history: History, subject: Subject) -> Chunk:
    """Stands for a concept that has no passages."""
    name = history.name(subject)
    past = [event for event in history.of(subject) if event.time <= plan.now]
    text = f"{name}: {why(history, subject, plan.now)}"
    chunk = standalone(CARD_PREFIX + subject.key, history.group, name, text)
    return replace(chunk, terms=" ".join(terms(name)), time=past[-1].time)
