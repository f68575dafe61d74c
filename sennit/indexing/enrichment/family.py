"""A family of sources, with what the LLM has already said about it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from sennit.core.config.settings import Settings
from sennit.core.types.chunks import Chunk
from sennit.core.types.sources import Source
from sennit.indexing.chunks.derive import derive
from sennit.stores.ledger import sources
from sennit.stores.ledger.modelled import answers
from sennit.stores.ledger.modelled.answers import Answers


@dataclass(frozen=True, slots=True)
class Family:
    key: str
    members: Sequence[Source]
    paid: Mapping[str, Answers]
    """By source."""

    @property
    def is_facts(self) -> bool:
        return self.members[0].kind == "fact"

    def has(self, source: str, kind: str, key: str) -> bool:
        return (kind, key) in self.paid.get(source, {})

    def chunks(self, settings: Settings) -> list[Chunk]:
        """As the answers so far cut them, which the ledger's chunks may not show yet."""
        return derive(self.members, settings.chunking, settings.zone, self.paid)


def load_families(db: Connection, group: str, keys: Sequence[str]) -> list[Family]:
    """Those that still have a member."""
    members = sources.families(db, keys)
    paid = answers.of_sources(db, group, (s.id for family in members.values() for s in family))
    return [
        Family(key, family, {source.id: paid.get(source.id, {}) for source in family})
        for key, family in members.items()
        if family
    ]
