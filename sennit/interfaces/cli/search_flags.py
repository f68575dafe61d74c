"""The flags of a search, and the options that they stand for."""

from typing import Any

import click

from sennit.interfaces.cli.common import assignments, stacked

INTENTS = [
    "find_definition",
    "find_usage",
    "find_implementation",
    "understand_flow",
    "debug_error",
    "refactor",
]
_MATCHED = {
    "source": "sources",
    "folder": "folders",
    "parent": "parents",
    "tag": "tags",
    "person": "people",
    "kind": "kinds",
}
_RANGES = ("created_at", "valid_at", "invalid_at")
_GRAPH = {
    "graph_over": "over", "graph_methods": "methods", "graph_reranker": "reranker",
    "graph_mmr_lambda": "mmr_lambda", "center": "center", "max_distance": "max_distance",
    "origin": "origins", "min_score": "min_score", "min_fact_rating": "min_fact_rating",
    "label": "labels", "edge_type": "edge_types", "history": "history",
}  # fmt: skip


def _commas(_: object, __: object, text: str | None) -> list[str] | None:
    return None if text is None else [item.strip() for item in text.split(",") if item.strip()]


def _choice(name: str, choices: list[str], text: str, **more: Any) -> Any:
    return click.option(name, type=click.Choice(choices), help=text, **more)


def _many(name: str, metavar: str, text: str) -> Any:
    return click.option(name, multiple=True, metavar=metavar, help=text)


match_flags = stacked(
    click.option("--since", metavar="DATE", help="Only what is dated then or later."),
    click.option("--until", metavar="DATE", help="Only what is dated up to then."),
    *(_many(f"--{flag}", flag.upper(), f"Only this {flag}; may be repeated.") for flag in _MATCHED),
    _many("--where", "FIELD=VALUE", "Only this metadata value or property."),
    _many(
        "--exclude",
        "FIELD=VALUE",
        "Leave out a source, folder, parent, tag, person, kind or metadata value.",
    ),
)

filter_flags = stacked(
    click.option("--as-of", metavar="DATE", help="Facts valid then, and no passage dated later."),
    match_flags,
)

graph_flags = stacked(
    click.option("--graph-over", metavar="LIST", callback=_commas, help="Of edges,nodes,episodes."),
    click.option("--graph-methods", metavar="LIST", callback=_commas, help="Of semantic,bm25,bfs."),
    _choice(
        "--graph-reranker",
        ["rrf", "mmr", "node_distance", "episode_mentions", "cross_encoder"],
        "How the graph orders its results.",
    ),
    click.option("--graph-mmr-lambda", type=float, help="For mmr: 1 is relevance, 0 diversity."),
    click.option("--center", metavar="ENTITY", help="Where distances count from."),
    click.option("--max-distance", type=int, help="The most hops from the centre."),
    _many("--origin", "ENTITY", "Where breadth-first search starts."),
    click.option("--min-score", type=float, help="The lowest score from the graph's reranker."),
    click.option("--min-fact-rating", type=float, help="The lowest rating of a fact."),
    _many("--created-at", "FROM..TO", "When it entered the home. Either side may be empty."),
    _many("--valid-at", "FROM..TO", "When a fact began."),
    _many("--invalid-at", "FROM..TO", "When a fact ended."),
    _many("--label", "LABEL", "Only entities with this label."),
    _many("--edge-type", "PREDICATE", "Only facts with this predicate."),
    click.option("--history", is_flag=True, default=None, help="Also facts that have ended."),
)

search_flags = stacked(
    click.option("-k", type=int, help="How many hits.  [default: 10]"),
    click.option("--max-tokens", type=int, help="The context's budget.  [default: 2000]"),
    _choice("--profile", ["fast", "balanced", "precise"], "[default: balanced]"),
    _choice("--fusion", ["rrf", "weighted", "cascade"], "[default: weighted]"),
    click.option("--stores", metavar="LIST", callback=_commas, help="Of documents,graph,behavior."),
    _many("--weight", "STORE=NUMBER", "A fixed weight in fusion, for a store or a list."),
    click.option(
        "--recipe", metavar="NAME", help="quiz, related, weak-spots, diverse, timeline, or yours."
    ),
    click.option("--rerank/--no-rerank", default=None, help="Force the cross-encoder on or off."),
    click.option("--mmr-lambda", type=float, help="Diversify: 1 is relevance, 0 diversity."),
    _choice("--grain", ["block", "node", "chunk"], "Cut hits to this grain."),
    click.option("--neighbors", type=int, help="Chunks to bring from before and after each hit."),
    _choice("--order", ["score", "time", "concept"], "The order of the hits."),
    _choice("--intent", INTENTS, "What a search for code is after.", multiple=True),
    _choice("--disclosure", ["signature", "signature_doc", "full_code"], "How much code to show."),
    click.option(
        "--dependencies/--no-dependencies", default=None, help="Bring what code hits use."
    ),
    click.option("--embedder", metavar="NAME", help="The vector set to search."),
    _many("--option", "NAME=VALUE", "Any other search option."),
    filter_flags,
    graph_flags,
)


def options_from(flags: dict[str, Any]) -> dict[str, Any]:
    """Only what was given, so that settings and recipes supply the rest."""
    given = {name: value for name, value in flags.items() if value is not None and value != ()}
    graph = {option: given.pop(flag) for flag, option in _GRAPH.items() if flag in given}
    graph |= {name: [_range(text) for text in given.pop(name)] for name in _RANGES if name in given}
    match = {field: given.pop(flag) for flag, field in _MATCHED.items() if flag in given}
    match |= {name: given.pop(name) for name in ("since", "until") if name in given}
    if where := given.pop("where", ()):
        match["metadata"] = _grouped(where)
    if excluded := _grouped(given.pop("exclude", ())):
        fields = {field: excluded.pop(flag) for flag, field in _MATCHED.items() if flag in excluded}
        match["exclude"] = {**fields, "metadata": excluded}
    nested = {
        "graph": graph,
        "filter": match,
        "fusion_weights": assignments(given.pop("weight", ())),
    }
    return assignments(given.pop("option", ())) | given | {n: v for n, v in nested.items() if v}


def _range(text: str) -> dict[str, str | None]:
    since, dots, until = text.partition("..")
    return {"since": since or None, "until": (until if dots else since) or None}


def _grouped(pairs: tuple[str, ...]) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for pair in pairs:
        field, equals, value = pair.partition("=")
        if not equals:
            raise click.UsageError(f"{pair!r} should look like FIELD=VALUE")
        values.setdefault(field, []).append(value)
    return values
