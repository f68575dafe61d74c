"""Asking one store, within its time limit."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from sennit.core.errors import SennitError
from sennit.home import Home
from sennit.nodes.shared.state import Answer, Lists, Plan, Update

MIN_DEPTH = 60
PRECISE_DEPTH_PER_HIT = 10


@dataclass(frozen=True, slots=True)
class Store:
    """One branch of the fan-out."""

    name: str
    search: Callable[[Home, Plan], Awaitable[Lists]]
    load: Callable[[Home], object] | None = None
    """Slow work that is needed once, and should not count against the time limit."""


def depth(plan: Plan) -> int:
    """How many candidates each list should hold."""
    per_hit = PRECISE_DEPTH_PER_HIT if plan.options.profile == "precise" else 3
    return max(MIN_DEPTH, plan.options.k * per_hit)


async def retrieve(store: Store, home: Home, plan: Plan) -> Update:
    """A store that fails costs its share of the result and adds a warning."""
    limit = plan.options.store_timeout
    try:
        if store.load:
            await asyncio.to_thread(store.load, home)
        async with asyncio.timeout(limit):
            answer = Answer(await store.search(home, plan))
    except TimeoutError:
        answer = Answer({}, f"the {store.name} store gave no answer in {limit:g} s (store_timeout)")
    except Exception as error:
        cause = error if isinstance(error, SennitError) else f"{type(error).__name__}: {error}"
        answer = Answer({}, f"searched without the {store.name} store: {cause}")
    note = {"lists": {name: len(found) for name, found in answer.lists.items()}}
    return {
        "answers": {store.name: answer},
        "problems": [answer.failure] if answer.failure else [],
        "note": {"failure": answer.failure} if answer.failure else note,
    }
