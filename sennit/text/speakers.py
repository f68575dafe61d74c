"""Questions about what someone said."""

import re
from collections.abc import Sequence
from functools import lru_cache

from sennit.text.languages import cue, in_language_of, stop_words
from sennit.text.names import Span, name_key, query_words

PROGRAMS = frozenset({"assistant", "ai", "system", "tool"})
ROLES = PROGRAMS | {"user", "human"}
"""Speakers that are parts in a chat, not names."""
MAX_SPEAKER_WORDS = 4

_POSSESSIVE = cue(lambda language: language.possessive, re.NOFLAG)


def is_role(speaker: str | None) -> bool:
    return (speaker or "").casefold() in ROLES


def is_program(speaker: str | None) -> bool:
    return (speaker or "").casefold() in PROGRAMS


@lru_cache(maxsize=256)
def speaker_terms(speaker: str | None) -> frozenset[str]:
    """How a question may call a speaker, marked off from ordinary terms."""
    key = name_key(speaker or "")
    if not key or key in ROLES:
        return frozenset()
    return frozenset({f"@{key}", *(f"@{word}" for word in key.split()[:1] if len(word) > 1)})


def possible_speakers(query: str) -> list[Span]:
    """Every phrase that could name one, keyed like `speaker_terms`; longer ones first."""
    found = query_words(query)
    spans = []
    for size in range(MAX_SPEAKER_WORDS, 0, -1):
        for run in zip(*(found[offset:] for offset in range(size)), strict=False):
            span = Span("@" + " ".join(word.key for word in run), run[0].start, run[-1].end)
            if query[span.start : span.end] not in stop_words():
                spans.append(span)
    return spans


def in_their_words(query: str, speakers: Sequence[Span]) -> str:
    """People say "I", not their own name. A name would also swamp the rest in an embedding, and
    find the turns that greet its owner."""
    first = speakers[0].key if speakers else ""
    for span in sorted(speakers, key=lambda span: -span.start):
        owned = _POSSESSIVE().match(query, span.end)
        written = owned[0] if owned else query[span.start]
        persons = in_language_of(written, lambda language: language.speaker_pronouns)
        pronoun = persons[span.key != first][bool(owned)]
        query = query[: span.start] + pronoun + query[owned.end() if owned else span.end :]
    return query
