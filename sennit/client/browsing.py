"""Seeing what is stored."""

import builtins
from collections.abc import Sequence
from dataclasses import asdict

from sennit.client.base import Base, threaded
from sennit.core.errors import NotFoundError, SennitError
from sennit.core.types.chunks import Chunk
from sennit.core.types.reports import Document, SourceInfo, Status
from sennit.core.types.sources import Source
from sennit.indexing.chunks.derive import readable
from sennit.stores.ledger import chunks, events, files, queue, sources
from sennit.stores.ledger.engine.migrations import current_format


class Browsing(Base):
    def get(self, source: str, *, group: str | Sequence[str] | None = None) -> Document:
        """A source in full; or, given a hit's id, that passage or the whole of its definition."""
        groups = self._groups(group)
        with self._home.ledger.read() as db:
            for name in groups:
                if found := sources.get(db, name, [source]).get(source):
                    return _document(found, readable(found).text)
            chunk = chunks.get(db, [source]).get(source)
            if (
                chunk
                and chunk.group in groups
                and (found := sources.get(db, chunk.group, [chunk.source]).get(chunk.source))
            ):
                return _opened(found, chunk)
        raise NotFoundError(
            f"there is no source or hit {source!r} in group {', '.join(groups)}; "
            "`sennit list` shows the sources"
        )

    def list(
        self, *, group: str | Sequence[str] | None = None, limit: int | None = None, offset: int = 0
    ) -> builtins.list[SourceInfo]:
        with self._home.ledger.read() as db:
            return [
                _info(source) for source in sources.page(db, self._groups(group), limit, offset)
            ]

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
                embedder=(sets.active or sets.default()).name,
                vector_sets=sorted({space.name for space in sets.stored}),
                pending=queue.sizes(db),
                skipped=files.skipped(db, groups),
                spending=home.meter.spent(),
                cache_hit_rate=home.results.hit_rate,
                warnings=warnings,
            )

    aget = threaded(get)
    alist = threaded(list)  # noqa: A003
    astatus = threaded(status)


def _info(source: Source) -> SourceInfo:
    time = source.time or source.modified
    return SourceInfo(
        source.id, source.group, source.kind, source.title, time, source.parent, source.path
    )


def _document(source: Source, text: str, lines: tuple[int, int] | None = None) -> Document:
    return Document(
        **asdict(_info(source)), text=text, tags=source.tags, metadata=source.metadata, lines=lines
    )


def _opened(source: Source, chunk: Chunk) -> Document:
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
    first, last = min(first, whole[0]), max(last, whole[1])
    lines = {
        n: line
        for b in source.blocks
        if b.lines
        for n, line in enumerate(b.text.split("\n"), b.lines[0])
    }
    return _document(
        source, "\n".join(lines.get(n, "") for n in range(first, last + 1)), (first, last)
    )
