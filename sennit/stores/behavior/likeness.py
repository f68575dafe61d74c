"""Whether two queries ask the same thing.

A cosine cannot tell: it is higher for one question about two dates than for most paraphrases. So
the words are compared too, and they alone decide where the model cannot read the language.
"""

import re
from collections.abc import Container
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache

from sennit.core.types.periods import Period
from sennit.models.fitted import UNKNOWN, Calibration
from sennit.text.languages import (
    cue,
    cues,
    in_language_of,
    language_cache,
    standard,
    stop_words,
    word_list,
)
from sennit.text.names import likely_names
from sennit.text.terms import HAN, fold, terms, without_question_words
from sennit.text.time_phrases import find_time_phrases

SAME = 1.0
PARAPHRASE = 0.9
RELATED = 0.25
"""The most for a question that is near, but another one."""

MAX_CHARS = 1000
RELATED_OVERLAP = 0.5
PARAPHRASE_OVERLAP = 0.72

_WORD = re.compile(rf"([{HAN}]+)|[^\W{HAN}]+(?:\.\d+)*(?:\+\+|#)?")
_PARTICLES = cue(lambda language: language.particles)
_EXACT = cue(
    lambda language: language.numerals, re.NOFLAG, neutral=r".*\d.*|\w+_\w+|.*[a-z][A-Z].*|[A-Z]"
)
"""Words that no other word can stand for."""
_NEGATION = cue(lambda language: language.negation)
_ANSWER_KINDS = cues(lambda language: language.answer_kinds)
_OPPOSITES = word_list(lambda language: language.opposite_words)
_ANY_DAY = datetime(2001, 6, 13, 12, tzinfo=UTC)
"""Two time phrases are compared as of one moment; which one does not matter."""


@dataclass(frozen=True, slots=True)
class _Wording:
    words: tuple[frozenset[str], ...]
    """Each as its stems, or in Chinese its characters, of which synonyms often share one."""
    units: frozenset[str]
    exact_units: frozenset[str]
    """The units of names, numbers and identifiers."""
    stems: frozenset[str]
    """Stop words included."""
    periods: frozenset[Period]
    answer_kinds: frozenset[str]
    negated: bool


def likeness(
    one: str,
    other: str,
    cosine: float | None,
    unknown: Container[str] = (),
    fit: Calibration = UNKNOWN,
) -> float:
    """From 0 to 1. The cosine is about the languages' centres, so that unrelated questions have 0.

    `unknown` holds the first query's terms that no text has, and that so point at nothing else.
    """
    if one == other or _terms(one) == _terms(other) != ():
        return SAME
    a, b = _wording(one[:MAX_CHARS]), _wording(other[:MAX_CHARS])
    overlap = 2 * _size(a.units & b.units) / (_size(a.units) + _size(b.units) or 1.0)
    own = [sum(word.isdisjoint(y.units) for word in x.words) for x, y in ((a, b), (b, a))]
    unmatched = [bool(a.exact_units - b.units), bool(b.exact_units - a.units)]
    swapped = min(own) > 0
    if all(unmatched) or (any(unmatched) and swapped) or _opposed(a, b):
        return 0.0
    if cosine is None:
        nearness = _between(overlap, RELATED_OVERLAP, PARAPHRASE_OVERLAP)
        close = nearness == 1 and not swapped
    else:
        nearness = _between(cosine, fit.related, fit.synonym)
        rival = swapped and any(unit not in unknown for unit in a.units - b.units)
        close = cosine >= (fit.synonym if rival else fit.paraphrase)
    close = close or overlap == 1 or (bool(a.periods) and not a.units and not b.units)
    other_kind = a.answer_kinds and b.answer_kinds and a.answer_kinds.isdisjoint(b.answer_kinds)
    narrower = any(unmatched) or a.periods != b.periods or a.negated != b.negated
    return PARAPHRASE if close and not (other_kind or narrower) else RELATED * nearness


@lru_cache(maxsize=1024)
def _terms(query: str) -> tuple[str, ...]:
    return tuple(terms(query))


def _opposed(a: _Wording, b: _Wording) -> bool:
    if a.periods and b.periods and a.periods != b.periods:
        return True
    ours, theirs = a.stems - b.stems, b.stems - a.stems
    return any(
        (x in ours and y in theirs) or (y in ours and x in theirs)
        for x, y in map(_stems, _OPPOSITES())
    )


@language_cache
def _stems(pair: str) -> tuple[str, ...]:
    return tuple(terms(pair))


def _between(value: float, low: float, high: float) -> float:
    return min(1.0, max(0.0, (value - low) / (high - low)))


def _size(units: frozenset[str]) -> float:
    """A Chinese character is about half a word."""
    return sum(0.5 if len(unit) == 1 and not unit.isascii() else 1.0 for unit in units)


@lru_cache(maxsize=4096)
def _wording(query: str) -> _Wording:
    phrases, text = find_time_phrases(query, _ANY_DAY), standard(query)
    for phrase in reversed(phrases):
        text = f"{text[: phrase.span[0]]} {text[phrase.span[1] :]}"
    text = without_question_words(text)
    words = _words(text)
    marked = [word for word in words if _EXACT().fullmatch(word)]
    if not query.istitle() and not query.isupper():
        marked += [w for name in likely_names(text) for w in _words(text[name.start : name.end])]
    return _Wording(
        words=tuple(map(_units, words)),
        units=frozenset().union(*map(_units, words)),
        exact_units=frozenset().union(*map(_units, marked)),
        stems=frozenset(terms(query)),
        periods=frozenset(phrase.period for phrase in phrases),
        answer_kinds=frozenset(
            kind for kind, asks in _ANSWER_KINDS().items() if asks.search(fold(query))
        ),
        negated=bool(_NEGATION().search(query)),
    )


def _words(text: str) -> list[str]:
    found = []
    for match in _WORD.finditer(text):
        if match[1]:
            segment = in_language_of(match[1], lambda language: language.segment)
            found += [word for word in segment(match[1]) if not _PARTICLES().fullmatch(word)]
        elif match[0].lower() not in stop_words():
            found.append(match[0])
    return found


def _units(word: str) -> frozenset[str]:
    return frozenset(word if re.match(f"[{HAN}]", word) else terms(word))
