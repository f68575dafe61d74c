"""Measuring on a labelled set, and fitting the weights to one."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Self

from sennit.client.base import threaded
from sennit.client.searching import Searching
from sennit.client.writing import Writing
from sennit.core.errors import InputError
from sennit.core.types.reports import Progress
from sennit.evaluation import tuned_file
from sennit.evaluation.datasets import Dataset, Origin, Split, load_dataset
from sennit.evaluation.feedback import given_feedback
from sennit.evaluation.own_sets.making import make_set
from sennit.evaluation.own_sets.notes import notes_on, still_stored
from sennit.evaluation.report import Report
from sennit.evaluation.runner import evaluate
from sennit.evaluation.searches import BASELINES, answerer, scorer, separate_home, without_behavior
from sennit.evaluation.tuning import Search, Tuning, tune


class Evaluating(Writing, Searching):
    def evaluate(
        self,
        folder: str | os.PathLike[str] | None = None,
        configurations: Mapping[str, Mapping[str, Any]] | None = None,
        *,
        from_home: bool = False,
        labels: Origin | None = None,
        size: int = 100,
        group: str | Sequence[str] | None = None,
        ks: Sequence[int] = (1, 5, 10, 20),
        split: Split = "all",
        progress: Progress | None = None,
    ) -> Report:
        """Measure named sets of search options, side by side, on a folder in BEIR's layout.

        Its corpus is indexed apart from the user's data, under `eval/` in the home, and kept.

        `from_home` first makes a set of up to `size` queries from the groups' own data, and saves
        it in `folder` or under `eval/`. Its `labels` come from `feedback`, an `llm` or `rules`: by
        default the first that can be had. Such a set is searched in this home, and by plain
        keywords and plain vectors too.
        """
        configurations = configurations or {"default": {}}
        for name, options in configurations.items():
            try:
                self.settings.search_options(options)
            except InputError as error:
                raise InputError(f"configuration {name!r}: {error}") from None
        place, groups = None if folder is None else Path(folder).expanduser(), self._groups(group)
        warnings: Sequence[str] = ()
        if from_home:
            with self._untraced():
                made = make_set(self._home, groups, place, labels, size, progress or _silently)
            place, warnings = made.folder, made.warnings
        elif place is None:
            raise InputError("name a labelled set, or make one with from_home=True")
        saved = load_dataset(place).split(split)
        if saved.origin is None:
            with self._indexed(saved, progress) as memory:
                return memory._measured(saved, configurations, ks, progress)
        columns = {
            name: {**options, "stores": without_behavior(self._stores(options))}
            for name, options in {**configurations, **BASELINES, **configurations}.items()
        }
        dataset = still_stored(self._home.ledger, saved, self.settings.group)
        report = self._measured(dataset, columns, ks, progress)
        notes = [*notes_on(saved.origin, saved, dataset), *warnings]
        return replace(report, notes=notes, origin=saved.origin, folder=place)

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
            if dataset.origin == "rules":
                raise InputError(
                    "rule-made queries would mislead tuning: give feedback, or set `llm`"
                )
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
        return scorer(self.search, self._stores({}))

    def _stores(self, options: Mapping[str, Any]) -> Sequence[str]:
        chosen = self.settings.search_options(options).stores
        return chosen or ("documents", "graph", *self._retrievers)

    def _measured(
        self,
        dataset: Dataset,
        configurations: Mapping[str, Mapping[str, Any]],
        ks: Sequence[int],
        progress: Progress | None,
    ) -> Report:
        searches = {
            name: answerer(self._home, self.search, {"k": max(ks, default=1), **options})
            for name, options in configurations.items()
        }
        return evaluate(dataset, searches, ks, partial(progress or _silently, "Searching"))

    @contextmanager
    def _indexed(self, dataset: Dataset, progress: Progress | None) -> Iterator[Self]:
        if dataset.origin:
            yield self
            return
        corpus = dataset.corpus.resolve()
        folder, settings = separate_home(self._home, corpus)
        with type(self)(folder, **settings) as memory:
            memory.index(corpus, progress=progress)
            yield memory


def _silently(step: str, done: int, total: int) -> None:
    pass
