"""Exact answers about code: definitions, references, outlines and duplicates."""

import bisect
import math
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import product

from sennit.client.base import threaded
from sennit.client.browsing import Browsing, page_of
from sennit.code.listings import Cite, by_source, write_outline
from sennit.code.names import as_name
from sennit.core.errors import InputError, NotFoundError
from sennit.core.types.code_results import CodeOutline, Defined, Duplicates, References
from sennit.core.types.reports import Document
from sennit.indexing.files.places import Place, covering, indexed, matching
from sennit.indexing.upkeep import expiry
from sennit.nodes.expand.code.codebase import Codebase, code_text, in_order
from sennit.stores.ledger import sources

MIN_LINE_TOKENS = 3
MAX_ALTERNATIVES = 16  # Each is matched against every file.
_BRACES = re.compile(r"\{([^{}]*)\}")

Groups = str | Sequence[str] | None


class Navigating(Browsing):
    def definitions(self, name: str, *, group: Groups = None) -> list[Defined]:
        """Where code files define a name such as `send` or `Session.send`. Tests come last."""
        name = _checked(name)
        with self._codebases(group) as bases:
            return [defined for base in bases.values() for defined in base.definitions(name)]

    def references(
        self,
        name: str,
        *,
        path: str | None = None,
        limit: int | None = 100,
        offset: int = 0,
        group: Groups = None,
    ) -> References:
        """Every line of the code files that has the name, a page at a time. `path` is a file, a
        folder or a glob to keep to."""
        name, page = _checked(name), page_of(limit, offset)
        within = None if path is None else self._sources(path, group)
        with self._codebases(group) as by_group:
            bases = by_group.values()
            defined = [found for base in bases for found in base.definitions(name)]
            sites = in_order(site for base in bases for site in base.sites(name))
            nearest = [] if defined else [near for base in bases for near in base.nearest(name)]
        sites = [site for site in sites if within is None or (site.group, site.source) in within]
        end = offset + len(sites[page])
        return References(
            name,
            defined,
            sites[page],
            total=len(sites),
            resolved=sum(site.resolved for site in sites),
            offset=offset,
            next_offset=end if end < len(sites) else None,
            nearest=list(dict.fromkeys(nearest)),
        )

    def outline(
        self,
        path: str | None = None,
        *,
        max_tokens: int = 2000,
        group: Groups = None,
        cite: Cite = by_source,
    ) -> CodeOutline:
        """The definitions of a file, a folder, a glob or all code: the most used that fit.
        `cite` names a file in the text, given its source and its path."""
        if not isinstance(max_tokens, int) or max_tokens < 1:
            raise InputError(f"max_tokens is {max_tokens!r}: give 1 or more")
        within = None if path is None else self._sources(path, group)
        with self._codebases(group) as bases:
            ranked = [
                defined
                for name, base in bases.items()
                for defined in base.by_use(_kept(name, base, within))
            ]
        count, total = self._home.tokens.count, len(ranked)

        def cost(shown: int) -> int:
            return count(write_outline(ranked[:shown], total, cite))

        shown = min(total, max_tokens // MIN_LINE_TOKENS)
        if cost(shown) > max_tokens:
            shown = bisect.bisect(range(1, shown), max_tokens, key=cost)
        text = write_outline(ranked[:shown], total, cite) if cost(shown) <= max_tokens else ""
        return CodeOutline(text, count(text), ranked[:shown], total)

    def duplicates(self, path: str | None = None, *, group: Groups = None) -> list[Duplicates]:
        """The clusters of functions that are near copies of each other, within a file, a folder,
        a glob or all code. Those that repeat most lines come first, and tests last."""
        from sennit.nodes.expand.code.copies import clusters

        within = None if path is None else self._sources(path, group)
        with self._codebases(group) as bases:
            return [
                cluster
                for name, base in bases.items()
                for cluster in clusters(base, _kept(name, base, within))
            ]

    def locate(self, path: str, *, group: Groups = None) -> list[Place]:
        """The indexed files that a path or a glob names. It may be absolute, start at the working
        folder or inside an indexed folder, or be a source's name. No file is read."""
        if not isinstance(path, str) or not path.strip():
            raise InputError("the path is empty: give a file, a folder or a glob")
        with self._home.ledger.snapshot() as db:
            every = indexed(db, self._groups(group))
        return matching(every, path) or list(
            dict.fromkeys(place for each in _alternatives(path) for place in matching(every, each))
        )

    def filter_for(self, path: str, *, group: Groups = None) -> dict[str, list[str]]:
        """A search's `filter` for the files that `locate` finds."""
        chosen = self._located(path, group)
        with self._home.ledger.snapshot() as db:
            return {"paths": covering(indexed(db, self._groups(group)), chosen)}

    def definition_at(self, source: str, line: int, *, group: Groups = None) -> Defined | None:
        """The innermost definition around a line of a code file."""
        with self._codebases(group) as bases:
            defined = [found for base in bases.values() for found in base.defined_in([source])]
        around = (d for d in reversed(defined) if d.symbol.lines[0] <= line <= d.symbol.lines[1])
        return next(around, None)

    def lines(self, source: str, first: int, last: int, *, group: Groups = None) -> Document:
        """These lines of a code file; of another source, the blocks that they touch."""
        whole = self.get(source, group=group)
        with self._home.ledger.snapshot() as db:
            stored = sources.get(db, whole.group, [whole.source]).values()
        spans = [(b.lines, b.text) for file in stored for b in file.blocks if b.lines]
        if not any(start <= last and first <= end for (start, end), _ in spans) or first > last:
            end = max((end for (_, end), _ in spans), default=0)
            raise InputError(f"{source} has no text in lines {first}-{last}; its last is {end}")
        if whole.kind != "code":
            touched = [(span, text) for span, text in spans if span[0] <= last and first <= span[1]]
            text = "\n\n".join(text for _, text in touched)
            return replace(whole, text=text, lines=(touched[0][0][0], touched[-1][0][1]))
        shown = max(first, 1), min(last, max(end for (_, end), _ in spans))
        return replace(whole, text="".join(code_text(f, shown) for f in stored), lines=shown)

    adefinitions = threaded(definitions)
    areferences = threaded(references)
    aoutline = threaded(outline)
    aduplicates = threaded(duplicates)
    alocate = threaded(locate)
    afilter_for = threaded(filter_for)
    adefinition_at = threaded(definition_at)
    alines = threaded(lines)

    def _sources(self, path: str, group: Groups) -> set[tuple[str, str]]:
        return {(place.group, place.source) for place in self._located(path, group)}

    def _located(self, path: str, group: Groups) -> list[Place]:
        if not (places := self.locate(path, group=group)):
            raise NotFoundError(f"no indexed file matches {path[:200]!r}: check the path or glob")
        return places

    @contextmanager
    def _codebases(self, group: Groups) -> Iterator[dict[str, Codebase]]:
        home = self._home
        with home.ledger.snapshot() as db:
            expired = expiry.expired(db, home.settings, time.time())
            yield {name: Codebase(db, name, expired) for name in self._groups(group)}


def _kept(group: str, base: Codebase, within: set[tuple[str, str]] | None) -> list[str]:
    return [source for source in base.ids if within is None or (group, source) in within]


def _alternatives(glob: str) -> list[str]:
    """`a.ts` and `a.tsx` for `a.{ts,tsx}`, which Git's syntax lacks. With no braces, none."""
    parts = _BRACES.split(glob)
    choices = [part.split(",") if n % 2 else [part] for n, part in enumerate(parts)]
    if math.prod(map(len, choices)) > MAX_ALTERNATIVES:
        raise InputError(f"keep a glob's braces to {MAX_ALTERNATIVES} alternatives in all")
    return list(filter(None, map("".join, product(*choices)))) if len(parts) > 1 else []


def _checked(name: object) -> str:
    if not (dotted := as_name(name) if isinstance(name, str) else ""):
        raise InputError(f"{str(name)[:40]!r} is not a name: give one such as Session.send")
    return dotted
