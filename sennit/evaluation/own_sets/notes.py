"""What a saved set can still tell of its home."""

from collections.abc import Sequence
from dataclasses import replace

from sennit.core.errors import InputError
from sennit.evaluation.datasets import ORIGINS, Dataset, Origin
from sennit.stores.ledger import Ledger, sources

_CAUTIONS: dict[Origin, str] = {
    "feedback": "You could only mark what was shown, which favours the settings you searched with.",
    "llm": "Another passage may answer as well, and counts as a miss.",
    "rules": "They favour keywords over vectors, and only large differences mean anything.",
}


def still_stored(ledger: Ledger, dataset: Dataset, groups: Sequence[str]) -> Dataset:
    """Without the sources that have left the home, which no search could find. `groups` are for
    a query that names none."""
    queries = []
    with ledger.read() as db:
        for query in dataset.queries:
            asked = [query.group] if query.group else groups
            held = {name for group in asked for name in sources.entries(db, group, query.gold)}
            if held:
                queries.append(
                    replace(query, gold={s: g for s, g in query.gold.items() if s in held})
                )
    if dataset.queries and not queries:
        raise InputError("this home holds none of the set's sources: use the home it was made from")
    return replace(dataset, queries=tuple(queries))


def notes_on(origin: Origin, saved: Dataset, measured: Dataset) -> list[str]:
    gone = len(saved.queries) - len(measured.queries)
    return [
        f"Labels: {ORIGINS[origin]}. {_CAUTIONS[origin]}",
        f"The set is in {saved.corpus.parent}. Edit it, and measure it with `sennit eval DIR`.",
        *([f"Left out, as their sources are no longer stored: {gone} queries."] if gone else []),
    ]
