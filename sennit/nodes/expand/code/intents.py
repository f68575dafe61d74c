"""What each intent puts first."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sennit.code.languages import languages_of
from sennit.code.questions import content_words, topic_words
from sennit.core.config.weights import CodeWeights
from sennit.core.types.chunks import Candidate, Chunk
from sennit.nodes.expand.code.calls import RUNNABLE, CallGraph, Step
from sennit.nodes.expand.code.frames import frame_chunks
from sennit.nodes.expand.code.lookup import Lookup
from sennit.nodes.expand.code.signals import RAISES
from sennit.nodes.expand.code.subjects import Definition, Subject, runnable_words
from sennit.text.languages import cue

WHOLE_QUERY = 0.99  # All of it, but for rounding.
MAIN_SUBJECT = 0.4
"""A name that is less of the query than this is its setting, not what it asks about."""
MAX_RIVALS = 4  # Definitions of one name that are followed, each through the graph.
MAX_FILES_READ = 8  # Each is loaded whole.
MAX_CHAIN = 8  # Leaves room for other hits in a top ten.
ORDER_STEP = 0.01
"""Each later step or frame gets this much less, which is how their order reaches `pack`."""
_ASKS_SOURCE = cue(lambda language: language.asks_source)
_ASKS_ROUTE = cue(lambda language: language.asks_route)
_HOLLOW_KINDS = frozenset({"declaration", "interface", "trait"})


@dataclass(frozen=True, slots=True)
class Pick:
    weight: str
    chunk: Chunk
    value: float = 1.0
    path: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Intents:
    lookup: Lookup
    graph: CallGraph | None
    pool: Sequence[Candidate]
    """The code found so far, best first."""
    subjects: Sequence[Subject]

    @property
    def _weights(self) -> CodeWeights:
        return self.lookup.plan.options.weights.code

    def picks(self) -> Iterator[Pick]:
        intents = set(self.lookup.plan.code.intents)
        if "debug_error" in intents:
            yield from self._errors()
        if "understand_flow" in intents:
            yield from self._flow()
        for subject in self.subjects:
            if subject.share < MAIN_SUBJECT and not intents & {"find_usage", "refactor"}:
                continue
            if intents & {"find_definition", "refactor"}:
                yield from self._definitions(subject)
            if "find_implementation" in intents:
                yield from self._implementations(subject)
            if "refactor" in intents:
                yield from self._impact(subject)
            elif "find_usage" in intents:
                yield from self._usages(subject)
            if not intents and subject.share >= WHOLE_QUERY and not self._wants_other_code():
                yield from self._definitions(subject)

    def _wants_other_code(self) -> bool:
        return self.lookup.plan.code.wants_tests or self.lookup.plan.code.wants_examples

    def _definitions(self, subject: Subject, value: float = 1.0) -> Iterator[Pick]:
        for definition in subject.definitions:
            fit = (definition.fit / subject.definitions[0].fit) ** 2
            declared = self._weights.unresolved if definition.symbol.kind == "declaration" else 1.0
            yield Pick("definition", definition.chunk, value * fit * declared)

    def _usages(self, subject: Subject) -> list[Pick]:
        """The graph's, which are certain, and then places that only spell the name."""
        found: dict[str, Pick] = {}
        if self.graph and subject.definitions:
            edges = self.graph.entering([d.entity for d in subject.likeliest[:MAX_RIVALS]])
            chunks = self.lookup.chunks(edge.passage for edge in edges)
            for edge in sorted(edges, key=lambda edge: edge.predicate != "IMPORTS"):
                if chunk := chunks.get(edge.passage):
                    value = {"CALLS": 1.0, "IMPORTS": self._weights.in_passing}.get(
                        edge.predicate, self._weights.secondary
                    )
                    found[chunk.id] = Pick("usage", chunk, value, (edge.subject.name, subject.name))
        others = [candidate.chunk for candidate in self.pool]
        if len(found) < self.lookup.plan.options.k:
            users = sorted((g, n.source) for g, n in self.lookup.named("used", [subject.name]))
            others += (chunk for f in users[:MAX_FILES_READ] for chunk in self.lookup.file(*f))
        own = {definition.chunk.id for definition in subject.definitions}
        name = rf"(?<![\w$]){re.escape(subject.name)}(?![\w$])"
        spelt, called = re.compile(name), re.compile(rf"{name}!?\s?[({{<]")
        for chunk in others:
            if chunk.id not in own and subject.name in chunk.text and spelt.search(chunk.text):
                value = (
                    self._weights.unresolved
                    if called.search(chunk.text)
                    else self._weights.in_passing
                )
                if chunk.id not in found or found[chunk.id].value < value:
                    found[chunk.id] = Pick("usage", chunk, value)
        return sorted(found.values(), key=lambda pick: (-pick.value, pick.chunk.id))

    def _impact(self, subject: Subject) -> Iterator[Pick]:
        """Callers and tests take turns, so that many of the one cannot crowd out the other."""
        usages = self._usages(subject)
        for are_tests in (False, True):
            same = (pick for pick in usages if (pick.chunk.role == "test") == are_tests)
            for place, pick in enumerate(same):
                value = (
                    self._weights.secondary * pick.value * max(0.9**place, self._weights.in_passing)
                )
                yield Pick("usage", pick.chunk, value, pick.path)

    def _implementations(self, subject: Subject) -> Iterator[Pick]:
        heirs = [*self._heirs(subject), *self._implicit_heirs(subject)]
        hollow = all(d.symbol.kind in _HOLLOW_KINDS for d in subject.likeliest)
        itself_first = not hollow and bool(_ASKS_SOURCE().search(self.lookup.plan.text))
        for chunk, path in heirs:
            yield Pick(
                "implementation", chunk, self._weights.in_passing if itself_first else 1.0, path
            )
        yield from self._definitions(
            subject, self._weights.in_passing if heirs and not itself_first else 1.0
        )

    def _heirs(self, subject: Subject) -> Iterator[tuple[Chunk, tuple[str, ...]]]:
        """The subtypes of a type, and for a method, its namesakes in the subtypes of its owner."""
        likeliest = subject.likeliest[:MAX_RIVALS]
        if self.graph is None or not likeliest:
            return
        subtypes = self.graph.entering([d.entity for d in likeliest], "inherits")
        chunks = self.lookup.chunks(edge.passage for edge in subtypes)
        for edge in subtypes:
            if edge.passage in chunks:
                yield chunks[edge.passage], (edge.object.name, edge.subject.name)
        owners = [d.owner for d in likeliest if d.owner]
        for edge in self.graph.entering(owners, "inherits")[:MAX_FILES_READ] if owners else ():
            override = f"{edge.subject.name}.{subject.name}"
            for chunk in self.lookup.file(likeliest[0].chunk.group, edge.source):
                if any(symbol.qualified == override for symbol in chunk.symbols):
                    yield chunk, (edge.object.name, override)

    def _implicit_heirs(self, subject: Subject) -> Iterator[tuple[Chunk, tuple[str, ...]]]:
        """In Go, a type implements an interface by having all of its methods."""
        for definition in subject.likeliest[:MAX_RIVALS]:
            name, chunk = definition.symbol.qualified, definition.chunk
            implicit = any(x.rules.implicit_interfaces for x in languages_of(chunk.source))
            if definition.symbol.kind != "interface" or not implicit:
                continue
            wanted = {s.name for s in chunk.symbols if s.qualified == f"{name}.{s.name}"}
            held = defaultdict(set)
            for group, found in self.lookup.named("symbol", wanted):
                owner, _, method = found.name.rpartition(".")
                if owner and owner != name and found.label == "Method":
                    held[group, found.source, owner].add(method)
            complete = sorted(place for place, methods in held.items() if methods >= wanted)
            for group, source, owner in complete[:MAX_FILES_READ]:
                for part in self.lookup.file(group, source):
                    if any(symbol.qualified.partition(".")[0] == owner for symbol in part.symbols):
                        yield part, (name, owner)
                        break

    def _errors(self) -> Iterator[Pick]:
        frames = {chunk.id: chunk for chunk in frame_chunks(self.lookup)}
        for place, chunk in enumerate(frames.values()):
            yield Pick("frame", chunk, 1 - ORDER_STEP * place)
        for subject in () if frames else self.subjects:
            for pick in self._usages(subject):
                lines = pick.chunk.text.split("\n")
                if any(subject.name in line and RAISES.search(line) for line in lines):
                    yield Pick("usage", pick.chunk, self._weights.secondary, pick.path)
            if subject.share >= MAIN_SUBJECT:
                yield from self._definitions(subject, self._weights.in_passing)

    def _flow(self) -> Iterator[Pick]:
        if self.graph is None:
            return
        steps = self._route(self.graph) or self._chain(self.graph)
        found = self.graph.definitions(step.entity for step in steps) if len(steps) > 1 else {}
        for place, step in enumerate(steps):
            if chunk := found.get(step.entity):
                yield Pick("flow", chunk, 1 - ORDER_STEP * place, step.path)

    def _route(self, graph: CallGraph) -> list[Step]:
        """Plain words are the two ends of a chain if calls do lead from the one to the other."""
        if not _ASKS_ROUTE().search(self.lookup.plan.text.lower()):
            return []
        text = self.lookup.plan.text
        ends = runnable_words(self.lookup, self.pool, topic_words(text))
        if len(ends) < 2:  # A word that usually only asks, such as `call`, may be a name too.
            ends = runnable_words(self.lookup, self.pool, content_words(text))
        if len(ends) < 2:
            return []
        routes = (
            graph.route(Step(start.entity, (start.symbol.qualified,)), {d.entity for d in goals})
            for starts, goals in ((ends[0], ends[-1]), (ends[-1], ends[0]))
            for start in starts[:MAX_RIVALS]
        )
        return next(filter(None, routes), [])

    def _chain(self, graph: CallGraph) -> list[Step]:
        meant = [
            s for s in self.subjects if s.definitions and (s.explicit or s.share >= MAIN_SUBJECT)
        ]
        entries = [self._entry(subject) for subject in meant] or [self._entry(None)]
        named = [Step(d.entity, (d.symbol.qualified,)) for d in entries if d]
        if not named:
            return []
        # Any of a later name's definitions may be the one that the flow reaches.
        others = (d for subject in meant[1:] for d in subject.likeliest if d not in entries)
        runnable = (d for d in others if d.symbol.kind.title() in RUNNABLE)
        named += [Step(d.entity, (d.symbol.qualified,)) for d in runnable]
        return graph.flow(named, min(MAX_CHAIN, self.lookup.plan.options.k))

    def _entry(self, subject: Subject | None) -> Definition | None:
        """The function that a flow starts at: the subject, its best method, or the best match."""
        owners = [
            (definition.chunk.source, f"{definition.symbol.qualified}.")
            for definition in (subject.likeliest if subject else ())
        ]
        for candidate in self.pool if subject else self.pool[:1]:
            chunk = candidate.chunk
            for symbol in chunk.symbols:
                inside = (
                    s == chunk.source and f"{symbol.qualified}.".startswith(q) for s, q in owners
                )
                if symbol.kind.title() in RUNNABLE and (not subject or any(inside)):
                    return Definition(chunk, symbol, 1.0)
        return None
