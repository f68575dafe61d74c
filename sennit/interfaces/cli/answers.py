"""`sennit ask`."""

from typing import Any

import click

from sennit.interfaces.cli.common import Common, common
from sennit.interfaces.cli.output import printable, show, show_json, warn
from sennit.interfaces.cli.search_flags import options_from, search_flags


@click.command()
@click.argument("question")
@click.option("--llm", metavar="PROVIDER:MODEL", help="The chat model. With none, it quotes.")
@click.option("--thread", metavar="NAME", help="Continue this conversation, and store the turn.")
@click.option(
    "--remember/--no-remember",
    default=None,
    help="Store the turn, so that searches find it.  [default: with --thread]",
)
@click.option("--no-record", is_flag=True, help="Do not count the cited sources as used.")
@search_flags
@common
def ask(
    cli: Common,
    question: str,
    llm: str | None,
    thread: str | None,
    remember: bool | None,
    no_record: bool,
    **flags: Any,
) -> None:
    """Answer QUESTION, with citations."""
    if not question.strip():
        raise click.UsageError("the question is empty: give some text to answer")
    cli.settings.update({"llm": llm} if llm else {})
    options: dict[str, Any] = options_from(flags)
    options |= {"group": list(cli.groups)} if cli.groups else {}
    options |= {
        "thread": thread,
        "remember": thread is not None if remember is None else remember,
        "record": not no_record,
    }
    with cli.open() as memory:
        for item in memory.ask_stream(question, **options):
            if not isinstance(item, str):
                answer = item
            elif not cli.json:
                click.echo(printable(item), nl=False)
    if cli.json:
        show_json(answer.to_dict())
    else:
        sources = dict.fromkeys(f"\n[{hit.citation}] {hit.place}" for hit in answer.citations)
        show("\n" + "".join(sources) if sources else "")
    warn(answer.warnings)


COMMANDS = [ask]
