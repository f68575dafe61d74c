"""Single turns of a conversation: those that a hit shows, their replies, and their echoes."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from heapq import nlargest, nsmallest

from sqlalchemy import Connection

from sennit.core.types.chunks import Chunk, Part
from sennit.core.types.filters import seconds
from sennit.core.types.hit_ids import hit_id
from sennit.core.types.reports import Echo
from sennit.core.types.sources import Block, Source
from sennit.stores.catalog import Catalog
from sennit.stores.documents import DocumentStore
from sennit.stores.ledger.derived import chunks, vocabulary
from sennit.stores.ledger.engine.statements import batches
from sennit.text.names import words
from sennit.text.terms import is_content, terms

REPLYING = frozenset({"assistant", "ai", "tool", "function"})
RARE_CHUNKS = 8
RARE_SHARE = 0.001
"""A word is rare if no more chunks than either of these hold it."""
MAX_WORDS = 200
MAX_ECHOES = 20


def is_chat_log(source: Source) -> bool:
    return source.kind == "conversation" and all(b.id and b.speaker for b in source.blocks)


def shown(log: Source, chunk: Chunk, parts: Iterable[Part]) -> set[int]:
    """The numbers of the turns behind these parts. A long turn lies in several chunks."""
    texts = {(part.block, chunk.text[part.start : part.end].strip()) for part in parts}
    ids = {block_id for block_id, _ in texts}
    found = {number: turn for number, turn in enumerate(log.blocks) if turn.id in ids}
    # Nothing stops a log from giving two messages one id.
    counts = Counter(turn.id for turn in found.values())
    return {
        number
        for number, turn in found.items()
        if counts[turn.id] == 1
        or any(i == turn.id and text in f"{turn.speaker}: {turn.text}" for i, text in texts)
    }


def with_replies(speakers: Sequence[str | None], chosen: Collection[int]) -> set[int]:
    """An assistant repeats what it was told, so its reply goes with the turn before it."""
    found, replying = set(chosen), False
    for number, speaker in enumerate(speakers):
        if (speaker or "").lower() not in REPLYING:
            replying = bool(speaker) and number in chosen
        elif replying:
            found.add(number)
    return found


def with_replying_records(family: Sequence[Source], chosen: Collection[str]) -> list[str]:
    if all(source.time for source in family):
        family = sorted(family, key=lambda source: seconds(source.time))
    speakers = [source.blocks[0].speaker if source.blocks else None for source in family]
    numbers = {number for number, source in enumerate(family) if source.id in chosen}
    return [family[number].id for number in sorted(with_replies(speakers, numbers))]


def without(log: Source, numbers: Collection[int]) -> Source:
    left = tuple(turn for number, turn in enumerate(log.blocks) if number not in numbers)
    silent = {turn.speaker for turn in log.blocks} - {turn.speaker for turn in left}
    return replace(log, blocks=left, people=tuple(p for p in log.people if p not in silent))


def echoes(
    db: Connection, documents: DocumentStore, group: str, gone: Sequence[tuple[str, Block]]
) -> list[Echo]:
    """The other turns with most of the rare words of these, which come with their sources."""
    spelled = {
        term: turn.text[word.start : word.end]
        for _, turn in gone
        for word in words(turn.text)
        for term in terms(turn.text[word.start : word.end])
    }
    own = Counter(term for _, turn in gone for term in set(terms(turn.text)) if is_content(term))
    counts = {
        t: n for part in batches(own) for t, n in vocabulary.counts(db, [group], part).items()
    }
    limit = max(RARE_CHUNKS, RARE_SHARE * counts.get(vocabulary.EVERY_CHUNK, 0))
    rare = [term for term in own if counts.get(term, 0) <= limit + own[term]]
    sought = set(nsmallest(MAX_WORDS, rare, key=lambda term: (counts.get(term, 0), term)))
    if not sought:
        return []
    holders = chunks.get(db, documents.holding(Catalog.over(db), group, [[t] for t in sought]))
    leaving = {(source, turn.id) for source, turn in gone}
    found = {
        echo: held
        for chunk in holders.values()
        for echo, block, text in _turns_in(chunk)
        if (chunk.source, block) not in leaving and (held := sought.intersection(terms(text)))
    }
    spread = Counter(term for held in found.values() for term in held)

    def weight(echo: Echo) -> float:
        return sum(math.log1p(limit / spread[term]) for term in found[echo])

    return [
        replace(echo, words=tuple(sorted({spelled.get(term, term) for term in found[echo]})))
        for echo in nlargest(MAX_ECHOES, found, key=weight)
    ]


def _turns_in(chunk: Chunk) -> Iterator[tuple[Echo, str | None, str]]:
    if chunk.is_turn:
        yield Echo(chunk.source, chunk.source, chunk.speaker, chunk.time, ()), None, chunk.text
        return
    for number, part in enumerate(chunk.parts):
        if part.speaker:
            name, time = hit_id(chunk.id, number, number), part.time or chunk.time
            text = chunk.text[part.start : part.end].removeprefix(f"{part.speaker}: ")
            yield Echo(name, chunk.source, part.speaker, time, ()), part.block, text
