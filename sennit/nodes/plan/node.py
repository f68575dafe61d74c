"""Deciding what a round searches for, and where."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from unicodedata import normalize

from sennit.core.config.options import MAX_QUERY_CHARS, SearchOptions
from sennit.core.errors import InputError, ModelError, NotFoundError
from sennit.core.types.messages import Message
from sennit.core.unicode import without_surrogates
from sennit.indexing.vectors.vector_sets import VectorSets
from sennit.models.chosen import Models
from sennit.nodes.plan.conversation import completed, earlier, follow_up, mentioned_terms
from sennit.nodes.plan.entities import find_entity
from sennit.nodes.plan.scope import scope_of
from sennit.nodes.plan.wording import terms_to_count, with_purpose, with_terms
from sennit.nodes.shared.state import BEHAVIOR, Plan, RetrievalState, Update
from sennit.stores.catalog import Catalog
from sennit.stores.knowledge.backend import Backend
from sennit.stores.ledger import events, queue
from sennit.stores.ledger.derived import chunks, vocabulary
from sennit.stores.ledger.modelled import vectors
from sennit.text.times import parse_time


@dataclass(frozen=True, slots=True)
class Planner:
    """What planning consults, as of one revision of the ledger."""

    vector_sets: VectorSets
    catalog: Catalog
    graph: Backend
    models: Models
    snapshot: str = ""
    revision: int = 0
    withheld: frozenset[tuple[str, str]] = frozenset()


def plan(
    state: RetrievalState, planner: Planner, options: SearchOptions, stores: Sequence[str]
) -> Update:
    if retries := state.get("retries"):
        last, retry = state["plan"], retries[0]
        made, problems = _read(
            planner, replace(last, text=retry.text, round=last.round + 1, trust=retry.trust)
        )
        made = replace(made, period=retry.period or made.period or state["first_plan"].period)
        note = _note(made) | {"reason": retry.reason}
        return {
            "plan": made,
            "retries": retries[1:],
            "answers": None,
            "problems": problems,
            "note": note,
        }
    made, problems = first_plan(planner, state["query"], options, stores)
    fresh: Update = {
        "answers": None,
        "candidates": [],
        "recalled": None,
        "steered": None,
        "earlier": [],
        "retries": [],
    }
    if options.conversation:
        fresh["query"] = made.text
    return fresh | {"plan": made, "first_plan": made, "problems": problems, "note": _note(made)}


def check_query(query: object) -> str:
    if not isinstance(query, str) or not query.strip():
        raise InputError("the query is empty: give some text to search for")
    if len(query) > MAX_QUERY_CHARS:
        raise InputError(f"the query has {len(query):,} characters: keep to {MAX_QUERY_CHARS:,}")
    return without_surrogates(query).replace("\0", " ")


def first_plan(
    planner: Planner, query: str, options: SearchOptions, stores: Sequence[str]
) -> tuple[Plan, list[str]]:
    text = normalize("NFC", check_query(query))
    messages = earlier(query, options.conversation)
    if unknown := set(options.stores or ()) - set(stores):
        raise InputError(f"unknown store {min(unknown)!r}: choose from {', '.join(stores)}")
    zone = planner.models.settings.zone
    now = datetime.now(zone) if options.now is None else parse_time(options.now, zone)
    now = now.astimezone(zone)
    chosen = tuple(dict.fromkeys(options.stores or stores))
    outline = Plan(
        completed(text, messages),
        options,
        chosen,
        scope_of(options, now, zone, planner.withheld),
        now,
        started=time.time(),
        snapshot=planner.snapshot,
        revision=planner.revision,
    )
    for name in (options.graph.center, *options.graph.origins):
        if name and find_entity(planner.catalog, planner.graph, name, outline.scope) is None:
            raise NotFoundError(f"the graph has no entity called {name!r}")
    return _read(planner, outline, messages)


def _read(
    planner: Planner, outline: Plan, messages: Sequence[Message] = ()
) -> tuple[Plan, list[str]]:
    groups, problems, mentioned = outline.scope.groups, [], mentioned_terms(messages)
    with planner.catalog.read() as db:
        counts = vocabulary.counts(db, groups, [*terms_to_count(outline.text), *mentioned])
        has_text = bool(counts) or chunks.exist(db, groups)
        only_events = not has_text and BEHAVIOR in outline.stores and events.exist(db, groups)
    if planner.catalog.ask(queue.has_unchunked, groups):
        problems.append("indexing has not finished, so some text may be missing or out of date")
    facts = vocabulary.FACT in counts or planner.catalog.ask(queue.has, queue.COUNT, groups)
    outline = replace(outline, space=None, readable_share=0.0, may_have_facts=facts)
    made = with_purpose(with_terms(outline, counts))
    if messages:
        made = replace(made, follow_up=follow_up(made, messages, mentioned, counts))
    if has_text:
        return _with_vector(planner, made, problems)
    if only_events:
        return replace(made, stores=(BEHAVIOR,)), problems
    nothing = f"nothing is indexed in group {', '.join(groups)}: run `sennit index PATH`"
    return replace(made, empty=True), problems or [nothing]


def _with_vector(planner: Planner, made: Plan, problems: list[str]) -> tuple[Plan, list[str]]:
    """Embed the query here, so that loading a model counts against no store's time limit."""
    groups = made.scope.groups
    spaces = planner.vector_sets.for_query(groups, made.text, made.options.embedder)
    if not spaces:
        return made, [*problems, "these groups share no vector set, so the search is by keyword"]
    if not any(map(str.isalnum, made.text)):
        return made, problems
    for space in spaces:
        unembedded = planner.catalog.ask(queue.has, queue.EMBED + space.model, groups)
        none_yet = unembedded and not planner.catalog.ask(vectors.has_model, space.model)
        if unembedded:
            problems.append(
                "some text has no vector yet; it is found by keyword until indexing ends"
            )
        if none_yet:
            continue
        try:
            for text in (made.meaning, *(made.follow_up.texts if made.follow_up else ())):
                planner.models.query_vector(space.name, text)
        except ModelError as error:
            problems.append(f"searched without {space.name}: {error}")
        else:
            readable_share = planner.models.embedder(space.name).readable_share(made.text)
            return replace(
                made, space=space, readable_share=readable_share, unembedded=unembedded
            ), problems
    return made, problems


def _note(made: Plan) -> Update:
    return {
        "query": made.text,
        "terms": list(made.rarity),
        "stores": list(made.stores),
        "embedder": made.space.name if made.space else None,
        "period": [t and t.isoformat() for t in (made.period.start, made.period.end)]
        if made.period
        else None,
        "grain": made.grain,
        "intents": list(made.code.intents),
        "symbols": list(made.code.symbols),
    }
