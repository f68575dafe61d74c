"""Exact answers about the code files of a group, from the ledger: no vectors, and no graph."""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sqlalchemy import Connection

from sennit.code.references import Resolver
from sennit.code.roles import code_role
from sennit.core.types.code_results import Defined, Site
from sennit.core.types.sources import Code, Lines, Reference, Source
from sennit.indexing.entities.naming import symbol_key
from sennit.stores.ledger import queue, sources
from sennit.stores.ledger.derived import names

MAX_LINE_CHARS = 160  # Longer lines are data.
MAX_NEAREST = 3
MIN_LIKENESS = 60  # Of 100. Below it, two names share no more than some letters.
_KINDS = ("calls", "inherits", "uses", "imports", "mentions")


class Codebase:
    def __init__(self, db: Connection, group: str, withheld: Collection[tuple[str, str]]) -> None:
        self._db, self._group = db, group
        self._withheld = {source for its, source in withheld if its == group}
        self._loaded: dict[str, Source] = {}

    @cached_property
    def ids(self) -> set[str]:
        named = {module.source for module in names.with_role(self._db, self._group, "module")}
        return (named | self._unnamed.keys()) - self._withheld

    @cached_property
    def _unnamed(self) -> dict[str, Code]:
        """Names reach the ledger last, so these files are read for theirs."""
        waiting = {
            item for group, item in queue.items(self._db, queue.NAME) if group == self._group
        }
        waiting &= set(sources.code_with(self._db, self._group, "")) if waiting else set()
        return {file.id: file.code for file in self.files(waiting) if file.code}

    @cached_property
    def _unnamed_definers(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        for source, code in self._unnamed.items():
            for symbol in code.symbols:
                found[symbol.name].add(source)
        return found

    def files(self, ids: Iterable[str]) -> list[Source]:
        wanted = sorted(set(ids) - self._withheld)
        missing = [source for source in wanted if source not in self._loaded]
        self._loaded |= sources.get(self._db, self._group, missing)
        return [file for file in map(self._loaded.get, wanted) if file and file.code]

    def defining(self, name: str) -> set[str]:
        listed = names.with_keys(self._db, self._group, ["symbol"], [symbol_key(name)])
        found = {n.source for n in listed if n.name.rpartition(".")[2] == name}
        return found | self._unnamed_definers.get(name, set())

    def definitions(self, name: str) -> list[Defined]:
        """The steps of a dotted name before its last are enclosing types, or else its module."""
        short = name.rpartition(".")[2]
        found = [d for d in self.defined_in(self.defining(short)) if d.symbol.name == short]
        owned = [d for d in found if f".{d.symbol.qualified}".endswith(f".{name}")]
        found = owned or [d for d in found if self._is_in_module(d, name)]
        return sorted(found, key=lambda d: (_is_aside(d.source), d.symbol.qualified != name))

    def sites(self, name: str) -> list[Site]:
        """Every line that has the name or an alias of it, except where it is being defined, or is
        known to mean a namesake."""
        short = name.rpartition(".")[2]
        meant = {(d.source, d.symbol.qualified) for d in self.definitions(name)}
        resolvers: dict[str, Resolver] = {}
        found: list[Site] = []
        for file in self.files(sources.code_with(self._db, self._group, short)):
            root = file.id.partition("/")[0]
            if root not in resolvers:
                resolvers[root] = Resolver(_Folder(self, root))
            found += _sites_in(file, short, meant, resolvers[root])
        return found

    def nearest(self, name: str) -> list[str]:
        from rapidfuzz import fuzz, process

        every = names.keys_with_role(self._db, [self._group], "symbol")
        # Each definition is also listed under its owners' names, which would repeat it.
        keys = [key for key in every if key.count(".") <= name.count(".")]
        known = sorted({*map(symbol_key, self._unnamed_definers), *keys})
        best = process.extract(
            symbol_key(name), known, scorer=fuzz.ratio, limit=MAX_NEAREST, score_cutoff=MIN_LIKENESS
        )
        order = [key for key, *_ in best]
        listed = names.with_keys(self._db, self._group, ["symbol"], order)
        spelt = {symbol_key(written): written for written in self._unnamed_definers} | {
            n.key: ".".join(n.name.split(".")[-1 - n.key.count(".") :])
            for n in listed
            if n.source not in self._withheld
        }
        return [spelt[key] for key in order if key in spelt]

    def by_use(self, ids: Iterable[str]) -> list[Defined]:
        """These files' definitions, by how many files use each name. Namesakes share that count."""
        found = [d for d in self.defined_in(ids) if d.symbol.kind != "namespace"]
        keys = {symbol_key(d.symbol.name) for d in found}
        holders = {
            (n.role, n.key, n.source)
            for n in names.with_keys(self._db, self._group, ["used", "symbol"], keys)
        }
        for source, code in self._unnamed.items():
            holders |= {("used", symbol_key(use.name), source) for use in code.references}
            holders |= {("symbol", symbol_key(symbol.name), source) for symbol in code.symbols}
        counts = Counter((role, key) for role, key, _ in holders)

        def rank(defined: Defined) -> tuple[bool, float, int]:
            key = symbol_key(defined.symbol.name)
            use = counts["used", key] / max(1, counts["symbol", key])
            return _is_aside(defined.source), -use, defined.symbol.qualified.count(".")

        return sorted(found, key=rank)

    def _is_in_module(self, defined: Defined, name: str) -> bool:
        module = name.removesuffix(f".{defined.symbol.qualified}")
        packages = (file.code.package for file in self.files([defined.source]) if file.code)
        steps = re.split(r"[/.]", "/".join([defined.source, *packages]))
        return set(module.split(".")) <= set(steps)

    def defined_in(self, ids: Iterable[str]) -> Iterator[Defined]:
        for file in self.files(ids):
            for symbol in file.code.symbols if file.code else ():
                yield Defined(file.id, file.path, file.group, symbol)


@dataclass(frozen=True, slots=True)
class _Folder:
    """One indexed folder, as the resolver reads it."""

    codebase: Codebase
    root: str

    def paths(self) -> Collection[str]:
        return [source for source in self.codebase.ids if source.startswith(f"{self.root}/")]

    def code(self, source_id: str) -> Code | None:
        return next((file.code for file in self.codebase.files([source_id])), None)

    def defining(self, name: str) -> Sequence[str]:
        return sorted(self.codebase.defining(name))


def in_order(sites: Iterable[Site]) -> list[Site]:
    return sorted(
        sites,
        key=lambda s: (not s.resolved, _KINDS.index(s.kind), _is_aside(s.source), s.source, s.line),
    )


def numbered_lines(file: Source) -> dict[int, str]:
    return {
        number: line
        for block in file.blocks
        if block.lines
        for number, line in enumerate(block.text.split("\n"), block.lines[0])
    }


def code_text(file: Source, lines: Lines = (1, sys.maxsize)) -> str:
    """With the blank lines between its blocks, which are not stored."""
    numbered = numbered_lines(file)
    last = min(lines[1], max(numbered, default=0))
    return "\n".join(numbered.get(number, "") for number in range(lines[0], last + 1))


def _is_aside(source: str) -> bool:
    return code_role(source, "") != "source"


def _sites_in(
    file: Source, name: str, meant: set[tuple[str, str]], resolver: Resolver
) -> Iterator[Site]:
    code, lines = file.code or Code(""), numbered_lines(file)
    word = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
    written = {name, *(i.alias for i in code.imports if i.name == name and i.alias)}
    uses = [use for use in code.references if use.name in written]
    # The resolver finds inherited members through the file's own `inherits`.
    bases = [use for use in code.references if use.kind == "inherits"]
    targets = {
        found.reference: (found.source, found.symbol.qualified if found.symbol else "")
        for found in (
            resolver.resolve(file.id, replace(code, references=(*uses, *bases))) if uses else ()
        )
    }
    at_line: defaultdict[int, list[Reference]] = defaultdict(list)
    for use in uses:
        at_line[use.line].append(use)
    spellings = Counter({n: len(word.findall(line)) for n, line in lines.items() if name in line})
    for symbol in (symbol for symbol in code.symbols if symbol.name == name):
        span = range(symbol.lines[0], symbol.lines[1] + 1)
        naming = [n for n in span if spellings[n] > len(at_line.get(n, ()))]
        # A comment or a decorator above it may have the name too.
        signed = (n for n in naming if _opens(symbol.signature, lines[n]))
        spellings[next(signed, next(iter(naming), 0))] -= 1
    for number in sorted(at_line.keys() | (+spellings).keys()):
        here = at_line.get(number, [])
        sure = [use for use in here if targets.get(use) in meant]
        unsure = [use for use in here if use not in targets or not meant]
        if not (sure or unsure or spellings[number] > len(here)):
            continue
        around = [s for s in code.symbols if s.lines[0] <= number <= s.lines[1]]
        yield Site(
            file.id,
            file.path,
            file.group,
            number,
            " ".join(lines.get(number, "").split())[:MAX_LINE_CHARS],
            around[-1].qualified if around else "",
            (sure or unsure)[0].kind if sure or unsure else "mentions",
            bool(sure),
        )


def _opens(signature: str, line: str) -> bool:
    flat, signed = "".join(line.split()), "".join(signature.split())
    return signed.startswith(flat[: len(signed)])
