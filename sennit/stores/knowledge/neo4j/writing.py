"""Writing episodes to Neo4j: a handful of statements, however many there are."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, TypeGuard

from sennit.models.protocols import Vectors
from sennit.stores.knowledge.backend import Edge, Episode, predicate_key
from sennit.stores.knowledge.neo4j.schema import space_name
from sennit.stores.knowledge.neo4j.server import Run
from sennit.stores.knowledge.terms import content_terms, edge_terms
from sennit.stores.knowledge.walls import walled
from sennit.text.terms import terms

Row = dict[str, Any]

_END_OF_TIME = 10**18
"""In microseconds, later than any date."""

_DELETE = """
UNWIND $sources AS source MATCH (p:Sennit_Passage {source_key: source})
USING INDEX SEEK p:Sennit_Passage(source_key)
CALL (p) {
    MATCH ()-[e:RELATES_TO {Sennit_passage: p.uuid}]->()
    USING INDEX SEEK e:RELATES_TO(Sennit_passage) DELETE e
}
WITH p, [(p)-[:MENTIONS|DESCRIBES]->(n) | n.uuid] AS mentioned
DETACH DELETE p RETURN mentioned"""
_ENTITIES = """
UNWIND $rows AS row MERGE (n:Sennit_Entity {uuid: row.uuid}) SET n:Entity, n += row"""
_PASSAGES = """
UNWIND $rows AS row CREATE (p:Episodic:Sennit_Passage) SET p = row.properties"""
_MENTIONS = """
UNWIND $rows AS row
MATCH (p:Sennit_Passage {{uuid: row[0]}}) USING INDEX SEEK p:Sennit_Passage(uuid)
MATCH (n:Sennit_Entity {{uuid: row[1]}}) USING INDEX SEEK n:Sennit_Entity(uuid)
CREATE (p)-[:{} {{start: row[2], Sennit_place: row[3]}}]->(n)"""
_EDGES = """
UNWIND $rows AS row
MATCH (p:Sennit_Passage {uuid: row.passage}) USING INDEX SEEK p:Sennit_Passage(uuid)
MATCH (s:Sennit_Entity {uuid: row.subject}) USING INDEX SEEK s:Sennit_Entity(uuid)
MATCH (o:Sennit_Entity {uuid: row.object}) USING INDEX SEEK o:Sennit_Entity(uuid)
CREATE (s)-[e:RELATES_TO]->(o)
SET e = p {
    .group_id, .source, .created_at, .facets, .first, .last, .starts, .ends,
    Sennit_passage: row.passage, Sennit_terms: row.terms,
    Sennit_out: row.subject + row.order, Sennit_in: row.object + row.order
}, e += row.properties"""
_ORPHANS = """
UNWIND $ids AS id MATCH (n:Sennit_Entity {uuid: id}) USING INDEX SEEK n:Sennit_Entity(uuid)
WHERE NOT (n)<-[:MENTIONS|DESCRIBES]-() DETACH DELETE n"""


def has_direction(vector: Vectors | None) -> TypeGuard[Vectors]:
    """A vector of zeros has no direction, and Neo4j refuses it."""
    return vector is not None and bool(vector.any())


def replace_episodes(
    run: Run, wall: str, episodes: Sequence[Episode], removed: Sequence[str]
) -> None:
    sources = dict.fromkeys([*removed, *(episode.source for episode in episodes)])
    deleted = run(_DELETE, sources=[wall + source for source in sources])
    _add_entities(run, wall, episodes)
    _add_passages(run, wall, episodes)
    _add_mentions(run, episodes)
    if edges := [edge for episode in episodes for edge in episode.edges]:
        run(_EDGES, rows=[_edge(wall, edge) for edge in edges])
    if deleted:
        run(_ORPHANS, ids=list({entity for [mentioned] in deleted for entity in mentioned}))


def _add_entities(run: Run, wall: str, episodes: Sequence[Episode]) -> None:
    entities = {m.entity.id: m.entity for episode in episodes for m in episode.mentions}
    rows = [
        {
            "uuid": entity.id,
            "group_id": wall,
            "name": entity.name,
            "label": entity.label,
            "label_key": entity.label.casefold(),
            "terms": walled(wall, terms(entity.name)),
        }
        for entity in entities.values()
    ]
    if rows:
        run(_ENTITIES, rows=rows)


def _add_passages(run: Run, wall: str, episodes: Sequence[Episode]) -> None:
    by_space: dict[str | None, list[Row]] = defaultdict(list)
    for episode in episodes:
        for passage in episode.passages:
            properties = {
                "uuid": passage.id,
                "group_id": wall,
                "source": episode.source,
                "source_key": wall + episode.source,
                "created_at": episode.created_at,
                "facets": passage.facets,
                "terms": walled(wall, content_terms(passage.terms.split())),
                **asdict(passage.life),
            }
            by_space[passage.space if has_direction(passage.vector) else None].append(
                {"properties": properties, "vector": passage.vector}
            )
    for space, rows in by_space.items():
        embed = "WITH p, row CALL db.create.setNodeVectorProperty(p, 'embedding', row.vector)"
        run(
            _PASSAGES if space is None else f"{_PASSAGES}, p:{space_name(space)} {embed}", rows=rows
        )


def _add_mentions(run: Run, episodes: Sequence[Episode]) -> None:
    ordinals = {p.id: p.ordinal for episode in episodes for p in episode.passages}
    for about, kind in ((False, "MENTIONS"), (True, "DESCRIBES")):
        rows = [
            (m.passage, m.entity.id, m.start, f"{m.entity.id} {ordinals[m.passage]:09}{m.passage}")
            for episode in episodes
            for m in episode.mentions
            if m.about == about
        ]
        if rows:
            run(_MENTIONS.format(kind), rows=rows)


def _edge(wall: str, edge: Edge) -> Row:
    age = "~" if edge.valid_at is None else f"{_END_OF_TIME - round(edge.valid_at * 1e6):019}"
    return {
        "passage": edge.passage,
        "subject": edge.subject.id,
        "object": edge.object.id,
        "order": f" {not edge.stated:d}{age}{edge.id}",
        "terms": walled(wall, edge_terms(edge)),
        "properties": {
            "uuid": edge.id,
            "name": edge.predicate,
            "predicate_key": predicate_key(edge.predicate),
            "fact": edge.fact,
            "valid_at": edge.valid_at,
            "invalid_at": edge.invalid_at,
            "rating": edge.rating,
            "stated": edge.stated,
        },
    }
