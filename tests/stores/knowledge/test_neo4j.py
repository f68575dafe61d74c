from contextlib import closing

import pytest
from neo4j import GraphDatabase, Session

from sennit.core.types.filters import Scope
from sennit.stores.knowledge.neo4j.backend import Neo4jBackend
from tests.stores.knowledge.graphs import episode, ids, neo4j_settings, where

pytestmark = pytest.mark.services


def database_hits(profile):
    return profile.get("dbHits", 0) + sum(map(database_hits, profile.get("children", ())))


def test_a_hub_costs_no_more_as_it_grows(monkeypatch):
    url, password = neo4j_settings().values()
    sent, run = [], Session.run
    monkeypatch.setattr(
        Session, "run", lambda self, *asked: sent.append(asked) or run(self, *asked)
    )

    def costs():
        sent.clear()
        backend.edges_at(ids("Hub"), where(), 3)
        backend.mentions_of(ids("Hub"), Scope(("g",)), about=False, each=3)
        backend.entities(ids("Hub"), where())
        backend.edges_in(["e0"], where())
        backend.mentions_in(["e0"])
        backend.match_edges(["hub"], where(), 3)
        profiled = (driver.execute_query(f"PROFILE {query.text}", given) for query, given in sent)
        return [database_hits(result.summary.profile) for result in profiled]

    with (
        closing(Neo4jBackend(url, "neo4j", password)) as backend,
        GraphDatabase.driver(
            url.partition("#")[0], auth=("neo4j", password), telemetry_disabled=True
        ) as driver,
    ):
        backend.create()
        spokes = [episode(f"e{i}", "Hub", "has", f"N{i}") for i in range(600)]
        try:
            backend.write("g", spokes[:100], [])
            small = costs()
            backend.write("g", spokes[100:], [])
            large = costs()
        finally:
            backend.destroy()
    assert len(small) == 6
    assert min(small) > 0
    assert large == pytest.approx(small, rel=0.5)
