"""Recording the names that each source defines and uses.

What a text links to depends on the names that its whole group knows. So when a name appears or
goes, the older sources that hold it are queued to be linked again.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from sqlalchemy import Connection

from sennit.core.types.chunks import Chunk
from sennit.core.types.sources import Source
from sennit.indexing.entities.evidence import Evidence
from sennit.indexing.entities.link_targets import file_key, to_link_again
from sennit.indexing.run import Run
from sennit.readers.shared.links import link_name
from sennit.stores.catalog import Catalog
from sennit.stores.ledger import queue, sources
from sennit.stores.ledger.derived import chunks, names
from sennit.stores.ledger.derived.names import Name, Role
from sennit.text.names import (
    MAX_NAME_CHARS,
    defined_name,
    name_key,
    names_not_keys,
    without_qualifier,
)
from sennit.text.speakers import ROLES
from sennit.text.terms import is_content, terms

SOURCES_PER_COMMIT = 2000
MIN_RECURRENCE = 2
"""A name that no page has is an entity once this many sources hold it."""
SURE = "Name"
"""The label of a seen name that its source writes as only a name is written."""
IDENTIFIER = re.compile(
    r"`([A-Za-z_][\w.]{2,80})(?:\(\))?`"
    r"|\b([A-Za-z][a-z\d]{0,40}(?:_[a-z\d]{1,40}|[A-Z][a-z\d]{1,40}){1,8})\b",
    re.ASCII,
)


def key_of(name: str) -> str:
    """A name made only of symbols, such as an emoji, is its own key."""
    return name_key(name) or name.strip()[:MAX_NAME_CHARS]


def symbol_key(name: str) -> str:
    return name.lower()[:MAX_NAME_CHARS]


def code_entity(source: str, qualified: str = "") -> str:
    return f"code:{source}#{qualified[:MAX_NAME_CHARS]}"


def page_title(source: Source) -> str:
    """What the source is the page of: its title, or else the name that it opens by defining."""
    # A subject such as "Lunch", or a card that asks for "the", would be mentioned everywhere.
    if source.kind in {"code", "message", "card"}:
        return source.aliases[0] if source.kind == "card" else ""
    if source.title or source.people or not source.blocks:
        return source.title
    return defined_name(source.blocks[0].text)


def people_of(source: Source) -> list[str]:
    return [person for person in source.people if person.lower() not in ROLES]


def name(run: Run) -> None:
    has_older: dict[str, bool] = {}
    for group, ids in run.drain(queue.NAME, "Finding names", SOURCES_PER_COMMIT):
        with run.ledger.read() as db:
            if group not in has_older:
                has_older[group] = queue.any_linked(db, group)
            by_source = chunks_by_source(db, group, ids)
            new = {
                n
                for s in sources.get(db, group, ids).values()
                for n in names_in(s, by_source[s.id])
            }
            differing = (
                new.symmetric_difference(names.of_sources(db, group, ids))
                if has_older[group]
                else set()
            )
            standing = _standing(db, group, differing)
            file_keys = {n.key for n in differing if n.role == "file"}
            namesakes = _files(db, group, file_keys)
        with run.ledger.write(durable=False) as db:
            names.replace(
                db,
                group,
                ids,
                sorted(new, key=lambda n: (n.role, n.key, n.source, n.name, n.label)),
            )
            shifted = standing.symmetric_difference(_standing(db, group, differing))
            linking = to_link_again(db, group, namesakes, _files(db, group, file_keys))
            queue.add(db, queue.LINK, group, (*ids, *linking, *_holders(run, db, group, shifted)))
            queue.finish(db, queue.NAME, group, ids)


def _files(db: Connection, group: str, keys: set[str]) -> list[Name]:
    return names.with_keys(db, group, ["file"], keys) if keys else []


def chunks_by_source(
    db: Connection, group: str, ids: Sequence[str]
) -> defaultdict[str, list[Chunk]]:
    found = defaultdict(list)
    for chunk in chunks.of_sources(db, group, ids):
        found[chunk.source].append(chunk)
    return found


def names_in(source: Source, its_chunks: Sequence[Chunk]) -> Iterator[Name]:
    def plain(role: Role, written: Iterable[str], label: str = "") -> Iterator[Name]:
        for text in written:
            if key := key_of(text):
                yield Name(role, key, source.id, key, text[:MAX_NAME_CHARS], label)

    yield from _page_names(source)
    yield from plain("stated", people_of(source), "Person")
    for fact in source.facts:
        yield from plain("stated", [fact.subject], fact.subject_label or "")
        yield from plain("stated", [fact.object], fact.object_label or "")
    yield from _code_names(source, its_chunks)
    yield from _seen_names(source, its_chunks)
    for chunk in its_chunks:
        yield from plain("stated", map(link_name, chunk.links))
        yield from plain("tag", chunk.tags)
        if chunk.kind == "passage":
            for match in IDENTIFIER.finditer(chunk.text):
                yield Name("used", symbol_key(match[1] or match[2]), source.id, "", "", "")


def _seen_names(source: Source, its_chunks: Sequence[Chunk]) -> Iterator[Name]:
    written, sure = set(), set()
    passages = {c.text: Evidence(c.text) for c in its_chunks if c.kind == "passage"}
    ordinary = set().union(*(evidence.lower_case_words() for evidence in passages.values()))
    for text, evidence in passages.items():
        for span in names_not_keys(text):
            written.add((span.key, text[span.start : span.end]))
            if span.key not in sure and evidence.shows_a_name(span, ordinary):
                sure.add(span.key)
    for key, text in written:
        yield Name("seen", key, source.id, key, text, SURE if key in sure else "")


def _page_names(source: Source) -> Iterator[Name]:
    if entity := key_of(title := page_title(source)[:MAX_NAME_CHARS]):
        # An opening sentence gives a full name, where other text leaves the middle out.
        parts = title.split()
        short = [f"{parts[0]} {parts[-1]}"] if len(parts) > 2 and not source.title else []
        for alias in (title, without_qualifier(title), *source.aliases, *short):
            if key := key_of(alias):
                yield Name("page", key, source.id, entity, title, "")
        for key in {entity, file_key(source.id)} - {""} if source.kind == "document" else ():
            yield Name("file", key, source.id, entity, title, "")


def _code_names(source: Source, its_chunks: Sequence[Chunk]) -> Iterator[Name]:
    for symbol in (symbol for chunk in its_chunks for symbol in chunk.symbols):
        entity = code_entity(source.id, symbol.qualified)
        for written in (symbol.name, ".".join(symbol.qualified.split(".")[-2:]), symbol.qualified):
            yield Name(
                "symbol",
                symbol_key(written),
                source.id,
                entity,
                symbol.qualified,
                symbol.kind.title(),
            )
    if code := source.code:
        stem = posixpath.splitext(posixpath.basename(source.id))[0]
        yield Name("module", symbol_key(stem), source.id, code_entity(source.id), source.id, "File")
        used = {reference.name for reference in code.references}
        used.update(
            word for i in code.imports for word in re.findall(r"[\w-]+", f"{i.module} {i.name}")
        )
        yield from (Name("used", symbol_key(word), source.id, "", "", "") for word in used)


def _standing(
    db: Connection, group: str, differing: Iterable[Name]
) -> set[tuple[Role, str, str, str]]:
    """What linking knows of these names' keys: their role, key, entity, and spelling or label."""
    keys: defaultdict[Role, set[str]] = defaultdict(set)
    for found in differing:
        keys[found.role].add(found.key)
    return {
        (s.role, s.key, s.entity, {"page": s.name, "seen": s.label}.get(s.role, ""))
        for role in keys.keys() - {"used", "tag", "file"}
        for s in names.summarize(db, group, [role], keys[role])
        if role != "seen" or s.sources >= MIN_RECURRENCE
    }


def _holders(
    run: Run, db: Connection, group: str, shifted: set[tuple[Role, str, str, str]]
) -> set[str]:
    in_code = {key for role, key, *_ in shifted if role in {"symbol", "module"}}
    in_prose = {key for role, key, *_ in shifted if role not in {"symbol", "module"}}
    holders = {n.source for n in names.with_keys(db, group, ["used"], in_code)}
    holders |= {n.source for n in names.with_keys(db, group, ["stated", "seen", "tag"], in_prose)}
    phrases = [_phrase(key) for role, key, *_ in shifted if role in names.SOUGHT_IN_TEXT]
    if phrases := [phrase for phrase in phrases if phrase]:
        ids = run.documents.holding(Catalog.over(db), group, phrases)
        holders |= {chunk.source for chunk in chunks.get(db, ids).values()}
    return holders


def _phrase(key: str) -> list[str]:
    found = terms(key)
    return [term for term in found if is_content(term) or not term.isascii()] or found * (
        len(found) > 1
    )
