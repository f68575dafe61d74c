"""The arithmetic of confidence."""

import math
from dataclasses import replace

import pytest

from sennit.models.fitted import UNKNOWN
from sennit.nodes.grade.confidence import confidence, grounds
from tests.nodes.plans import candidate, plan_for

PLAN = plan_for("tea pot lid tray", readable_share=1.0, size=100)
RANKING = [candidate("a", 1.0, "tea pot", vectors=0.3), candidate("b", 0.9, "lid", vectors=0.4)]


def test_it_is_a_logistic_function_of_likeness_coverage_and_size():
    logit = UNKNOWN.bias + UNKNOWN.likeness * 0.4 + UNKNOWN.coverage * 0.5
    logit += UNKNOWN.size * math.sqrt(math.log(100))
    assert confidence(PLAN, RANKING) == pytest.approx(1 / (1 + math.exp(-logit)))


def test_the_same_match_says_less_among_more_chunks():
    small, large = (confidence(replace(PLAN, size=size), RANKING) for size in (2, 100_000))
    assert small > confidence(PLAN, RANKING) > large


def test_where_the_model_cannot_read_the_query_its_likeness_is_not_believed():
    unread = replace(PLAN, readable_share=0.0)
    assert grounds(unread, [candidate("a", 1.0, vectors=0.9)]).likeness == 0


def test_no_hits_give_none():
    assert confidence(PLAN, []) == 0


def test_a_helpful_vote_is_evidence_and_a_hint_is_not():
    assert confidence(PLAN, [candidate("a", 1.0, behavior=0.9)]) == 0.9
    assert confidence(PLAN, [candidate("a", 1.0, behavior=0.4)]) < 0.1
