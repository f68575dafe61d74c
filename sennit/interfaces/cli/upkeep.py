"""`sennit rebuild`, `doctor`, `export` and `import`."""

import click

from sennit.core.config.homes import find_home
from sennit.core.lines import one_line
from sennit.interfaces.cli.common import Common, common
from sennit.interfaces.cli.indexing import show_report
from sennit.interfaces.cli.output import progress_bar, show, show_json


@click.command()
@common
def rebuild(cli: Common) -> None:
    """Remake LanceDB and the graph from the ledger."""
    _whole_home(cli)
    with cli.open() as memory, progress_bar() as progress:
        report = memory.rebuild(progress=progress)
    show_report(cli, report)


@click.command()
@common
def doctor(cli: Common) -> None:
    """Check every store against the ledger. Fails if one disagrees."""
    _whole_home(cli)
    if not (home := find_home(cli.home)).exists():
        raise click.ClickException(f"there is no home at {home}: check --home")
    with cli.open() as memory, progress_bar() as progress:
        checkup = memory.doctor(progress=progress)
    if cli.json:
        show_json(checkup.to_dict())
    else:
        if checkup.problems:
            show("\n".join(f"Problem: {one_line(p)}" for p in checkup.problems))
        elif checkup.pending.keys() & {"erase", "purge"}:
            show("A forget is unfinished: its text is not served, but is on disk. Repeat it.")
        else:
            show("The stores agree.")
        if checkup.pending:
            owed = ", ".join(f"{step} {count:,}" for step, count in checkup.pending.items())
            show(f"Left for the next run: {owed}")
    if not checkup.ok:
        raise click.exceptions.Exit(1)


@click.command()
@click.argument("file")
@click.option("--all-vectors", is_flag=True, help="Add local models' vectors, for a quick import.")
@common
def export(cli: Common, file: str, all_vectors: bool) -> None:
    """Write all that cannot be rebuilt to FILE, gzipped if it ends in .gz."""
    with cli.open() as memory:
        counts = memory.export(file, group=cli.groups or None, all_vectors=all_vectors)
    if cli.json:
        show_json(counts)
    else:
        show(f"Wrote {counts['sources']:,} sources and {counts['events']:,} events to {file}")


@click.command("import")
@click.argument("file")
@click.option("--quick", is_flag=True, help="Stop once it is searchable by keyword.")
@common
def import_(cli: Common, file: str, quick: bool) -> None:
    """Merge an export into this home."""
    _whole_home(cli)
    with cli.open() as memory, progress_bar() as progress:
        report = memory.import_(file, quick=quick, progress=progress)
    show_report(cli, report)


def _whole_home(cli: Common) -> None:
    if cli.groups:
        raise click.UsageError("this command works on the whole home: leave out --group")


COMMANDS = [rebuild, doctor, export, import_]
