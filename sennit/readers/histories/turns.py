"""What the exports of conversations have in common."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from sennit.core.config.options import group_of_user
from sennit.readers.shared.values import Item, name_field

Record = dict[str, Any]
"""As `Sennit.add` takes it."""


def branch(parents: Mapping[Any, Any], leaf: object) -> list[Any]:
    """From the root to this leaf. Editing a message, or asking again, leaves other branches."""
    path: dict[Any, None] = {}
    while leaf in parents and leaf not in path:
        path[leaf] = None
        leaf = parents[leaf]
    return list(reversed(path))


def conversation(
    name: str, title: object, began: object, turns: Iterable[Record]
) -> Iterator[Record]:
    """A record a turn. One without a time has that of the turn before it."""
    time = began
    for turn in turns:
        time = turn["time"] or time
        if text := turn["text"].strip():
            yield turn | {
                "id": f"{name}#{turn['id']}",
                "parent": name,
                "title": title,
                "time": time,
                "text": text,
            }


def users_group(item: Item) -> str | None:
    """The one that an agent's run reads for the same `user_id`."""
    user = name_field(item, "user_id")
    return group_of_user(user) if user else None
