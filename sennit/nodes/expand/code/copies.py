"""The near copies of a definition or a snippet in the indexed code, and its clusters of copies."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from sennit.code.copies import RUN, Runs, copies_in, like_pairs, tokenize
from sennit.code.listings import the_one
from sennit.code.names import PATH_AND_LINES, as_name
from sennit.code.parsing.definitions import FUNCTION_KINDS
from sennit.code.roles import code_role
from sennit.core.errors import InputError
from sennit.core.types.chunks import Chunk
from sennit.core.types.code_results import Defined, Duplicates
from sennit.core.types.filters import Scope
from sennit.core.types.sources import Lines, Source, Symbol
from sennit.core.types.study import Similar
from sennit.indexing.files.places import indexed, matching
from sennit.nodes.expand.code.codebase import Codebase, code_text
from sennit.nodes.pack.hits import whole_hit
from sennit.stores.ledger.derived import chunks

MAX_SAMPLE_CHARS = 200_000
MIN_SNIPPET_TOKENS = 12  # Fewer are found everywhere.
MIN_DUPLICATE_TOKENS = 50  # Getters and delegating one-liners are alike by nature.
DUPLICATE_LIKENESS = 0.8
_SNIPPET = re.compile(r"\n|[(={;]")


@dataclass(frozen=True, slots=True)
class _Sample:
    text: str
    source: str = ""
    lines: Lines = (0, 0)


def near_copies(db: Connection, scope: Scope, code: str, k: int) -> list[Similar] | None:
    """Of a definition's name, a `path:line` or a snippet. None if it is none of these."""
    [group] = scope.groups
    base = Codebase(db, group, scope.withheld)
    if not (sample := _sample(db, base, group, code)):
        return None
    if len(sample.text) > MAX_SAMPLE_CHARS:
        raise InputError(f"the code passes {MAX_SAMPLE_CHARS:,} characters: give a part of it")
    tokens = tokenize(sample.text)
    if len(tokens.lines) < MIN_SNIPPET_TOKENS:
        raise InputError(
            f"{sample.text.strip()[:80]!r} is too short to compare: give code of "
            f"{MIN_SNIPPET_TOKENS} tokens or more, a definition's name, or an indexed source"
        )
    files, runs = {file.id: file for file in base.files(base.ids)}, tokens.runs()
    found = {
        (file.id, lines): alike
        for file in files.values()
        for lines, alike in copies_in(tokenize(code_text(file)), runs, [s.lines for s in _of(file)])
        if file.id != sample.source or not _overlap(lines, sample.lines)
    }
    best = sorted(found, key=lambda place: (-found[place], place))[:k]
    held = chunks.of_sources(db, group, {source for source, _ in best})
    return [
        _copy(files[source], lines, found[source, lines], chunk)
        for source, lines in best
        if (chunk := _chunk_at(held, source, lines))
    ]


def clusters(base: Codebase, ids: Iterable[str]) -> list[Duplicates]:
    """Of these files' functions: those that would save most lines first, and tests last."""
    import networkx as nx

    functions: list[Defined] = []
    pieces: list[Runs] = []
    for file in base.files(ids):
        tokens = tokenize(code_text(file))
        for symbol in _of(file):
            span = tokens.span(symbol.lines)
            if symbol.kind in FUNCTION_KINDS and len(span) + RUN > MIN_DUPLICATE_TOKENS:
                functions.append(Defined(file.id, file.path, file.group, symbol))
                pieces.append(tokens.runs(span))
    graph = nx.Graph()
    graph.add_weighted_edges_from(
        (one, other, alike)
        for one, other, alike in like_pairs(pieces, DUPLICATE_LIKENESS)
        if not _holds(functions[one], functions[other])
    )
    found = []
    for members in nx.connected_components(graph):
        weakest = min(alike for *_, alike in graph.edges(members, data="weight"))
        found.append(Duplicates([functions[n] for n in sorted(members)], round(weakest, 3)))
    return sorted(found, key=_rank)


def _sample(db: Connection, base: Codebase, group: str, code: str) -> _Sample | None:
    if placed := PATH_AND_LINES.fullmatch(code):
        files = base.files(place.source for place in matching(indexed(db, [group]), placed[1]))
        if len(files) == 1:
            first = int(placed[2])
            around = _around(files[0], (first, first)) if not placed[3] else None
            lines = around.lines if around else (first, int(placed[3] or first))
            return _Sample(code_text(files[0], lines), files[0].id, lines)
    if not (name := as_name(code)) or _SNIPPET.search(name):
        return _Sample(code) if _SNIPPET.search(code) else None
    if not (defined := the_one(name, base.definitions(name))):
        return None
    [file] = base.files([defined.source])
    return _Sample(code_text(file, defined.symbol.lines), file.id, defined.symbol.lines)


def _rank(cluster: Duplicates) -> tuple[bool, int, str, Lines]:
    sizes = [d.symbol.lines[1] - d.symbol.lines[0] + 1 for d in cluster.definitions]
    is_aside = all(code_role(d.source, "") != "source" for d in cluster.definitions)
    first = cluster.definitions[0]
    return is_aside, max(sizes) - sum(sizes), first.source, first.symbol.lines


def _copy(file: Source, lines: Lines, alike: float, chunk: Chunk) -> Similar:
    symbol = _around(file, lines)
    passage = replace(whole_hit(chunk), text=code_text(file, lines), lines=lines, symbol=symbol)
    title = symbol.qualified if symbol else ""
    return Similar(file.id, title, round(alike, 3), linked=False, passage=passage, copy=True)


def _chunk_at(held: Sequence[Chunk], source: str, lines: Lines) -> Chunk | None:
    own = (c for c in held if c.source == source and c.lines and _overlap(c.lines, lines))
    return min(own, key=lambda chunk: chunk.ordinal, default=None)


def _around(file: Source, lines: Lines) -> Symbol | None:
    inward = [s for s in _of(file) if s.lines[0] <= lines[0] and lines[1] <= s.lines[1]]
    return inward[-1] if inward else None


def _of(file: Source) -> Sequence[Symbol]:
    return file.code.symbols if file.code else ()


def _holds(one: Defined, other: Defined) -> bool:
    return one.source == other.source and _overlap(one.symbol.lines, other.symbol.lines)


def _overlap(one: Lines, other: Lines) -> bool:
    return one[0] <= other[1] and other[0] <= one[1]
