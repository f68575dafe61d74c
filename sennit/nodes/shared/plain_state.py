"""A search's state as JSON values, for checkpointers, Studio and other people's graphs.

LangGraph's serializer warns of every class that it has not been told about, and in strict mode
refuses it. A subgraph cannot tell its parent's checkpointer anything, so it hands over no class.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any, TypeVar, cast, get_type_hints

from pydantic import TypeAdapter

from sennit.core.types.chunks import UNLOADED
from sennit.nodes.shared.state import Answer, RetrievalState, Update

T = TypeVar("T")

_BULKY = frozenset({"answers", "candidates", "earlier", "recalled", "steered"})
"""Hundreds of chunks, most of whose fields are empty."""


def from_plain(kind: type[T], value: object) -> T:
    return cast(T, _adapter(cast(Any, kind)).validate_python(value))


def is_plain(state: Mapping[str, Any]) -> bool:
    return isinstance(state.get("plan"), dict)


def plain(update: Update) -> Update:
    return {
        name: _adapter(_kinds()[name]).dump_python(
            value,
            mode="json",
            exclude_unset=True,
            exclude_defaults=name in _BULKY,
            warnings=False,
            fallback=_number,
        )
        for name, value in update.items()
        if name in _kinds()
    }


def typed(state: Mapping[str, Any], *only: str) -> RetrievalState:
    names = only or state.keys() & _kinds().keys()
    values = {name: from_plain(_kinds()[name], state[name]) for name in names}
    if answers := values.get("answers"):
        values["answers"] = {store: _with_unloaded(answer) for store, answer in answers.items()}
    return cast(RetrievalState, values)


def _with_unloaded(answer: Answer) -> Answer:
    """Nodes know `UNLOADED` by its identity, which a copy does not have."""
    lists = {
        name: [c if c.chunk.id else replace(c, chunk=UNLOADED) for c in ranked]
        for name, ranked in answer.lists.items()
    }
    return replace(answer, lists=lists)


def _number(scalar: Any) -> Any:
    """Scores are often NumPy's."""
    return scalar.item()


@cache
def _kinds() -> dict[str, Any]:
    return get_type_hints(RetrievalState)


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
