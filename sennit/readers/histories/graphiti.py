"""Graphiti's `EntityEdge`s, with the `EntityNode`s that name their ends."""

from collections.abc import Iterator, Mapping
from datetime import UTC

from sennit.core.errors import InputError
from sennit.readers.histories.turns import Record
from sennit.readers.shared.values import Item, id_field, names_field, time_field

_NO_GROUP = frozenset({"_", "\\_"})
"""What Graphiti calls its default group on FalkorDB. Elsewhere it is empty."""


def is_edge(item: Item) -> bool:
    return {"uuid", "name", "fact"} <= item.keys()


def is_node(item: Item) -> bool:
    return {"uuid", "name", "group_id"} <= item.keys() and "fact" not in item


def records(edge: Item, nodes: Mapping[str, Item]) -> Iterator[Record]:
    if not (name := id_field(edge, "uuid")):
        raise InputError("field 'uuid' is empty")
    begins = time_field(edge, UTC, "valid_at")
    # An edge that was contradicted at an unknown time has only the moment at which that was seen.
    ends = time_field(edge, UTC, "invalid_at", "expired_at")
    record = {
        "id": f"graphiti:{name}",
        "group": None if edge.get("group_id") in _NO_GROUP else edge.get("group_id"),
        "predicate": edge["name"],
        "sentence": edge["fact"],
        "valid_at": begins,
        "invalid_at": max(begins, ends) if begins and ends else ends,
        "metadata": {**(edge.get("attributes") or {}), "created_at": edge.get("created_at")},
    }
    for role, end in (("subject", "source"), ("object", "target")):
        key = edge.get(f"{end}_node_uuid") or f"{end} of {name}"
        node = nodes.get(key, {})
        record[role] = node.get("name") or edge.get(f"{end}_node_name") or key
        labels = [label for label in names_field(node, "labels") if label != "Entity"]
        record[f"{role}_label"] = labels[0] if labels else None
    yield record
