"""The arithmetic of confidence."""

import math

import pytest

from sennit.models.fitted import MINILM
from sennit.nodes.grade.confidence import confidence
from tests.nodes.plans import candidate, plan_for

PLAN = plan_for("tea pot lid tray", readable_share=1.0)


def test_it_is_a_logistic_function_of_coverage_and_the_best_cosine():
    ranking = [candidate("a", 1.0, "tea pot", vectors=0.4), candidate("b", 0.9, "lid", vectors=0.6)]
    fit = MINILM.first_stage
    logit = fit.bias + fit.together * 0.75 + fit.alone * 0.5 + fit.cosine * 0.6
    assert confidence(PLAN, ranking) == pytest.approx(1 / (1 + math.exp(-logit)))


def test_no_hits_give_none():
    assert confidence(PLAN, []) == 0


def test_a_helpful_vote_is_evidence_and_a_hint_is_not():
    assert confidence(PLAN, [candidate("a", 1.0, behavior=0.9)]) == 0.9
    assert confidence(PLAN, [candidate("a", 1.0, behavior=0.4)]) < 0.1
