"""An item's value as JSON text, and back with its types.

LangGraph's serializer turns tuples into lists, refuses large integers, and on reading calls
constructors that the data names, which an imported file must not get to do.
"""

import base64
import json
from collections.abc import Callable, Mapping
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from sennit.core.errors import InputError
from sennit.readers.shared.options import MAX_DEPTH

_TAG = "$type"


def _moment(text: str, zone: str | None) -> datetime:
    moment = datetime.fromisoformat(text)
    return moment.astimezone(ZoneInfo(zone)) if zone else moment


# How each type that JSON lacks is taken apart, and put together. A subclass comes before its base.
_TYPES: dict[type, tuple[Callable[[Any], list[Any]], Callable[[Any], object]]] = {
    Mapping: (lambda value: [list(pair) for pair in value.items()], dict),
    tuple: (list, tuple),
    set: (list, set),
    frozenset: (list, frozenset),
    bytes: (lambda value: [base64.b64encode(value).decode()], lambda p: base64.b64decode(*p)),
    datetime: (
        lambda value: [value.isoformat(), getattr(value.tzinfo, "key", None)],
        lambda parts: _moment(*parts),
    ),
    date: (lambda value: [value.isoformat()], lambda parts: date.fromisoformat(*parts)),
    time: (lambda value: [value.isoformat()], lambda parts: time.fromisoformat(*parts)),
    timedelta: (lambda v: [v.days, v.seconds, v.microseconds], lambda parts: timedelta(*parts)),
    Decimal: (lambda value: [str(value)], lambda parts: Decimal(*parts)),
    UUID: (lambda value: [str(value)], lambda parts: UUID(*parts)),
}
_BUILDERS = {kind.__name__: build for kind, (_, build) in _TYPES.items()}


def encode(value: object) -> str:
    if not isinstance(value, Mapping):
        raise InputError(f"an item's value is a dict, not {type(value).__name__}")
    return json.dumps(_tagged(value, 0))


def decode(text: str) -> dict[str, Any]:
    return dict(json.loads(text, object_hook=_untagged))


def _tagged(value: object, depth: int) -> object:
    if depth > MAX_DEPTH:
        raise InputError(f"the value holds itself, or is nested over {MAX_DEPTH} levels deep")
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list):
        return [_tagged(inner, depth + 1) for inner in value]
    if isinstance(value, Mapping) and all(isinstance(k, str) and k != _TAG for k in value):
        return {key: _tagged(inner, depth + 1) for key, inner in value.items()}
    for kind, (parts, _) in _TYPES.items():
        if isinstance(value, kind):
            return {_TAG: kind.__name__, "parts": _tagged(parts(value), depth)}
    raise InputError(
        f"a {type(value).__name__} would not come back as it was put: "
        "store plain data, such as a model's model_dump()"
    )


def _untagged(fields: dict[str, Any]) -> object:
    return _BUILDERS[fields[_TAG]](fields["parts"]) if _TAG in fields else fields
