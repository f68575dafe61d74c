"""The arithmetic of reranking."""

import pytest

from sennit.nodes.rerank.node import blended, rerank
from sennit.nodes.rerank.variety import spread
from tests.nodes.plans import candidate, plan_for

POOL = [candidate("a", 1.0), candidate("b", 0.9), candidate("c", 0.8)]


def scores(ranking):
    return [(c.id, pytest.approx(c.score)) for c in ranking]


def test_a_verdict_is_added_from_the_worst_up_and_the_unread_keep_their_scores():
    assert scores(blended(POOL, [-3.0, 1.0], 1.0)) == [("b", 1.1), ("a", 1.0), ("c", 0.8)]


def test_a_narrow_verdict_does_not_overturn_the_first_stage():
    assert scores(blended(POOL, [0.0, 1.0, 2.0], 1.0)) == [("a", 1.0), ("b", 0.95), ("c", 0.9)]


def test_a_score_stays_the_sum_of_its_signals():
    for found in blended(POOL, [5.0, -2.0, 9.0], 0.7):
        assert sum(found.signals.values()) == pytest.approx(found.score)


def test_each_further_hit_from_a_source_counts_for_less():
    pool = [*(candidate(name, 1.0, source="long") for name in "abc"), candidate("d", 0.4)]
    plan = plan_for("tea", {"weights": {"repeats": 0.5}})
    assert scores(spread(plan, pool)) == [("a", 1.0), ("b", 0.5), ("d", 0.4), ("c", 0.25)]


@pytest.mark.parametrize(
    ("first_stage", "options", "read"),
    [
        ([2.0, 1.9, 1.8, 1.7, 1.6, 1.5, 1.4], {}, 7),
        ([2.0, 1.9, 1.5, 1.2, 1.0, 0.9, 0.8], {}, 2),
        ([2.0, 1.5, 1.4, 1.2, 1.0, 0.9, 0.8], {}, 0),
        ([2.0, 1.5, 1.4, 1.2, 1.0, 0.9, 0.8], {"rerank": True}, 7),
        ([2.0, 0.5], {}, 2),
    ],
)
def test_only_the_hits_whose_order_is_in_doubt_are_read(memory, first_stage, options, read):
    pool = [candidate(f"tea {n}", score) for n, score in enumerate(first_stage)]
    state = {"plan": plan_for("tea", options), "candidates": pool}
    ranking = rerank(state, memory._home.catalog, memory._home.models)["candidates"]
    assert sum(found.odds is not None for found in ranking) == read
