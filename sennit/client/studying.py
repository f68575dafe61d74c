"""Review boards, and notes that are alike."""

import os
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from sennit.client.base import Base, threaded
from sennit.core.errors import InputError
from sennit.core.fields import Moment
from sennit.core.types.filters import Scope
from sennit.core.types.study import Board, Similar
from sennit.graph.binding import planning
from sennit.nodes.plan.node import first_plan
from sennit.nodes.shared.state import BEHAVIOR
from sennit.stores.ledger import events
from sennit.text.times import parse_time

MAX_RESULTS = 200


class Studying(Base):
    def board(
        self,
        out: str | os.PathLike[str] | None = None,
        topic: str | None = None,
        *,
        from_canvas: str | os.PathLike[str] | None = None,
        limit: int = 30,
        at: Moment | None = None,
        group: str | None = None,
    ) -> Board:
        """Write what is weak or due to a new `.canvas` file; with no `out`, only return it.

        `topic` narrows it by words and meaning, and `from_canvas` to what is on that canvas.
        """
        from sennit.study.board import make_board

        zone, scope = self._home.zone, self._visible(group)
        now = datetime.now(zone) if at is None else parse_time(at, zone).astimezone(zone)
        plan, problems = None, list[str]()
        if topic and topic.strip():
            options = self.settings.search_options({"group": scope.groups, "stores": [BEHAVIOR]})
            with planning(self._home, last=True) as planner:
                plan, problems = first_plan(planner, topic, options, [BEHAVIOR])
        made = make_board(
            self._home,
            replace(scope, valid_at=now.timestamp()),
            now,
            out=None if out is None else Path(out).expanduser().absolute(),
            topic=plan,
            canvas=None if from_canvas is None else os.fspath(from_canvas),
            limit=_count("limit", limit),
        )
        return replace(made, warnings=[*made.warnings, *problems])

    def similar(
        self, source: str | os.PathLike[str], *, k: int = 10, group: str | None = None
    ) -> list[Similar]:
        """The sources most like this one, in any language. Give its id, title or path. Given a
        definition's name, a `path:line` or a snippet of code, its near copies."""
        from sennit.study.similar import similar

        return similar(self._home, self._visible(group), os.fspath(source), _count("k", k))

    def has_reviews(self, *, group: str | Sequence[str] | None = None) -> bool:
        """Whether anything was reviewed, scored or queued."""
        with self._home.ledger.read() as db:
            return events.any_studied(db, self._groups(group))

    aboard = threaded(board)
    asimilar = threaded(similar)
    ahas_reviews = threaded(has_reviews)

    def _visible(self, group: str | None) -> Scope:
        self._home.refresh()
        return Scope((self._group(group),), withheld=self._home.withheld)


def _count(name: str, given: int) -> int:
    if not isinstance(given, int) or not 1 <= given <= MAX_RESULTS:
        raise InputError(f"{name} is {given!r}: give a number from 1 to {MAX_RESULTS}")
    return given
