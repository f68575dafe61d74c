"""A checkpointer's threads, as records."""

from collections.abc import Iterable, Iterator
from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver, CheckpointTuple

from sennit.readers.histories.threads import MESSAGES, Checkpoint, thread_turns


def thread_records(
    checkpointer: BaseCheckpointSaver[Any], threads: Iterable[str] | None = None
) -> Iterator[dict[str, Any]]:
    """The turns of these threads, or of all, for `Sennit.add`. Adding them again doubles nothing.

    A thread whose metadata has a `group` or a `user_id` goes to that group.
    """
    if threads is None:
        threads = (found.config["configurable"]["thread_id"] for found in checkpointer.list(None))
    for thread in list(dict.fromkeys([threads] if isinstance(threads, str) else threads)):
        saved = checkpointer.list({"configurable": {"thread_id": thread, "checkpoint_ns": ""}})
        if held := {c.id: c for c in map(_checkpoint, saved)}:
            parents = {name: checkpoint.parent for name, checkpoint in held.items()}
            yield from thread_turns(str(thread), parents, held.__getitem__)


def _checkpoint(saved: CheckpointTuple) -> Checkpoint:
    state, above = saved.checkpoint, saved.parent_config
    return Checkpoint(
        state["id"],
        above["configurable"]["checkpoint_id"] if above else None,
        state["ts"],
        state["channel_values"],
        saved.metadata,
        [value for _, channel, value in saved.pending_writes or () if channel == MESSAGES],
    )
