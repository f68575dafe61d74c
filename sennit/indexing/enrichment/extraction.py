"""Choosing the chunks from which facts are extracted, and keeping what is found."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from sennit.core.config.settings import Extraction, Settings
from sennit.core.errors import ModelError
from sennit.core.ids import digest
from sennit.core.types.chunks import Chunk
from sennit.indexing.enrichment import findings
from sennit.indexing.enrichment.family import Family
from sennit.indexing.enrichment.findings import Extracted
from sennit.indexing.enrichment.llm_calls import Asker, Matter
from sennit.indexing.enrichment.situating import is_remembered, spoken
from sennit.indexing.vectors.embedding import vector_sets
from sennit.stores.ledger import sources
from sennit.stores.ledger.modelled.answers import FACTS

if TYPE_CHECKING:
    from sennit.indexing.enrichment.scratch_graph import ScratchGraph

EARLIER_CHUNKS = 3
"""Shown with a chunk, so that "she" and "it" can be resolved."""


@dataclass(frozen=True, slots=True)
class Episode:
    matter: Matter
    chunk: Chunk
    earlier: tuple[str, ...]

    @property
    def text(self) -> str:
        return f"{self.chunk.title}\n\n{spoken(self.chunk)}".strip()


def episodes(
    family: Family, chunks: Sequence[Chunk], settings: Settings, model: str
) -> Iterator[Episode]:
    """Code is left out: its relations are resolved exactly, for free."""
    seen = set()
    for index, chunk in enumerate(chunks):
        if chunk.kind != "passage" or not _chosen(settings.extraction, chunk):
            continue
        matter = Matter(family, chunk.source, FACTS, key := digest(chunk.text))
        known = family.has(chunk.source, FACTS, key) or (chunk.source, key) in seen
        if not known and not matter.abandoned(model):
            seen.add((chunk.source, key))
            earlier = chunks[max(0, index - EARLIER_CHUNKS) : index]
            yield Episode(matter, chunk, tuple(map(spoken, earlier)))


def _chosen(where: Extraction, chunk: Chunk) -> bool:
    folders = tuple(f"{folder.strip('/')}/" for folder in where.folders)
    chosen = where.everywhere or chunk.group in where.groups or chunk.source.startswith(folders)
    # What a user tells of themselves is the fact most likely to change.
    return chosen or (where.remembered and is_remembered(chunk) and bool(chunk.statements))


class Extractor:
    def __init__(self, asker: Asker) -> None:
        self._asker = asker
        self._graphs: dict[str, ScratchGraph] = {}
        """Only the latest group's: the queue holds each group's work together."""

    def extract(self, group: str, waiting: Sequence[Episode]) -> None:
        """One at a time, because each is compared with the facts of those before it."""
        asker = self._asker
        for moment, episode in self._dated(group, waiting):
            if asker.run.stop.is_set():
                return
            graph = self._graph(group)
            with asker.attempt(episode.matter):
                found = graph.add(episode.matter, episode.text, episode.earlier, moment)
                asker.keep(episode.matter, {episode.matter.key: findings.encode(Extracted(found))})

    def _dated(self, group: str, waiting: Sequence[Episode]) -> list[tuple[datetime, Episode]]:
        run = self._asker.run
        with run.ledger.read() as db:
            entries = sources.entries(db, group, (episode.chunk.source for episode in waiting))
        dated = []
        for episode in waiting:
            # Undated turns that were added together must still come one after another.
            entry = entries[episode.chunk.source]
            order = timedelta(microseconds=entry.position)
            moment = episode.chunk.time or datetime.fromtimestamp(entry.created, UTC) + order
            dated.append((moment.astimezone(run.settings.zone), episode))
        return sorted(dated, key=lambda pair: pair[0])

    def _graph(self, group: str) -> "ScratchGraph":
        if group not in self._graphs:
            from sennit.indexing.enrichment.scratch_graph import ScratchGraph

            run = self._asker.run
            with run.ledger.read() as db:
                space = vector_sets(run, db).primary(group)
                known = [f for each in findings.load(db, group).values() for f in each.findings]
            if space is None:
                raise ModelError(f"extraction needs a vector set, and group {group!r} has none")
            self._graphs = {group: ScratchGraph(run, self._asker.chat, group, space, known)}
        return self._graphs[group]
