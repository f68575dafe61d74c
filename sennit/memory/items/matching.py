"""Filters on values and conditions on namespaces, with the meaning that `InMemoryStore` gives."""

import operator
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from langgraph.store.base import MatchCondition

from sennit.core.errors import InputError

Test = Callable[[Any], bool]


def _ordered(compare: Callable[[Any, Any], bool], value: Any, bound: Any) -> bool:
    """As numbers if both are. Where `InMemoryStore` raises, as on a missing field or on dates,
    like is compared with like, and anything else does not match."""
    with suppress(TypeError, ValueError, OverflowError):
        return compare(float(value), float(bound))
    with suppress(TypeError):
        return compare(value, bound)
    return False


_OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    "$eq": operator.eq,
    "$ne": operator.ne,
    "$gt": partial(_ordered, operator.gt),
    "$gte": partial(_ordered, operator.ge),
    "$lt": partial(_ordered, operator.lt),
    "$lte": partial(_ordered, operator.le),
}


def value_filter(fields: Mapping[str, Any]) -> Test:
    tests = {key: _test(wanted) for key, wanted in fields.items()}
    return lambda value: (
        isinstance(value, dict) and all(test(value.get(key)) for key, test in tests.items())
    )


def _test(wanted: Any) -> Test:
    if isinstance(wanted, list | tuple):
        tests = list(map(_test, wanted))
        return lambda value: (
            isinstance(value, list | tuple)
            and len(value) == len(tests)
            and all(map(operator.call, tests, value))
        )
    if not isinstance(wanted, Mapping):
        return lambda value: bool(value == wanted)
    if not any(str(key).startswith("$") for key in wanted):
        return value_filter(wanted)
    if unknown := [key for key in wanted if key not in _OPERATORS]:
        raise InputError(f"unknown operator {unknown[0]!r}: use {', '.join(_OPERATORS)}")
    return lambda value: all(_OPERATORS[name](value, bound) for name, bound in wanted.items())


def meets(namespace: tuple[str, ...], condition: MatchCondition) -> bool:
    kind, path = condition
    if kind not in {"prefix", "suffix"}:
        raise InputError(f"unknown match type {kind!r}: use prefix or suffix")
    labels = namespace if kind == "prefix" else namespace[len(namespace) - len(path) :]
    return len(namespace) >= len(path) and all(
        wanted in {"*", label} for wanted, label in zip(path, labels, strict=False)
    )
