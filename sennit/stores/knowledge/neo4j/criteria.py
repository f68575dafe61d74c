"""Criteria as Cypher. `p` is a passage, `e` an edge with the ends `s` and `o`, and `n` an entity.

The text never varies with the criteria, so the server plans each query once.
"""

from typing import Any

from sennit.core.types.filters import group_key
from sennit.stores.knowledge.backend import Criteria


def parameters(where: Criteria) -> dict[str, Any]:
    scope = where.scope
    return {
        "walls": [group_key(group) for group in dict.fromkeys(scope.groups)],
        "require": scope.require,
        "forbid": scope.forbid,
        "withheld": [group_key(group) + source for group, source in scope.withheld],
        "since": scope.since,
        "until": scope.until,
        "moment": scope.valid_at,
        "created_at": where.created_at,
        "valid_at": where.valid_at,
        "invalid_at": where.invalid_at,
        "labels": where.labels,
        "predicates": where.predicates,
        "min_rating": where.min_rating,
        "near": where.near,
    }


def _all(*tests: str) -> str:
    """Hidden from the planner, which would weigh each OR as a way to start the search."""
    return f"coalesce({' AND '.join(f'({test})' for test in tests)}, false)"


def _during(item: str, time: str) -> str:
    return f"size(${time}) = 0 OR any(r IN ${time} WHERE r[0] <= {item}.{time} <= r[1])"


def _visible(item: str) -> str:
    """An edge holds a copy of its passage's scope, so that testing it reads nothing else."""
    return _all(
        f"{item}.group_id IN $walls AND {item}.last >= $since AND {item}.first <= $until",
        f"$moment IS NULL OR {item}.starts <= $moment < {item}.ends",
        f"all(facets IN $require WHERE any(f IN facets WHERE {item}.facets CONTAINS f))",
        f"none(f IN $forbid WHERE {item}.facets CONTAINS f)",
        f"NOT ({item}.group_id + {item}.source) IN $withheld",
        _during(item, "created_at"),
    )


IN_SCOPE = _visible("p")
PASSAGE_TEST = _all(
    IN_SCOPE,
    "$near IS NULL OR EXISTS { (p)-[:MENTIONS|DESCRIBES]->(x) WHERE coalesce(x.uuid IN $near) }",
)
EDGE_TEST = _all(
    _visible("e"),
    "(e.valid_at IS NULL OR e.valid_at <= $until)",
    _during("e", "valid_at"),
    _during("e", "invalid_at"),
    "size($labels) = 0 OR s.label_key IN $labels OR o.label_key IN $labels",
    "size($predicates) = 0 OR e.predicate_key IN $predicates",
    "$min_rating IS NULL OR e.rating >= $min_rating",
    "$near IS NULL OR s.uuid IN $near OR o.uuid IN $near",
)
ENTITY_TEST = _all(
    "size($labels) = 0 OR n.label_key IN $labels",
    "$near IS NULL OR n.uuid IN $near",
    f"EXISTS {{ (n)<-[:MENTIONS|DESCRIBES]-(p) WHERE {IN_SCOPE} }}",
)
