"""Criteria as SQL. `p` is a passage, `e` an edge with the ends `s` and `o`, and `n` an entity."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace

from sennit.core.ids import digest
from sennit.core.types.filters import Scope, group_key
from sennit.stores.knowledge.backend import Criteria, Ranges

AMONG = "IN (SELECT value FROM json_each(?))"
"""Takes a list of any length as one parameter, made by `listed`."""


def listed(values: Iterable[object]) -> str:
    return json.dumps(list(values))


def space_key(model: str) -> str:
    return digest(model, size=4)


@dataclass(frozen=True, slots=True)
class Test:
    sql: str = "1"
    parameters: tuple[object, ...] = ()

    def also(self, sql: str, *parameters: object) -> "Test":
        return Test(f"{self.sql} AND ({sql})", (*self.parameters, *parameters))

    def during(self, column: str, ranges: Ranges) -> "Test":
        if not ranges:
            return self
        sql = " OR ".join([f"{column} BETWEEN ? AND ?"] * len(ranges))
        return self.also(sql, *(bound for bounds in ranges for bound in bounds))


def in_scope(scope: Scope) -> Test:
    # The plus keeps the planner from walking a whole group's passages by that index.
    walls = [group_key(group) for group in scope.groups]
    test = Test(f"+p.wall IN ({', '.join('?' * len(walls))})", tuple(walls))
    test = test.also("p.last >= ? AND p.first <= ?", scope.since, scope.until)
    has_facet = "EXISTS (SELECT 1 FROM json_each(?) WHERE instr(p.facets, value))"
    for facets in scope.require:
        test = test.also(has_facet, listed(facets))
    if scope.forbid:
        test = test.also(f"NOT {has_facet}", listed(scope.forbid))
    if scope.withheld:
        owners = (group_key(group) + source for group, source in scope.withheld)
        test = test.also(f"p.wall || p.source NOT {AMONG}", listed(owners))
    if scope.valid_at is not None:
        test = test.also("p.starts <= ? AND p.ends > ?", scope.valid_at, scope.valid_at)
    return test


def passage_test(where: Criteria) -> Test:
    test = in_scope(where.scope).during("p.created_at", where.created_at)
    if where.near is not None:
        mentioned = f"EXISTS (SELECT 1 FROM mentions WHERE passage = p.id AND +entity {AMONG})"
        test = test.also(mentioned, listed(where.near))
    return test


def edge_test(where: Criteria) -> Test:
    test = passage_test(replace(where, near=None))
    # A passage may begin before the moment asked about and go on after it.
    test = test.also("e.valid_at IS NULL OR e.valid_at <= ?", where.scope.until)
    test = test.during("e.valid_at", where.valid_at).during("e.invalid_at", where.invalid_at)
    if where.labels:
        labels = listed(where.labels)
        test = test.also(f"s.label_key {AMONG} OR o.label_key {AMONG}", labels, labels)
    if where.predicates:
        test = test.also(f"e.predicate_key {AMONG}", listed(where.predicates))
    if where.min_rating is not None:
        test = test.also("e.rating >= ?", where.min_rating)
    if where.near is not None:
        near = listed(where.near)
        test = test.also(f"+e.subject {AMONG} OR +e.object {AMONG}", near, near)
    return test


def entity_test(where: Criteria) -> Test:
    seen = passage_test(replace(where, near=None))
    test = Test().also(
        "EXISTS (SELECT 1 FROM mentions m CROSS JOIN passages p ON p.id = m.passage "
        f"WHERE m.entity = n.id AND {seen.sql})",
        *seen.parameters,
    )
    if where.labels:
        test = test.also(f"n.label_key {AMONG}", listed(where.labels))
    if where.near is not None:
        test = test.also(f"+n.id {AMONG}", listed(where.near))
    return test
