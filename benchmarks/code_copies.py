"""Whether `similar` finds a Python function from a disguised copy of it.

Usage: python -m benchmarks.code_copies [--sample N] PACKAGE_FOLDER
"""

import argparse
import ast
import copy
import random
import tempfile
import time
from pathlib import Path

from sennit import Sennit

MIN_STATEMENTS = 5


def renamed(function: ast.FunctionDef) -> ast.FunctionDef:
    """With new names for itself, its parameters and its variables."""
    function = copy.deepcopy(function)
    nodes = list(ast.walk(function))
    own = {n.arg for n in nodes if isinstance(n, ast.arg)}
    own |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    names = {name: f"v{number}" for number, name in enumerate(sorted(own))}
    for node in nodes:
        if isinstance(node, ast.arg):
            node.arg = names[node.arg]
        elif isinstance(node, ast.Name):
            node.id = names.get(node.id, node.id)
    function.name = "pasted"
    return function


def edited(function: ast.FunctionDef, chance: random.Random) -> ast.FunctionDef:
    """Renamed, with one of its statements dropped and another put in."""
    function = renamed(function)
    function.body.pop(chance.randrange(len(function.body)))
    added = ast.parse("audit.record(v0, level=2)").body[0]
    function.body.insert(chance.randrange(len(function.body)), added)
    return function


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sample", type=int, default=40)
    options, chance = parser.parse_args(), random.Random(0)
    functions = [
        (path, node)
        for path in sorted(options.folder.resolve().rglob("*.py"))
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.FunctionDef) and len(node.body) >= MIN_STATEMENTS
    ]
    sample = chance.sample(functions, min(options.sample, len(functions)))
    with tempfile.TemporaryDirectory() as home, Sennit(home) as memory:
        memory.index(options.folder, quick=True)
        for name, disguise in {"renamed": renamed, "edited": lambda f: edited(f, chance)}.items():
            first, others, start = 0, 0, time.process_time()
            for path, node in sample:
                # Written anew, so its layout, comments and quotation marks differ too.
                found = memory.similar(ast.unparse(disguise(node)))
                right = [
                    s.passage.path == str(path)
                    and s.passage.lines[0] <= node.end_lineno
                    and node.lineno <= s.passage.lines[1]
                    for s in found
                ]
                first, others = first + sum(right[:1]), others + right.count(False)
            seconds = (time.process_time() - start) / len(sample)
            print(
                f"{name}: the original is first for {first} of {len(sample)}, "
                f"with {others} other hits in all; {seconds:.2f} s each"
            )


if __name__ == "__main__":
    main()
