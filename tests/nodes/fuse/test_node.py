import numpy as np
import pytest

from sennit.core.diversity import mmr
from sennit.core.types.chunks import Candidate
from sennit.nodes.fuse.node import reciprocal_ranks, rescaled, weighted_scores

LISTS = {
    "one": [Candidate("a", 10.0), Candidate("b", 9.0), Candidate("c", 0.0)],
    "two": [Candidate("c", 0.9), Candidate("b", 0.8)],
}


def scores(candidates):
    return {candidate.id: candidate.score for candidate in candidates}


def test_reciprocal_ranks():
    fused = reciprocal_ranks(LISTS, {"two": 2.0}, 60)
    assert scores(fused) == pytest.approx({"a": 1 / 61, "b": 3 / 62, "c": 1 / 63 + 2 / 61})
    assert {name: e.rank for name, e in fused[0].evidence.items()} == {"one": 3, "two": 1}


def test_weighted_scores_keep_the_margins_that_ranks_lose():
    fused = weighted_scores(LISTS, {"one": 0.75, "two": 0.25}, {"one": (0, 10), "two": (0.5, 0.9)})
    assert scores(fused) == pytest.approx({"b": 0.675 + 0.1875, "a": 0.75, "c": 0.25})


def test_a_score_stays_the_sum_of_its_signals():
    best = rescaled(reciprocal_ranks(LISTS, {}, 60), 2.0)[0].lifted({"x": 0.5})
    assert best.score == pytest.approx(2.5) == sum(best.signals.values())


def test_mmr_judges_each_pick_against_all_earlier_ones():
    vectors = np.array([[1, 0, 0], [1, 0, 0], [0, 1, 0], [0, 1, 0], [0, 0, 1]], np.float32)
    relevance = np.array([1.0, 0.9, 0.8, 0.7, 0.6], np.float32)
    assert [index for index, _ in mmr(relevance, vectors, 0.5)] == [0, 2, 4, 1, 3]
    assert [index for index, _ in mmr(relevance, vectors, 1.0)] == [0, 1, 2, 3, 4]
