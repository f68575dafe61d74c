"""Asking one store, within its time limit."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from sennit.core.errors import SennitError
from sennit.nodes.shared.state import LISTS, Answer, Plan, Update

MIN_DEPTH = 60  # Later signals lift hits from far down a list.
PRECISE_DEPTH_PER_HIT = 10  # What the cross-encoder reads in `precise`.


@dataclass(frozen=True, slots=True)
class Store:
    """One branch of the fan-out."""

    search: Callable[[Plan], Awaitable[Answer]]
    load: Callable[[Plan], object] | None = None
    """Slow work that is needed once, and should not count against the time limit."""


def depth(plan: Plan) -> int:
    """How many candidates each list should hold."""
    per_hit = PRECISE_DEPTH_PER_HIT if plan.options.profile == "precise" else 3
    return max(MIN_DEPTH, plan.options.k * per_hit)


async def retrieve(name: str, store: Store, plan: Plan) -> Update:
    """A store that fails costs its share of the result and adds a warning."""
    limit = plan.options.store_timeout
    try:
        if plan.empty and name in LISTS:  # The search goes on only for users' retrievers.
            return {"answers": {name: Answer({})}, "problems": [], "note": {"lists": {}}}
        if store.load:
            await asyncio.to_thread(store.load, plan)
        async with asyncio.timeout(limit):
            answer = await store.search(plan)
    except TimeoutError:
        answer = Answer({}, f"the {name} store gave no answer in {limit:g} s (store_timeout)")
    except Exception as error:
        cause = error if isinstance(error, SennitError) else f"{type(error).__name__}: {error}"
        answer = Answer({}, f"searched without the {name} store: {cause}")
    note = {"lists": {kind: len(found) for kind, found in answer.lists.items()}}
    return {
        "answers": {name: answer},
        "problems": [answer.failure] if answer.failure else [],
        "note": {"failure": answer.failure} if answer.failure else note,
    }
