"""Following the graph from the best hits to passages that may share no word with the query.

Like personalised PageRank, this spreads a hit's score to what it is linked to, damped at hubs. It
also reads the query: a step counts for more when it lands on terms that the hit lacked, which is
what the second half of a multi-hop question looks like.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from sennit.core.types.chunks import Candidate, best_first
from sennit.nodes.shared.state import Plan
from sennit.stores.catalog import Catalog
from sennit.stores.knowledge.backend import Backend, Mention
from sennit.text.matching import held, share
from sennit.text.sentences import sentence_spans
from sennit.text.terms import terms

FIRST_SEEDS = 6  # Hits that the first hop leaves from: each costs a read of the graph.
LATER_SEEDS = 3  # Fewer, as each hop is less sure.
MIN_PULL = 0.08  # A weaker seed could lift nothing into view.
MIN_STRENGTH = 0.02  # A weaker step explains no hit.
MAX_STEPS = 30  # To passages outside the pool, which must be loaded.
PASSAGES_PER_PAGE = 3  # A page says what it is about in its opening.
MAX_BACKLINKS = 30  # A page with more is a hub.
MAX_SHARED = 12
"""An entity that more passages mention ties none of them to another."""
USUAL_LINKS = 8
"""A hit with more links than this divides its pull among them."""
MAX_BRIDGE_CHARS = 240  # The cross-encoder reads it with the passage.


@dataclass(frozen=True, slots=True)
class _Step:
    start: Mention
    """In the hit that it leaves."""
    end: Mention
    pull: float
    """How sure the hit is, times how specific the entity is."""
    link: float
    """Likewise, if the hit names the page that the step lands on."""


def follow_graph(
    catalog: Catalog, graph: Backend, plan: Plan, pool: Sequence[Candidate]
) -> list[Candidate]:
    if not pool or pool[0].score <= 0:
        return list(pool)
    walk = _Walk(
        catalog, plan, {c.id: c for c in pool}, {c.id: c.score / pool[0].score for c in pool}
    )
    seeds = {c.id: walk.standing[c.id] ** 2 for c in pool[:FIRST_SEEDS] if c.chunk.kind != "code"}
    left = dict(seeds)
    for hop in range(plan.options.hops):
        seeds = {chunk: pull for chunk, pull in seeds.items() if pull >= MIN_PULL}
        if not seeds:
            break
        reached = walk.take(_steps(graph, plan, walk.candidates, seeds, links_only=hop > 0))
        # A weak hit that a link has made sure is left again, or a chain would end there.
        surer = (chunk for chunk, pull in reached.items() if pull > left.get(chunk, 0.0))
        onward = sorted(surer, key=lambda chunk: (-reached[chunk], chunk))
        seeds = {chunk: reached[chunk] for chunk in onward[:LATER_SEEDS]}
        left.update(seeds)
    return best_first(c.lifted(walk.lifts[c.id]) for c in walk.candidates.values())


def _steps(
    graph: Backend,
    plan: Plan,
    candidates: Mapping[str, Candidate],
    seeds: Mapping[str, float],
    *,
    links_only: bool,
) -> list[_Step]:
    scope = plan.scope
    mentions = graph.mentions_in(list(seeds))
    # What the query names has been searched for already.
    onward = [m for m in mentions if not m.about and not _in_query(plan, m.entity.name)]
    links = [m for m in onward if m.entity.passages]
    shared = [m for m in onward if 1 < m.entity.mentions <= MAX_SHARED]
    shared += [m for m in mentions if m.about and 0 < m.entity.mentions <= MAX_BACKLINKS]

    def landings(starts: Sequence[Mention], *, about: bool) -> Iterator[tuple[Mention, Mention]]:
        entities = list(dict.fromkeys(mention.entity.id for mention in starts))
        ends = defaultdict(list)
        each = PASSAGES_PER_PAGE if about else MAX_BACKLINKS
        for end in graph.mentions_of(entities, scope, about=about, each=each) if entities else ():
            ends[end.entity.id].append(end)
        return ((s, end) for s in starts for end in ends[s.entity.id] if end.source != s.source)

    steps, fan_out = [], Counter(mention.passage for mention in links)
    for start, end in landings(links, about=True):
        sure = seeds[start.passage]
        specific = 1 / (1 + math.log(max(start.entity.mentions, 1)))
        crowd = min(1.0, math.sqrt((1 if links_only else USUAL_LINKS) / fan_out[start.passage]))
        named = "entities" in candidates[start.passage].evidence
        link = sure * (0.6 + 0.4 * specific) * crowd * (1.0 if named or links_only else 0.7)
        steps.append(_Step(start, end, sure * specific, link))
    for start, end in () if links_only else landings(shared, about=False):
        steps.append(
            _Step(start, end, seeds[start.passage] / math.sqrt(start.entity.mentions), 0.0)
        )
    steps.sort(key=lambda step: -max(step.pull, step.link))
    # Those that land in the pool cost no loading, so they are all kept.
    return [s for rank, s in enumerate(steps) if rank < MAX_STEPS or s.end.passage in candidates]


def _in_query(plan: Plan, name: str) -> bool:
    found = terms(name)
    return 2 * sum(term in plan.rarity for term in found) > len(found)


class _Walk:
    def __init__(
        self,
        catalog: Catalog,
        plan: Plan,
        candidates: dict[str, Candidate],
        standing: dict[str, float],
    ) -> None:
        self.candidates = candidates
        self.standing = standing
        """Scores before the walk, with the best as 1."""
        self.lifts: defaultdict[str, dict[str, float]] = defaultdict(dict)
        self._catalog, self._plan = catalog, plan
        self._held: dict[str, set[str]] = {}
        self._best: dict[str, float] = {}

    def take(self, steps: Sequence[_Step]) -> dict[str, float]:
        """Returns how sure each passage that a link reached is, for the next hop."""
        weights, topic = self._plan.options.weights, self._plan.topic
        chunks = self._catalog.chunks(
            s.end.passage for s in steps if s.end.passage not in self.candidates
        )
        reached: dict[str, float] = {}
        for step in steps:
            start, end = step.start.passage, step.end.passage
            if end in chunks:
                self.candidates.setdefault(end, Candidate(end, 0.0, chunks[end]))
            elif end not in self.candidates:
                continue
            had = self._terms(start)
            gained = share(topic, self._terms(end) - had) / (1.1 - share(topic, had))
            # A link lifts a passage toward the hit, so one that is already high gains little.
            link = step.link * (1 - self.standing.get(end, 0.0))
            self._lift(end, "links", weights.links * link)
            self._lift(end, "completes", weights.completes * step.pull * gained)
            self._lift(start, "bridges", weights.bridges * step.pull * gained)
            if (strength := link + step.pull * gained) > self._best.get(end, MIN_STRENGTH):
                self._best[end] = strength
                self._record_path(step)
            if step.link:
                reached[end] = max(
                    reached.get(end, 0.0), weights.next_hop * min(1.0, step.link + gained / 2)
                )
        # A passage that was loaded and then earned nothing is no candidate.
        for chunk in chunks.keys() - self._best.keys() - reached.keys():
            del self.candidates[chunk]
        return reached

    def _terms(self, chunk: str) -> set[str]:
        if chunk not in self._held:
            self._held[chunk] = held(self._plan.topic, self.candidates[chunk].chunk)
        return self._held[chunk]

    def _lift(self, chunk: str, signal: str, amount: float) -> None:
        self.lifts[chunk][signal] = max(self.lifts[chunk].get(signal, 0.0), amount)

    def _record_path(self, step: _Step) -> None:
        start, end = self.candidates[step.start.passage], self.candidates[step.end.passage]
        before = start.path if start.bridge else (start.chunk.source,)
        uphill = not start.bridge and self.standing.get(end.id, 0) >= self.standing.get(start.id, 1)
        if uphill or end.chunk.source in before:
            return
        path = (*before, step.start.entity.name, end.chunk.source)
        self.candidates[end.id] = replace(end, path=path, bridge=_bridge(start, step.start.start))


def _bridge(hit: Candidate, position: int) -> str:
    """What the hit says of the entity: why the next passage is here."""
    text = hit.chunk.text
    start, end = next((span for span in sentence_spans(text) if span[1] > position), (0, 0))
    start = max(start, position - MAX_BRIDGE_CHARS * 2 // 3)
    sentence = text[start : min(end, start + MAX_BRIDGE_CHARS)].strip()
    return f"{hit.chunk.title}: {sentence}" if hit.chunk.title else sentence
