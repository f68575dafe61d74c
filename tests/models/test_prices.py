from typing import get_args

import pytest

from sennit.models import ModelOptions, estimate_cost
from sennit.models.prices import find_traits

MILLION = 1_000_000


@pytest.mark.parametrize(
    ("name", "cost"),
    [
        ("anthropic:claude-haiku-4-5", 1 + 2 * 5 + 3 * 0.1 + 4 * 1.25),
        ("cohere:rerank-v3.5", 20 * 0.002),
        ("ollama:qwen3", 0),
        ("owner/model", 0),
        ("anthropic:unheard-of", None),
    ],
)
def test_list_prices(name, cost):
    tokens = (MILLION, 2 * MILLION, 3 * MILLION, 4 * MILLION)
    assert estimate_cost(name, ModelOptions(), *tokens) == pytest.approx(cost)


def test_a_given_price_wins_and_sets_claudes_cache_rates():
    name = "anthropic:claude-haiku-4-5"
    options = ModelOptions(prices={name: (10, 20)})
    assert estimate_cost(name, options, *[MILLION] * 4) == pytest.approx(10 + 20 + 1 + 12.5)


def test_the_sdks_newest_claude_models_are_priced():
    from anthropic.types import Model

    names = get_args(get_args(Model)[0])
    assert len(names) > 10
    assert [n for n in names if not estimate_cost(f"anthropic:{n}", ModelOptions(), 1)] == []


def test_the_shortest_prefix_that_is_cached_is_the_models_own():
    names = ("claude-haiku-4-5", "claude-sonnet-5", "claude-opus-5-5", "claude-opus-5-6")
    assert [find_traits(f"anthropic:{n}").min_cached_tokens for n in names] == [
        4096,
        1024,
        512,
        512,
    ]
