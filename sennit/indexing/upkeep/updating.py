"""Correcting a stored source. What is not named stays as it is."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import tzinfo
from typing import Any, TypedDict

from sennit.core.errors import InputError, NotFoundError
from sennit.core.fields import Moment
from sennit.core.types.sources import Block, Source
from sennit.indexing import intake
from sennit.indexing.run import Run
from sennit.indexing.upkeep import turns
from sennit.readers.records import read_record
from sennit.stores.ledger import items, sources
from sennit.stores.ledger.derived import chunks
from sennit.stores.ledger.sources import ADDED
from sennit.text.speakers import ROLES


class Changes(TypedDict, total=False):
    """None clears a field."""

    text: str
    title: str | None
    tags: str | Sequence[str] | None
    """In place of all that it had."""
    metadata: Mapping[str, Any] | None
    """Only the keys that are given change, and None removes one."""
    speaker: str | None
    time: Moment | None
    expires: Moment | None


_OF_A_TURN = frozenset({"text", "speaker", "time"})


def check(changes: Mapping[str, Any], zone: tzinfo) -> Source:
    """The changes, read as `add` reads a record."""
    fields = ", ".join(Changes.__annotations__)
    if unknown := changes.keys() - Changes.__annotations__.keys():
        raise InputError(f"{min(unknown)!r} cannot be updated: choose from {fields}")
    if not changes:
        raise InputError(f"name what to change: {fields}")
    if "text" in changes and not (isinstance(text := changes["text"], str) and text.strip()):
        raise InputError("the new text is empty: give some, or forget the source")
    return read_record({"id": "changes", "text": "", **changes}, zone)


def update(run: Run, group: str, name: str, changes: Mapping[str, Any], given: Source) -> None:
    with run.ledger.write() as db:
        hit = None if sources.entries(db, group, [name]) else chunks.of_hit(db, [group], name)
        name = hit[0].source if hit else name
        if (entry := sources.entries(db, group, [name]).get(name)) is None:
            raise NotFoundError(
                f"there is no source {name!r} in group {group!r}; `sennit list` shows them"
            )
        old = sources.get(db, group, [name])[name]
        if entry.origin != ADDED:
            raise InputError(
                f"{name!r} comes from {old.path or 'another source'}, and the next index would "
                "undo the change: correct it there"
            )
        if items.get(db, [(group, name)], now=0):
            raise InputError(f"{name!r} is an item of LangGraph's store: `put` its new value there")
        shown = turns.shown(old, *hit) if hit and turns.is_chat_log(old) else set()
        new = _labelled(old, changes, given)
        if changes.keys() & _OF_A_TURN:
            new = _reworded(new, {0} if old.kind == "record" else shown, changes, given.blocks[0])
        if new == old:
            run.report.unchanged += 1
        else:
            intake.rewrite(db, entry, intake.grouped(new, group))
            run.report.updated += 1


def _labelled(old: Source, changes: Mapping[str, Any], given: Source) -> Source:
    fields = {name: getattr(given, name) for name in changes.keys() & {"title", "tags", "expires"}}
    if "metadata" in changes:
        merged = {} if changes["metadata"] is None else old.metadata | given.metadata
        cleared = {key for key, value in given.metadata.items() if value is None}
        fields["metadata"] = {key: value for key, value in merged.items() if key not in cleared}
    return replace(old, **fields)


def _reworded(old: Source, numbers: set[int], changes: Mapping[str, Any], given: Block) -> Source:
    if len(numbers) != 1:
        raise InputError(
            f"only a record, or one turn by its hit's id, has a text, speaker and time to change: "
            f"add {old.id!r} again, or search it with the grain `block` for a turn's id"
        )
    (number,) = numbers
    fields = {name: getattr(given, name) for name in changes.keys() & _OF_A_TURN}
    before = old.blocks[number]
    block = replace(before, **fields, links=given.links if "text" in fields else before.links)
    if old.kind == "record":
        block = replace(block, kind="turn" if block.speaker else "paragraph")
        people: tuple[str, ...] = (block.speaker,) if block.speaker else ()
        return replace(old, blocks=(block,), time=block.time, people=people)
    if not block.speaker:
        raise InputError("a turn of a chat log needs a speaker")
    named = block.speaker != before.speaker and block.speaker.lower() not in ROLES
    blocks = (*old.blocks[:number], block, *old.blocks[number + 1 :])
    speaking = {turn.speaker for turn in blocks}
    people = (*(p for p in old.people if p in speaking), *([block.speaker] if named else []))
    return replace(old, blocks=blocks, people=tuple(dict.fromkeys(people)))
