"""From a family of sources to its chunks. A pure function, so a rebuild gives the same chunks."""

import posixpath
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import tzinfo
from typing import Any

from sennit.code.roles import code_role
from sennit.core.config.settings import Chunking
from sennit.core.ids import digest
from sennit.core.types.cards import SourceCard
from sennit.core.types.chunks import Chunk, Part
from sennit.core.types.filters import facet, metadata_facets, seconds
from sennit.core.types.labels import join_labels
from sennit.core.types.sources import Block, Source
from sennit.indexing.chunks.chunking import SEPARATOR, Unit, join_units, units_of
from sennit.indexing.chunks.code_records import CodePlace, place_code
from sennit.indexing.chunks.context import code_context, date_words, prose_context
from sennit.indexing.chunks.facets import label_facets, source_facets
from sennit.indexing.chunks.readable import readable
from sennit.indexing.chunks.statements import with_statements
from sennit.indexing.entities import facts
from sennit.readers.shared.quotes import quoted_once
from sennit.stores.knowledge.backend import predicate_key
from sennit.stores.ledger.modelled.answers import CONTEXT, Answers
from sennit.text.languages import language_of
from sennit.text.terms import terms, unaccented
from sennit.text.time_phrases import find_time_phrases

NEIGHBORS = 3
MAX_PERIODS = 4
MAX_SHARED_LABELS = 64
"""How many of a source's tags and people describe each chunk. Filters match all of them."""


def conversation_key(group: str, parent: str) -> str:
    return digest(group, "parent", parent)


def family_of(source: Source) -> str:
    if source.kind == "fact":
        fact = source.facts[0]
        # Families are stored, so this folding can never change.
        subject = " ".join(unaccented(fact.subject).casefold().split())
        return digest(source.group, "fact", subject, predicate_key(fact.predicate))
    if source.kind in {"record", "message"} and source.parent is not None:
        return conversation_key(source.group, source.parent)
    return digest(source.group, "source", source.id)


@dataclass(frozen=True, slots=True)
class _Draft:
    source: Source
    units: Sequence[Unit]
    ordinal: int
    id: str
    text: str
    tags: tuple[str, ...]
    """Those that the source declares, and those written in this text."""
    facets: str
    card: SourceCard | None


def derive(
    members: Sequence[Source], rules: Chunking, zone: tzinfo, answers: Mapping[str, Answers]
) -> list[Chunk]:
    if not members:
        return []
    family, kind = family_of(members[0]), members[0].kind
    if kind == "fact":
        members = facts.settle(members)
    elif all(source.time for source in members):
        members = sorted(members, key=lambda source: seconds(source.time))
    members = quoted_once(members) if kind == "message" else members
    drafts = [d for s in members for d in _drafts(s, family, rules, answers.get(s.id, {}))]
    places = place_code([(d.source, d.text) for d in drafts]) if kind == "record" else None
    ids = [] if kind == "fact" else [draft.id for draft in drafts]
    chunks = []
    for index, draft in enumerate(drafts):
        if kind == "fact":
            fields: dict[str, Any] = {"kind": "fact", "fact": draft.source.facts[0]}
            fields["time"] = fields["fact"].valid_at
        elif kind == "code" or places:
            fields = _code_fields(draft, places[index] if places else _place_in_file(draft))
        else:
            # A reply has its subject, and would outrank the mail whose question it carried.
            previous = drafts[index - 1] if index and kind != "message" else None
            fields = _prose_fields(draft, previous, zone)
        if written := answers.get(draft.source.id, {}).get((CONTEXT, digest(draft.text))):
            fields["context"] = f"{fields.get('context', '')}\n{written}".strip()
        fields["before"] = tuple(ids[max(0, index - NEIGHBORS) : index][::-1])
        fields["after"] = tuple(ids[index + 1 : index + 1 + NEIGHBORS])
        chunks.append(with_statements(_chunk(draft, family, fields)))
    return chunks


def _drafts(source: Source, family: str, rules: Chunking, answers: Answers) -> Iterable[_Draft]:
    units = units_of(readable(source), rules.max_chars)
    if not units and source.title and source.kind != "code":
        units = [Unit(Block(source.title, "heading"), terms(source.title))]
    apart = source.kind in {"code", "record", "fact"}
    inline = {tag for block in source.blocks for tag in block.tags}
    declared = [tag for tag in source.tags if tag not in inline][:MAX_SHARED_LABELS]
    shared = source_facets(source)
    cards = {card.id: card for card in source.cards}
    repeats: Counter[str] = Counter()
    for ordinal, run in enumerate(
        [[u] for u in units] if apart else join_units(units, rules, answers)
    ):
        text = SEPARATOR.join(unit.block.text for unit in run)
        repeats[text] += 1
        own = [tag for unit in run for tag in unit.block.tags]
        facets = shared | label_facets(own, filter(None, (unit.block.speaker for unit in run)))
        if (card := cards.get(run[0].block.card or "")) and card.color:
            facets.update(metadata_facets({"color": card.color}))
        tags = tuple(dict.fromkeys((*declared, *own)))
        chunk_id = digest(family, source.id, text, repeats[text])
        yield _Draft(source, run, ordinal, chunk_id, text, tags, " ".join(sorted(facets)), card)


def _place_in_file(draft: _Draft) -> CodePlace:
    block, code = draft.units[0].block, draft.source.code
    first, last = block.lines or (0, 0)
    symbols = code.symbols if code else ()  # In the order of their first lines.
    start, end = (bisect_left(symbols, n, key=lambda s: s.lines[0]) for n in (first, last + 1))
    return CodePlace(draft.source.id, block.headings, symbols[start:end])


def _code_fields(draft: _Draft, place: CodePlace) -> dict[str, Any]:
    source = draft.source
    file = (
        " ".join(filter(None, (source.title, place.file)))
        if source.kind == "record"
        else place.file
    )
    return {
        "kind": "code",
        "context": code_context(file, place.scopes, place.defined),
        "headings": place.scopes,
        "symbols": place.defined,
        "role": code_role(source.id, draft.text) if source.kind == "code" else "",
    }


def _prose_fields(draft: _Draft, previous: _Draft | None, zone: tzinfo) -> dict[str, Any]:
    source, blocks = draft.source, [unit.block for unit in draft.units]
    body = (block for block in blocks if block.kind not in {"heading", "properties"})
    headings = next(body, blocks[-1]).headings
    speakers = [block.speaker for block in blocks if block.speaker]
    asked = previous.text if previous and speakers and previous.source is not source else ""
    context = prose_context(
        source,
        headings,
        draft.tags,
        speakers or source.people[:MAX_SHARED_LABELS],
        draft.text,
        asked,
    )
    fields: dict[str, Any] = {"kind": "passage", "context": context, "headings": headings}
    if time := blocks[0].time or source.time:
        phrases = find_time_phrases(draft.text, time.astimezone(zone))[:MAX_PERIODS]
        fields["periods"] = tuple(phrase.period for phrase in phrases)
        fields["date"] = date_words(time.astimezone(zone))
    return fields


def _chunk(draft: _Draft, family: str, fields: dict[str, Any]) -> Chunk:
    source, blocks = draft.source, [unit.block for unit in draft.units]
    first, spans = blocks[0], [block.lines for block in blocks if block.lines]
    speakers = {block.speaker for block in blocks}
    times = [block.time for block in blocks if block.time]
    language = language_of(draft.text)
    own = [facet("kind", fields["kind"]), *[facet("language", language)] * bool(language)]
    return Chunk(
        id=draft.id,
        group=source.group,
        source=source.id,
        family=family,
        text=draft.text,
        terms=" ".join(" ".join(unit.terms) for unit in draft.units),
        context_terms=" ".join(terms(f"{fields.get('context', '')} {fields.pop('date', '')}")),
        facets=" ".join([draft.facets, *own]),
        language=language,
        ordinal=draft.ordinal,
        parts=_parts(blocks) if len(blocks) > 1 or first.id or first.node else (),
        record=source.kind == "record",
        title=source.title,
        lines=(min(s[0] for s in spans), max(s[1] for s in spans)) if spans else None,
        page=first.page,
        label=join_labels(block.label for block in blocks),
        path=source.path,
        url=source.url,
        media=_media(source, first),
        offset=first.offset,
        parent=source.parent,
        speaker=first.speaker if len(speakers) == 1 else None,
        links=tuple(dict.fromkeys(link for block in blocks for link in block.links)),
        tags=draft.tags,
        dated=bool(times or source.time),
        metadata=source.metadata,
        card=draft.card,
        **{"time": min(times, default=source.time or source.modified), **fields},
    )


def _media(source: Source, block: Block) -> str | None:
    if not block.media or not source.path or "://" in block.media:
        return block.media
    folder = posixpath.dirname(source.path.replace("\\", "/"))
    return posixpath.normpath(posixpath.join(folder, block.media))


def _parts(blocks: Sequence[Block]) -> tuple[Part, ...]:
    parts, start = [], 0
    for block in blocks:
        end = start + len(block.text)
        said = (block.time, block.speaker, block.label, block.offset)
        parts.append(Part(start, end, block.lines, block.id, block.node, *said))
        start = end + len(SEPARATOR)
    return tuple(parts)
