"""What the log has to say about a query."""

import asyncio
from dataclasses import replace

from sennit.models.chosen import Models
from sennit.nodes.retrieve.behavior.notes import matching_notes
from sennit.nodes.retrieve.behavior.verdicts import helpful_passages, verdicts_for
from sennit.nodes.retrieve.behavior.weak_spots import spots_for
from sennit.nodes.retrieve.node import Store, depth
from sennit.nodes.shared.recalled import Recalled
from sennit.nodes.shared.state import Answer, Plan
from sennit.stores.behavior import BehaviorStore
from sennit.stores.behavior.likeness import PARAPHRASE
from sennit.stores.catalog import Catalog


def recall(behavior: BehaviorStore, catalog: Catalog, models: Models, plan: Plan) -> Recalled:
    found = Recalled()
    for group in dict.fromkeys(plan.scope.groups):
        with behavior.history(group, plan.revision) as history:
            if not history.events:
                continue
            found.groups.append(group)
            if history.has_studied:
                found.studying.append(group)
            found.notes.extend(matching_notes(catalog, plan, history))
            found.spots.extend(spots_for(catalog, models, plan, history))
        found.verdicts.extend(verdicts_for(behavior, catalog, models, plan, group))
    found.helpful.extend(helpful_passages(behavior, catalog, models, plan, found.verdicts))
    return found


def behavior_store(behavior: BehaviorStore, catalog: Catalog, models: Models) -> Store:
    async def search(plan: Plan) -> Answer:
        listed = found = await asyncio.to_thread(recall, behavior, catalog, models, plan)
        if len(plan.stores) > 1:  # `steer` applies hints, where they cannot displace the best hits.
            listed = replace(found, helpful=[c for c in found.helpful if c.score >= PARAPHRASE])
        lists = {"behavior": listed.candidates[: depth(plan)]}
        return Answer(lists, recalled=found if found.groups else None)

    return Store(search)
