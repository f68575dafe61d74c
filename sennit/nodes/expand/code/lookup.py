"""Finding code by name in the ledger, which works without the graph."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from sqlalchemy import Connection

from sennit.core.types.chunks import Chunk
from sennit.indexing.entities.naming import symbol_key
from sennit.nodes.shared.state import Plan
from sennit.stores.catalog import Catalog
from sennit.stores.knowledge.backend import Backend
from sennit.stores.ledger.derived import chunks, names
from sennit.stores.ledger.derived.names import Name, Role

MIN_FUZZY_CHARS = 5  # A shorter name is one typo from too many others.
CHARS_PER_TYPO = 6  # Longer names are mistyped more.
MAX_TYPOS = 3  # With more, it is another name.


@dataclass(frozen=True, slots=True)
class Lookup:
    """One search's view of the code in its scope."""

    catalog: Catalog
    graph: Backend
    plan: Plan
    _files: dict[tuple[str, str], list[Chunk]] = field(default_factory=dict)

    def named(self, role: Role, written: Iterable[str]) -> list[tuple[str, Name]]:
        """Each with its group. Case is ignored."""
        if not (keys := sorted(set(map(symbol_key, written)))):
            return []
        with self.catalog.read() as db:
            return [
                (group, name)
                for group in self.plan.scope.groups
                for name in names.with_keys(db, group, [role], keys)
            ]

    def as_defined(self, name: str) -> str:
        """With the `!` or `?` after it in the query, where that is part of a name, as in Ruby."""
        marked = (name + mark for mark in "!?" if name + mark in self.plan.text)
        return next((m for m in marked if self.named("symbol", [m.rpartition(".")[2]])), name)

    def file(self, group: str, source: str) -> Sequence[Chunk]:
        """Its code in order, as far as that is in scope."""
        if (group, source) not in self._files:
            with self.catalog.read() as db:
                ids = chunks.ids(db, group, [source])
            found = sorted(self.chunks(ids).values(), key=lambda chunk: chunk.ordinal)
            self._files[group, source] = found
        return self._files[group, source]

    def chunks(self, ids: Iterable[str]) -> dict[str, Chunk]:
        admits = self.plan.scope.admits
        return {i: c for i, c in self.catalog.chunks(ids).items() if c.kind == "code" and admits(c)}

    def respell(self, name: str) -> str | None:
        """The defined name that it is most likely a typo of."""
        if len(name) < MIN_FUZZY_CHARS or not (
            known := self.catalog.ask(_short_names, self.plan.scope.groups)
        ):
            return None
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        typos = min(max(1, len(name) // CHARS_PER_TYPO), MAX_TYPOS)
        best = process.extractOne(symbol_key(name), known, scorer=OSA.distance, score_cutoff=typos)
        return best[0] if best else None


def _short_names(db: Connection, groups: Sequence[str]) -> list[str]:
    return sorted(key for key in names.keys_with_role(db, groups, "symbol") if "." not in key)
