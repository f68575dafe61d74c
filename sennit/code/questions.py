"""What a question about code names, and what it asks for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from sennit.code.roles import code_role
from sennit.code.tracebacks import Frame, read_frames
from sennit.text.languages import cue, cues, stop_words

__all__ = ["INTENTS", "CodeQuery", "Frame", "analyze_code_query", "code_role", "topic_words"]

_MAX_SYMBOLS = 16
_MAX_SYMBOL = 200
_ANY_CASE = re.ASCII | re.IGNORECASE

_INTENT_CUES = cues(lambda language: language.code_intents, _ANY_CASE)
INTENTS = tuple(_INTENT_CUES())

_ASKS_TESTS = cue(lambda language: language.asks_tests, _ANY_CASE)
_ASKS_EXAMPLES = cue(lambda language: language.asks_examples, _ANY_CASE)

_NAME = r"[A-Za-z_$][\w$]*+"
_TOKEN = re.compile(rf"(?<![\w$]){_NAME}(?:(?:\.|::|->|#){_NAME})*+", re.ASCII)
_WHOLE = re.compile(r"[^\W\d][\w$]*(?:\.[^\W\d][\w$]*)*|\$[\w$]*")
_BACKTICKED = re.compile(r"(?<!`)`([^`\n]{1,200})`(?!`)")
_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]++(?:://|@)\S+", re.ASCII)
_HUMPS = re.compile(r"[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|_|\$")
_FILE = re.compile(
    r".*\.(?:pyi?|[cm]?[jt]sx?|go|rs|java|[ch](?:pp)?|cc|swift|md|txt|toml|ya?ml|pdf|com|org|io)"
)
_KIND_BEFORE = cue(lambda language: language.kind_before_symbol, re.ASCII)
_KIND_AFTER = cue(lambda language: language.kind_after_symbol, re.ASCII)
_PROSE_AFTER_KIND = cue(lambda language: language.prose_after_kind, re.ASCII)
_KIND_REACH = 24
_NEVER_A_SYMBOL = cue(lambda language: language.never_a_symbol, re.NOFLAG)
_CODE_FILLER = cue(lambda language: language.code_filler, re.NOFLAG)
_FILLER_IN_PHRASE = cue(lambda language: language.code_filler_in_phrase, re.NOFLAG)


@dataclass(frozen=True, slots=True)
class CodeQuery:
    symbols: tuple[str, ...] = ()
    """What is clearly written as an identifier, in order, qualified with dots."""
    intents: tuple[str, ...] = ()
    frames: tuple[Frame, ...] = ()
    """Innermost first."""
    wants_tests: bool = False
    wants_examples: bool = False


def analyze_code_query(query: str) -> CodeQuery:
    frames, prose = read_frames(query)
    prose = _ADDRESS.sub(" ", prose)
    symbols = tuple(dict.fromkeys(_symbols(prose)))[:_MAX_SYMBOLS]
    # A name such as `flow.rename` or `Cache.fix` asks for nothing.
    words = _TOKEN.sub(lambda m: "X" if "." in m[0] else m[0], _BACKTICKED.sub("X", prose))
    words = " ".join(words.split()).rstrip("?？ ")
    intents = tuple(
        intent
        for intent, pattern in _INTENT_CUES().items()
        if pattern.search(words) or (frames and intent == "debug_error")
    )
    return CodeQuery(
        symbols,
        intents,
        frames,
        bool(_ASKS_TESTS().search(words)),
        bool(_ASKS_EXAMPLES().search(words)),
    )


def content_words(query: str) -> list[str]:
    """Its Latin words and names, without stop words."""
    words = dict.fromkeys(map(_dotted, _TOKEN.findall(query)))
    return [word for word in words if word.lower() not in stop_words()]


def topic_words(query: str) -> list[str]:
    """Those that say what a query is about, without those that only ask."""
    words = content_words(query)
    if topic := [word for word in words if not _only_asks(word, query)]:
        return topic
    # In "who calls invoke", one such word is a name: the question stands without it.
    if not analyze_code_query(query).intents:
        return words if words == [query.strip()] else []
    return [word for word in words if _stands_without(word, query)]


def _only_asks(word: str, query: str) -> bool:
    if _FILLER_IN_PHRASE().fullmatch(word.lower()):
        return not _stands_without(word, query)
    return bool(_CODE_FILLER().fullmatch(word.lower()))


def _stands_without(word: str, query: str) -> bool:
    rest = re.sub(rf"\b{re.escape(word)}\b", "X", query)
    return analyze_code_query(rest).intents == analyze_code_query(query).intents


def is_shaped(name: str, query: str) -> bool:
    """Whether it is written as no word of prose is."""
    return bool(re.search(r"[_$.]|[a-z\d][A-Z]|[A-Z]{2}[a-z]", name)) or f"`{name}" in query


def _symbols(text: str) -> Iterator[str]:
    quoted = {}
    for match in _BACKTICKED.finditer(text):
        name = _dotted(re.split(r"[(<!]", match[1].strip(" @").replace("->", "."))[0])
        if _WHOLE.fullmatch(name):
            quoted[match.start()] = name
    lone = text.strip().rstrip("?？!()")
    written = {
        match.start(): _dotted(match[0])
        for match in _TOKEN.finditer(text)
        if len(match[0]) <= _MAX_SYMBOL and (match[0] == lone or _is_identifier(match, text))
    }
    for _, name in sorted({**written, **quoted}.items()):
        if name.strip("_$") and not _FILE.fullmatch(name):
            yield name


def _is_identifier(match: re.Match[str], text: str) -> bool:
    word, start, end = match[0], match.start(), match.end()
    if text.startswith("/", end) or text[start - 1 : start] in ("/", "\\"):
        return bool(_HUMPS.search(word)) and "." not in word
    steps = _dotted(word).split(".")
    if len(steps) > 1:
        # Not "e.g." or "U.S."
        return any(len(step) > 1 for step in steps)
    if _HUMPS.search(word) or text.startswith(("()", "!("), end):
        return True
    if _NEVER_A_SYMBOL().fullmatch(word.lower()):
        return False
    before = _KIND_BEFORE().search(text, max(start - _KIND_REACH, 0), start)
    if before:
        return not (word.islower() and _PROSE_AFTER_KIND().fullmatch(before[0] + word))
    return _KIND_AFTER().match(text, end) is not None


def _dotted(name: str) -> str:
    return re.sub(r"::|->|#", ".", name)
