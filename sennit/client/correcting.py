"""Correcting and forgetting what is stored."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Unpack

from sqlalchemy import Connection

from sennit.client.base import Base, threaded
from sennit.client.browsing import Filtering, filter_scope, source_info
from sennit.core.errors import InputError, ModelError, NotFoundError, StoreError
from sennit.core.types.filters import Scope
from sennit.core.types.reports import ForgetReport, IndexReport, Progress
from sennit.graph.writing import index
from sennit.indexing.run import Run
from sennit.indexing.upkeep import forgetting, selection, turns, updating
from sennit.indexing.upkeep.selection import Selection
from sennit.indexing.upkeep.updating import Changes
from sennit.stores.ledger import queue
from sennit.stores.ledger.derived import chunks

Choice = Callable[[Connection], Selection]


class Correcting(Base):
    def update(
        self,
        source: str,
        *,
        group: str | None = None,
        progress: Progress | None = None,
        **changes: Unpack[Changes],
    ) -> IndexReport:
        """Change the `text`, `title`, `tags`, `metadata`, `speaker`, `time` or `expires` of a
        source that was added, or of the one behind a hit's id. The rest stays as it is."""
        chosen, given = self._group(group), updating.check(changes, self._home.zone)
        _check_names([source])
        return self._write(
            lambda run: updating.update(run, chosen, source, changes, given), progress=progress
        )

    def forget(
        self,
        *sources: str,
        group: str | None = None,
        filter: Filtering | None = None,  # noqa: A002
        all: bool = False,  # noqa: A002
        dry_run: bool = False,
        purge: bool = False,
        progress: Progress | None = None,
    ) -> ForgetReport:
        """Erase sources, parents, files, folders or the turns of hits; what a `filter` matches; or
        with `all` the group. A user's turn takes the assistant's reply along.

        `dry_run` only reports what would go. `purge` also erases what edits and syncs left behind.
        """
        asked = bool(sources) + (filter is not None) + bool(all)
        if asked > 1 or not (asked or purge):
            raise InputError(
                "name the sources to forget, give a filter, or ask for all of the group"
            )
        _check_names(sources)
        home, chosen, report = self._home, self._group(group), ForgetReport()
        choose: Choice = partial(selection.by_names, group=chosen, names=sources)
        if all:
            choose = partial(selection.of_group, group=chosen)
        elif filter is not None:
            if (scope := filter_scope(filter, (chosen,), home.zone)) == Scope((chosen,)):
                raise InputError("the filter is empty: to forget the whole group, ask for `all`")
            choose = partial(selection.by_scope, scope=scope)
        if dry_run:
            home.refresh()
            run = home.new_run()
            _find_echoes(run, _plan(run, choose, report), report)
            report.forgotten = [
                s for s in report.forgotten if (chosen, s.source) not in home.withheld
            ]
            report.echoes = [e for e in report.echoes if (chosen, e.source) not in home.withheld]
            return report
        with self._writer(progress) as run:
            run.needs_graph, run.report = True, report
            if filter is not None:
                _catch_up(run, chosen)
            owed = _vectors_owed(run)
            plans: list[Selection] = []
            index(run, lambda run: plans.extend(_forget(run, choose, report, purge)), "no_models")
            # A reply is embedded with its question, so forgetting one changes the other.
            if not run.failure and not owed and _vectors_owed(run):
                index(run, lambda run: None)
                if isinstance(run.failure, ModelError):
                    report.warnings.append(str(run.failure))
                    run.failure = None
            for made in plans:
                _find_echoes(run, made, report)
        home.models.query_vectors.clear()
        home.refresh()
        return report

    aupdate = threaded(update)
    aforget = threaded(forget)


def _check_names(names: Sequence[object]) -> None:
    if any(not isinstance(name, str) or not name.strip("/") for name in names):
        raise InputError("name each source as a hit prints it, such as 'notes/a.md'")


def _catch_up(run: Run, group: str) -> None:
    """A filter reads the chunks, which a writer that was killed may not have made."""
    with run.ledger.read() as db:
        behind = queue.has_unchunked(db, [group])
    if behind:
        index(run, lambda run: None, "quick")


def _forget(run: Run, choose: Choice, report: ForgetReport, purge: bool) -> list[Selection]:
    try:
        chosen = _plan(run, choose, report)
    except NotFoundError as error:
        run.fail_later(error)  # The other steps may still finish what an earlier run left.
        return []
    with run.ledger.write() as db:
        forgetting.forget(db, chosen)
        if purge:
            queue.request(db, queue.PURGE)
    return [chosen]


def _plan(run: Run, choose: Choice, report: ForgetReport) -> Selection:
    with run.ledger.snapshot() as db:
        chosen = choose(db)
    report.forgotten = [source_info(chosen.bodies[name]) for name in chosen.entries]
    for name, numbers in chosen.turns.items():
        log = chosen.bodies[name]
        for turn in (log.blocks[number] for number in sorted(numbers)):
            alone = replace(log, blocks=(turn,), time=turn.time or log.time)
            report.forgotten.append(source_info(alone))
    report.removed, report.updated = len(chosen.entries), len(chosen.turns)
    return chosen


def _find_echoes(run: Run, chosen: Selection, report: ForgetReport) -> None:
    """Afterwards, since a chat log that loses a turn is cut into new chunks, with new ids."""
    with run.ledger.read() as db:
        try:
            if chunks.exist(db, [chosen.group]) and not chosen.everything:
                report.echoes = turns.echoes(db, run.documents, chosen.group, chosen.said)
        except StoreError as error:
            report.warnings.append(f"other turns were not searched for the same words: {error}")


def _vectors_owed(run: Run) -> bool:
    with run.ledger.read() as db:
        return any(step.startswith(queue.EMBED) for step in queue.sizes(db))
