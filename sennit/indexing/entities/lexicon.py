"""The names that a group knows, as far as a batch of sources may use them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from sennit.core.types.chunks import Chunk
from sennit.indexing.entities.evidence import Evidence, is_slight
from sennit.indexing.entities.link_targets import Files, resolve
from sennit.indexing.entities.naming import (
    IDENTIFIER,
    MIN_RECURRENCE,
    SURE,
    code_entity,
    key_of,
    symbol_key,
)
from sennit.readers.shared.links import link_name
from sennit.stores.knowledge.backend import Entity, entity_id
from sennit.stores.ledger.derived import names
from sennit.stores.ledger.derived.names import Name, Summary
from sennit.text.names import (
    MAX_NAME_CHARS,
    Span,
    after_article,
    heads,
    is_written_as_name,
    known_names,
    lengths_by_head,
    likely_names,
    name_head,
    without_qualifier,
)

MAX_MEANINGS = 4
"""A name that may stand for more pages or definitions than this stands for none."""


@dataclass(frozen=True, slots=True)
class Occurrence:
    entity: Entity
    start: int
    end: int
    sure: bool = True


class Lexicon:
    def __init__(
        self, db: Connection, group: str, own: Sequence[Name], texts: Sequence[Chunk]
    ) -> None:
        """`own` holds the names that the batch's sources were found to have."""
        self._group = group
        in_text = set().union(*(heads(chunk.text) for chunk in texts if chunk.kind == "passage"))
        sought = names.with_heads(db, group, in_text | {name_head(name.key) for name in own})
        self._lengths = lengths_by_head(summary.key for summary in sought)
        self._pages = _by_key(s for s in sought if s.role == "page")
        self._stated = {s.key: s for s in sought if s.role == "stated"}
        seen = names.summarize(
            db, group, ["seen"], {n.key for n in own if n.role in {"seen", "tag"}}
        )
        self._recurring = {s.key: s for s in seen if s.sources >= MIN_RECURRENCE}
        self._tags = {s.key: s for s in names.summarize(db, group, ["tag"], {n.key for n in own})}
        prose = {chunk.source for chunk in texts if chunk.kind == "passage"}
        used = {name.key for name in own if name.role == "used" and name.source in prose}
        self._symbols = _by_key(names.summarize(db, group, ["symbol"], used))
        self._titled = {n.source: n for n in own if n.role == "file" and n.key == n.entity}
        linked = {key_of(link_name(link)) for chunk in texts for link in chunk.links}
        self._files = Files(db, group, linked | {n.key for n in self._titled.values()})

    def linked(self, link: str, origin: str) -> list[Entity]:
        """What a link leads to. With no file of that name, a title or an alias will do."""
        if not (namesakes := self._files.called(link)):
            return self.entities(link_name(link))
        if (target := resolve(link, origin, namesakes)) is None:
            return [self._entity(f"link:{link.casefold()[:MAX_NAME_CHARS]}", link, "Name")]
        page = namesakes[target]
        return [self._apart(page) or self._entity(page.entity, page.name, "Page")]

    def own_entity(self, source: str) -> Entity | None:
        """The one that links to this document lead to, if others have its title."""
        return self._apart(self._titled[source]) if source in self._titled else None

    def namesakes(self, link: str) -> set[str]:
        """The entities that the words of a link would stand for, were they plain text."""
        is_file = self._files.called(link)
        return {n.id for n in self._in_text(key_of(link_name(link)))} if is_file else set()

    def entities(self, name: str) -> list[Entity]:
        """What a title, link, tag or person stands for. A link to no page is an entity too."""
        key = key_of(name)
        pages = self._pages.get(key, [])
        exact = [page for page in pages if page.entity == key] or pages
        if 0 < len(exact) <= MAX_MEANINGS:
            return [self._entity(page.entity, page.name, "Page") for page in exact]
        summary = self._stated.get(key) or self._tags.get(key) or self._recurring.get(key)
        label = "Tag" if summary and summary.role == "tag" else "Name"
        return [self._entity(key, summary.name if summary else name, label)] if key else []

    def stated(self, name: str) -> Entity | None:
        """What an end of a fact stands for. It takes a page's title only if it surely means that
        page: "Mercury" need not be "Mercury (planet)", nor "done" the note in `done.md`."""
        key, found = key_of(name), self.entities(name)
        pages = self._pages.get(key, [])
        if not pages or any(page.entity == key for page in pages):
            return next(iter(found), None)
        is_sure = (
            len(pages) == 1
            and key != key_of(without_qualifier(pages[0].name))
            and (not name.isalpha() or is_written_as_name(name, pages[0].name))
        )
        return found[0] if is_sure else self._entity(key, name[:MAX_NAME_CHARS], "Name")

    def occurrences(self, chunk: Chunk) -> list[Occurrence]:
        """The known names in a passage, in order."""
        text = chunk.text
        likely = list(likely_names(text))

        def accept(span: Span) -> bool:
            known = self._known(span.key)
            if known is None or not is_written_as_name(text[span.start : span.end], known.name):
                return False
            # "The Simpsons Movie" holds a title. "The App Insights key" does not hold "the app".
            is_title = (
                span.key == key_of(without_qualifier(known.name)) and not known.name.islower()
            )
            runs_on = (outer.start < span.end < outer.end for outer in likely)
            return is_title or not after_article(span) or not any(runs_on)

        spans = list(known_names(text, self._lengths, accept))
        # "York" within "New York Times" is not the city.
        spans = [s for s in spans if " " in s.key or not any(_inside(s, outer) for outer in likely)]
        spans += [
            span
            for span in likely
            if span.key in self._recurring
            and not any(s.start <= span.start and span.end <= s.end for s in spans)
        ]
        evidence = Evidence(text)
        found = [
            Occurrence(entity, span.start, span.end, self._is_sure(evidence, span, entity, likely))
            for span in spans
            for entity in self._in_text(span.key)
        ]
        return sorted([*found, *self._identifiers(text)], key=lambda o: (o.start, o.entity.id))

    def _known(self, key: str) -> Summary | None:
        return self._pages[key][0] if key in self._pages else self._stated.get(key)

    def _is_sure(
        self, evidence: Evidence, span: Span, entity: Entity, likely: Sequence[Span]
    ) -> bool:
        if not self._known(span.key):
            return self._recurring[span.key].label == SURE and evidence.is_prose(span)
        if entity.label == "Name" and is_slight(span.key) and span not in likely:
            return False
        if len(self._pages.get(span.key, ())) > 1 and span.key != key_of(entity.name):
            return False  # It means one of them at most.
        is_alias = span.key != key_of(without_qualifier(entity.name))
        return evidence.means(span, entity.name, is_alias=is_alias)

    def _apart(self, page: Name) -> Entity | None:
        if not self._files.is_shared(page.entity):
            return None
        return self._entity(code_entity(page.source), page.source, "Page")

    def _in_text(self, key: str) -> list[Entity]:
        """Unlike a link, a name in text may mean any page that goes by it."""
        pages = self._pages.get(key, [])
        if 0 < len(pages) <= MAX_MEANINGS:
            return [self._entity(page.entity, page.name, "Page") for page in pages]
        return self.entities(key)

    def _identifiers(self, text: str) -> Iterator[Occurrence]:
        for match in IDENTIFIER.finditer(text) if self._symbols else ():
            written = match[1] or match[2]
            defined = [
                s for s in self._symbols.get(symbol_key(written), []) if s.name.endswith(written)
            ]
            for symbol in defined if len(defined) <= MAX_MEANINGS else ():
                yield Occurrence(
                    self._entity(symbol.entity, symbol.name, symbol.label), *match.span()
                )

    def _entity(self, key: str, name: str, label: str) -> Entity:
        stated = self._stated.get(key)
        return Entity(entity_id(self._group, key), name, (stated and stated.label) or label)


def _by_key(summaries: Iterable[Summary]) -> dict[str, list[Summary]]:
    found = defaultdict(list)
    for summary in sorted(summaries, key=lambda summary: summary.entity):
        found[summary.key].append(summary)
    return dict(found)


def _inside(span: Span, outer: Span) -> bool:
    return outer.start <= span.start and span.end <= outer.end and span.key != outer.key
