"""What a repository's configuration says about running its model."""

import re
from dataclasses import dataclass
from typing import Any

from sennit.models.hub import Repo

DEFAULT_MAX_TOKENS = 512
# Attention's memory grows with the square of this; longer text goes in windows.
MAX_TOKENS_CEILING = 2048
POSITIONS_AFTER_PADDING = ("roberta", "xlm-roberta", "mpnet", "camembert")
POOLING_FLAGS = {
    "pooling_mode_cls_token": "cls",
    "pooling_mode_mean_tokens": "mean",
    "pooling_mode_max_tokens": "max",
    "pooling_mode_mean_sqrt_len_tokens": "mean",
    "pooling_mode_weightedmean_tokens": "weightedmean",
    "pooling_mode_lasttoken": "lasttoken",
}
# Models whose prefixes are given in their model card alone.
KNOWN_PREFIXES = (
    (re.compile(r"\be5-(small|base|large)(?!.*instruct)"), "query: ", "passage: "),
    (re.compile(r"\bnomic-embed-text"), "search_query: ", "search_document: "),
)


@dataclass(frozen=True, slots=True)
class Recipe:
    max_tokens: int
    pooling: str | None
    """None where it takes sentence-transformers to get from token states to a vector."""
    query_prefix: str
    passage_prefix: str
    lowercase: bool


def read_recipe(repo: Repo) -> Recipe:
    settings = repo.read_json("sentence_bert_config.json")
    query_prefix, passage_prefix = _prefixes(repo)
    return Recipe(
        max_tokens=min(settings.get("max_seq_length") or _input_limit(repo), MAX_TOKENS_CEILING),
        pooling=_pooling(repo, prefixed=bool(query_prefix or passage_prefix)),
        query_prefix=query_prefix,
        passage_prefix=passage_prefix,
        lowercase=bool(settings.get("do_lower_case")),
    )


def first_position(config: dict[str, Any]) -> int:
    """RoBERTa and its kin number their positions from just past the padding token."""
    shifted = config.get("model_type") in POSITIONS_AFTER_PADDING
    return int(config.get("pad_token_id", 1)) + 1 if shifted else 0


def known_prefixes(model: str) -> tuple[str, str]:
    """What goes before a query, and before a passage."""
    for pattern, query, passage in KNOWN_PREFIXES:
        if pattern.search(model.lower()):
            return query, passage
    return "", ""


def _input_limit(repo: Repo) -> int:
    config = repo.read_json("config.json")
    positions = config.get("max_position_embeddings", DEFAULT_MAX_TOKENS) - first_position(config)
    stated = repo.read_json("tokenizer_config.json").get("model_max_length") or positions
    return int(min(positions, stated))


def _pooling(repo: Repo, *, prefixed: bool) -> str | None:
    paths = {
        module["type"].rpartition(".")[2]: module["path"]
        for module in repo.read_json("modules.json")
    }
    if paths.keys() - {"Transformer", "Pooling", "Normalize"}:
        return None
    config = repo.read_json(f"{paths.get('Pooling', '1_Pooling')}/config.json")
    flagged = [mode for flag, mode in POOLING_FLAGS.items() if config.get(flag)]
    stated = config.get("pooling_mode") or flagged or "mean"
    mode = stated if isinstance(stated, str) else "+".join(stated)
    skips_prefix = prefixed and not config.get("include_prompt", True)
    supported = mode in ("cls", "mean", "max", "lasttoken") and not skips_prefix
    return mode if supported else None


def _prefixes(repo: Repo) -> tuple[str, str]:
    config = repo.read_json("config_sentence_transformers.json")
    prompts = config.get("prompts") or {}
    if not any(prompts.values()):
        return known_prefixes(repo.name if repo.on_hub else repo.folder.name)
    default = prompts.get(config.get("default_prompt_name"), "")
    passage = prompts.get("document") or prompts.get("passage") or prompts.get("corpus")
    return prompts.get("query") or default, passage or default
