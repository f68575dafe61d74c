"""Walking the graph's edges between definitions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sennit.code.languages import languages_of
from sennit.core.types.chunks import Chunk
from sennit.indexing.entities.naming import code_entity
from sennit.nodes.expand.code.lookup import Lookup
from sennit.nodes.expand.code.signals import RAISES
from sennit.stores.knowledge.backend import Criteria, Edge, Entity, Mention, entity_id

MAX_EDGES = 60  # More callers than any result can show.
MAX_PARTS = 6
"""Chunks of one definition that are read for its calls."""
MAX_DEPTH = 3  # Of a chain with no goal: deeper calls are detail.
MAX_REACH = 5  # Of a route between two names.
MAX_EXPANDED = 40  # Each costs two reads of the graph.
RUNNABLE = frozenset({"Function", "Method", "Property"})


@dataclass(frozen=True, slots=True)
class Step:
    entity: str
    path: tuple[str, ...]
    """The names from the start of the chain to this one."""


@dataclass(frozen=True, slots=True)
class CallGraph:
    lookup: Lookup

    def entering(self, entities: Sequence[str], *predicates: str) -> list[Edge]:
        where = Criteria(self.lookup.plan.scope, predicates=predicates)
        edges = self.lookup.graph.edges_at(entities, where, MAX_EDGES)
        return [edge for edge in edges if edge.object.id in entities]

    def leaving(self, passages: Sequence[str], *predicates: str) -> list[Edge]:
        """In the order of the text."""
        backend = self.lookup.graph
        edges = backend.edges_in(passages, Criteria(self.lookup.plan.scope, predicates=predicates))
        chunks = self.lookup.chunks(passages)

        def position(edge: Edge) -> tuple[int, int]:
            # An edge's fact is its line of code.
            text, name = chunks[edge.passage].text, edge.object.name.rpartition(".")[2]
            return passages.index(edge.passage), text.find(edge.fact) + edge.fact.find(name)

        return sorted((edge for edge in edges if edge.passage in chunks), key=position)

    def definitions(self, entities: Iterable[str]) -> dict[str, Chunk]:
        """The chunk in which each begins."""
        backend, scope = self.lookup.graph, self.lookup.plan.scope
        found = backend.mentions_of(list(dict.fromkeys(entities)), scope, about=True, each=1)
        chunks = self.lookup.chunks(mention.passage for mention in found)
        return {m.entity.id: chunks[m.passage] for m in found if m.passage in chunks}

    def _callees(self, entity: str) -> list[Entity]:
        backend, scope = self.lookup.graph, self.lookup.plan.scope
        parts = backend.mentions_of([entity], scope, about=True, each=MAX_PARTS)
        edges = self.leaving([part.passage for part in parts], "calls")
        # An exception that is made is no step of the flow.
        steps = (e for e in edges if e.object.label in RUNNABLE or not RAISES.match(e.fact))
        called = [edge.object for edge in steps if edge.subject.id == entity]
        return list(
            {callee.id: callee for callee in (*self._constructors(parts), *called)}.values()
        )

    def _constructors(self, parts: Sequence[Mention]) -> list[Entity]:
        """Of the type that these passages define. If it has none, its bases lead to theirs."""
        if not parts or (made := parts[0].entity).label in RUNNABLE:
            return []
        source, short = parts[0].source, made.name.rpartition(".")[2]
        known = [language.rules for language in languages_of(source)]
        methods = {method for rules in known for method in rules.constructors(short)}
        own = [
            (name.source != source, entity_id(group, name.entity))
            for group, name in self.lookup.named("symbol", (f"{short}.{m}" for m in methods))
            if name.name.rpartition(".")[0] == made.name
            and entity_id(group, code_entity(source, made.name)) == made.id
            and (name.source == source or _may_continue(source, name.source))
        ]
        if own or not methods:
            ids = [entity for _, entity in sorted(own)]
            return self.lookup.graph.entities(ids, Criteria(self.lookup.plan.scope)) if ids else []
        edges = self.leaving([part.passage for part in parts], "inherits")
        return [edge.object for edge in edges if edge.subject.id == made.id]

    def flow(self, named: Sequence[Step], limit: int) -> list[Step]:
        """The way from one name to another; else what the first calls; else what leads to it."""
        first, *rest = named
        for start, goals in ((first, rest), (rest[0], [first])) if rest else ():
            if route := self.route(start, {goal.entity for goal in goals}):
                return route
        if any(callee.label in RUNNABLE for callee in self._callees(first.entity)):
            return self._chain(first, limit)
        return self._approach(first)

    def _chain(self, start: Step, limit: int) -> list[Step]:
        """The nearest calls from `start` on, in the order in which they would run."""
        order: dict[str, tuple[int, ...]] = {start.entity: ()}
        steps = [start]
        for step in steps:
            if len(steps) >= limit or len(step.path) > MAX_DEPTH:
                break
            new = [callee for callee in self._callees(step.entity) if callee.id not in order]
            # Where not all fit, a function says more of the flow than a type that is made.
            kept = sorted(new, key=lambda callee: callee.label not in RUNNABLE)
            for callee in kept[: limit - len(steps)]:
                order[callee.id] = (*order[step.entity], new.index(callee))
                steps.append(Step(callee.id, (*step.path, callee.name)))
        return sorted(steps, key=lambda step: order[step.entity])

    def route(self, start: Step, goals: set[str]) -> list[Step]:
        """The shortest chain of calls from `start` to one of the goals; empty if there is none."""
        routes, seen = [[start]], {start.entity}
        for expanded, route in enumerate(routes):
            if expanded >= MAX_EXPANDED or len(route) > MAX_REACH:
                break
            for callee in self._callees(route[-1].entity):
                longer = [*route, Step(callee.id, (*route[-1].path, callee.name))]
                if callee.id in goals:
                    return longer
                if callee.id not in seen:
                    seen.add(callee.id)
                    routes.append(longer)
        return []

    def _approach(self, end: Step) -> list[Step]:
        """A chain of callers outside the tests that ends at `end`."""
        entities, names = [end.entity], [end.path[-1]]
        while len(entities) <= MAX_DEPTH:
            edges = self.entering(entities[:1], "calls")
            chunks = self.lookup.chunks(edge.passage for edge in edges)
            callers = [
                edge.subject
                for edge in edges
                if edge.subject.id not in entities
                and edge.passage in chunks
                and chunks[edge.passage].role == "source"
            ]
            if not callers:
                break
            caller = max(callers, key=lambda caller: caller.mentions)
            entities, names = [caller.id, *entities], [caller.name, *names]
        return [Step(entity, tuple(names[: n + 1])) for n, entity in enumerate(entities)]


def _may_continue(source: str, other: str) -> bool:
    """Whether a type's methods may lie in the other file, as those of `a.h` do in `a.cpp`."""
    is_open = any(language.rules.open_types for language in languages_of(source))
    return is_open and _stem(source) == _stem(other)


def _stem(source: str) -> str:
    return source.rpartition("/")[2].partition(".")[0]
