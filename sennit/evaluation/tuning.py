"""Cross-validated tuning: weights are fitted by replay, and judged by real searches."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from pydantic import ValidationError

from sennit.core.config.weights import Weights
from sennit.core.errors import InputError
from sennit.core.ids import digest
from sennit.core.types.plain import Plain
from sennit.core.types.reports import Progress
from sennit.evaluation.datasets import Query
from sennit.evaluation.fitting import CUT_OFF, FACTORS, Ranking, Scored, fit
from sennit.evaluation.metrics import ndcg
from sennit.evaluation.significance import bootstrap_interval, randomisation_test

FOLDS = 5
MIN_QUERIES = 10
DEPTH = 40
SIGNIFICANCE = 0.05

Search = Callable[[Query, Mapping[str, float], int], Sequence[Scored]]
"""The top hits for a query, with these weights changed."""


@dataclass(frozen=True, slots=True)
class Tuning(Plain):
    """`after` is measured on each query with weights that were fitted without it."""

    queries: int
    folds: int
    metric: str
    before: float
    after: float
    interval: tuple[float, float]
    """Of the gain, at 95%."""
    p_value: float
    weights: dict[str, tuple[float, float]]
    """Those that a fit on all the queries changes: the old value and the new."""
    saved: bool
    """Whether the gain held, so that the home now uses the new weights."""


def tune(
    queries: Sequence[Query],
    search: Search,
    weights: Weights,
    fixed: Collection[str] = (),
    progress: Progress | None = None,
) -> Tuning:
    folds = _folds(queries)
    report = progress or (lambda *_: None)
    current = {name: w for name, w in flat(weights.model_dump()).items() if name not in fixed}
    choices = {
        name: [f for f in FACTORS if _allowed(name, weight * f)] for name, weight in current.items()
    }

    def fitted(training: Sequence[Ranking]) -> dict[str, float]:
        return {name: round(current[name] * f, 4) for name, f in fit(training, choices).items()}

    def measured(query: Query, changes: Mapping[str, float]) -> float:
        return ndcg([hit.source for hit in search(query, changes, CUT_OFF)], query.gold, CUT_OFF)

    rankings = []
    for done, query in enumerate(queries, 1):
        rankings.append(Ranking(search(query, {}, DEPTH), query.gold))
        report("Searching", done, len(queries))
    by_fold = [
        fitted([ranking for ranking, f in zip(rankings, folds, strict=True) if f != fold])
        for fold in range(FOLDS)
    ]
    before, after = [], []
    for done, (query, fold) in enumerate(zip(queries, folds, strict=True), 1):
        before.append(measured(query, {}))
        after.append(measured(query, by_fold[fold]) if by_fold[fold] else before[-1])
        report("Checking", done, len(queries))
    interval, p_value = bootstrap_interval(before, after), randomisation_test(before, after)
    final = fitted(rankings)
    return Tuning(
        queries=len(queries),
        folds=FOLDS,
        metric=f"ndcg@{CUT_OFF}",
        before=fmean(before),
        after=fmean(after),
        interval=interval,
        p_value=p_value,
        weights={name: (current[name], weight) for name, weight in final.items()},
        saved=bool(final) and interval[0] > 0 and p_value < SIGNIFICANCE,
    )


def flat(weights: Mapping[str, Any], prefix: str = "") -> dict[str, float]:
    """By the names that signals have, such as `code.definition`."""
    found: dict[str, float] = {}
    for name, value in weights.items():
        if isinstance(value, Mapping):
            found |= flat(value, f"{prefix}{name}.")
        elif isinstance(value, float):
            found[prefix + name] = value
    return found


def nested(weights: Mapping[str, float]) -> dict[str, Any]:
    tables: dict[str, Any] = {}
    for name, weight in weights.items():
        *outer, last = name.split(".")
        table = tables
        for key in outer:
            table = table.setdefault(key, {})
        table[last] = weight
    return tables


def _allowed(name: str, weight: float) -> bool:
    try:
        Weights.model_validate(nested({name: weight}))
    except ValidationError:
        return False
    return True


def _folds(queries: Sequence[Query]) -> list[int]:
    """A query that is repeated stays in one fold."""
    keys = [digest(*query.text.casefold().split()) for query in queries]
    order = {key: place % FOLDS for place, key in enumerate(sorted(set(keys)))}
    if len(order) < MIN_QUERIES:
        raise InputError(
            f"tuning needs {MIN_QUERIES} different queries with a relevant source, and there are "
            f"{len(order)}: label more, or give more feedback"
        )
    return [order[key] for key in keys]
