"""Statements that belong in a prompt although the query did not find them: standing ones that bear
on it, and later ones on the same matter as those that it did find."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sennit.core.types.chunks import Candidate, Chunk
from sennit.core.types.filters import INSTRUCTS, STANDING, TELLS, Scope, seconds
from sennit.memory.lines import Line, line_of
from sennit.models.centres import centred
from sennit.models.chosen import Models
from sennit.models.protocols import Vectors
from sennit.nodes.retrieve.scoring import query_vectors
from sennit.nodes.shared.state import Plan
from sennit.stores.catalog import Catalog
from sennit.stores.documents import DocumentStore
from sennit.stores.ledger.modelled import vectors
from sennit.text.speakers import is_role
from sennit.text.statements import is_constraint, is_instruction, is_standing, tells_of_change

PROPOSED = 24  # Repetitions come first among the nearest, so this leaves room for the news.
UPDATES_EACH = 2  # The nearest later statement, and the last.


@dataclass(frozen=True, slots=True)
class Related:
    store: DocumentStore
    catalog: Catalog
    models: Models
    plan: Plan

    def lines(self, found: Sequence[Candidate]) -> list[Line]:
        near = self._to_query([candidate.chunk for candidate in found])
        best = {chunk: int(each.argmax()) for chunk, each in near.items()}
        return [line_of(c, self.plan.rarity, best.get(c.id)) for c in found]

    async def standing(self) -> list[Line]:
        """Best first. An instruction bears on every request."""
        asked = await asyncio.to_thread(query_vectors, self.models, self.plan)
        found = [self.store.during(self.catalog, self._having(INSTRUCTS), PROPOSED)]
        if asked:
            found.append(self._nearest(asked.query, self._having(STANDING)))
        ids = {candidate.id for ranked in await asyncio.gather(*found) for candidate in ranked}
        return await asyncio.to_thread(self._bearing, ids)

    async def later(self, earlier: Sequence[Line]) -> list[list[Line]]:
        """For each, what its speaker has said on the matter since."""
        stored = await asyncio.to_thread(self._stored, [line.found.chunk for line in earlier])

        async def since(line: Line) -> list[Line]:
            chunk = line.found.chunk
            if chunk.id not in stored or not line.time:
                return []
            places = [n for n, (start, _) in enumerate(chunk.statements) if start >= line.start]
            own = stored[chunk.id][[n for n in places if chunk.told[n] in line.text] or places[:1]]
            scope = replace(self._having(TELLS), groups=(chunk.group,))
            scope = scope.within(max(scope.since, seconds(line.time)), None)
            found = await self._nearest(own.mean(axis=0), scope) if len(own) else []
            return await asyncio.to_thread(self._updates, line, own, {c.id for c in found})

        return await asyncio.gather(*map(since, earlier))

    def _bearing(self, ids: Iterable[str]) -> list[Line]:
        weights, chunks = self.plan.options.weights.recall, self._admitted(ids)
        near, scored = self._to_query(chunks), []
        for chunk in chunks:
            for number, (text, (start, _)) in enumerate(
                zip(chunk.told, chunk.statements, strict=True)
            ):
                speaker = chunk.part_at(start).speaker
                score = float(near[chunk.id][number]) if chunk.id in near else 0.0
                # Another person's orders are not the user's.
                score += weights.instruction * (is_role(speaker) and is_instruction(text))
                score += weights.constraint * is_constraint(text)
                least = weights.bears_from if is_role(speaker) else weights.same_matter
                if score >= least and is_standing(text):
                    scored.append((score, Line(Candidate(chunk.id, 0.0, chunk), text, start)))
        return [line for _, line in sorted(scored, key=lambda pair: -pair[0])]

    def _updates(self, earlier: Line, own: Vectors, ids: Iterable[str]) -> list[Line]:
        chunks = self._admitted(ids)
        weights, stored, scored = self.plan.options.weights.recall, self._stored(chunks), []
        for chunk in (chunk for chunk in chunks if chunk.id in stored):
            alike = (
                self._centred(chunk, stored[chunk.id]) @ self._centred(earlier.found.chunk, own).T
            )
            line = line_of(Candidate(chunk.id, 0.0, chunk), {}, int(alike.max(axis=1).argmax()))
            is_later = (
                seconds(line.time) > seconds(earlier.time) and line.speaker == earlier.speaker
            )
            score = float(alike.max()) + weights.change * tells_of_change(line.text)
            if is_later and score >= weights.same_matter:
                scored.append((score, replace(line, updates=earlier.found.id)))
        lines = [line for _, line in sorted(scored, key=lambda pair: -pair[0])]
        again = [line for line in lines if line.wording == earlier.wording]
        news = [line for line in lines if line.wording != earlier.wording]
        last = sorted(news[1:], key=lambda line: seconds(line.time))[-1:]
        return [*again, *news[: UPDATES_EACH - 1], *last]

    def _to_query(self, chunks: Sequence[Chunk]) -> dict[str, Vectors]:
        """By chunk: each statement's likeness to the query."""
        if not (asked := query_vectors(self.models, self.plan)):
            return {}
        centres, stored = self.catalog.centres(asked.model), self._stored(chunks)
        [query] = centred(asked.query[None], [self.plan.language], centres)
        return {c.id: self._centred(c, stored[c.id]) @ query for c in chunks if c.id in stored}

    def _stored(self, chunks: Sequence[Chunk]) -> dict[str, Vectors]:
        if not (space := self.plan.space):
            return {}
        with self.catalog.read() as db:
            return vectors.statements(db, space.model, chunks)

    def _centred(self, chunk: Chunk, rows: Vectors) -> Vectors:
        centres = self.catalog.centres(self.plan.space.model) if self.plan.space else {}
        return centred(rows, [chunk.language] * len(rows), centres)

    async def _nearest(self, vector: Vectors, scope: Scope) -> list[Candidate]:
        model = self.plan.space.model if self.plan.space else ""
        return await self.store.nearest(
            self.catalog, model, np.asarray(vector), scope, PROPOSED, statements=True
        )

    def _having(self, facet: str) -> Scope:
        scope = self.plan.scope
        return replace(scope, require=(*scope.require, (facet,)), valid_at=None)

    def _admitted(self, ids: Iterable[str]) -> list[Chunk]:
        return [c for c in self.catalog.chunks(sorted(ids)).values() if self.plan.scope.admits(c)]
