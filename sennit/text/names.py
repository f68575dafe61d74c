"""Finding names in text: those that are known, and those that merely look like names."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from sennit.text.languages import (
    LANGUAGES,
    compiled,
    cue,
    language_cache,
    stop_words,
    union,
    word_list,
)
from sennit.text.terms import UNSPACED, fold

MAX_NAME_WORDS = 16
MAX_NAME_CHARS = 200
MAX_QUERY_WORDS = 64

_LETTER = rf"(?:[^\W_{UNSPACED}]|[\u0900-\u0963\u0966-\u0e7f])"
"""With the vowel signs of Indic scripts and Thai, which are not word characters."""
_SIGNED = r"[A-Z]{1,2}[+-](?![\w+-])"
_WORD = re.compile(rf"[{UNSPACED}]|{_SIGNED}|{_LETTER}+(?:\+\+|#(?!\w))?")
_CAPITAL = r"[A-ZÀ-ÖØ-ÞĀ-ŽА-Я][^\W_" + UNSPACED + r"]*"
_RUNS_ON = re.compile(r"(?:[^\W_]|[,，、&)）])[ \t\"'“”‘’(（\[*_]*\Z")
_QUALIFIER = re.compile(r" ?[(（][^()（）]*[)）]$")
_DEFINITION = cue(lambda language: language.definition, re.NOFLAG)
_PRONOUN_SUBJECT = cue(lambda language: language.pronoun_subject)
_ARTICLES = word_list(lambda language: language.name_article_words)
_MODIFIER_KEY = cue(lambda language: language.modifier_keys, re.NOFLAG)
_NOT_NAMES = word_list(lambda it: f"{it.stop_words} {it.month_words} {it.weekday_words}")


class Span(NamedTuple):
    """A name as it stands in a text."""

    key: str
    start: int
    end: int


@lru_cache(maxsize=100_000)
def _folded(word: str) -> str:
    return fold(word)


@lru_cache(maxsize=20_000)
def name_key(name: str) -> str:
    """What two spellings of a name share: its words, folded."""
    return " ".join(map(_folded, _WORD.findall(name[:MAX_NAME_CHARS])))


def name_head(key: str) -> str:
    """The first two words, by which the names that may occur in a text are looked up."""
    return " ".join(key.split(" ", 2)[:2])


def without_qualifier(title: str) -> str:
    """Text calls the page "Mercury (planet)" just "Mercury"."""
    return _QUALIFIER.sub("", title)


def defined_name(text: str) -> str:
    """The subject of an opening such as "Kestrel (formerly Hawk) is a build tool"."""
    match = _DEFINITION().match(text, 0, MAX_NAME_CHARS * 2)
    name = match[match.lastindex or 0].strip('"“”《》 ') if match else ""
    if (
        not name
        or name_key(name).partition(" ")[0] in stop_words() - _ARTICLES()
        or _PRONOUN_SUBJECT().match(name)
    ):
        return ""
    last = name.split()[-1]
    return name if last != last.lower() or not last.isascii() or last.isdigit() else ""


def words(text: str) -> list[Span]:
    return [Span(_folded(match[0]), *match.span()) for match in _WORD.finditer(text)]


def query_words(query: str) -> list[Span]:
    """Those in which names are sought."""
    return words(query)[:MAX_QUERY_WORDS]


def heads(text: str) -> set[str]:
    """Every word, and every pair of neighbouring words."""
    keys = list(map(_folded, _WORD.findall(text)))
    return {*keys, *map(" ".join, pairwise(keys))}


def phrases(text_words: Sequence[Span]) -> set[str]:
    """The key of every run of words that is short enough to be a name."""
    keys = [word.key for word in text_words]
    ends = range(1, len(keys) + 1)
    return {
        " ".join(keys[start:end])
        for end in ends
        for start in range(max(0, end - MAX_NAME_WORDS), end)
    }


def lengths_by_head(keys: Iterable[str]) -> dict[str, list[int]]:
    """For each head, how many words the names that begin with it have, most first."""
    lengths = defaultdict(set)
    for key in keys:
        lengths[name_head(key)].add(key.count(" ") + 1)
    return {head: sorted(counts, reverse=True) for head, counts in lengths.items()}


def known_names(
    text: str, lengths: Mapping[str, Sequence[int]], accept: Callable[[Span], bool]
) -> Iterator[Span]:
    """The longest phrases that `accept` takes for names. None lies within another."""
    matches = list(_WORD.finditer(text))
    keys, covered = [_folded(match[0]) for match in matches], 0
    for index, (key, following) in enumerate(pairwise([*keys, ""])):
        for length in (*lengths.get(f"{key} {following}", ()), *lengths.get(key, ())):
            if covered < (end := index + length) <= len(keys):
                span = Span(
                    " ".join(keys[index:end]), matches[index].start(), matches[end - 1].end()
                )
                if accept(span):
                    covered = end
                    yield span
                    break


@lru_cache(maxsize=20_000)
def is_written_as_name(written: str, name: str) -> bool:
    """Whether `written` means the page `name`, not just the same ordinary words."""
    content = [word for word in name_key(written).split() if word not in _NOT_NAMES()]
    if len(content) > 1:
        return True
    if not content:
        return " " in written and written == name
    return (
        len(written) > 1
        and not written.isdigit()
        and (written != written.lower() or name.islower())
    )


def likely_names(text: str) -> Iterator[Span]:
    """Capitalised phrases, and the names that a language marks in other ways."""
    for match in _capitalised().finditer(text):
        start, end = match.span()
        first, _, rest = match[0].partition(" ")
        if rest and first.lower() in stop_words():
            start += len(first) + 1
        elif first == match[0] and first[1:].islower() and not follows_prose(text, start):
            continue
        key = name_key(text[start:end])
        if end - start > 2 and any(word not in _NOT_NAMES() for word in key.split()):
            yield Span(key, start, end)
    for language in LANGUAGES:
        for start, end in language.proper_nouns(text) if language.proper_nouns else ():
            if key := name_key(text[start:end]):
                yield Span(key, start, end)


def names_not_keys(text: str) -> list[Span]:
    """The likely names, without keyboard shortcuts and their keys."""
    found = list(likely_names(text))
    if not _MODIFIER_KEY().search(text):
        return found
    chords = [match.span() for match in _chord().finditer(text)]
    return [
        span
        for span in found
        if not _MODIFIER_KEY().fullmatch(text, span.start, span.end)
        and not any(start < span.end and span.start < end for start, end in chords)
    ]


def after_article(span: Span) -> bool:
    """Whether it is one word and its article."""
    article, _, rest = span.key.partition(" ")
    return article in _ARTICLES() and bool(rest) and " " not in rest


@language_cache
def _chord() -> re.Pattern[str]:
    modifier, quote = union(lambda language: language.modifier_keys), r"(?:`|\*\*|</?kbd>)?"
    plus = rf"{quote} ?\+ ?{quote}"
    key = rf"(?a:\b)(?:{modifier})(?a:\b)"
    # A hyphen joins names too, so there a single letter or another modifier must follow.
    return compiled(
        rf"(?:[A-Z][a-z]{{1,9}}{plus})?{key}(?:{plus}(?a:\w+)|-(?:{key}|(?a:\w\b))){{1,4}}"
    )


@language_cache
def _capitalised() -> re.Pattern[str]:
    particle = union(lambda language: language.name_particles, "&")
    joiner = rf"(?: |-|(?<=\b[A-Z])\. ?| (?:{particle}) )"
    return compiled(rf"(?<![^\W{UNSPACED}]){_CAPITAL}(?:{joiner}{_CAPITAL}){{0,7}}")


def follows_prose(text: str, start: int) -> bool:
    """Whether a sentence runs on to here. After a stop or a sign, any word has a capital."""
    return bool(_RUNS_ON.search(text, max(0, start - 12), start))
