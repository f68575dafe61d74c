"""The back end on a Neo4j server, with its vector and full-text indexes.

Each lookup names its index: a plan made while the graph was small would scan it, and be kept.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sennit.core.types.filters import Scope, group_key
from sennit.models.protocols import Vectors
from sennit.stores.knowledge.backend import Criteria, Edge, Entity, Episode, Found, Mention
from sennit.stores.knowledge.neo4j import schema
from sennit.stores.knowledge.neo4j.criteria import (
    EDGE_TEST,
    ENTITY_TEST,
    IN_SCOPE,
    PASSAGE_TEST,
    parameters,
)
from sennit.stores.knowledge.neo4j.schema import space_name
from sennit.stores.knowledge.neo4j.server import Server
from sennit.stores.knowledge.neo4j.writing import has_direction, replace_episodes
from sennit.stores.knowledge.walls import sought

MIN_OFFERED = 100
"""The vector index searches only as widely as it is asked to, and misses more when that is less."""
WIDENING = 16
SMALL_SCOPE = 2000
"""This many vectors are scored faster than the index is widened."""
TIES_PER_RESULT = 4
"""Lucene breaks ties by the order of writing, so more are read, and ordered by id."""
MAX_TERMS = 1000
"""Lucene refuses a query of more than 1,024."""

_ENTITY = (
    "[{0}.uuid, {0}.name, {0}.label, "
    "COUNT {{ ({0})<-[:MENTIONS]-() }}, COUNT {{ ({0})<-[:DESCRIBES]-() }}]"
)
_EDGE = (
    f"[e.uuid, e.Sennit_passage, e.source, {_ENTITY.format('s')}, e.name, {_ENTITY.format('o')}, "
    "e.fact, e.created_at, e.valid_at, e.invalid_at, e.rating, e.stated]"
)
_MENTION = f"[p.uuid, p.source, {_ENTITY.format('n')}, type(m) = 'DESCRIBES', m.start]"
_FOUND = "[p.uuid, p.source, score]"
# Neo4j maps cosines to the range from 0 to 1.
_COSINE = "2 * vector.similarity.cosine(p.embedding, $vector) - 1"


class Neo4jBackend:
    def __init__(self, url: str, user: str, password: str | None) -> None:
        self._server = Server(url, user, password)

    def exists(self) -> bool:
        return self._server.is_filled()

    def create(self) -> None:
        self.destroy()
        schema.create(self._server)

    def write(self, group: str, episodes: Sequence[Episode], removed: Sequence[str]) -> None:
        indexed = self._server.read("MATCH (g:Sennit_Graph) UNWIND g.spaces AS row RETURN row")
        passages = (passage for episode in episodes for passage in episode.passages)
        sizes = {p.space: len(p.vector) for p in passages if has_direction(p.vector)}
        for space in sizes.keys() - indexed:
            schema.add_space(self._server, space, sizes[space])
        wall = group_key(group)
        self._server.transact(lambda run: replace_episodes(run, wall, episodes, removed))

    def entities(self, ids: Sequence[str], where: Criteria) -> list[Entity]:
        query = (
            "MATCH (n:Sennit_Entity {uuid: id}) USING INDEX SEEK n:Sennit_Entity(uuid) "
            f"WHERE {ENTITY_TEST} RETURN {_ENTITY.format('n')} AS row"
        )
        return [Entity(*row) for row in self._for_each(ids, query, where)]

    def match_entities(self, terms: Sequence[str], where: Criteria, limit: int) -> list[Entity]:
        search = f"Nodes('Sennit_entities_text', text) YIELD node AS n, score WHERE {ENTITY_TEST}"
        rows = self._matches(search, "n", _ENTITY.format("n"), terms, where, limit)
        return [Entity(*row) for row in rows]

    def match_edges(self, terms: Sequence[str], where: Criteria, limit: int) -> list[Edge]:
        search = (
            "Relationships('Sennit_edges_text', text) YIELD relationship AS e, score "
            f"WITH e, score, startNode(e) AS s, endNode(e) AS o WHERE {EDGE_TEST}"
        )
        return list(map(_edge, self._matches(search, "e, s, o", _EDGE, terms, where, limit)))

    def match_passages(self, terms: Sequence[str], where: Criteria, limit: int) -> list[Found]:
        search = f"Nodes('Sennit_passages_text', text) YIELD node AS p, score WHERE {PASSAGE_TEST}"
        return [Found(*row) for row in self._matches(search, "p", _FOUND, terms, where, limit)]

    def nearest_passages(
        self, space: str, vector: Vectors, where: Criteria, limit: int
    ) -> list[Found]:
        """The index knows nothing of groups or filters. When they leave too little of its offer, a
        small scope is scored outright, and a large one gets a wider offer before it is too."""
        if not has_direction(vector):
            return []
        name = space_name(space)
        index = (
            "MATCH (g:Sennit_Graph) WHERE $space IN g.spaces "
            f"CALL db.index.vector.queryNodes('{name}', $offered, $vector) YIELD node AS p "
            f"WHERE {PASSAGE_TEST}"
        )
        scan = (
            "UNWIND $walls AS wall MATCH (p:Sennit_Passage) "
            "USING INDEX SEEK p:Sennit_Passage(source_key) "
            f"WHERE p.source_key STARTS WITH wall AND p:{name} AND {PASSAGE_TEST}"
        )
        given = parameters(where) | {"space": space, "vector": vector, "limit": limit}

        def best(candidates: str, offered: int = 0) -> tuple[int, list[Found]]:
            [[count, rows]] = self._server.read(
                f"{candidates} WITH p, {_COSINE} AS score ORDER BY score DESC, p.uuid "
                "WITH collect([p, score]) AS scored RETURN [size(scored), "
                "[x IN scored[..$limit] | [x[0].uuid, x[0].source, x[1]]]] AS row",
                offered=offered,
                **given,
            )
            return count, [Found(*row) for row in rows]

        offered = max(limit * 4, MIN_OFFERED)
        count, found = best(index, offered)
        if count >= limit * 2:
            return found
        count, found = best(f"{scan} WITH p LIMIT $offered", SMALL_SCOPE)
        if count < SMALL_SCOPE:
            return found
        count, found = best(index, offered * WIDENING)
        return found if count >= limit * 2 else best(scan)[1]

    def vectors(self, passages: Sequence[str], space: str) -> dict[str, Vectors]:
        rows = self._for_each(
            passages,
            "MATCH (p:Sennit_Passage {uuid: id}) USING INDEX SEEK p:Sennit_Passage(uuid) "
            f"WHERE p:{space_name(space)} RETURN [id, p.embedding] AS row",
        )
        return {passage: np.array(vector, np.float32) for passage, vector in rows}

    def edges_in(self, passages: Sequence[str], where: Criteria) -> list[Edge]:
        query = (
            "MATCH (s)-[e:RELATES_TO {Sennit_passage: id}]->(o) "
            f"USING INDEX SEEK e:RELATES_TO(Sennit_passage) WHERE {EDGE_TEST} "
            f"RETURN {_EDGE} AS row ORDER BY e.uuid"
        )
        return list(map(_edge, self._for_each(passages, query, where)))

    def edges_at(self, entities: Sequence[str], where: Criteria, each: int) -> list[Edge]:
        query = " UNION ALL ".join(
            f"MATCH (s)-[e:RELATES_TO]->(o) USING INDEX SEEK e:RELATES_TO({key}) "
            f"WHERE e.{key} STARTS WITH id + ' ' AND {EDGE_TEST} "
            f"WITH s, e, o ORDER BY e.{key} LIMIT $each RETURN {_EDGE} AS row"
            for key in ("Sennit_out", "Sennit_in")
        )
        rows = self._for_each(entities, query, where, each=each)
        return list({edge.id: edge for edge in map(_edge, rows)}.values())

    def mentions_in(self, passages: Sequence[str]) -> list[Mention]:
        query = (
            "MATCH (p:Sennit_Passage {uuid: id})-[m:MENTIONS|DESCRIBES]->(n) "
            "USING INDEX SEEK p:Sennit_Passage(uuid) "
            f"RETURN {_MENTION} AS row ORDER BY m.start, n.uuid"
        )
        return list(map(_mention, self._for_each(passages, query)))

    def mentions_of(
        self, entities: Sequence[str], scope: Scope, *, about: bool, each: int
    ) -> list[Mention]:
        kind = "DESCRIBES" if about else "MENTIONS"
        query = (
            f"MATCH (p)-[m:{kind}]->(n) USING INDEX SEEK m:{kind}(Sennit_place) "
            f"WHERE m.Sennit_place STARTS WITH id + ' ' AND {IN_SCOPE} "
            f"WITH p, m, n ORDER BY m.Sennit_place LIMIT $each RETURN {_MENTION} AS row"
        )
        return list(map(_mention, self._for_each(entities, query, Criteria(scope), each=each)))

    def passage_ids(self) -> list[str]:
        return self._server.read("MATCH (p:Sennit_Passage) RETURN p.uuid AS row")

    def counts(self, groups: Sequence[str] | None) -> tuple[int, int]:
        [[entities, edges]] = self._server.read(
            "MATCH (n:Sennit_Entity) WHERE $walls IS NULL OR n.group_id IN $walls "
            "WITH COUNT { (n)-[:RELATES_TO]->() } AS edges RETURN [count(*), sum(edges)] AS row",
            walls=None if groups is None else [group_key(group) for group in groups],
        )
        return entities, edges

    def destroy(self) -> None:
        schema.destroy(self._server)

    def close(self) -> None:
        self._server.close()

    def _for_each(
        self, ids: Sequence[str], query: str, where: Criteria | None = None, **more: int
    ) -> list[Any]:
        """The rows of `query` for each distinct `id` in turn, in one round trip."""
        if not ids:
            return []
        return self._server.read(
            f"UNWIND $ids AS id CALL (id) {{ {query} }} RETURN row",
            ids=list(dict.fromkeys(ids)),
            **(parameters(where) if where else {}),
            **more,
        )

    def _matches(
        self, search: str, kept: str, row: str, terms: Sequence[str], where: Criteria, limit: int
    ) -> list[Any]:
        """`kept` are the variables that `row` needs, starting with the one that was searched."""
        if not terms:
            return []
        texts = [
            " ".join(map(_quoted, sought([group], terms[:MAX_TERMS])))
            for group in dict.fromkeys(where.scope.groups)
        ]
        return self._server.read(
            f"UNWIND $texts AS text CALL (text) {{ CALL db.index.fulltext.query{search} "
            f"RETURN {kept}, score LIMIT $read }} "
            f"WITH {kept}, score ORDER BY score DESC, {kept[0]}.uuid LIMIT $limit "
            f"RETURN {row} AS row",
            texts=texts,
            read=limit * TIES_PER_RESULT,
            limit=limit,
            **parameters(where),
        )


def _quoted(term: str) -> str:
    escaped = term.replace("\\", "\\\\").replace('"', '\\"')
    return f'"{escaped}"'


def _edge(row: Sequence[Any]) -> Edge:
    edge, passage, source, subject, predicate, obj, *rest = row
    return Edge(edge, passage, source, Entity(*subject), predicate, Entity(*obj), *rest)


def _mention(row: Sequence[Any]) -> Mention:
    passage, source, entity, about, start = row
    return Mention(passage, source, Entity(*entity), about, start)
