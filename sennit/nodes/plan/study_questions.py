"""Recognising a query that asks what its writer is weak on, or has reviewed."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from sennit.nodes.shared.state import Plan
from sennit.text.languages import cue, stop_words
from sennit.text.terms import is_content, query_terms, terms, without_question_words
from sennit.text.time_phrases import find_time_phrase

_ASKS_WEAK_SPOTS = cue(lambda language: language.asks_weak_spots)
_ASKS_REVIEWS = cue(lambda language: language.asks_reviews)
_NAMES_WEAKNESS = cue(lambda language: language.names_weakness)
_ASKS_LOG = cue(lambda language: language.asks_review_log)
_FIRST_PERSON = cue(lambda language: language.first_person)
_STUDY_FILLER = cue(lambda language: language.study_filler)


@dataclass(frozen=True, slots=True)
class StudyQuestion:
    topic: Mapping[str, float]
    """The terms that narrow it down, with their rarity. With none, every weak spot is wanted."""
    topic_text: str
    """The words of those terms."""
    in_words: bool
    """The query says so itself; otherwise the option `weak_spots` does."""
    about_reviews: bool
    """It asks what to review, not what went badly."""
    about_log: bool
    """It asks what was reviewed, however that went."""
    about_weakness: bool
    """It says so outright, and is not just a way to ask for something forgotten."""
    personal: bool
    """It speaks of its writer. "The weak points of this design" does not."""

    @property
    def is_sure(self) -> bool:
        """Whether it can only be about studying."""
        outright = self.personal and (self.about_weakness or self.about_reviews)
        return outright or self.about_log or not self.in_words


def study_question(plan: Plan) -> StudyQuestion | None:
    rest, asked = _ASKS_WEAK_SPOTS().subn(" ", plan.text)
    logged = 0
    if not asked:
        rest, logged = _ASKS_LOG().subn(" ", rest)
    if not asked and not logged and not plan.options.weak_spots:
        return None
    if phrase := find_time_phrase(rest, plan.now):
        rest = f"{rest[: phrase.span[0]]} {rest[phrase.span[1] :]}"
    rest = _STUDY_FILLER().sub(" ", rest)
    kept = query_terms(rest) if any(map(is_content, terms(rest))) else []
    topic = {term: plan.rarity[term] for term in kept if term in plan.rarity}
    return StudyQuestion(
        topic,
        " ".join(_topic_words(rest)),
        in_words=bool(asked or logged),
        about_reviews=not logged and bool(_ASKS_REVIEWS().search(plan.text)),
        about_log=bool(logged),
        about_weakness=bool(_NAMES_WEAKNESS().search(plan.text)),
        personal=bool(asked and _FIRST_PERSON().search(plan.text)),
    )


def _topic_words(rest: str) -> list[str]:
    found = re.findall(r"[\w+#-]+", without_question_words(rest))
    return [word for word in found if word.lower() not in stop_words()]
