"""The arithmetic of a hop, on real stores and with no model's scores in it."""

import pytest

from sennit import Sennit
from sennit.core.types.chunks import Candidate
from sennit.nodes.expand.hops import follow_graph
from sennit.stores.ledger.derived import chunks
from tests.nodes.plans import plan_for

PAGES = {
    "Lantern": "The archive is kept by Quillon.",
    "Quillon": "An office of Varnhold.",
    "Varnhold": "A firm by the marsh.",
}


@pytest.fixture(scope="module")
def walk(tmp_path_factory):
    with Sennit(tmp_path_factory.mktemp("hops")) as memory:
        memory.add({"id": title, "title": title, "text": text} for title, text in PAGES.items())
        home = memory._home
        with home.ledger.read() as db:
            stored = {chunk.source: chunk for chunk in chunks.of_sources(db, "default", PAGES)}

        def signals(terms, scores, **options):
            pool = [Candidate(stored[name].id, s, stored[name]) for name, s in scores.items()]
            plan = plan_for(terms, options)
            found = follow_graph(home.catalog, home.knowledge.backend, plan, pool)
            return {candidate.chunk.source: candidate.signals for candidate in found}

        yield signals


def test_each_hop_passes_on_a_share_of_the_last(walk):
    found = walk("lantern", {"Lantern": 1.0}, weights={"links": 1.0, "next_hop": 0.5})
    assert found["Quillon"] == {"links": pytest.approx(0.7)}
    assert found["Varnhold"] == {"links": pytest.approx(0.35)}


def test_hops_bounds_the_walk(walk):
    assert walk("lantern", {"Lantern": 1.0}, hops=1).keys() == {"Lantern", "Quillon"}


def test_a_passage_that_is_high_already_gains_less(walk):
    found = walk("lantern", {"Lantern": 1.0, "Quillon": 0.25}, hops=1, weights={"links": 1.0})
    assert found["Quillon"]["links"] == pytest.approx(0.7 * 0.75)


def test_a_step_onto_missing_terms_lifts_both_of_its_ends(walk):
    weights = {"completes": 1.0, "bridges": 0.5}
    found = walk("lantern offic", {"Lantern": 1.0}, hops=1, weights=weights)
    gained = 0.5 / (1.1 - 0.5)
    assert found["Quillon"]["completes"] == pytest.approx(gained)
    assert found["Lantern"]["bridges"] == pytest.approx(gained / 2)
