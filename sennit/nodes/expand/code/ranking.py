"""Ranking the code in a pool: by names, by the graph, by role, and by the query's intent."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from sennit.code.questions import topic_words
from sennit.code.roles import code_role
from sennit.core.types.chunks import Candidate, Chunk, best_first
from sennit.nodes.expand.code import signals
from sennit.nodes.expand.code.calls import CallGraph
from sennit.nodes.expand.code.changes import recent_changes
from sennit.nodes.expand.code.documentation import behind_code, documentation
from sennit.nodes.expand.code.intents import Intents, Pick
from sennit.nodes.expand.code.lookup import Lookup
from sennit.nodes.expand.code.subjects import Definition, Subject, find_subjects, is_looked_up
from sennit.nodes.shared.state import Plan
from sennit.stores.catalog import Catalog
from sennit.stores.knowledge.backend import Backend
from sennit.text.matching import coverage

GRAPH_SEEDS = 20  # Lower hits cannot rise far enough to pay for the read.
MAX_NAMED_FILES = 3  # Each is loaded whole.
MAX_FILE_WORDS = 12  # Keeps a pasted page from naming every file.
JUST_OVER = 1.01
_ORDERED = ("code.frame", "code.flow", "code.recent")


def rank_code(
    catalog: Catalog, graph: Backend, plan: Plan, pool: list[Candidate], *, graph_is_up: bool
) -> list[Candidate]:
    found = [candidate for candidate in pool if candidate.chunk.kind == "code"]
    if not (found or plan.code.symbols or plan.code.frames):
        return pool
    prose = [candidate for candidate in pool if candidate.chunk.kind != "code"]
    docs = documentation(prose, found)
    lookup = Lookup(catalog, graph, plan)
    calls = CallGraph(lookup) if graph_is_up else None
    subjects = find_subjects(lookup, found)
    defined = [d.chunk for subject in subjects for d in subject.definitions]
    code = _widened(found, [*defined, *(_named_files(lookup, found) if found else ())])
    code = _weighed(lookup, calls, code, subjects) if code else code
    if plan.options.intent and not subjects:
        subjects = _implied(code)
    changes = list(recent_changes(lookup, code))
    looked_up = [subject for subject in subjects if prose and is_looked_up(plan, subject)]
    aimed = bool(plan.code.frames or plan.options.intent) or any(s.explicit for s in subjects)
    if len(docs) < len(prose):
        # A plain word may as well be these notes' topic: only its best definition passes them.
        aimed = aimed or any(plan.code.intents or not s.name.islower() for s in looked_up)
    else:
        aimed = aimed or bool(looked_up or changes)
    if not aimed and not found:
        return pool
    picks = changes or list(Intents(lookup, calls, code, subjects).picks())
    if aimed:
        code = _picked(plan, _levelled(code, found, prose), picks)
    else:
        code = _levelled(_picked(plan, code, picks), found, prose)
        if looked_up and "code.definition" in code[0].signals:
            gap = JUST_OVER * prose[0].score - code[0].score
            code[0] = code[0].lifted({"code.level": max(gap, 0.0)})
    return best_first([*behind_code(plan, prose, docs), *code]) if code else pool


def arrange_code(top: list[Candidate]) -> list[Candidate]:
    """Frames, the steps of a flow and recent changes come together in their own order, at the
    place of the best of them, whatever has happened to their scores since."""
    for signal in _ORDERED[::-1]:
        steps = [candidate for candidate in top if signal in candidate.signals]
        if len(steps) > 1:
            place = top.index(steps[0])
            rest = [candidate for candidate in top if signal not in candidate.signals]
            values = {step.id: -step.signals[signal] for step in steps}
            top = [*rest[:place], *sorted(steps, key=lambda c: values[c.id]), *rest[place:]]
    return top


def _widened(pool: Sequence[Candidate], chunks: Iterable[Chunk]) -> list[Candidate]:
    """A newcomer starts level with the last that the stores found."""
    by_id = {candidate.id: candidate for candidate in pool}
    floor = min((candidate.score for candidate in pool), default=0.0)
    for chunk in chunks:
        by_id.setdefault(chunk.id, Candidate(chunk.id, 0.0, chunk).lifted({"code.lookup": floor}))
    return list(by_id.values())


def _named_files(lookup: Lookup, pool: Sequence[Candidate]) -> Iterable[Chunk]:
    """The best chunk of each file that the query names and the stores missed."""
    plan, present = lookup.plan, {(c.chunk.group, c.chunk.source) for c in pool}
    words = topic_words(plan.text)[:MAX_FILE_WORDS]
    stems = {form for w in words for form in (w, f"{w}s", w.removesuffix("s"), w.split(".")[0])}
    files = {(group, name.source) for group, name in lookup.named("module", stems)} - present
    for file in sorted(f for f in files if code_role(f[1], "") == "source")[:MAX_NAMED_FILES]:
        if chunks := lookup.file(*file):
            yield max(chunks, key=lambda c: (c.role == "source", coverage(plan.rarity, c)))


def _weighed(
    lookup: Lookup, graph: CallGraph | None, pool: list[Candidate], subjects: Sequence[Subject]
) -> list[Candidate]:
    plan, weights = lookup.plan, lookup.plan.options.weights.code
    aside = signals.aside(plan, pool)
    pool = _lifted(
        plan,
        pool,
        {
            "symbol": signals.symbol(subjects),
            "scope": signals.scope(subjects, pool),
            "names": signals.names(plan, pool),
            "file": signals.file(plan, pool),
            "folder": signals.folder(plan, pool),
            "raises": signals.raises(plan, pool),
            "newer": signals.newer(pool),
            "asked": signals.asked(plan, pool),
        },
    )
    slight = signals.slight(pool)
    pool = _lifted(
        plan,
        pool,
        {
            "aside": {c.id: -c.score / max(1, weights.aside) for c in pool if c.id in aside},
            "slight": {c.id: -slight.get(c.id, 0.0) * min(1.0, c.score) for c in pool},
        },
    )
    seeds = [c.id for c in pool[:GRAPH_SEEDS] if not c.chunk.record]
    mentions = lookup.graph.mentions_in(seeds) if graph and seeds else []
    return _lifted(
        plan,
        pool,
        {
            "focus": signals.focus(pool),
            "dependency": signals.dependency(pool, mentions),
            "popularity": signals.popularity(mentions),
        },
    )


def _lifted(
    plan: Plan, pool: Sequence[Candidate], found: Mapping[str, Mapping[str, float]]
) -> list[Candidate]:
    weights = plan.options.weights.code
    live = [(f"code.{name}", getattr(weights, name), v) for name, v in found.items() if v]
    return best_first(
        c.lifted({name: weight * values[c.id] for name, weight, values in live if c.id in values})
        for c in pool
    )


def _implied(pool: Sequence[Candidate]) -> list[Subject]:
    """A caller who gives an intent and no name means the best match."""
    best = next((candidate.chunk for candidate in pool if candidate.chunk.symbols), None)
    if best is None:
        return []
    symbol = best.symbols[0]
    return [Subject(symbol.name, [Definition(best, symbol, 1.0)], 1.0, explicit=True)]


def _picked(plan: Plan, pool: list[Candidate], picks: Sequence[Pick]) -> list[Candidate]:
    if not picks:
        return pool
    pool = _widened(pool, (pick.chunk for pick in picks))
    # The tests of what is being changed, and frames wherever they lie, are what was asked for.
    exempt = {"frame", "flow", "usage"} if "refactor" in plan.code.intents else {"frame", "flow"}
    aside, kept = signals.aside(plan, pool), max(0.0, 1 - plan.options.weights.code.aside)
    found: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for pick in picks:
        value = pick.value * (kept if pick.chunk.id in aside and pick.weight not in exempt else 1)
        values = found[pick.weight]
        values[pick.chunk.id] = max(values.get(pick.chunk.id, 0.0), value)
    paths = {pick.chunk.id: pick.path for pick in reversed(picks) if pick.path}
    pool = [replace(c, path=paths[c.id]) if c.id in paths else c for c in pool]
    if found.keys() - {"definition"}:
        # Steps and call sites often share a file, and must outlast the penalty for repeating one.
        picked = {pick.chunk.id for pick in picks}
        pool = [
            c
            if c.id in picked
            else c.lifted({"code.level": -plan.options.weights.code.unasked * c.score})
            for c in pool
        ]
    return _lifted(plan, pool, found)


def _levelled(
    code: Sequence[Candidate], before: Sequence[Candidate], prose: Sequence[Candidate]
) -> list[Candidate]:
    """Notes have no such signals, so these must only reorder the code: it goes back to the scale
    that it had, and beside notes, no piece of it rises above the score that its new rank had."""
    if not code or not before:
        return list(code)
    had = sorted((candidate.score for candidate in before), reverse=True)
    scale = min(1.0, had[0] / code[0].score) if code[0].score > 0 else 1.0
    levelled = []
    for rank, candidate in enumerate(code):
        score = candidate.score * scale
        if prose:
            score = min(score, had[min(rank, len(had) - 1)])
        levelled.append(candidate.lifted({"code.level": score - candidate.score}))
    return levelled
