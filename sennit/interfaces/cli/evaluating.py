"""`sennit eval` and `sennit tune`."""

import re
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import click

from sennit.interfaces.cli.common import Common, assignments, common
from sennit.interfaces.cli.output import progress_bar, show, show_json, table

_BEFORE_A_PAIR = re.compile(r",(?=\s*[\w.]+=)")
"""Other commas belong to a value, as in `stores=documents,graph`."""


@click.command("eval")
@click.argument("folder", metavar="[DIR]", required=False)
@click.option("--from-home", is_flag=True, help="Make a set from your own data; save it in DIR.")
@click.option(
    "--labels",
    type=click.Choice(["feedback", "llm", "rules"]),
    help="With --from-home, where the labels come from.  [default: the first that can be had]",
)
@click.option("--size", type=int, default=100, show_default=True, help="With --from-home, queries.")
@click.option(
    "--config",
    "configs",
    multiple=True,
    metavar="NAME:OPTION=VALUE,...",
    help="A named set of search options; may be repeated.",
)
@click.option("--profile", metavar="LIST", help="Each of fast,balanced,precise in a column.")
@click.option("--fusion", metavar="LIST", help="Each of rrf,weighted,cascade in a column.")
@click.option("--recipe", metavar="LIST", help="Each of these recipes in a column.")
@click.option(
    "--stores", multiple=True, metavar="LIST", help="The stores of a column; may be repeated."
)
@click.option("-k", "ks", multiple=True, metavar="LIST", help="Cut-offs.  [default: 1,5,10,20]")
@click.option("--split", type=click.Choice(["all", "tune", "held-out"]), default="all")
@click.option("--compare", is_flag=True, help="Test each column against the first.")
@click.option("--per-query", is_flag=True, help="With --json, add each query's figures.")
@common
def evaluate(
    cli: Common,
    folder: str | None,
    from_home: bool,
    labels: Any,
    size: int,
    configs: tuple[str, ...],
    stores: tuple[str, ...],
    ks: tuple[str, ...],
    split: Any,
    compare: bool,
    per_query: bool,
    **lists: str | None,
) -> None:
    """Measure search on your own data, or on the labelled set in DIR."""
    if not from_home and (folder is None or labels):
        raise click.UsageError("name a labelled set, or make one with --from-home")
    axes: dict[str, Sequence[Any]] = {name: _items(text) for name, text in lists.items() if text}
    if stores:
        axes["stores"] = [_items(text) for text in stores]
    columns, cuts = _columns(configs, axes), _cut_offs(ks)
    is_own = from_home or Path(folder or "", "set.json").exists()  # Such a set brings baselines.
    if compare and len(columns) < 2 and not is_own:
        raise click.UsageError("--compare needs two configurations, as in --fusion rrf,weighted")
    with cli.open() as memory, progress_bar() as progress:
        report = memory.evaluate(
            folder,
            columns,
            from_home=from_home,
            labels=labels,
            size=size,
            group=cli.groups or None,
            ks=cuts,
            split=split,
            progress=progress,
        )
    comparisons = report.compare() if compare else ()
    if cli.json:
        show_json(report.to_dict(per_query=per_query, comparisons=comparisons))
    else:
        show(report.to_table(comparisons=comparisons))


@click.command()
@click.argument("folder", metavar="[DIR]", required=False)
@click.option("--from-feedback", is_flag=True, help="Fit to your own feedback instead.")
@click.option("--undo", is_flag=True, help="Go back to the weights before the last tuning.")
@click.option("--split", type=click.Choice(["all", "tune", "held-out"]), default="all")
@common
def tune(cli: Common, folder: str | None, from_feedback: bool, undo: bool, split: Any) -> None:
    """Fit the ranking weights to the labelled set in DIR, and keep them if the gain holds."""
    if (folder is not None) + from_feedback + undo != 1:
        raise click.UsageError("give one of DIR, --from-feedback and --undo")
    with cli.open() as memory, progress_bar() as progress:
        if undo:
            undone = memory.undo_tuning()
            said = "The last tuning is undone." if undone else "There is no tuning to undo."
            show_json({"undone": undone}) if cli.json else show(said)
            return
        found = memory.tune(
            folder,
            from_feedback=from_feedback,
            split=split,
            group=cli.groups or None,
            progress=progress,
        )
    if cli.json:
        show_json(found.to_dict())
        return
    low, high = found.interval
    rows = [
        ("Before", f"{found.before:.3f}"),
        ("After", f"{found.after:.3f}"),
        ("Gain", f"{found.after - found.before:+.3f} (95% interval {low:+.3f} to {high:+.3f})"),
    ]
    show(f"{found.metric} on {found.queries:,} queries, held out in {found.folds} folds")
    show(table(rows))
    if found.saved:
        show("\nSaved. `sennit tune --undo` takes it back.")
        show(table((name, f"{old:g} → {new:g}") for name, (old, new) in found.weights.items()))
    else:
        show("\nNothing was saved: no gain held up on the held-out queries.")


def _items(text: str) -> list[str]:
    return list(dict.fromkeys(item.strip() for item in text.split(",") if item.strip()))


def _cut_offs(given: Sequence[str]) -> list[int]:
    items = _items(",".join(given) or "1,5,10,20")
    if not items or not all(item.isdecimal() and int(item) > 0 for item in items):
        raise click.UsageError("-k takes ranks of 1 or more, as in -k 5,10")
    return [int(item) for item in items]


def _columns(configs: Sequence[str], axes: Mapping[str, Sequence[Any]]) -> dict[str, Any]:
    """Every configuration with every combination of the lists, save those that it sets itself."""
    named = dict(map(_config, configs))
    if len(named) < len(configs):
        raise click.UsageError("two --config have the same name: give each its own")
    columns = {}
    for name, options in (named or {"": {}}).items():
        free = {axis: values for axis, values in axes.items() if axis not in options}
        for values in product(*free.values()):
            chosen = dict(zip(free, values, strict=True))
            shown = [v for axis, v in chosen.items() if len(free[axis]) > 1]
            words = [name, *(v if isinstance(v, str) else "+".join(v) for v in shown)]
            columns[" ".join(words).strip() or "default"] = chosen | options
    return columns


def _config(text: str) -> tuple[str, dict[str, Any]]:
    name, _, pairs = text.partition(":")
    if not name.strip() or "=" in name:
        raise click.UsageError(f"{text!r} should look like NAME:OPTION=VALUE,OPTION=VALUE")
    options = assignments(filter(None, _BEFORE_A_PAIR.split(pairs)))
    if isinstance(options.get("stores"), str):
        options["stores"] = _items(options["stores"].replace("+", ","))
    return name.strip(), options


COMMANDS = [evaluate, tune]
