"""Search terms. Every store indexes these, so all of them read text the same way.

Chinese becomes characters and their pairs: a dictionary segmenter misses words that pairs find.
Identifiers give their parts and their whole. Stop words stay in the index, and leave a query only
when it has other words.
"""

import operator
import re
import unicodedata

from sennit.text.languages import (
    cue,
    in_language_of,
    language_cache,
    letter_share,
    standard,
    stop_words,
)
from sennit.text.languages.chinese import CHINESE

HAN = CHINESE.letters
UNSPACED = f"{HAN}\u3040-\u30ff\uac00-\ud7af"
"""Scripts whose words are not told apart by spaces."""

MAX_TERM_CHARS = 64
CHINESE_FROM = 0.3
"""Text with a larger share of Chinese characters is Chinese."""

_TOKEN = re.compile(
    rf"([{UNSPACED}]+)|[vV]?(\d{{1,9}}(?:\.\d{{1,9}}){{1,5}})|([CcFf](?:\+\+|#)|[^\W{UNSPACED}]+)"
)
_ATTACHED_VERSION = re.compile(r"\d(?<=[A-Za-z]\d)(?<!\b[vV]\d)\d{0,8}\.\d")
"""As in python3.11."""
_HUMP = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_ACCENT = re.compile("[\u0300-\u036f]")
_CLITICS = cue(lambda language: language.clitics)
INTERROGATIVES = cue(lambda language: language.interrogatives)


def fold(text: str) -> str:
    """Lower case, with no accents, compatibility forms or variant letters."""
    return _plain(text).casefold()


def unaccented(text: str) -> str:
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))


def terms(text: str) -> list[str]:
    found: list[str] = []
    for unspaced, version, word in _TOKEN.findall(_ATTACHED_VERSION.sub(r" \g<0>", _plain(text))):
        if word:
            found += _word_terms(word)
        elif unspaced:
            found += unspaced
            found += map(operator.add, unspaced, unspaced[1:])
        else:
            numbers = version.split(".")
            found += (".".join(numbers[:end]) for end in range(2, len(numbers) + 1))
    return found


def query_terms(query: str) -> list[str]:
    """The distinct terms that carry a query's meaning, in order."""
    # Whole words are judged: "thé" is no stop word, and neither is the start of "théâtre".
    composed = _ACCENT.sub("", unicodedata.normalize("NFC", query))
    meant = _TOKEN.sub(_unless_stop_word, without_question_words(composed))
    return list(dict.fromkeys(terms(meant) or terms(query)))


def without_question_words(text: str) -> str:
    return INTERROGATIVES().sub(" ", _CLITICS().sub("", text))


def is_content(term: str) -> bool:
    """Whether a term says something of a text's topic."""
    return len(term) > 1 and term not in _stop_terms()


def han_share(text: str) -> float:
    return letter_share(text, CHINESE)


def _unless_stop_word(token: re.Match[str]) -> str:
    word = token[0]
    acronym = len(word) > 1 and word.isupper()
    return " " if word.lower() in stop_words() and not acronym else word


def _plain(text: str) -> str:
    return text if text.isascii() else standard(unaccented(text))


@language_cache
def _word_terms(word: str) -> tuple[str, ...]:
    word = word[: MAX_TERM_CHARS * 2]
    if word[-1] in "+#":
        return (word[0].lower() + ("sharp" if word[-1] == "#" else "pp"),)
    parts = _HUMP.findall(word) if word.isascii() else [p for p in word.split("_") if p]
    if len(parts) > 1:
        parts.append("".join(parts))
    return tuple(_stem(part.casefold())[:MAX_TERM_CHARS] for part in parts)


def _stem(word: str) -> str:
    return in_language_of(word, lambda language: language.stem)(word)


@language_cache
def _stop_terms() -> frozenset[str]:
    return frozenset(term for word in stop_words() for term in _word_terms(word))
