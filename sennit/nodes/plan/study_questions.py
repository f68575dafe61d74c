"""Recognising a query that asks what its writer is weak on, has due, or has reviewed."""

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
_ASKS_DUE = cue(lambda language: language.asks_due)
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
    about_due: bool
    """It asks only for what the schedule has due."""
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
        return outright or self.about_due or self.about_log or not self.in_words


def study_question(plan: Plan) -> StudyQuestion | None:
    text = plan.text
    if phrase := find_time_phrase(text, plan.now):
        text = f"{text[: phrase.span[0]]} {text[phrase.span[1] :]}"
    text = " ".join(text.split())
    asked = next(
        (asks for asks in (_ASKS_DUE, _ASKS_WEAK_SPOTS, _ASKS_LOG) if asks().search(text)), None
    )
    if not asked and not plan.options.weak_spots:
        return None
    rest = asked().sub(" ", text) if asked else text
    rest = _STUDY_FILLER().sub(" ", rest)
    kept = query_terms(rest) if any(map(is_content, terms(rest))) else []
    topic = {term: plan.rarity[term] for term in kept if term in plan.rarity}
    return StudyQuestion(
        topic,
        " ".join(_topic_words(rest)),
        in_words=bool(asked),
        about_reviews=asked is _ASKS_DUE
        or (asked is not _ASKS_LOG and bool(_ASKS_REVIEWS().search(text))),
        about_due=asked is _ASKS_DUE,
        about_log=asked is _ASKS_LOG,
        about_weakness=bool(_NAMES_WEAKNESS().search(text)),
        personal=asked is _ASKS_WEAK_SPOTS and bool(_FIRST_PERSON().search(text)),
    )


def _topic_words(rest: str) -> list[str]:
    found = re.findall(r"[\w+#-]+", without_question_words(rest))
    return [word for word in found if word.lower() not in stop_words()]
