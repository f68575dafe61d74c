"""Recognising a query that asks what its writer is weak on."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from sennit.nodes.shared.state import Plan
from sennit.text.terms import is_content, query_terms, terms
from sennit.text.time_phrases import find_time_phrase

_ASKS = re.compile(
    r"\b(?:am i|i am|i['’]m|was i|have i been|are we|we['’]re)\s+(?:\w+\s+)?"
    r"(?:weak(?:est)?|shaky|struggling|forgetting|worst|bad at)\b"
    r"|\bi\s+(?:keep\s+)?(?:struggled?|forget(?:ting)?|g[eo]t(?:ting)? wrong)\b"
    r"|\b(?:should i|i should|i need to|i have to)\s+(?:review|revise|study|practi[sc]e)\b"
    r"|\b(?:my|our)\s+weak(?:est|ness(?:es)?)?\b|\bdue for (?:review|revision)\b"
    r"|\bweak(?:est)?[ -](?:spots?|points?|areas?|topics?|concepts?)\b|^\W*weaknesses\b"
    r"|薄弱(?:点|环节|项)?|弱[点项]|短板|易错(?:点|题)?|(?:需要|应该|该|要|待)复习"
    r"|没有?(?:掌握|记住)|掌握得?不好|不熟练?",
    re.IGNORECASE,
)
_REVIEWS = re.compile(r"\b(?:review|revise|revision|study|practi[sc]e)\b|复习", re.IGNORECASE)
_FILLER = re.compile(
    r"\b(?:spots?|points?|areas?|topics?|concepts?|cards?|things?|subjects?|show|list|tell|need"
    r"|now|next|right|still|currently|lately|recent(?:ly)?|today|biggest|main|please)\b"
    r"|知识点?|概念|内容|地方|方面|哪[些里]|什么|比较|现在|目前|今天|最近|列出|总结|一下|我们?"
    r"|[的了是在有还最里中内上]",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class StudyQuestion:
    topic: Mapping[str, float]
    """The terms that narrow it down, with their rarity. With none, every weak spot is wanted."""
    in_words: bool
    """The query says so itself; otherwise the option `weak_spots` does."""
    about_reviews: bool
    """It asks what to review, not what went badly."""


def study_question(plan: Plan) -> StudyQuestion | None:
    rest, asked = _ASKS.subn(" ", plan.text)
    if not asked and not plan.options.weak_spots:
        return None
    if phrase := find_time_phrase(rest, plan.now):
        rest = f"{rest[: phrase.span[0]]} {rest[phrase.span[1] :]}"
    rest = _FILLER.sub(" ", rest)
    kept = query_terms(rest) if any(map(is_content, terms(rest))) else []
    topic = {term: plan.rarity[term] for term in kept if term in plan.rarity}
    return StudyQuestion(topic, bool(asked), bool(_REVIEWS.search(plan.text)))
