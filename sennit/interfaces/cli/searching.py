"""`sennit search` and `sennit graph`."""

import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from sennit.core.config.homes import find_home
from sennit.core.lines import one_line
from sennit.interfaces.cli.common import Common, common
from sennit.interfaces.cli.explain import explanation
from sennit.interfaces.cli.output import progress_bar, show, show_json, table, warn
from sennit.interfaces.cli.search_flags import filter_flags, graph_flags, options_from, search_flags

if TYPE_CHECKING:
    from sennit.client import Sennit

Search = Callable[[str, dict[str, Any]], dict[str, Any]]


@click.command()
@click.argument("query", required=False)
@click.option(
    "--in", "within", multiple=True, metavar="PATH", help="Index this, and search only there."
)
@click.option("--queries", type=click.File("rb"), help='A JSONL file of {"text", "group"?}.')
@click.option("--explain", is_flag=True, help="Show why each hit is where it is.")
@search_flags
@common
def search(
    cli: Common,
    query: str | None,
    within: tuple[str, ...],
    queries: BinaryIO | None,
    explain: bool,
    **flags: Any,
) -> None:
    """Print cited context for QUERY."""
    if (query is None) == (queries is None):
        raise click.UsageError("give either a QUERY or --queries FILE")
    if query is not None and not query.strip():
        raise click.UsageError("the query is empty: give some text to search for")
    asked = list(_read_queries(queries)) if queries else [(query or "", {})]
    options = options_from(flags)
    if cli.groups:
        options["group"] = list(cli.groups)
    if within:
        paths = [str(Path(path).expanduser().resolve()) for path in within]
        options["filter"] = {**options.get("filter", {}), "paths": paths}
    with _searcher(cli, within) as ask:
        for text, own in asked:
            result = ask(text, options | own)
            warn(result["warnings"])
            if cli.json:
                show_json(result)
                continue
            if result["context"]:
                show(result["context"])
            if explain:
                show(f"\n{explanation(result)}")


@contextmanager
def _searcher(cli: Common, within: tuple[str, ...]) -> Iterator[Search]:
    """A server on the home answers for as long as it can; then this process takes over."""
    from sennit.interfaces.http import local

    home = find_home(cli.home)
    memory: Sennit | None = None

    def ask(text: str, options: dict[str, Any]) -> dict[str, Any]:
        nonlocal memory
        if memory is None and (result := local.search(home, cli.settings, text, options)):
            return result
        memory = memory or stack.enter_context(cli.open())
        return memory.search(text, **options).to_dict()

    with ExitStack() as stack:
        if within:
            memory = stack.enter_context(cli.open())
            with progress_bar() as progress:
                report = memory.index(
                    *within, group=next(iter(cli.groups), None), progress=progress
                )
            warn(report.warnings)
        yield ask


def _read_queries(file: BinaryIO) -> Iterator[tuple[str, Any]]:
    from sennit.readers.shared.decoding import decode

    for number, line in enumerate(decode(file.read()).split("\n"), 1):
        if not line.strip():
            continue
        try:
            item = json.loads(line)
        except ValueError as error:
            raise click.ClickException(f"{file.name}, line {number}: not JSON ({error})") from None
        if (
            not isinstance(item, dict)
            or not isinstance(item.get("text"), str)
            or not item["text"].strip()
        ):
            raise click.ClickException(f'{file.name}, line {number}: write it as {{"text": "..."}}')
        yield (
            item["text"],
            {name: item[name] for name in ("group", "conversation") if item.get(name)},
        )


@click.command()
@click.argument("entity", required=False)
@click.option(
    "--search",
    "query",
    metavar="QUERY",
    help="Search the graph's nodes, edges or episodes instead.",
)
@click.option("-k", type=click.IntRange(min=1), help="The most facts or results.")
@filter_flags
@graph_flags
@common
def graph(cli: Common, entity: str | None, query: str | None, k: int | None, **flags: Any) -> None:
    """Show ENTITY's neighbours and its facts over time."""
    if entity is None and query is None:
        raise click.UsageError("give an ENTITY or --search QUERY")
    options = options_from(flags)
    options |= options.pop("graph", {}) | {"group": cli.groups or None}
    with cli.open() as memory:
        if query is None:
            found = memory.graph(entity or "", limit=k or 100, **options).to_dict()
        else:
            found = memory.search_graph(query, **{"k": k, "center": entity, **options}).to_dict()
    if cli.json:
        show_json(found)
        return
    if center := found["center"]:
        show(one_line(f"{center['name']} ({center['label']})") + "\n")

    def score(item: dict[str, Any]) -> list[str]:
        return [] if center else [f"{item['score']:.3f}"]

    sections = {
        "Neighbours" if center else "Entities": [
            [*score(n), n["name"], n["label"]] for n in found["nodes"]
        ],
        "Facts": [[*score(e), _span(e), e["fact"][:100], e["source"]] for e in found["edges"]],
        "Sources": [[*score(episode), episode["source"]] for episode in found["episodes"]],
    }
    show("\n\n".join(f"{title}\n{table(rows)}" for title, rows in sections.items() if rows))


def _span(edge: dict[str, Any]) -> str:
    start, end = ((edge[name] or "")[:10] for name in ("valid_at", "invalid_at"))
    return f"{start} to {end}".strip() if end else start


COMMANDS = [search, graph]
