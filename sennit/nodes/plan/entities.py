"""The entities that a query, or a caller, names."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sennit.core.types.filters import Scope
from sennit.indexing.entities.lexicon import MAX_MEANINGS
from sennit.indexing.entities.naming import code_entity, key_of, symbol_key
from sennit.nodes.shared.state import Plan
from sennit.stores.catalog import Catalog
from sennit.stores.knowledge.backend import Backend, Criteria, Entity, entity_id
from sennit.stores.ledger.derived import names
from sennit.text.names import (
    Span,
    is_written_as_name,
    known_names,
    lengths_by_head,
    phrases,
    query_words,
)
from sennit.text.terms import terms


@dataclass(frozen=True, slots=True)
class Named:
    entity: Entity
    strength: float
    """From 0 to 1: how surely the query means it, and how much that says."""


def find_entity(catalog: Catalog, graph: Backend, name: str, scope: Scope) -> Entity | None:
    """By its id, name or alias, or as a symbol or a file."""
    ids = [name]
    with catalog.read() as db:
        for group in scope.groups:
            pages = names.summarize(db, group, ["page"], [key_of(name)])
            symbols = names.summarize(db, group, ["symbol"], [symbol_key(name)])
            exact = [s.entity for s in symbols if s.name.endswith(name)]
            keys = (
                *(p.entity for p in pages if p.entity == p.key),
                *(p.entity for p in pages),
                *exact,
            )
            ids += [entity_id(group, key) for key in (*keys, key_of(name), code_entity(name))]
    visible = Criteria(Scope(scope.groups, withheld=scope.withheld))
    return next(iter(graph.entities(ids, visible)), None)


def find_entities(catalog: Catalog, graph: Backend, name: str, scope: Scope) -> list[Entity]:
    """Each group has entities of its own."""
    found = (
        find_entity(catalog, graph, name, replace(scope, groups=(group,))) for group in scope.groups
    )
    # A fact may keep a name that is also some page's alias.
    plain = [entity_id(group, key_of(name)) for group in scope.groups]
    visible = Criteria(Scope(scope.groups, withheld=scope.withheld))
    return list(dict.fromkeys(filter(None, (*found, *graph.entities(plain, visible)))))


def named_entities(catalog: Catalog, graph: Backend, plan: Plan) -> list[Named]:
    meanings = _meanings(catalog, graph, plan.scope, phrases(query_words(plan.text)))
    careless = plan.text[1:].islower()

    def sureness(span: Span) -> float:
        written = plan.text[span.start : span.end]
        found = meanings.get(span.key)
        if not found or not any(term in plan.rarity for term in terms(written)):
            return 0.0
        if any(is_written_as_name(written, entity.name) for entity in found):
            return 1.0
        return 0.5 if careless and len(written) > 1 else 0.0

    named = []
    for span in known_names(plan.text, lengths_by_head(meanings), lambda span: sureness(span) > 0):
        weight = sum(plan.rarity.get(t, 0) for t in set(terms(plan.text[span.start : span.end])))
        strength = sureness(span) * min(1.0, weight / max(plan.rarity.values()))
        named += [Named(entity, strength) for entity in meanings[span.key]]
    return sorted(named, key=lambda found: -found.strength)


def _meanings(
    catalog: Catalog, graph: Backend, scope: Scope, keys: set[str]
) -> dict[str, Sequence[Entity]]:
    key_by_id: dict[str, set[str]] = defaultdict(set)
    with catalog.read() as db:
        for group in scope.groups:
            for key in sorted(keys):
                key_by_id[entity_id(group, key)].add(key)
            for page in names.summarize(db, group, ["page"], keys):
                key_by_id[entity_id(group, page.entity)].add(page.key)
    meanings = defaultdict(list)
    for entity in graph.entities(list(key_by_id), Criteria(scope)):
        for key in key_by_id[entity.id]:
            meanings[key].append(entity)
    return {key: found[: MAX_MEANINGS * 2] for key, found in meanings.items()}
