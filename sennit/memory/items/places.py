"""Where an item lives. Each namespace is a group, so it has a group's walls: its own word counts,
its own graph, and no place in another group's search."""

import json
from collections.abc import Sequence

from sennit.core.config.options import MAX_GROUP_CHARS
from sennit.core.ids import digest
from sennit.indexing.intake import MAX_ID_CHARS
from sennit.stores.ledger.items import Place

_DIGESTED = "#"
"""Starts a name that stands for one which a group or a source cannot have."""


def group_of(namespace: Sequence[str]) -> str:
    name = f"store:{'.'.join(namespace)}"
    unambiguous = all(label and "." not in label for label in namespace)
    if unambiguous and name.isprintable() and len(name) <= MAX_GROUP_CHARS:
        return name
    return f"store{_DIGESTED}{digest(json.dumps(list(namespace)), size=16)}"


def place_of(namespace: Sequence[str], key: str) -> Place:
    usable = 0 < len(key) <= MAX_ID_CHARS and key.isprintable() and not key.startswith(_DIGESTED)
    return group_of(namespace), key if usable else f"{_DIGESTED}{digest(key, size=16)}"
