"""JSON values and their fields, checked."""

import json
import math
import re
from collections.abc import Iterable, Mapping
from datetime import date, datetime, tzinfo
from typing import Any

from sennit.core.errors import InputError
from sennit.readers.shared.decoding import normalize, storable
from sennit.readers.shared.options import MAX_DEPTH
from sennit.text.times import parse_time

Item = Mapping[str, Any]

TOO_DEEP = f"nested more than {MAX_DEPTH} levels deep"
_LIST_SEPARATOR = re.compile(r"[,，;；、]")
_LARGEST_INTEGER = 2**63


def load_json(text: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text else ""
        raise InputError(f"not valid JSON ({error.msg}: {line}column {error.colno})") from None
    except RecursionError:
        raise InputError(TOO_DEEP) from None
    except ValueError:
        raise InputError("holds a number that is too long") from None


def plain(value: object, depth: int = 0) -> Any:
    """The nearest JSON value that every store accepts."""
    if depth > MAX_DEPTH:
        raise InputError(TOO_DEEP)
    if value is None or (isinstance(value, int) and abs(value) < _LARGEST_INTEGER):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Mapping):
        return {storable(str(key)): plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        items = sorted(value, key=str) if isinstance(value, set | frozenset) else value
        return [plain(item, depth + 1) for item in items]
    return storable(str(value))


def unique(names: Iterable[str | None]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for name in names if name))


def name_field(item: Item, *keys: str) -> str | None:
    """The first of these fields that is filled in, as a short text. A number will do."""
    for key in keys:
        if name := _as_name(item.get(key), key):
            return name
    return None


def id_field(item: Item, *keys: str) -> str | None:
    """Like `name_field`, but a text stays as it is, since its owner will ask for it so."""
    for key in keys:
        value = item.get(key)
        if isinstance(value, Mapping):  # As MongoDB exports it.
            value = value.get("$oid", value)
        if name := _as_name(value, key):
            return storable(value) if isinstance(value, str) else name
    return None


def names_field(item: Item, key: str) -> tuple[str, ...]:
    """A list of names or of objects that have one, or names with commas between."""
    value = item.get(key)
    if isinstance(value, str):
        value = _LIST_SEPARATOR.split(value)
    entries = value if isinstance(value, list | tuple | set) else [value]
    return unique(
        name_field(entry, "name", "displayName", "email", "id")
        if isinstance(entry, Mapping)
        else _as_name(entry, key)
        for entry in entries
    )


def time_field(item: Item, zone: tzinfo, *keys: str) -> datetime | None:
    for key in keys:
        if not _is_blank(value := item.get(key)):
            try:
                return parse_time(value, zone)
            except InputError as error:
                raise InputError(f"field {key!r}: {error}") from None
    return None


def objects_field(item: Item, key: str) -> list[Item]:
    value = item.get(key) or []
    if not isinstance(value, list | tuple) or not all(isinstance(v, Mapping) for v in value):
        raise InputError(f"field {key!r} must be a list of objects")
    return list(value)


def metadata_of(item: Item, known: frozenset[str]) -> dict[str, Any]:
    """The `metadata` field, over every other field that has no meaning of its own."""
    given = item.get("metadata") or {}
    if not isinstance(given, Mapping):
        raise InputError("field 'metadata' must be an object")
    extra = {key: value for key, value in item.items() if key not in known and key != "metadata"}
    return dict(plain({**extra, **given}))


def _is_blank(value: object) -> bool:
    """A data frame fills its empty cells with NaN."""
    if isinstance(value, float):
        return math.isnan(value)
    return value is None or (isinstance(value, str) and not value.strip())


def _as_name(value: object, key: str) -> str:
    if _is_blank(value):
        return ""
    if isinstance(value, bool | bytes | Mapping | list | tuple | set):
        raise InputError(f"field {key!r} must be text, not {type(value).__name__}")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return normalize(str(value)).strip()
