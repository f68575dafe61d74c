"""Making a review board, and writing it."""

import json
import os
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from sennit.core.errors import InputError
from sennit.core.types.filters import Scope
from sennit.core.types.study import Board
from sennit.home import Home
from sennit.models.regions import may_send
from sennit.nodes.retrieve.behavior.topics import meaning_of
from sennit.nodes.shared.state import Plan
from sennit.stores.ledger.derived import chunks
from sennit.study.choosing import Item, on_canvas, weakest
from sennit.study.clusters import Tie, ties_between
from sennit.study.layout import canvas_of
from sennit.study.naming import chunks_of
from sennit.study.questions import ask
from sennit.text.terms import query_terms

NOTHING_TO_REVIEW = (
    "nothing is weak or due here, so there is no board; `sennit review` rates a note"
)


def make_board(
    home: Home,
    scope: Scope,
    now: datetime,
    *,
    out: Path | None,
    topic: Plan | None,
    canvas: str | None,
    limit: int,
) -> Board:
    """`topic` is the plan of a search for it."""
    if out:
        _check(out)  # Before the LLM is paid.
    graph, terms, meaning = home.knowledge.backend, {}, None
    if topic:
        if not (terms := dict.fromkeys(query_terms(topic.text), 1.0)):
            raise InputError(f"the topic {topic.text[:200]!r} has no word to look for")
        meaning = meaning_of(home.catalog, home.models, topic, topic.text)
    with home.behavior.history(scope.groups[0]) as history, home.catalog.read() as db:
        among = on_canvas(graph, history, scope, chunks_of(db, scope, canvas)) if canvas else None
        items = weakest(
            db, history, scope, now, topic=terms, meaning=meaning, among=among, limit=limit
        )
        has_graph = chunks.exist(db, scope.groups)
    if not items:
        return Board(None, [], {"nodes": [], "edges": []}, [NOTHING_TO_REVIEW])
    ties: list[Tie] = []
    clusters = [[place] for place in range(len(items))]
    if has_graph:
        ties, clusters = ties_between(graph, scope, items)
    items, warnings = _with_questions(home, scope, items)
    drawn = canvas_of(items, ties, clusters, home.settings.study.board_colors, out)
    if out:
        _write(out, json.dumps(drawn, ensure_ascii=False, indent="\t"))
    return Board(str(out) if out else None, [item.card for item in items], drawn, warnings)


def _with_questions(home: Home, scope: Scope, items: list[Item]) -> tuple[list[Item], list[str]]:
    if not (chat := home.models.chat):
        return items, []
    if not may_send(home.settings, scope.groups, chat.id):
        return items, [f"there are no questions: this group's region does not allow {chat.id}"]
    questions, warnings = ask(chat, [item.card for item in items])
    cards = (replace(item.card, question=questions.get(n)) for n, item in enumerate(items))
    return [replace(item, card=card) for item, card in zip(items, cards, strict=True)], warnings


def _check(out: Path) -> None:
    if out.suffix != ".canvas" or "\0" in str(out):
        raise InputError(f"{out.name!r} is no name for a board: end it with .canvas")
    if os.path.lexists(out):
        raise InputError(f"{out} exists, and a board never replaces a file: choose another name")
    if not out.parent.is_dir():
        raise InputError(f"there is no folder {out.parent}: make it, or choose another")


def _write(out: Path, text: str) -> None:
    try:
        file = out.open("x", encoding="utf-8")
    except OSError as error:
        raise InputError(f"cannot write {out}: {error.strerror}") from None
    try:
        with file:
            file.write(text)
    except OSError as error:
        out.unlink()
        raise InputError(f"cannot write {out}: {error.strerror}") from None
