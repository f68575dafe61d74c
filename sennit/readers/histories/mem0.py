"""What mem0's `get_all()` returns, in the library and on the platform."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time

from sennit.core.errors import InputError
from sennit.readers.histories.turns import Record, users_group
from sennit.readers.shared.values import Item, id_field, name_field

_SIGNS = ("hash", "user_id", "agent_id", "run_id")
_KEPT = ("user_id", "agent_id", "app_id", "run_id", "updated_at")


def is_memory(item: Item) -> bool:
    return "memory" in item and "id" in item and any(key in item for key in _SIGNS)


def records(item: Item) -> Iterator[Record]:
    if not (name := id_field(item, "id")):
        raise InputError("field 'id' is empty")
    if item["memory"] is None:
        raise InputError("field 'memory' is empty")
    record = {
        "id": f"mem0:{name}",
        "group": users_group(item),
        "text": item["memory"],
        "time": item.get("created_at"),
        "speaker": name_field(item, "actor_id", "role", "attributed_to"),
        "tags": item.get("categories"),
        "metadata": {**(item.get("metadata") or {}), **{k: item[k] for k in _KEPT if item.get(k)}},
    }
    if last_day := item.get("expiration_date"):
        record["expires"] = datetime.combine(date.fromisoformat(last_day[:10]), time.max, UTC)
    yield record
