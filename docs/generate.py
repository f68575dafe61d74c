"""Writes the command-line and settings references from the code. `--check` fails if they differ."""

import json
import sys
from collections.abc import Iterator
from copy import copy
from pathlib import Path
from typing import Literal, get_args, get_origin

import click
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from sennit.core.config.options import SearchDefaults, SearchOptions
from sennit.core.config.settings import Settings
from sennit.core.types.filters import Filter
from sennit.interfaces.cli import cli
from sennit.interfaces.cli.common import common

DOCS = Path(__file__).parent

CLI_INTRODUCTION = """# Command line

<!-- Written by docs/generate.py. -->

Results go to standard output; progress and warnings to standard error. The exit status is 0 when
done (skipped files and no hits included), 1 on failure, and 2 for wrong usage.

Every command takes these, after its name:
"""

SETTINGS_INTRODUCTION = """# Settings and options

<!-- Written by docs/generate.py. -->

The home is `--home DIR`, else `SENNIT_HOME`, else the nearest `.sennit/` at or above the current
folder, else a new one there. A setting comes from the first of these that has it:

| Where | Example |
|---|---|
| An argument | `Sennit(chunking={"max_chars": 900})`, `--set chunking.max_chars=900` |
| A variable | `SENNIT_CHUNKING__MAX_CHARS=900`; a list or a table is written as JSON |
| `sennit.toml` in the home | `max_chars = 900` under `[chunking]` |
| `tuned.toml` in the home | Written by `sennit tune` |

An unknown name is an error. A search's own options come before all of these, and its recipe next.
"""


def cli_reference() -> str:
    shared = click.command()(common(lambda _: None))
    names = {option.name for option in shared.params}

    def own_help(command: click.Command, context: click.Context) -> str:
        if command is cli:
            return command.get_help(context)
        brief = copy(command)
        brief.params = [option for option in command.params if option.name not in names]
        brief.add_help_option = False
        return brief.get_help(context)

    def pages(command: click.Command, parent: click.Context | None, name: str) -> Iterator[str]:
        context = click.Context(command, parent, name, terminal_width=100, max_content_width=100)
        yield f"## {context.command_path}\n\n```text\n{own_help(command, context)}\n```\n"
        for child, inner in sorted(getattr(command, "commands", {}).items()):
            yield from pages(inner, context, child)

    formatter = click.HelpFormatter(width=100)
    shared.format_options(click.Context(shared), formatter)
    options = f"```text\n{formatter.getvalue()}```\n"
    return "\n".join([CLI_INTRODUCTION, options, *pages(cli, None, "sennit")])


def settings_reference() -> str:
    shared = set(SearchDefaults.model_fields)
    sections = {
        "Settings of a home": rows(Settings, shared),
        "Search options that can also be settings": rows(SearchDefaults),
        "Other search options": rows(SearchOptions, shared),
    }
    header = "| Name | Default | Meaning |\n|---|---|---|\n"
    tables = (f"## {title}\n\n{header}{''.join(lines)}" for title, lines in sections.items())
    return "\n".join([SETTINGS_INTRODUCTION, *tables])


def rows(
    model: type[BaseModel], without: set[str] | None = None, prefix: str = ""
) -> Iterator[str]:
    for name, field in model.model_fields.items():
        if name in (without or ()):
            continue
        if model is Filter and name == "exclude":
            yield f"| `{prefix}exclude` | | The same fields but the dates, to leave out. |\n"
        elif isinstance(field.default, BaseModel):
            yield from rows(type(field.default), prefix=f"{prefix}{name}.")
        else:
            default = to_jsonable_python(field.default)
            shown = "" if default in (None, [], {}) else f"`{json.dumps(default)}`"
            choices = ", ".join(f"`{choice}`" for choice in literals(field.annotation))
            meaning = " ".join((field.description or "").split())
            yield f"| `{prefix}{name}` | {shown} | {meaning}{choices and f' Of {choices}.'} |\n"


def literals(annotation: object) -> list[str]:
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [choice for inner in get_args(annotation) for choice in literals(inner)]


if __name__ == "__main__":
    for file, text in {"cli.md": cli_reference(), "settings.md": settings_reference()}.items():
        if "--check" not in sys.argv:
            (DOCS / file).write_text(text, encoding="utf-8")
        elif (DOCS / file).read_text(encoding="utf-8") != text:
            sys.exit(f"docs/{file} is out of date: run `python docs/generate.py`")
