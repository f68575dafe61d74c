"""`sennit mcp`."""

import os
import sys
from dataclasses import replace
from pathlib import Path

import click

from sennit.core.config.homes import HOME_NAME, find_home
from sennit.interfaces.cli.common import Common, common

STOP_SECONDS = 1.5
"""Clients kill a server that lingers for two."""


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--read-only", is_flag=True, help="Offer no tool that writes.")
@click.option(
    "--study/--no-study",
    default=None,
    help="Offer tutoring tools.  [default: if there are reviews]",
)
@click.option("--no-index", is_flag=True, help="Serve the home as it is, and watch nothing.")
@click.option("--http", is_flag=True, help="Serve streamable HTTP at /mcp, in place of stdio.")
@click.option("--host", default="127.0.0.1", show_default=True, help="With --http: the address.")
@click.option("--port", default=8766, type=click.IntRange(0, 65535), show_default=True)
@click.option("--allow-host", "allowed", multiple=True, metavar="NAME", help="A name to answer to.")
@common
def mcp(
    cli: Common,
    paths: tuple[Path, ...],
    read_only: bool,
    study: bool | None,
    no_index: bool,
    http: bool,
    host: str,
    port: int,
    allowed: tuple[str, ...],
) -> None:
    """Serve MCP, and keep PATHS indexed. Default: the repository that it starts in."""
    from sennit.interfaces.mcp.server import build
    from sennit.interfaces.mcp.workspace import Workspace, project_around

    if no_index and paths:
        raise click.UsageError("give either PATHS or --no-index")
    if not paths and not no_index and (project := project_around(Path.cwd())):
        paths = (project,)
        if not (cli.home or os.environ.get("SENNIT_HOME") or find_home().exists()):
            cli = replace(cli, home=str(project / HOME_NAME))
    if cli.groups:
        cli = replace(cli, settings=cli.settings | {"group": list(cli.groups)})
    workspace = Workspace(cli.open, paths)
    server = build(workspace, read_only=read_only, study=study)
    try:
        if http:
            from sennit.interfaces.mcp.http import serve

            with cli.open() as memory:
                serve(server, memory, host, port, allowed, _announce)
        else:
            server.run()
    finally:
        ended = workspace.stop(STOP_SECONDS)
    if not ended:
        # Shutting Python down under a thread in native code can crash. Indexing resumes.
        sys.stderr.flush()
        os._exit(0)


def _announce(url: str) -> None:
    click.echo(f"Sennit's MCP server is at {url}", err=True)


COMMANDS = [mcp]
