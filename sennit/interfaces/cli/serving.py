"""`sennit serve` and `sennit keys`."""

import click

from sennit.interfaces.cli.common import Common, common
from sennit.interfaces.cli.output import show, show_json, table, warn


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="Any other needs API keys.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8765, show_default=True, help="0 is any."
)
@click.option(
    "--allow-host", "allowed", multiple=True, metavar="NAME", help="A name that callers may use."
)
@common
def serve(cli: Common, host: str, port: int, allowed: tuple[str, ...]) -> None:
    """Serve the HTTP API and the web page."""
    from sennit.interfaces.http.server import run

    def announce(url: str) -> None:
        show_json({"url": url}) if cli.json else show(f"Sennit is at {url}")

    settings = cli.settings | ({"group": list(cli.groups)} if cli.groups else {})
    run(cli.home, settings, host=host, port=port, allowed_hosts=allowed, on_ready=announce)


@click.group("keys")
def key_commands() -> None:
    """Manage API keys. Once a home has one, its servers ask every caller for a key."""


@key_commands.command("add")
@click.argument("name")
@click.option("--write", is_flag=True, help="Let it add, change and forget, as well as read.")
@common
def add_key(cli: Common, name: str, write: bool) -> None:
    """Make a key and print it, once. It reaches each --group given, or else every group."""
    with cli.open() as memory:
        secret = memory.add_key(name, cli.groups or None, can_write=write)
    if cli.json:
        show_json({"name": name, "key": secret, "groups": cli.groups or None, "can_write": write})
    else:
        show(secret)
        click.echo("Keep this key now: only its hash is stored.", err=True)


@key_commands.command("list")
@common
def list_keys(cli: Common) -> None:
    """List the keys and what each may do."""
    with cli.open() as memory:
        found = memory.list_keys()
    if cli.json:
        show_json([key.to_dict() for key in found])
    elif found:
        rows = (
            (
                key.name,
                "read and write" if key.can_write else "read",
                ", ".join(key.groups or ["every group"]),
                key.created.date(),
            )
            for key in found
        )
        show(table(rows))


@key_commands.command("revoke")
@click.argument("name")
@common
def revoke_key(cli: Common, name: str) -> None:
    """End a key at once, on running servers too."""
    with cli.open() as memory:
        memory.revoke_key(name)
        if not memory.list_keys():
            warn(["that was the last key: a server on loopback now asks for none"])
    show_json({"revoked": name}) if cli.json else show(f"Revoked {name}")


COMMANDS = [serve, key_commands]
