"""What the log has to say about a query."""

import asyncio
from dataclasses import dataclass, field, replace

from sennit.core.cache import Cache
from sennit.core.types.chunks import Candidate, best_first
from sennit.home import Home
from sennit.nodes.retrieve.behavior.notes import matching_notes
from sennit.nodes.retrieve.behavior.verdicts import Verdict, helpful_passages, verdicts_for
from sennit.nodes.retrieve.behavior.weak_spots import Spot, spots_for
from sennit.nodes.retrieve.node import Store, depth
from sennit.nodes.shared.state import Lists, Plan
from sennit.stores.behavior.likeness import PARAPHRASE

SEARCHES_IN_FLIGHT = 64


@dataclass(frozen=True, slots=True)
class Recalled:
    groups: list[str] = field(default_factory=list)
    """Those of the search's groups that have any events."""
    verdicts: list[Verdict] = field(default_factory=list)
    helpful: list[Candidate] = field(default_factory=list)
    notes: list[Candidate] = field(default_factory=list)
    spots: list[Spot] = field(default_factory=list)

    @property
    def candidates(self) -> list[Candidate]:
        best: dict[str, Candidate] = {}
        for found in best_first([*self.helpful, *self.notes, *(s.found for s in self.spots)]):
            best.setdefault(found.id, found)
        return list(best.values())


_recent: Cache[tuple[Plan, Recalled]] = Cache(SEARCHES_IN_FLIGHT)
"""The branch and `steer` ask about the same plan. It is held so that its id stays its own."""


def recall(home: Home, plan: Plan) -> Recalled:
    if known := _recent.get(id(plan)):
        return known[1]
    found = Recalled()
    for group in dict.fromkeys(plan.scope.groups):
        with home.behavior.history(group, plan.revision) as history:
            if not history.events:
                continue
            found.groups.append(group)
            found.notes.extend(matching_notes(home, plan, history))
            found.spots.extend(spots_for(home, plan, history))
        found.verdicts.extend(verdicts_for(home, plan, group))
    found.helpful.extend(helpful_passages(home, plan, found.verdicts))
    _recent.put(id(plan), (plan, found))
    return found


async def _search(home: Home, plan: Plan) -> Lists:
    found = await asyncio.to_thread(recall, home, plan)
    if len(plan.stores) > 1:  # `steer` applies hints, where they cannot displace the best hits.
        found = replace(found, helpful=[c for c in found.helpful if c.score >= PARAPHRASE])
    return {"behavior": found.candidates[: depth(plan)]}


BEHAVIOR = Store("behavior", _search)
