"""What a query's wording says, given how often the groups' text has each of its terms."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from sennit.code.questions import analyze_code_query
from sennit.core.config.options import Grain
from sennit.nodes.shared.state import Plan
from sennit.stores.ledger.derived.vocabulary import EVERY_CHUNK, FACT, LENGTH, TELLING, in_language
from sennit.text.languages import LANGUAGES, cue, language_of
from sennit.text.names import Span
from sennit.text.speakers import in_their_words, possible_speakers
from sennit.text.terms import query_terms
from sennit.text.time_phrases import find_time_phrase

MAX_TERMS = 96  # Keyword search slows with each, and a pasted page has thousands.
MIN_SPOKEN_SHARE = 0.4  # Turns by a name, to mentions of it: with fewer it is a topic.

_QUOTED = re.compile(r'"[^"]{3,}"|“[^”]{2,}”|「[^」]{2,}」')
_RECALL_FILLER = cue(lambda language: language.recall_filler)


def terms_to_count(text: str) -> list[str]:
    names = (name.key for name in possible_speakers(text))
    languages = (in_language(language.name) for language in LANGUAGES)
    return [*query_terms(text)[:MAX_TERMS], *names, *languages, FACT, LENGTH, TELLING]


def with_terms(plan: Plan, counts: Mapping[str, int]) -> Plan:
    text, total = plan.text, counts.get(EVERY_CHUNK, 0)
    terms = query_terms(text)[:MAX_TERMS]
    rarity = {term: rarity_of(counts.get(term, 0), total) for term in terms}
    speakers = _speakers(possible_speakers(text), counts)
    called = {term for name in speakers for term in query_terms(name.key)}
    topic = {term: rarity[term] for term in terms if term not in called}
    return replace(
        plan,
        rarity=rarity,
        frequency={term: counts[term] for term in terms if term in counts},
        topic=topic or rarity,
        speakers=tuple(name.key for name in speakers),
        meaning=in_their_words(text, speakers) if topic else text,
        language=(language := language_of(text)),
        other_languages=tuple(name for name in _languages(counts) if name != language),
        size=total,
        mean_length=counts.get(LENGTH, 0) / (total or 1),
        has_statements=TELLING in counts,
    )


def with_purpose(plan: Plan) -> Plan:
    """The period, grain and intents, where the caller has not given them."""
    text, options = plan.text, plan.options
    phrase, code = find_time_phrase(text, plan.now), analyze_code_query(text)
    period_only = bool(phrase and _is_bare(f"{text[: phrase.span[0]]} {text[phrase.span[1] :]}"))
    grain: Grain = "node" if phrase and (period_only or phrase.relative) else "chunk"
    return replace(
        plan,
        period=phrase.period if phrase else None,
        period_only=period_only,
        grain=options.grain or ("block" if _QUOTED.fullmatch(text.strip()) else grain),
        code=replace(code, intents=options.intent or code.intents),
    )


def rarity_of(holding: int, total: int) -> float:
    return math.log(1 + (total - holding + 0.5) / (holding + 0.5))


def _speakers(names: Sequence[Span], counts: Mapping[str, int]) -> list[Span]:
    """The names whose owners speak about as often as they are written about."""
    found: list[Span] = []
    for name in (name for name in names if name.key in counts):
        mentions = min((counts.get(term, 0) for term in query_terms(name.key)), default=0)
        overlaps = any(name.start < other.end and other.start < name.end for other in found)
        if counts[name.key] >= mentions * MIN_SPOKEN_SHARE and not overlaps:
            found.append(name)
    return sorted(found, key=lambda name: name.start)


def _languages(counts: Mapping[str, int]) -> list[str]:
    named = {it.name: n for it in LANGUAGES if (n := counts.get(in_language(it.name)))}
    return [*named, *[""] * (counts.get(EVERY_CHUNK, 0) > sum(named.values()))]


def _is_bare(rest: str) -> bool:
    # The added word stops `query_terms` from falling back on the stop words.
    return query_terms(f"{_RECALL_FILLER().sub(' ', rest)} x") == ["x"]
