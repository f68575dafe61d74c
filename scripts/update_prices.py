"""Writes sennit/models/prices.json from the tables of LiteLLM and genai-prices.

    pip install --no-deps --target /tmp/tables litellm genai-prices
    PYTHONPATH=/tmp/tables python scripts/update_prices.py

LiteLLM's table also says how a model thinks and caches. The other adds models that it lacks.
"""

import json
import re
from importlib.metadata import distribution, version
from pathlib import Path

from genai_prices.data import providers
from genai_prices.types import ModelPrice, TieredPrices

TARGET = Path(__file__).parent.parent / "sennit" / "models" / "prices.json"
# Not DashScope: its prices differ by region, and these tables have only Singapore's.
PROVIDERS = ("anthropic", "cohere", "openai", "voyage")
OTHER_USES = re.compile(r"^ft:|audio|search|computer-use|realtime|multimodal|context|container")
# A price for a thousand tokens that was entered as one for a million, or the reverse.
MAX_EMBEDDING_PRICE = 1
RATES = {
    "input": "input_cost_per_token",
    "output": "output_cost_per_token",
    "cache_read": "cache_read_input_token_cost",
    "cache_write": "cache_creation_input_token_cost",
}


def from_litellm() -> dict[str, dict]:
    file = distribution("litellm").locate_file(
        "litellm/model_prices_and_context_window_backup.json"
    )
    found = {}
    for name, entry in json.loads(file.read_text(encoding="utf-8")).items():
        provider, mode = entry.get("litellm_provider"), entry.get("mode")
        if provider not in PROVIDERS or mode not in ("chat", "embedding", "rerank"):
            continue
        model, price = name.removeprefix(f"{provider}/"), rates(entry)
        if OTHER_USES.search(model) or not price:
            continue
        if mode == "embedding" and price["input"] > MAX_EMBEDDING_PRICE:
            continue
        if "input_cost_per_query" in entry:
            price["search"] = entry["input_cost_per_query"]
        for key in entry:
            if tier := re.fullmatch(r"input_cost_per_token(_above_(\d+)k_tokens)", key):
                price |= {"long_prompt": int(tier[2]) * 1000, "long": rates(entry, tier[1])}
        more = {"traits": traits(provider, model, entry)} if mode == "chat" else {}
        found[f"{provider}:{model}"] = {"price": price, **more}
    return found


def rates(entry: dict, suffix: str = "") -> dict:
    given = {kind: entry.get(key + suffix) for kind, key in RATES.items()}
    return {kind: round(rate * 1e6, 6) for kind, rate in given.items() if rate is not None}


def traits(provider: str, model: str, entry: dict) -> dict:
    if provider == "anthropic":
        thinks = entry.get("thinking_on_by_default") or entry.get("thinking_always_on")
        low_effort = entry.get("supports_output_config")
    else:
        # Asking for low effort would raise that of a model whose default is none.
        thinks = entry.get("supports_reasoning") and entry.get("default_reasoning_effort") != "none"
        low_effort = (
            thinks and "chat" not in model and entry.get("supports_low_reasoning_effort", 1)
        )
    found = {"thinks": bool(thinks), "low_effort": bool(low_effort)}
    minimum = entry.get("prompt_cache_min_tokens")
    return found | ({"min_cached_tokens": int(minimum)} if minimum else {})


def from_genai_prices() -> dict[str, dict]:
    """Claude and GPT models of the fifth generation on, with one list of prices."""
    return {
        f"{provider.id}:{model.id}": {"price": tiered(model.prices)}
        for provider in providers
        for model in provider.models
        if provider.id in PROVIDERS
        and re.match(r"(claude-[a-z]+|gpt)-[5-9]", model.id)
        and not OTHER_USES.search(model.id)
        and not re.search("codex|pro|image", model.id)  # Chat completions do not serve these.
        and isinstance(model.prices, ModelPrice)
    }


def tiered(prices: ModelPrice) -> dict:
    found: dict = {}
    for kind in RATES:
        rate = getattr(prices, f"{kind}_mtok", None)
        if isinstance(rate, TieredPrices):
            found[kind], found["long_prompt"] = float(rate.base), rate.tiers[0].start
            found.setdefault("long", {})[kind] = float(rate.tiers[-1].price)
        elif rate is not None:
            found[kind] = float(rate)
    return found


if __name__ == "__main__":
    sources = [f"{name} {version(name)}" for name in ("litellm", "genai-prices")]
    models = sorted((from_genai_prices() | from_litellm()).items())
    rows = ",\n".join(f"{json.dumps(name)}: {json.dumps(entry)}" for name, entry in models)
    text = f'{{"sources": {json.dumps(sources)}, "models": {{\n{rows}\n}}}}\n'
    TARGET.write_text(text, encoding="utf-8")
