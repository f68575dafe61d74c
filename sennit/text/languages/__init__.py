"""Human languages, a table each. Text is matched against all at once, since people mix them."""

import re
from collections.abc import Callable, KeysView, Mapping
from functools import lru_cache
from typing import ParamSpec, TypeVar, cast

from sennit.text.languages.chinese import CHINESE
from sennit.text.languages.english import ENGLISH
from sennit.text.languages.language import Language

P = ParamSpec("P")
T = TypeVar("T")

LANGUAGES = [ENGLISH, CHINESE]
MIN_LETTER_SHARE = 0.2
"""Text with this share of a language's letters is in that language; names and code are Latin."""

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
    """Every pattern that holds a language's words is compiled here."""
    return re.compile(pattern, flags)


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
    """A field's words in all languages, as an ordered set."""
    return language_cache(lambda: dict.fromkeys(" ".join(map(pick, LANGUAGES)).split()).keys())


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
