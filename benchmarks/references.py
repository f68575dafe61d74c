"""How many of Jedi's references `references` lists, and what the lookup of a definition costs.

Usage: python -m benchmarks.references [--sample N] [PACKAGE_FOLDER ...]
"""

import argparse
import random
import statistics
import tempfile
from pathlib import Path

import jedi

from benchmarks.repositories import fetch
from sennit import Sennit
from sennit.interfaces.mcp import replies
from sennit.interfaces.mcp.paths import Citing


def measure(memory: Sennit, folder: Path, sample: int) -> None:
    memory.index(folder, group=folder.name, quick=True)
    every = memory.outline(max_tokens=10**6, group=folder.name).definitions
    named = [
        d
        for d in sorted(every, key=lambda d: (d.source, d.symbol.lines))
        if d.symbol.kind in ("class", "function", "method") and not d.symbol.name.startswith("__")
    ]
    project = jedi.Project(folder, added_sys_path=[str(folder.parent)])
    wanted = listed = resolved = 0
    tokens = []
    for defined in random.Random(0).sample(named, min(sample, len(named))):
        symbol, script = defined.symbol, jedi.Script(path=defined.path, project=project)
        start = next(
            name
            for name in script.get_names(all_scopes=True)
            if name.name == symbol.name and name.line >= symbol.lines[0]
        )
        theirs = {
            (str(use.module_path), use.line)
            for use in script.get_references(start.line, start.column, include_builtins=False)
            if use.module_path.is_relative_to(folder)
            and not use.get_line_code().lstrip().startswith(_openings(symbol.name))
        }
        sites = memory.references(symbol.name, limit=None, group=folder.name).sites
        wanted += len(theirs)
        listed += len(theirs & {(site.path, site.line) for site in sites})
        resolved += len(theirs & {(site.path, site.line) for site in sites if site.resolved})
        result = memory.search(
            f"where is {symbol.name} defined", group=folder.name, max_tokens=1820
        )
        reply = replies.found(result, [], Citing(is_local=False))
        tokens.append(memory.count_tokens(reply.text))
    print(
        f"{folder.name}: of Jedi's {wanted} sites, {listed} are listed and {resolved} resolved; "
        f"a definition's reply has a median of {statistics.median(tokens):.0f} tokens, "
        f"and at most {max(tokens)}"
    )


def _openings(name: str) -> tuple[str, ...]:
    """Jedi counts definitions among the references."""
    return f"def {name}(", f"async def {name}(", f"class {name}(", f"class {name}:"


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare `references` with Jedi.")
    parser.add_argument("folders", nargs="*", type=Path, help="default: click, requests and flask")
    parser.add_argument("--sample", type=int, default=40, help="definitions from each")
    options = parser.parse_args()
    folders = options.folders
    if not folders:
        repos = fetch(Path(".benchmarks/repositories"), ("click", "requests", "flask"))
        folders = [repo.folder for repo in repos.values()]
    with tempfile.TemporaryDirectory() as home, Sennit(home, profile="fast") as memory:
        for folder in folders:
            measure(memory, folder.resolve(), options.sample)


if __name__ == "__main__":
    main()
