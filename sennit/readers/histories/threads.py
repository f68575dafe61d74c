"""LangGraph's threads. A message has no time of its own, so it gets that of the first checkpoint
that holds it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC
from typing import Any

from sennit.core.ids import digest
from sennit.readers.chats import is_message, read_turns
from sennit.readers.histories.turns import Record, branch, conversation, users_group
from sennit.readers.shared.values import Item, id_field, name_field

MESSAGES = "messages"


@dataclass(frozen=True, slots=True)
class Checkpoint:
    id: str
    """Later ones sort later."""
    parent: str | None
    time: object
    values: Item
    metadata: Item
    writes: Sequence[Any] = ()
    """What the next step wrote to `messages`. A `DeltaChannel` keeps nothing else."""


def thread_turns(
    thread: str, parents: Mapping[str, str | None], load: Callable[[str], Checkpoint]
) -> Iterator[Record]:
    """Those of the branch that leads to the latest checkpoint, even if they were later trimmed."""
    turns: dict[str, Record] = {}
    metadata: dict[str, Any] = {}
    written: Sequence[Any] = ()
    appended: Counter[str] = Counter()
    for checkpoint in map(load, branch(parents, max(parents))):
        held = _messages(checkpoint.values)
        for turn in _turns(held, Counter()) if held else _turns(_flat(written), appended):
            first = turns.get(turn["id"], {}).get("time")
            turns[turn["id"]] = turn | {"time": turn["time"] or first or checkpoint.time}
        written = checkpoint.writes
        metadata |= checkpoint.metadata
    owner = {"group": name_field(metadata, "group") or users_group(metadata)}
    title = name_field(metadata, "title", "thread_name")
    return conversation(thread, title, None, (turn | owner for turn in turns.values()))


def is_state(item: Item) -> bool:
    """Of a LangGraph server: a thread, or one entry of a thread's history."""
    return {"values", "created_at"} <= item.keys() and _thread_of(item) is not None


def records(states: Iterable[Item]) -> Iterator[Record]:
    threads: dict[str, dict[str, Checkpoint]] = {}
    for state in states:
        place, above = state.get("checkpoint") or {}, state.get("parent_checkpoint") or {}
        if not place.get("checkpoint_ns"):
            name, values = place.get("checkpoint_id") or "", state["values"] or {}
            threads.setdefault(str(_thread_of(state)), {})[name] = Checkpoint(
                name,
                above.get("checkpoint_id"),
                state["created_at"],
                values if isinstance(values, Mapping) else {MESSAGES: values},
                state.get("metadata") or {},
            )
    for thread, held in threads.items():
        yield from thread_turns(thread, {c.id: c.parent for c in held.values()}, held.__getitem__)


def _thread_of(state: Item) -> str | None:
    place = state.get("checkpoint")
    return id_field(place if isinstance(place, Mapping) else state, "thread_id")


def _messages(values: Item) -> Sequence[Any]:
    """The channel `messages`, or else the first that holds any."""
    channels = (values[name] for name in sorted(values, key=lambda name: name != MESSAGES))
    return next((c for c in channels if isinstance(c, list) and any(map(is_message, c))), ())


def _flat(writes: Sequence[Any]) -> list[Any]:
    return [
        message for write in writes for message in (write if isinstance(write, list) else [write])
    ]


def _turns(messages: Iterable[Any], repeats: Counter[str]) -> Iterator[Record]:
    """A message with no id is known by its words, and by how often they came before."""
    for message in messages:
        if not is_message(message) or _is_summary(message):
            continue
        for block, _ in read_turns(message, 0, UTC):
            name = block.id
            if name in {"0", "0-tool"}:
                repeats[words := digest(block.speaker, block.text, size=6)] += 1
                name = f"{words}-{repeats[words]}"
            yield {"id": name, "speaker": block.speaker, "text": block.text, "time": block.time}


def _is_summary(message: Any) -> bool:
    """LangChain writes its summary of trimmed messages as if the user had said it."""
    fields = message if isinstance(message, Mapping) else getattr(message, "__dict__", {})
    return (fields.get("additional_kwargs") or {}).get("lc_source") == "summarization"
