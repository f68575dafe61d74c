"""Walking the graph's edges in both directions, on any back end."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from sennit.stores.knowledge.backend import Backend, Criteria, Edge, Entity

ENTITIES_PER_STEP = 32
"""A hub has thousands of neighbours, of which a few are enough to reach the limit."""


@dataclass(frozen=True, slots=True)
class Walk:
    edges: list[Edge]
    """Nearest first."""
    entities: dict[str, Entity]
    """Those reached, nearest first, without the origins."""
    distances: dict[str, int]
    """Hops to each entity, the origins included."""


def breadth_first(
    backend: Backend,
    origins: Sequence[str],
    depth: int,
    where: Criteria,
    limit: int,
    admit: Callable[[Sequence[Edge]], list[Edge]] = list,
) -> Walk:
    """Stops soon after it has `limit` edges. It follows only those that `admit` returns."""
    edges: dict[str, Edge] = {}
    entities: dict[str, Entity] = {}
    distances = dict.fromkeys(origins, 0)
    waiting, anywhere = list(distances), replace(where, near=None)
    while waiting and len(edges) < limit and (hops := distances[waiting[0]]) < depth:
        step = [entity for entity in waiting[:ENTITIES_PER_STEP] if distances[entity] == hops]
        del waiting[: len(step)]
        for edge in _in_turn(admit(backend.edges_at(step, anywhere, limit)), set(step)):
            edges.setdefault(edge.id, edge)
            for end in (edge.subject, edge.object):
                if end.id not in distances:
                    distances[end.id], entities[end.id] = hops + 1, end
                    waiting.append(end.id)
    return Walk(list(edges.values()), entities, distances)


def _in_turn(edges: Sequence[Edge], entities: set[str]) -> list[Edge]:
    """Each entity's first edge, then each one's second, so that a hub crowds out no other. An
    entity's stated edges come first, whichever way they point."""
    taken: Counter[str] = Counter()
    turns = {}
    stated_first = sorted(edges, key=lambda edge: not edge.stated)
    for edge in stated_first:
        entity = edge.subject.id if edge.subject.id in entities else edge.object.id
        turns[edge.id] = taken[entity]
        taken[entity] += 1
    return sorted(stated_first, key=lambda edge: turns[edge.id])
