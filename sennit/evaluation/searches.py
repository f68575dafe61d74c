"""The searches that are measured and tuned, and the home in which they run."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from sennit.core.config.options import DEFAULT_GROUP
from sennit.core.errors import InputError
from sennit.core.ids import digest
from sennit.core.types.results import SearchResult
from sennit.evaluation.datasets import Query
from sennit.evaluation.fitting import Scored
from sennit.evaluation.runner import Answer
from sennit.evaluation.tuning import Search, nested
from sennit.home import Home
from sennit.nodes.shared.state import DOCUMENTS, LISTS

_OWN_DATA = {"ledger_url", "documents_url", "graph_url", "group"}
"""Settings that point at the user's data, which an evaluation must not touch."""
_PLAIN = {"profile": "fast", "stores": ["documents"], "expand": False, "fusion": "weighted"}
_NO_LIST = dict.fromkeys(LISTS[DOCUMENTS], 0)
BASELINES: dict[str, dict[str, Any]] = {
    "keywords": {**_PLAIN, "fusion_weights": {**_NO_LIST, "keywords": 1}},
    "vectors": {
        **_PLAIN,
        "fusion_weights": {**_NO_LIST, "vectors": 1},
        "weights": {"statements": 0},
    },
}


def separate_home(home: Home, corpus: Path) -> tuple[Path, dict[str, Any]]:
    """The folder and settings of a home for this corpus, with the user's models and weights."""
    home.refresh()
    embedder = home.vector_sets.wanted or home.vector_sets.default().name
    key = digest(corpus, embedder, home.settings.chunking, home.settings.llm, size=4)
    settings = home.settings.model_dump(exclude_unset=True) | dict.fromkeys(_OWN_DATA, "")
    settings["models"] = list(home.models.objects.values())
    folder = home.path / "eval" / f"{corpus.parent.name}-{key}"
    return folder, settings | {"group": DEFAULT_GROUP, "embedder": embedder}


def answerer(
    home: Home, search: Callable[..., SearchResult], options: Mapping[str, Any]
) -> Callable[[Query], Answer]:
    def answer(query: Query) -> Answer:
        home.models.query_vectors.clear()  # Or only the first configuration pays.
        result = search(query.text, **{**options, **query.options, "cache": False})
        return Answer([hit.source for hit in result.hits], result.tokens, result.warnings)

    return answer


def without_behavior(stores: Sequence[str]) -> list[str]:
    """The behavior store would hand back the very feedback that is being predicted."""
    if not (rest := [name for name in stores if name != "behavior"]):
        raise InputError("this leaves the behavior store out: add another to `stores`")
    return rest


def scorer(search: Callable[..., SearchResult], every_store: Sequence[str]) -> Search:
    stores = without_behavior(every_store)

    def scored(query: Query, changes: Mapping[str, float], k: int) -> list[Scored]:
        options = {"k": k, "stores": stores, "weights": nested(changes), "cache": False}
        result = search(query.text, **query.options, **options)
        traced = result.trace["hits"]
        return [Scored(hit.source, traced[hit.id]["signals"]) for hit in result.hits]

    return scored
