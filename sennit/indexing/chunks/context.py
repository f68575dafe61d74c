"""A chunk's context: what a reader would know from its surroundings. It is embedded with the text
and searched beside it, so it holds nothing that a distant edit, or time, would change."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime

from sennit.core.types.sources import Source, Symbol
from sennit.text.languages import LANGUAGES, stop_words
from sennit.text.sentences import sentences
from sennit.text.terms import HAN

MAX_CONTEXT_CHARS = 400
MAX_QUESTION_CHARS = 150
MAX_LISTED = 8
TOPIC_KEYWORDS = 3
_MIN_REPEATS = 3
_KEYWORD = re.compile(rf"[A-Za-z]{{4,30}}|[{HAN}]{{2}}")


def prose_context(
    source: Source,
    headings: Sequence[str],
    tags: Sequence[str],
    people: Sequence[str],
    text: str,
    previous: str,
) -> str:
    """`previous` is the turn before it, where a conversation comes as a record a turn."""
    return _joined(
        " > ".join(dict.fromkeys(filter(None, (source.title, *headings)))),
        _questions(previous),
        _listed(people),
        _listed(tags),
        # A record is its own whole, so its keywords would only repeat it.
        _listed(_topic_keywords(text)) if source.kind != "record" else "",
    )


def date_words(time: datetime) -> str:
    """Searched by keyword with the context, but not embedded: in a short text's vector, a date
    crowds out the meaning."""
    months = (it.month_words.split()[time.month - 1] for it in LANGUAGES if it.month_words)
    return f"{time.day} {' '.join(months).title()} {time.year} {time.date()}"


def code_context(place: str, scopes: Sequence[str], defined: Sequence[Symbol]) -> str:
    """`place` is the file's path or, where it has none, the types that the file defines."""
    names = (symbol.name for symbol in defined if symbol.name not in scopes)
    return _joined(place, ".".join(scopes), _listed(names))


def _questions(turn: str) -> str:
    """ "Last June, in Lisbon" means nothing without its question."""
    return " ".join(s for s in sentences(turn) if s.endswith(("?", "？")))[-MAX_QUESTION_CHARS:]


def _topic_keywords(text: str) -> list[str]:
    words = Counter(word for word in _KEYWORD.findall(text.lower()) if word not in stop_words())
    return [word for word, count in words.most_common(TOPIC_KEYWORDS) if count >= _MIN_REPEATS]


def _listed(names: Iterable[str]) -> str:
    return ", ".join(list(dict.fromkeys(names))[:MAX_LISTED])


def _joined(*parts: str) -> str:
    return " | ".join(part[: MAX_CONTEXT_CHARS // 2] for part in parts if part)[:MAX_CONTEXT_CHARS]
