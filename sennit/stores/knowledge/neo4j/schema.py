"""The graph's shape in Neo4j. Labels and relationships take Graphiti's names.

    (:Episodic:Sennit_Passage)-[:MENTIONS | DESCRIBES]->(:Entity:Sennit_Entity)
    (:Entity:Sennit_Entity)-[:RELATES_TO]->(:Entity:Sennit_Entity)
    (:Sennit_Graph), whose presence says that the indexes are ready

An entity's counts are its degrees. `Sennit_out`, `Sennit_in` and `Sennit_place` are an entity's id
followed by a sort key, so the first few relationships of a hub come from an index, in order,
without the rest being read.
"""

from sennit.core.ids import digest
from sennit.stores.knowledge.neo4j.server import Server

DELETED_PER_COMMIT = 5000

# Terms arrive analysed, so that Neo4j reads text exactly as the other stores do.
_TERMS = "OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}}"
_EDGES = "FOR ()-[e:RELATES_TO]-() ON"
_INDEXES = {
    "Sennit_passage_ids": ("RANGE", "FOR (p:Sennit_Passage) ON (p.uuid)"),
    "Sennit_sources": ("RANGE", "FOR (p:Sennit_Passage) ON (p.source_key)"),
    "Sennit_entity_ids": ("RANGE", "FOR (n:Sennit_Entity) ON (n.uuid)"),
    "Sennit_mentions": ("RANGE", "FOR ()-[m:MENTIONS]-() ON (m.Sennit_place)"),
    "Sennit_pages": ("RANGE", "FOR ()-[m:DESCRIBES]-() ON (m.Sennit_place)"),
    "Sennit_edges_stated": ("RANGE", f"{_EDGES} (e.Sennit_passage)"),
    "Sennit_edges_out": ("RANGE", f"{_EDGES} (e.Sennit_out)"),
    "Sennit_edges_in": ("RANGE", f"{_EDGES} (e.Sennit_in)"),
    "Sennit_edges_text": ("FULLTEXT", f"{_EDGES} EACH [e.Sennit_terms] {_TERMS}"),
    "Sennit_passages_text": ("FULLTEXT", f"FOR (p:Sennit_Passage) ON EACH [p.terms] {_TERMS}"),
    "Sennit_entities_text": ("FULLTEXT", f"FOR (n:Sennit_Entity) ON EACH [n.terms] {_TERMS}"),
}


def space_name(space: str) -> str:
    """The label of the passages with a vector in this space, and the name of their index."""
    return f"Sennit_Space_{digest(space, size=6)}"


def create(server: Server) -> None:
    _build(server, _INDEXES)
    server.run("MERGE (g:Sennit_Graph) SET g.spaces = []")


def add_space(server: Server, space: str, dimensions: int) -> None:
    name = space_name(space)
    config = f"`vector.dimensions`: {dimensions:d}, `vector.similarity_function`: 'cosine'"
    definition = f"FOR (p:{name}) ON p.embedding OPTIONS {{indexConfig: {{{config}}}}}"
    _build(server, {name: ("VECTOR", definition)})
    server.run("MATCH (g:Sennit_Graph) SET g.spaces = g.spaces + $space", space=space)


def destroy(server: Server) -> None:
    """The marker goes first, so that a graph that is half deleted counts as missing."""
    server.run("MATCH (g:Sennit_Graph) DETACH DELETE g")
    for [name] in server.run("SHOW INDEXES YIELD name WHERE name STARTS WITH 'Sennit_'"):
        server.run(f"DROP INDEX `{name.replace('`', '``')}` IF EXISTS")
    for pattern, delete in (
        ("(:Sennit_Entity)-[x:RELATES_TO]->()", "DELETE"),
        ("(x:Sennit_Passage)", "DETACH DELETE"),
        ("(x:Sennit_Entity)", "DETACH DELETE"),
    ):
        server.run(
            f"MATCH {pattern} CALL (x) {{ {delete} x }} IN TRANSACTIONS OF $rows ROWS",
            rows=DELETED_PER_COMMIT,
        )


def _build(server: Server, indexes: dict[str, tuple[str, str]]) -> None:
    # One to a transaction, so that it holds no lock that another home is waiting for.
    for name, (kind, definition) in indexes.items():
        server.run(f"CREATE {kind} INDEX {name} IF NOT EXISTS {definition}")
    names = ", ".join(f"'{name}'" for name in indexes)
    server.run(f"UNWIND [{names}] AS name CALL db.awaitIndex(name) RETURN name")
