"""The mentions and edges of one source, with no LLM. Their number grows in line with its text."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby, pairwise

from sennit.code.references import Dependency
from sennit.core.ids import digest
from sennit.core.types.chunks import Chunk
from sennit.core.types.sources import Fact, Source
from sennit.indexing.entities import facts
from sennit.indexing.entities.lexicon import Lexicon, Occurrence
from sennit.indexing.entities.naming import code_entity, page_title, people_of
from sennit.readers.shared.links import link_name, link_spans
from sennit.stores.knowledge.backend import Edge, Entity, Mention, entity_id
from sennit.text.sentences import sentence_spans
from sennit.text.speakers import ROLES

MAX_FACT_CHARS = 300


@dataclass(slots=True)
class Relations:
    created_at: float
    mentions: dict[tuple[str, str], Mention] = field(default_factory=dict)
    edges: dict[str, Edge] = field(default_factory=dict)

    def mention(
        self, chunk: Chunk, entity: Entity, start: int = -1, *, about: bool = False
    ) -> None:
        self.mentions.setdefault(
            (chunk.id, entity.id), Mention(chunk.id, chunk.source, entity, about, start)
        )

    def tie(
        self,
        chunk: Chunk,
        subject: Entity,
        predicate: str,
        obj: Entity,
        text: str,
        stated: Fact | None = None,
        *,
        at: int = 0,
    ) -> None:
        if subject.id == obj.id and not stated:
            return
        self.mention(chunk, subject)
        self.mention(chunk, obj)
        edge = digest(chunk.id, subject.id, obj.id, stated.predicate if stated else "")
        written = next((part.time for part in chunk.parts if at < part.end), None)
        begins = (stated and stated.valid_at) or written or chunk.time
        ends = stated and stated.invalid_at
        self.edges.setdefault(
            edge,
            Edge(
                id=edge,
                passage=chunk.id,
                source=chunk.source,
                subject=subject,
                predicate=predicate,
                object=obj,
                fact=text,
                created_at=self.created_at,
                valid_at=begins.timestamp() if begins else None,
                invalid_at=ends.timestamp() if ends else None,
                rating=stated.rating if stated else None,
                stated=stated is not None,
            ),
        )


def relate_prose(
    found: Relations, source: Source, chunks: Sequence[Chunk], lexicon: Lexicon
) -> None:
    page = next(iter(lexicon.entities(page_title(source))), None)
    own = lexicon.own_entity(source.id)
    for chunk in chunks:
        for entity in filter(None, (page, own)):
            found.mention(chunk, entity, about=True)
        if chunk.kind == "passage":
            _relate_passage(found, chunk, page, lexicon)
    if page and chunks:
        for predicate, names in (("TAGGED", source.tags), ("INVOLVES", people_of(source))):
            for entity in (entity for name in names for entity in lexicon.entities(name)):
                text = facts.sentence(Fact(page.name, predicate, entity.name))
                found.tie(chunks[0], page, predicate, entity, text)
    cards = {chunk.card.name: chunk for chunk in reversed(chunks) if chunk.card}
    for fact in source.facts if chunks else ():
        holding = (c for c in chunks if fact.object in c.text)
        chunk = cards.get(fact.object) or next(holding, chunks[0])
        _relate_fact(found, fact, chunk, cards.get(fact.subject), lexicon)


def _relate_fact(
    found: Relations, fact: Fact, chunk: Chunk, card: Chunk | None, lexicon: Lexicon
) -> None:
    """`card` is the canvas card that is its subject."""

    def end(name: str, links: Sequence[str]) -> Entity | None:
        if link := {link_name(link): link for link in links}.get(name):
            return next(iter(lexicon.linked(link, chunk.source)), None)
        # The pages that it may mean stay within a hop, though the fact claims nothing of them.
        for page in lexicon.entities(name)[:1]:
            found.mention(chunk, page)
        return lexicon.stated(name)

    subject, target = end(fact.subject, card.links if card else ()), end(fact.object, chunk.links)
    if subject and target:
        found.tie(chunk, subject, fact.predicate, target, facts.sentence(fact), chunk.fact or fact)


def _relate_passage(found: Relations, chunk: Chunk, page: Entity | None, lexicon: Lexicon) -> None:
    text = chunk.text
    named = [chunk.speaker] if chunk.speaker and chunk.speaker.lower() not in ROLES else []
    speakers = [entity for name in named for entity in lexicon.entities(name)]
    subject = speakers[0] if speakers else page
    links = list(_links(chunk, lexicon))
    linked = {link.entity.id for link in links}
    others = {n for link in chunk.links for n in lexicon.namesakes(link)} - linked
    in_text = (o for o in lexicon.occurrences(chunk) if o.entity.id not in others)
    occurrences = sorted([*links, *in_text], key=lambda o: o.start)
    for occurrence in occurrences:
        found.mention(chunk, occurrence.entity, occurrence.start)
    for entity in (*speakers, *(n for tag in chunk.tags for n in lexicon.entities(tag))):
        found.mention(chunk, entity)
    for link in links:
        if subject and link.start < 0:
            said = facts.sentence(Fact(subject.name, "LINKS_TO", link.entity.name))
            found.tie(chunk, subject, "LINKS_TO", link.entity, said)
    occurrences = [o for o in occurrences if o.sure and o.start >= 0]
    spans = sentence_spans(text) if occurrences else []
    starts = [start for start, _ in spans]
    for index, grouped in groupby(occurrences, lambda o: bisect_right(starts, o.start) - 1):
        together = list(grouped)
        for o in together if subject else ():
            predicate = "LINKS_TO" if o.entity.id in linked else "MENTIONS"
            found.tie(
                chunk,
                subject or o.entity,
                predicate,
                o.entity,
                _quote(text, spans[index], o),
                at=o.start,
            )
        for left, right in pairwise(together):
            if left.end <= right.start:
                found.tie(
                    chunk,
                    left.entity,
                    "APPEARS_WITH",
                    right.entity,
                    _quote(text, spans[index], right),
                    at=right.start,
                )


def _links(chunk: Chunk, lexicon: Lexicon) -> Iterator[Occurrence]:
    """A format that keeps its links' targets out of the text may leave one without a place."""
    spans = link_spans(chunk.text) if chunk.links else {}
    for link in chunk.links:
        at = chunk.text.find(link_name(link))
        places = spans.get(link) or [(at, at + len(link_name(link)))]
        targets = lexicon.linked(link, chunk.source)
        yield from (Occurrence(entity, *place) for entity in targets for place in places)


def relate_code(
    found: Relations, source: Source, chunks: Sequence[Chunk], dependencies: Sequence[Dependency]
) -> None:
    @cache
    def entity(owner: str, qualified: str, kind: str) -> Entity:
        return Entity(
            entity_id(source.group, code_entity(owner, qualified)), qualified or owner, kind.title()
        )

    file = entity(source.id, "", "file")
    own = {s.qualified: entity(source.id, s.qualified, s.kind) for c in chunks for s in c.symbols}
    for chunk in chunks:
        for qualified in (
            *(symbol.qualified for symbol in chunk.symbols),
            ".".join(chunk.headings),
        ):
            if qualified in own:
                found.mention(chunk, own[qualified], about=True)
    placed = [chunk for chunk in chunks if chunk.lines]
    if placed and source.code:
        found.mention(placed[0], file, about=True)
    firsts = [chunk.lines[0] for chunk in placed if chunk.lines]
    for dependency in dependencies if placed else ():
        reference, symbol = dependency.reference, dependency.symbol
        index = max(bisect_right(firsts, reference.line) - 1, 0)
        chunk, lines = placed[index], placed[index].text.split("\n")
        row = min(max(reference.line - firsts[index], 0), len(lines) - 1)
        target = entity(
            dependency.source, *((symbol.qualified, symbol.kind) if symbol else ("", "file"))
        )
        found.mention(chunk, target, sum(len(line) + 1 for line in lines[:row]))
        text = lines[row].strip()[:MAX_FACT_CHARS]
        found.tie(chunk, own.get(reference.scope, file), reference.kind.upper(), target, text)


def _quote(text: str, sentence: tuple[int, int], occurrence: Occurrence) -> str:
    """The sentence, or the part of a long one that leads up to the name."""
    start, end = sentence
    if end - start > MAX_FACT_CHARS:
        start = max(start, occurrence.end - MAX_FACT_CHARS * 2 // 3)
    return text[start : min(end, start + MAX_FACT_CHARS)].strip()
