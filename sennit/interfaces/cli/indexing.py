"""`sennit index` and `migrate`."""

from contextlib import suppress
from typing import TYPE_CHECKING

import click

from sennit.interfaces.cli.common import Common, common
from sennit.interfaces.cli.output import progress_bar, show, show_json, warn

if TYPE_CHECKING:
    from sennit.client import Sennit
    from sennit.core.types.reports import IndexReport

MAX_SKIPPED_SHOWN = 10


@click.command()
@click.argument("paths", nargs=-1, required=True)
@click.option("--quick", is_flag=True, help="Stop once they are searchable by keyword.")
@click.option("--watch", is_flag=True, help="Then follow their changes, until Ctrl-C.")
@click.option("--estimate", is_flag=True, help="Price the run's hosted calls, and change nothing.")
@click.option("--ray", metavar="ADDRESS", help="Parse and embed on this Ray cluster.")
@common
def index(
    cli: Common, paths: tuple[str, ...], quick: bool, watch: bool, estimate: bool, ray: str | None
) -> None:
    """Bring the index in line with these files and folders."""
    if (watch or estimate) and sum((quick, watch, estimate, ray is not None)) > 1:
        alone = "--watch" if watch else "--estimate"
        raise click.UsageError(f"{alone} goes with no other of --quick, --watch, --estimate, --ray")
    with cli.open() as memory:
        if watch:
            _watch(cli, memory, paths)
        elif estimate:
            priced = memory.estimate(*paths, group=cli.group)
            warn(priced.warnings)
            show_json(priced.to_dict()) if cli.json else show(str(priced))
        else:
            with progress_bar(tell_searchable=not quick) as bar:
                report = memory.index(*paths, group=cli.group, quick=quick, ray=ray, progress=bar)
            show_report(cli, report)


def _watch(cli: Common, memory: "Sennit", paths: tuple[str, ...]) -> None:
    """A bar for each wait, so that none stays on the screen among the reports."""

    def progress(step: str, done: int, total: int) -> None:
        bar(step, done, total)

    reports = memory.watch(*paths, group=cli.group, progress=progress)
    with suppress(KeyboardInterrupt):
        while True:
            with progress_bar(tell_searchable=True) as bar:
                report = next(reports)
            show_report(cli, report)


@click.command()
@click.option("--embedder", required=True, metavar="NAME", help="The model to build vectors with.")
@click.option("--switch/--no-switch", default=True, help="Make it the default when it is ready.")
@click.option("--drop-old", is_flag=True, help="Then delete the other vector sets.")
@common
def migrate(cli: Common, embedder: str, switch: bool, drop_old: bool) -> None:
    """Build another model's vectors while the present ones serve."""
    with cli.open() as memory, progress_bar() as progress:
        report = memory.migrate(embedder, switch=switch, drop_old=drop_old, progress=progress)
    show_report(cli, report)


def show_report(cli: Common, report: "IndexReport") -> None:
    warn(f"skipped {file.source}: {file.reason}" for file in report.skipped[:MAX_SKIPPED_SHOWN])
    if (more := len(report.skipped) - MAX_SKIPPED_SHOWN) > 0:
        warn([f"skipped {more:,} more; `sennit status` lists them"])
    warn(report.warnings)
    if cli.json:
        show_json(report.to_dict())
        return
    names = ("added", "updated", "moved", "removed", "expired", "unchanged")
    counts = [f"{count:,} {name}" for name in names if (count := getattr(report, name))]
    seconds = sum(report.seconds.values())
    show(f"{', '.join(counts) or 'Done'}; {report.embedded:,} chunks embedded in {seconds:.1f} s")
    if (spent := report.spending).calls:
        read = spent.input_tokens + spent.cache_read_tokens + spent.cache_write_tokens
        show(
            f"{spent.calls:,} hosted calls: {read:,} tokens in "
            f"({spent.cache_hit_rate:.0%} cached), {spent.output_tokens:,} out, ${spent.cost:.4f}"
        )


COMMANDS = [index, migrate]
