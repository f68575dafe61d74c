"""Human languages, a table each. Text is matched against all at once, since people mix them."""

import re
from collections import defaultdict
from collections.abc import Callable, KeysView, Mapping
from functools import lru_cache
from itertools import product
from typing import ParamSpec, TypeVar, cast

from sennit.text.languages.chinese import CHINESE
from sennit.text.languages.english import ENGLISH
from sennit.text.languages.language import Language

P = ParamSpec("P")
T = TypeVar("T")

LANGUAGES = [ENGLISH, CHINESE]
MIN_LETTER_SHARE = 0.2
"""Text with this share of a language's letters is in that language; names and code are Latin."""

_PIECE = re.compile(r"\\.|\[(?:\\.|[^\]\\])*\]|[^\x00-\x7f]")
"""Of a pattern: an escape, a character class, or a letter that may have variants."""
_CLASS_MEMBER = re.compile(r"(?<!-)[^\x00-\x7f](?!-[^\]])")

_cache_clearers: list[Callable[[], None]] = []


def use(*languages: Language) -> None:
    """Replace the registered languages. Text that was indexed before keeps its terms."""
    LANGUAGES[:] = languages
    for clear in _cache_clearers:
        clear()


def language_cache(function: Callable[P, T]) -> Callable[P, T]:
    """Keeps results for as long as the languages stay the same."""
    cached = lru_cache(maxsize=100_000)(function)
    _cache_clearers.append(cached.cache_clear)
    return cast("Callable[P, T]", cached)


@language_cache
def compiled(pattern: str, flags: int = re.NOFLAG) -> re.Pattern[str]:
    """Every pattern that holds a language's words is compiled here, to match their variants too."""
    return re.compile(pattern if pattern.isascii() else _PIECE.sub(_in_any_form, pattern), flags)


def _in_any_form(piece: re.Match[str]) -> str:
    text = piece[0]
    if text[0] == "[":
        return _CLASS_MEMBER.sub(lambda letter: _forms(letter[0]), text)
    return f"[{forms}]" if len(text) == 1 and (forms := _forms(text)) != text else text


def _forms(letter: str) -> str:
    return letter + _variants_by_standard().get(letter, "")


@language_cache
def _standards() -> dict[int, int]:
    return {a: b for language in LANGUAGES for a, b in language.variants().items()}


@language_cache
def _variants_by_standard() -> dict[str, str]:
    found: defaultdict[str, str] = defaultdict(str)
    for variant, usual in _standards().items():
        found[chr(usual)] += chr(variant)
    return found


def standard(text: str) -> str:
    """With each letter in its standard form, such as simplified for traditional. Spans hold."""
    return text if text.isascii() else text.translate(_standards())


def union(pick: Callable[[Language], str], neutral: str = "") -> str:
    """`neutral` is a further alternative, which belongs to no language."""
    return "|".join(filter(None, (neutral, *map(pick, LANGUAGES)))) or "(?!)"


def cue(
    pick: Callable[[Language], str], flags: int = re.IGNORECASE, neutral: str = ""
) -> Callable[[], re.Pattern[str]]:
    """A field's pattern in any language."""
    return language_cache(lambda: compiled(union(pick, neutral), flags))


def cues(
    pick: Callable[[Language], Mapping[str, str]], flags: int = re.NOFLAG
) -> Callable[[], dict[str, re.Pattern[str]]]:
    """For each key of a field, its pattern in any language."""

    def pattern(key: str) -> re.Pattern[str]:
        return compiled(union(lambda language: pick(language).get(key, "")), flags)

    return language_cache(lambda: {k: pattern(k) for each in LANGUAGES for k in pick(each)})


def word_list(pick: Callable[[Language], str]) -> Callable[[], KeysView[str]]:
    """A field's words in all languages and forms, as an ordered set."""

    def listed() -> KeysView[str]:
        words = " ".join(map(pick, LANGUAGES)).split()
        spelt = (product(*map(_forms, w)) if not w.isascii() else [w] for w in words)
        return dict.fromkeys("".join(form) for forms in spelt for form in forms).keys()

    return language_cache(listed)


def language_of(text: str) -> str:
    """The name of the language whose letters it has; empty for the first, which has the rest."""
    return "" if text.isascii() else in_language_of(text, stored_name)


def stored_name(language: Language) -> str:
    return language.name if language.letters else ""


def in_language_of(text: str, pick: Callable[[Language], T | None]) -> T:
    """A field of the language whose letters the text has, or else of the first language."""
    for language in LANGUAGES:
        value = pick(language)
        if value and language.letters and letter_share(text, language) >= MIN_LETTER_SHARE:
            return value
    return cast("T", pick(LANGUAGES[0]))


def letter_share(text: str, language: Language) -> float:
    letters = sum(map(str.isalpha, text))
    return len(compiled(f"[{language.letters}]").findall(text)) / letters if letters else 0.0


stop_words = word_list(lambda language: language.stop_words)
