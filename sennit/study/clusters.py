"""How the graph ties a board's cards together."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product

import networkx as nx

from sennit.core.types.filters import Scope
from sennit.nodes.expand.hops import MAX_SHARED
from sennit.stores.knowledge.backend import Backend, Criteria, Mention, entity_id, predicate_key
from sennit.stores.ledger.events import concept_key
from sennit.study.choosing import Item

EDGES_PER_ENTITY = 100
_UNSAID = "links to"


@dataclass(frozen=True, slots=True)
class Tie:
    """Its ends are places in the list of items."""

    start: int
    end: int
    label: str | None = None


def ties_between(
    graph: Backend, scope: Scope, items: Sequence[Item]
) -> tuple[list[Tie], list[list[int]]]:
    """The edges to draw, and the clusters, each with its best connected member first."""
    holders = defaultdict(list)
    for place, item in enumerate(items):
        for chunk in item.passages if item.subject.is_source else ():
            holders[chunk.id].append(place)
    mentions = [(p, m) for m in graph.mentions_in(list(holders)) for p in holders[m.passage]]
    owners = _owners(scope.groups[0], items, mentions)
    found = [*_canvas_edges(items)]
    for edge in graph.edges_at(sorted(owners), Criteria(scope), EDGES_PER_ENTITY):
        ends = product(owners.get(edge.subject.id, ()), owners.get(edge.object.id, ()))
        found += [Tie(*pair, predicate_key(edge.predicate)) for pair in ends if edge.stated]
    said = graph.edges_in(list(holders), Criteria(scope))
    for edge in said:
        ends = product(holders[edge.passage], owners.get(edge.object.id, ()))
        found += [Tie(*pair) for pair in ends if not edge.stated]
    ties: dict[frozenset[int], Tie] = {}
    for tie in found:
        if tie.start != tie.end:
            label = None if tie.label == _UNSAID else tie.label
            ties.setdefault(frozenset((tie.start, tie.end)), Tie(tie.start, tie.end, label))
    sure = {edge.object.id for edge in said}
    telling = [
        (p, m) for p, m in mentions if m.entity.id in sure and m.entity.mentions <= MAX_SHARED
    ]
    return list(ties.values()), _clusters(len(items), list(ties.values()), telling)


def _owners(
    group: str, items: Sequence[Item], mentions: Sequence[tuple[int, Mention]]
) -> dict[str, set[int]]:
    """By an entity's id, the items that are that entity."""
    owners = defaultdict(set)
    for place, item in enumerate(items):
        if item.subject.card or not item.subject.is_source:
            owners[entity_id(group, concept_key(item.card.title))].add(place)
    for place, mention in mentions:
        if mention.about and not items[place].subject.card:
            owners[mention.entity.id].add(place)
    return dict(owners)


def _canvas_edges(items: Sequence[Item]) -> list[Tie]:
    places = {(item.subject.key, item.subject.card): place for place, item in enumerate(items)}
    return [
        Tie(place, other, edge.label)
        for place, item in enumerate(items)
        if item.subject.card and (card := item.passages[0].card)
        for edge in card.edges
        if edge.outgoing and (other := places.get((item.subject.key, edge.card))) is not None
    ]


def _clusters(
    count: int, ties: Sequence[Tie], mentions: Sequence[tuple[int, Mention]]
) -> list[list[int]]:
    weights: defaultdict[tuple[int, ...], float] = defaultdict(float)
    for tie in ties:
        weights[tuple(sorted((tie.start, tie.end)))] += 1
    sharing, spread = defaultdict(set), {}
    for place, mention in mentions:
        sharing[mention.entity.id].add(place)
        spread[mention.entity.id] = mention.entity.mentions
    # A name that two cards share ties them less, the more widely it is used.
    for entity, places in sorted(sharing.items()):
        for pair in combinations(sorted(places), 2):
            weights[pair] += 1 / max(len(places), spread[entity])
    network = nx.empty_graph(count)
    network.add_weighted_edges_from((*pair, weight) for pair, weight in sorted(weights.items()))
    degree = network.degree(weight="weight")
    found = sorted(nx.community.louvain_communities(network, seed=0), key=min)
    return [sorted(cluster, key=lambda place: (-degree[place], place)) for cluster in found]
