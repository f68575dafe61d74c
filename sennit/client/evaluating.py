"""Measuring on a labelled set, and fitting the weights to one."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Self

from sennit.client.base import threaded
from sennit.client.searching import Searching
from sennit.client.writing import Writing
from sennit.core.errors import InputError
from sennit.core.types.reports import Progress
from sennit.evaluation import tuned_file
from sennit.evaluation.datasets import Dataset, Split, load_dataset
from sennit.evaluation.feedback import given_feedback
from sennit.evaluation.report import Report
from sennit.evaluation.runner import evaluate
from sennit.evaluation.searches import answerer, scorer, separate_home
from sennit.evaluation.tuning import Search, Tuning, tune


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
                name: answerer(memory._home, memory.search, {"k": max(ks, default=1), **o})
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
        weights, fixed = self.settings.weights, tuned_file.own_weights(self._home)
        if folder is None:
            queries = given_feedback(self._home.ledger, self._groups(group))
            tuning = tune(queries, self._scorer(), weights, fixed, progress)
        else:
            dataset = load_dataset(Path(folder)).split(split)
            with self._indexed(dataset, progress) as memory:
                tuning = tune(dataset.queries, memory._scorer(), weights, fixed, progress)
        if tuning.saved:
            tuned_file.save(self.home, {name: new for name, (_, new) in tuning.weights.items()})
            tuned_file.adopt(self._home, fixed)
        return tuning

    def undo_tuning(self) -> bool:
        """Go back to the weights before the last saved tuning. False if there was none."""
        fixed = tuned_file.own_weights(self._home)
        undone = tuned_file.undo(self.home)
        tuned_file.adopt(self._home, fixed)
        return undone

    aevaluate = threaded(evaluate)
    atune = threaded(tune)
    aundo_tuning = threaded(undo_tuning)

    def _scorer(self) -> Search:
        every = self.settings.stores or ("documents", "graph", *self._retrievers)
        return scorer(self.search, every)

    @contextmanager
    def _indexed(self, dataset: Dataset, progress: Progress | None) -> Iterator[Self]:
        corpus = dataset.corpus.resolve()
        folder, settings = separate_home(self._home, corpus)
        with type(self)(folder, **settings) as memory:
            memory.index(corpus, progress=progress)
            yield memory
