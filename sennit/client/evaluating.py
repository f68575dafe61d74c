"""Measuring on a labelled set, and fitting the weights to one."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Self

from sennit.client.base import threaded
from sennit.client.searching import Searching
from sennit.client.writing import Writing
from sennit.core.config.options import DEFAULT_GROUP
from sennit.core.config.weights import Weights
from sennit.core.errors import InputError
from sennit.core.ids import digest
from sennit.core.types.reports import Progress
from sennit.evaluation import tuned_file
from sennit.evaluation.datasets import Dataset, Query, Split, load_dataset
from sennit.evaluation.feedback import labelled
from sennit.evaluation.fitting import Scored
from sennit.evaluation.report import Report
from sennit.evaluation.runner import Answer, evaluate
from sennit.evaluation.tuning import Search, Tuning, flat, nested, tune
from sennit.stores.ledger import events, sources

_OWN_DATA = {"ledger_url", "documents_url", "graph_url", "group"}
"""Settings that point at the user's data, which an evaluation must not touch."""


class Evaluating(Writing, Searching):
    def evaluate(
        self,
        folder: str | os.PathLike[str],
        configurations: Mapping[str, Mapping[str, Any]] | None = None,
        *,
        ks: Sequence[int] = (1, 5, 10, 20),
        split: Split = "all",
        progress: Progress | None = None,
    ) -> Report:
        """Measure named sets of search options, side by side, on a folder in BEIR's layout.

        The set is indexed apart from the user's data, under `eval/` in the home, and kept.
        """
        dataset = load_dataset(Path(folder)).split(split)
        configurations = configurations or {"default": {}}
        for name, options in configurations.items():
            try:
                self.settings.search_options(options)
            except InputError as error:
                raise InputError(f"configuration {name!r}: {error}") from None
        with self._indexed(dataset, progress) as memory:
            searches = {
                name: memory._answerer({"k": max(ks, default=1), **o})
                for name, o in configurations.items()
            }
            report = partial(progress, "Searching") if progress else None
            return evaluate(dataset, searches, ks, report)

    def tune(
        self,
        folder: str | os.PathLike[str] | None = None,
        *,
        from_feedback: bool = False,
        split: Split = "all",
        group: str | Sequence[str] | None = None,
        progress: Progress | None = None,
    ) -> Tuning:
        """Fit the ranking weights to a labelled set, or to the feedback that was given here.

        They are saved, and used from then on, only if the gain holds on held-out queries.
        """
        if (folder is not None) == from_feedback:
            raise InputError("tune on a labelled set or from feedback: give one of the two")
        weights, fixed = self.settings.weights, self._own_weights()
        if folder is None:
            tuning = tune(self._feedback(group), self._scorer(), weights, fixed, progress)
        else:
            dataset = load_dataset(Path(folder)).split(split)
            with self._indexed(dataset, progress) as memory:
                tuning = tune(dataset.queries, memory._scorer(), weights, fixed, progress)
        if tuning.saved:
            tuned_file.save(self.home, {name: new for name, (_, new) in tuning.weights.items()})
            self._adopt(fixed)
        return tuning

    def undo_tuning(self) -> bool:
        """Go back to the weights before the last saved tuning. False if there was none."""
        fixed = self._own_weights()
        undone = tuned_file.undo(self.home)
        self._adopt(fixed)
        return undone

    aevaluate = threaded(evaluate)
    atune = threaded(tune)
    aundo_tuning = threaded(undo_tuning)

    def _own_weights(self) -> dict[str, float]:
        """Those that the user has set. They override tuned ones, so fitting them would mislead."""
        tuned = tuned_file.read(self.home)
        given = flat(self.settings.weights.model_dump(exclude_unset=True))
        return {name: weight for name, weight in given.items() if tuned.get(name) != weight}

    def _adopt(self, own: Mapping[str, float]) -> None:
        weights = Weights.model_validate(nested({**tuned_file.read(self.home), **own}))
        self._home.settings = self.settings.model_copy(update={"weights": weights})

    def _feedback(self, group: str | Sequence[str] | None) -> list[Query]:
        kept = []
        with self._home.ledger.read() as db:
            for name in dict.fromkeys(self._groups(group)):
                log = events.load(db, name)
                stored = sources.entries(db, name, {event.source for event in log if event.source})
                kept += [event for event in log if event.source in stored]
        return labelled(kept)

    def _scorer(self) -> Search:
        # The behavior store would hand back the very feedback that is being predicted.
        every = self.settings.stores or ("documents", "graph", *self._retrievers)
        if not (stores := [name for name in every if name != "behavior"]):
            raise InputError("tuning leaves the behavior store out: add another to `stores`")

        def search(query: Query, changes: Mapping[str, float], k: int) -> list[Scored]:
            options = {"k": k, "stores": stores, "weights": nested(changes), "cache": False}
            result = self.search(query.text, group=query.group, **options)
            traced = result.trace["hits"]
            return [Scored(hit.source, traced[hit.id]["signals"]) for hit in result.hits]

        return search

    @contextmanager
    def _indexed(self, dataset: Dataset, progress: Progress | None) -> Iterator[Self]:
        """A client whose home holds the set's corpus, with this one's models and weights."""
        home, corpus = self._home, dataset.corpus.resolve()
        home.refresh()
        embedder = home.vector_sets.wanted or home.vector_sets.default().name
        key = digest(corpus, embedder, self.settings.chunking, self.settings.llm, size=4)
        settings: dict[str, Any] = self.settings.model_dump(exclude_unset=True)
        settings |= dict.fromkeys(_OWN_DATA, "") | {"group": DEFAULT_GROUP, "embedder": embedder}
        with type(self)(self.home / "eval" / f"{corpus.parent.name}-{key}", **settings) as memory:
            memory.index(corpus, progress=progress)
            yield memory

    def _answerer(self, options: Mapping[str, Any]) -> Callable[[Query], Answer]:
        def answer(query: Query) -> Answer:
            self._home.models.query_vectors.clear()  # Or only the first configuration pays.
            result = self.search(query.text, **{**options, "group": query.group, "cache": False})
            return Answer([hit.source for hit in result.hits], result.tokens, result.warnings)

        return answer
