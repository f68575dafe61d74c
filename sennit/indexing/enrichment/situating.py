"""Asking for a sentence that places each chunk in its document, and for its topic."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from sennit.core.ids import digest
from sennit.core.types.chunks import Chunk
from sennit.core.types.messages import Message
from sennit.indexing.enrichment.family import Family
from sennit.indexing.enrichment.llm_calls import (
    ONLY_DATA,
    Matter,
    Question,
    object_schema,
    quoted,
    unquoted,
)
from sennit.models.options import has_small_context
from sennit.models.protocols import BadAnswerError, Prompt
from sennit.stores.ledger.modelled.answers import CONTEXT

WINDOW_BYTES = 60_000
"""A longer document is shown a window at a time."""
SMALL_WINDOW_BYTES = 5000
"""With the passage and the answer, this fits the 4,096 tokens that Ollama gives by default."""
OPENING_CHARS = 1000
MAX_SENTENCE_CHARS = 400
MAX_TOPIC_CHARS = 60
MAX_TOKENS = 1024
LIKELY_TOKENS = 70

SYSTEM = (
    "You help a search engine find passages. Given a document and one passage of it, answer with "
    "`context`, one short sentence that places the passage in the document and names whatever the "
    "passage only refers to, and `topic`, its subject in at most five words. Write both in the "
    f"passage's language, and add nothing that the document does not say. {ONLY_DATA}"
)
SCHEMA = object_schema(context={"type": "string"}, topic={"type": "string"})


def context_questions(
    family: Family, chunks: Sequence[Chunk], model: str
) -> Iterator[list[Question]]:
    """A series for each window that has a chunk with no answer."""
    seen = set()
    for window in _windows(
        chunks, SMALL_WINDOW_BYTES if has_small_context(model) else WINDOW_BYTES
    ):
        wanted = []
        for chunk in window:
            matter = Matter(family, chunk.source, CONTEXT, key := digest(chunk.text))
            known = family.has(chunk.source, CONTEXT, key) or (chunk.source, key) in seen
            if not known and not matter.abandoned(model) and not is_remembered(chunk):
                seen.add((chunk.source, key))
                wanted.append((matter, chunk))
        if wanted:
            document = _document(chunks[0], window)
            yield [_question(*each, document, shared=len(wanted) > 1) for each in wanted]


def is_remembered(chunk: Chunk) -> bool:
    """A turn of a live chat. It has the question before it as its context, at no cost."""
    return chunk.is_turn and "turn" in chunk.metadata


def spoken(chunk: Chunk) -> str:
    """A record's text lacks its speaker, which other chunks have in theirs."""
    return f"{chunk.speaker}: {chunk.text}" if chunk.record and chunk.speaker else chunk.text


def _windows(chunks: Sequence[Chunk], most: int) -> Iterator[Sequence[Chunk]]:
    start = size = 0
    for index, chunk in enumerate(chunks):
        length = len(chunk.text.encode(errors="replace"))
        if size and size + length > most:
            yield chunks[start:index]
            start, size = index, 0
        size += length
    if chunks:
        yield chunks[start:]


def _document(first: Chunk, window: Sequence[Chunk]) -> str:
    name = first.title or first.parent or first.source
    opening = [] if window[0] is first else [spoken(first)[:OPENING_CHARS], "[…]"]
    text = "\n\n".join([*opening, *map(spoken, window)])
    return f"<title>{quoted(name)}</title>\n<document>\n{quoted(text)}\n</document>"


def _question(matter: Matter, chunk: Chunk, document: str, *, shared: bool) -> Question:
    passage = f"<passage>\n{quoted(spoken(chunk))}\n</passage>"
    # Writing to the cache costs extra, which one question never earns back.
    prefix, content = (document, passage) if shared else ("", f"{document}\n{passage}")
    prompt = Prompt(SYSTEM, [Message("user", content)], prefix, MAX_TOKENS)
    return Question(matter, prompt, SCHEMA, partial(_read, matter.key), LIKELY_TOKENS)


def _read(key: str, reply: dict[str, Any]) -> dict[str, str]:
    if not (sentence := unquoted(reply["context"])[:MAX_SENTENCE_CHARS]):
        raise BadAnswerError("the model gave an empty context")
    topic = unquoted(reply["topic"])[:MAX_TOPIC_CHARS]
    return {key: f"{topic}: {sentence}" if topic else sentence}
