"""Seeing what is stored."""

import builtins
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from datetime import datetime, tzinfo
from typing import Any, get_args

from pydantic import ValidationError
from sqlalchemy import Connection

from sennit.client.base import Base, threaded
from sennit.core.config.options import SearchOptions
from sennit.core.config.settings import DEFAULT_MODELS, PRESETS
from sennit.core.errors import InputError, NotFoundError, SennitError, describe_invalid
from sennit.core.types.chunks import Chunk, Part
from sennit.core.types.filters import Filter, Scope
from sennit.core.types.reports import Document, Listing, SourceInfo, Status
from sennit.core.types.sources import Source, SourceKind
from sennit.indexing.chunks.readable import readable
from sennit.indexing.upkeep import expiry
from sennit.memory.library import MAX_COUNTED, MAX_LABELS, linked, shelf
from sennit.nodes.expand.code.codebase import code_text
from sennit.nodes.plan.scope import scope_of
from sennit.readers.shared.links import as_shown
from sennit.stores.ledger import events, files, queue, sources
from sennit.stores.ledger.derived import chunks
from sennit.stores.ledger.engine.migrations import current_format

OPENING_CHARS = 80

Filtering = Filter | Mapping[str, Any]


class Browsing(Base):
    def get(self, source: str, *, group: str | Sequence[str] | None = None) -> Document:
        """A source in full; or, given a hit's id, that passage or the whole of its definition."""
        home, groups = self._home, self._groups(group)
        with home.ledger.snapshot() as db:
            expired = expiry.expired(db, home.settings, time.time())

            def stored(group: str, name: str) -> Source | None:
                return (
                    None if (group, name) in expired else sources.get(db, group, [name]).get(name)
                )

            for name in groups:
                if found := stored(name, source):
                    text = code_text(found) if found.kind == "code" else readable(found).text
                    return _document(found, text)
            hit = chunks.of_hit(db, groups, source)
            if hit and (found := stored(hit[0].group, hit[0].source)):
                return _opened(found, *hit)
        raise NotFoundError(
            f"there is no source or hit {source!r} in group {', '.join(groups)}; "
            "`sennit list` shows the sources"
        )

    def list(
        self,
        *,
        group: str | Sequence[str] | None = None,
        filter: Filtering | None = None,  # noqa: A002
        limit: int | None = None,
        offset: int = 0,
    ) -> builtins.list[SourceInfo]:
        """The sources, oldest first. With a search's `filter`, those that have a passage in it."""
        home, groups, page = self._home, self._groups(group), page_of(limit, offset)
        with home.ledger.snapshot() as db:
            owners = self._matching(db, groups, filter, page.stop)[page]
            found = {g: sources.get(db, g, (s for its, s in owners if its == g)) for g in groups}
        return [source_info(found[group][name]) for group, name in owners]

    def browse(
        self,
        words: str = "",
        *,
        kinds: str | Sequence[str] = (),
        filter: Filtering | None = None,  # noqa: A002
        group: str | None = None,
        oldest_first: bool = False,
        limit: int | None = 50,
        offset: int = 0,
    ) -> Listing:
        """`list` for a person: newest first, with a total, and with labels to narrow it by.

        It keeps the sources of these `kinds` whose id, title or text holds all the `words`.
        """
        chosen, page, known = self._group(group), page_of(limit, offset), get_args(SourceKind)
        wanted = {kinds} if isinstance(kinds, str) else set(kinds)
        if unknown := wanted.difference(known):
            raise InputError(f"there is no kind {min(unknown)!r}: choose from {', '.join(known)}")
        with self._home.ledger.snapshot() as db:
            ids = [name for _, name in self._matching(db, (chosen,), filter, None)]
            found = shelf(db, chosen, ids if oldest_first else ids[::-1], words, wanted, page)
        return Listing(
            sources=[source_info(source) for source in found.page],
            total=found.total,
            labels={name: counts.most_common(MAX_LABELS) for name, counts in found.labels.items()},
            counted=min(found.total, MAX_COUNTED),
        )

    def follow(self, link: str, source: str = "", *, group: str | None = None) -> Document:
        """The page that `[[link]]`, written in this source, leads to."""
        chosen = self._group(group)
        with self._home.ledger.read() as db:
            page = linked(db, chosen, link, source)
        if page is None:
            raise NotFoundError(f"no page in group {chosen!r} is called {link[:200]!r}")
        return self.get(page, group=chosen)

    def status(self, *, group: str | Sequence[str] | None = None) -> Status:
        """Of the whole home, or of these groups."""
        home, warnings = self._home, []
        groups = None if group is None else self._groups(group)
        home.refresh()
        entities = edges = None
        try:
            backend = home.knowledge.backend
            entities, edges = backend.counts(groups) if backend.exists() else (0, 0)
        except SennitError as error:
            warnings.append(str(error))
        sets = home.vector_sets
        embedder, better = (sets.active or sets.default()).name, DEFAULT_MODELS.embedder
        if not sets.wanted and embedder in (preset.embedder for preset in PRESETS.values()):
            warnings.append(
                f"this home keeps {embedder}. To find more, in English and Chinese, run "
                f"`sennit migrate --embedder {better} --drop-old`"
            )
        with home.ledger.read() as db:
            counts = {
                g: n for g, n in sources.count_by_group(db).items() if groups is None or g in groups
            }
            return Status(
                home=str(home.path),
                format=current_format(),
                groups=counts,
                sources=sum(counts.values()),
                chunks=chunks.count(db, groups),
                entities=entities,
                edges=edges,
                events=events.count(db, groups),
                embedder=embedder,
                vector_sets=sorted({space.name for space in sets.stored}),
                pending=queue.sizes(db),
                skipped=files.skipped(db, groups),
                spending=home.meter.spent(),
                cache_hit_rate=home.results.hit_rate,
                warnings=warnings,
            )

    aget = threaded(get)
    alist = threaded(list)  # noqa: A003
    afollow = threaded(follow)
    abrowse = threaded(browse)
    astatus = threaded(status)

    def _matching(
        self, db: Connection, groups: tuple[str, ...], given: Filtering | None, enough: int | None
    ) -> builtins.list[tuple[str, str]]:
        """Groups and ids, oldest first."""
        scope = filter_scope({} if given is None else given, groups, self._home.zone)
        expired = expiry.expired(db, self._home.settings, time.time())
        filtered = scope != Scope(groups)
        limit = None if filtered or enough is None else enough + len(expired)
        owners = [o for o in sources.in_time_order(db, groups, limit) if o not in expired]
        if not filtered:
            return owners
        matched = {(chunk.group, chunk.source) for chunk in chunks.in_scope(db, scope)}
        return [owner for owner in owners if owner in matched]


def page_of(limit: int | None, offset: int) -> slice:
    for count in (0 if limit is None else limit, offset):
        if not isinstance(count, int) or count < 0:
            raise InputError(f"the limit or offset {count!r} is not a count: give 0 or more")
    return slice(offset, None if limit is None else offset + limit)


def filter_scope(given: Filtering, groups: tuple[str, ...], zone: tzinfo) -> Scope:
    """As a search would read it, but with no defaults, and with the facts that have ended."""
    try:
        options = SearchOptions.model_validate({"filter": given, "group": groups})
    except ValidationError as error:
        raise InputError(describe_invalid(error, "option")) from None
    return replace(scope_of(options, datetime.now(zone), zone), groups=groups, valid_at=None)


def source_info(source: Source) -> SourceInfo:
    speakers = {block.speaker for block in source.blocks}
    body = (block for block in source.blocks if block.kind not in {"properties", "heading"})
    first = next(body, None) or next(iter(readable(source).blocks), None)
    start = first.text[: OPENING_CHARS * 4] if first else ""
    words = " ".join((as_shown(start) if source.kind == "document" else start).split())
    return SourceInfo(
        source.id,
        source.group,
        source.kind,
        source.title,
        source.time or source.modified,
        source.parent,
        source.path,
        speaker=speakers.pop() if len(speakers) == 1 else None,
        opening=words if len(words) <= OPENING_CHARS else f"{words[:OPENING_CHARS].rstrip()}…",
        expires=source.expires,
    )


def _document(source: Source, text: str, lines: tuple[int, int] | None = None) -> Document:
    info = asdict(source_info(source))
    return Document(**info, text=text, tags=source.tags, metadata=source.metadata, lines=lines)


def _opened(source: Source, chunk: Chunk, parts: Sequence[Part]) -> Document:
    if speakers := {part.speaker for part in parts} - {None}:
        turns = _document(source, chunk.text[parts[0].start : parts[-1].end], chunk.lines)
        speaker = speakers.pop() if len(speakers) == 1 else None
        return replace(turns, speaker=speaker, time=parts[0].time or turns.time)
    symbols = source.code.symbols if source.code else ()
    name, (first, last) = ".".join(chunk.headings), chunk.lines or (0, 0)
    whole = next(
        (
            s.lines
            for s in symbols
            if s.qualified == name and s.lines[0] <= last and first <= s.lines[1]
        ),
        None,
    )
    if whole is None:
        return _document(source, chunk.text, chunk.lines)
    lines = min(first, whole[0]), max(last, whole[1])
    return _document(source, code_text(source, lines), lines)
