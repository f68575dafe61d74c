"""What hosted models cost, in US dollars, and how they think and cache.

`scripts/update_prices.py` writes the table.
"""

import json
import math
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from sennit.models.options import ModelOptions, is_free, split_name

MILLION = 1_000_000
CLAUDE_CACHE_WRITE = 1.25
CLAUDE_CACHE_READ = 0.1
# Cohere's search unit: up to 100 documents, of which a long one counts once for each 500 tokens.
DOCUMENTS_PER_SEARCH = 100
TOKENS_PER_DOCUMENT = 500
MIN_CACHED_TOKENS = {"anthropic": 512, "openai": 1024}
"""For models of which the table does not say."""
_TAKES_EFFORT = re.compile(r"anthropic:claude-[a-z]+-[5-9]|openai:gpt-[5-9](?!.*chat)")


@dataclass(frozen=True, slots=True)
class Price:
    """For a million tokens of each kind, or for one search."""

    input: float = 0.0
    output: float = 0.0
    cache_read: float = 0.0
    cache_write: float = 0.0
    search: float = 0.0
    long_prompt: float = math.inf
    long: "Price | None" = None
    """What a call with more than `long_prompt` tokens pays instead."""

    def of_tokens(self, plain: int, output: int, cache_read: int, cache_write: int) -> float:
        cached = cache_read * self.cache_read + cache_write * self.cache_write
        return (plain * self.input + output * self.output + cached) / MILLION


@dataclass(frozen=True, slots=True)
class Traits:
    thinks: bool
    """Unasked, and within the limit on its output."""
    low_effort: bool
    """It can be asked to think little."""
    min_cached_tokens: float


def find_price(name: str, options: ModelOptions) -> Price | None:
    provider, model = split_name(name)
    if given := options.prices.get(name) or options.prices.get(model):
        plain, output = given
        if provider == "anthropic":
            return Price(plain, output, plain * CLAUDE_CACHE_READ, plain * CLAUDE_CACHE_WRITE)
        return Price(plain, output, plain, plain)
    if is_free(name, options):
        return Price()
    listed = _table().get(options.listed_name(name))
    return _price(listed["price"]) if listed else None


def find_traits(name: str) -> Traits:
    """A model that the table lacks is most likely newer than it."""
    assumed = {
        "thinks": True,
        "low_effort": bool(_TAKES_EFFORT.match(name)),
        "min_cached_tokens": MIN_CACHED_TOKENS.get(name.partition(":")[0], math.inf),
    }
    known: dict[str, Any] = assumed | _table().get(name, {}).get("traits", {})
    return Traits(**known)


def estimate_cost(
    name: str,
    options: ModelOptions,
    input_tokens: int,
    output_tokens: int = 0,
    cache_read_tokens: int = 0,
    cache_write_tokens: int = 0,
) -> float | None:
    """Dollars for these tokens over any number of calls, or None if the price is unknown."""
    price = find_price(name, options)
    if price is None:
        return None
    searches = math.ceil(input_tokens / (DOCUMENTS_PER_SEARCH * TOKENS_PER_DOCUMENT))
    tokens = price.of_tokens(input_tokens, output_tokens, cache_read_tokens, cache_write_tokens)
    return tokens + searches * price.search


def _price(rates: dict[str, Any]) -> Price:
    uncached = dict.fromkeys(("cache_read", "cache_write"), rates["input"])
    long = _price(rates["long"]) if "long" in rates else None
    return Price(**{**uncached, **rates, "long": long})


@cache
def _table() -> dict[str, dict[str, Any]]:
    table: dict[str, Any] = json.loads(Path(__file__).with_name("prices.json").read_bytes())
    return dict(table["models"])
