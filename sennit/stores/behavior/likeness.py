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
from sennit.text.names import likely_names
from sennit.text.stopwords import CHINESE_FILLER, STOP_WORDS
from sennit.text.terms import HAN, fold, terms
from sennit.text.time_phrases import find_time_phrases

SAME = 1.0
PARAPHRASE = 0.9
RELATED = 0.25
"""The most for a question that is near, but another one."""

MAX_CHARS = 1000
RELATED_COSINE = 0.55
PARAPHRASE_COSINE = 0.82
SYNONYM_COSINE = 0.93
"""Needed when each has a word that the other lacks: mostly those are two questions."""
RELATED_OVERLAP = 0.5
PARAPHRASE_OVERLAP = 0.72

_WORD = re.compile(rf"([{HAN}]+)|[^\W{HAN}]+(?:\.\d+)*(?:\+\+|#)?")
_CLITIC = re.compile(r"(?<=\w)['’](?:s|t|re|ve|ll|d|m)\b", re.IGNORECASE)
_HAN_FILLER = re.compile("[的了是在有我你要该都就会请把被个]|我们|应该|一下|到底")
_EXACT = re.compile(
    r".*\d.*|\w+_\w+|.*[a-z][A-Z].*|[A-Z]|first|second|third|last|two|three|four|five"
    r"|第?[一二三四五六七八九十]+"
)
"""Words that no other word can stand for."""
_NEGATION = re.compile(r"\b(?:not|never|without|cannot)\b|n['’]t\b|不|没", re.IGNORECASE)
_ASKS = {
    "who": r"\b(?:who|person)\b|谁",
    "when": r"\b(?:when (?:did|do|does|is|was|will|are|were)|date|time|day|year)\b|什么时候|何时",
    "where": r"\b(?:where|location|place|file)\b|哪[里儿]",
    "why": r"\b(?:why|reasons?|rationale|causes?|what (?:makes|made|led))\b|为什么|为何",
    "amount": r"\bhow (?:many|much|long|often)\b|\b(?:number|amount|period)\b|多少|多久",
    "what": r"^\W*(?:(?:in|on) )?(?:what|which|how(?! many| much| long| often))\b",
}
_OPPOSITES = """
before/after on/off enable/disable start/stop open/close add/remove buy/sell import/export
encode/decode encrypt/decrypt install/uninstall increase/decrease min/max minimum/maximum
upload/download read/write best/worst oldest/youngest born/die up/down in/out out/back login/logout
上/下 入/出 录/出 加/解 开/关 买/卖 增/删 增/减 前/后 高/低 大/小
"""
_ANY_DAY = datetime(2001, 6, 13, 12, tzinfo=UTC)
"""Two time phrases are compared as of one moment; which one does not matter."""


@dataclass(frozen=True, slots=True)
class _Wording:
    words: tuple[frozenset[str], ...]
    """Each as its stems, or in Chinese its characters, of which synonyms often share one."""
    units: frozenset[str]
    marks: frozenset[str]
    """The units of names, numbers and identifiers."""
    stems: frozenset[str]
    """Stop words included."""
    periods: frozenset[Period]
    asks: frozenset[str]
    negated: bool


def likeness(one: str, other: str, cosine: float | None, unknown: Container[str] = ()) -> float:
    """From 0 to 1. The cosine is scaled so that unrelated questions have 0.

    `unknown` holds the first query's terms that no text has, and that so point at nothing else.
    """
    if terms(one) == terms(other) and (terms(one) or one == other):
        return SAME
    a, b = _wording(one[:MAX_CHARS]), _wording(other[:MAX_CHARS])
    overlap = 2 * _size(a.units & b.units) / (_size(a.units) + _size(b.units) or 1.0)
    own = [sum(word.isdisjoint(y.units) for word in x.words) for x, y in ((a, b), (b, a))]
    unmatched = [bool(a.marks - b.units), bool(b.marks - a.units)]
    swapped = min(own) > 0
    if all(unmatched) or (any(unmatched) and swapped) or _opposed(a, b):
        return 0.0
    if cosine is None:
        nearness = _between(overlap, RELATED_OVERLAP, PARAPHRASE_OVERLAP)
        close = nearness == 1 and not swapped
    else:
        nearness = _between(cosine, RELATED_COSINE, SYNONYM_COSINE)
        rival = swapped and any(unit not in unknown for unit in a.units - b.units)
        close = cosine >= (SYNONYM_COSINE if rival else PARAPHRASE_COSINE)
    close = close or overlap == 1 or (bool(a.periods) and not a.units and not b.units)
    other_ask = a.asks and b.asks and a.asks.isdisjoint(b.asks)
    narrower = any(unmatched) or a.periods != b.periods or a.negated != b.negated
    return PARAPHRASE if close and not (other_ask or narrower) else RELATED * nearness


def _opposed(a: _Wording, b: _Wording) -> bool:
    if a.periods and b.periods and a.periods != b.periods:
        return True
    ours, theirs = a.stems - b.stems, b.stems - a.stems
    return any(
        (x in ours and y in theirs) or (y in ours and x in theirs)
        for x, y in map(_stems, _OPPOSITES.split())
    )


@lru_cache
def _stems(pair: str) -> tuple[str, ...]:
    return tuple(terms(pair))


def _between(value: float, low: float, high: float) -> float:
    return min(1.0, max(0.0, (value - low) / (high - low)))


def _size(units: frozenset[str]) -> float:
    """A Chinese character is about half a word."""
    return sum(0.5 if len(unit) == 1 and not unit.isascii() else 1.0 for unit in units)


@lru_cache(maxsize=4096)
def _wording(query: str) -> _Wording:
    phrases, text = find_time_phrases(query, _ANY_DAY), query
    for phrase in reversed(phrases):
        text = f"{text[: phrase.span[0]]} {text[phrase.span[1] :]}"
    text = CHINESE_FILLER.sub(" ", _CLITIC.sub("", text))
    words = _words(text)
    marked = [word for word in words if _EXACT.fullmatch(word)]
    if not query.istitle() and not query.isupper():
        marked += [w for name in likely_names(text) for w in _words(text[name.start : name.end])]
    return _Wording(
        words=tuple(map(_units, words)),
        units=frozenset().union(*map(_units, words)),
        marks=frozenset().union(*map(_units, marked)),
        stems=frozenset(terms(query)),
        periods=frozenset(phrase.period for phrase in phrases),
        asks=frozenset(ask for ask, words in _ASKS.items() if re.search(words, fold(query))),
        negated=bool(_NEGATION.search(query)),
    )


def _words(text: str) -> list[str]:
    found = []
    for match in _WORD.finditer(text):
        if match[1]:
            import rjieba  # Loads a dictionary, which English text never needs.

            found += [word for word in rjieba.cut(match[1]) if not _HAN_FILLER.fullmatch(word)]
        elif match[0].lower() not in STOP_WORDS:
            found.append(match[0])
    return found


def _units(word: str) -> frozenset[str]:
    return frozenset(word if re.match(f"[{HAN}]", word) else terms(word))
