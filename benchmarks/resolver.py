"""How often the dependency resolver agrees with Jedi, and how much of what Jedi finds it finds.

Usage: python -m benchmarks.resolver [--sample N] [--misses] [PACKAGE_FOLDER ...]
"""

import argparse
import ast
import random
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import jedi

from benchmarks.repositories import fetch
from sennit.code.parsing import is_code, read_code
from sennit.code.references import Dependency, Resolver
from sennit.core.errors import UnreadableError
from sennit.core.types.sources import Code

NEEDED_AGREEMENT = 0.9
# A block for each line, so that no use is merged with another and each can be compared.
_BLOCK_CHARS = 1


class Folder:
    """A folder of code, as a Repository."""

    def __init__(self, folder: Path, max_chars: int = _BLOCK_CHARS) -> None:
        self.root = folder.resolve().parent
        self._codes: dict[str, Code] = {}
        self._definers: dict[str, list[str]] = defaultdict(list)
        for path in sorted(folder.resolve().rglob("*")):
            if not (path.is_file() and is_code(path.name)):
                continue
            source_id = path.relative_to(self.root).as_posix()
            try:
                code = read_code(path.read_text("utf-8", "replace"), source_id, max_chars).code
            except UnreadableError:
                continue
            assert code is not None
            self._codes[source_id] = code
            for name in {symbol.name for symbol in code.symbols}:
                self._definers[name].append(source_id)

    def paths(self) -> Collection[str]:
        return self._codes.keys()

    def code(self, source_id: str) -> Code | None:
        return self._codes.get(source_id)

    def defining(self, name: str) -> Sequence[str]:
        return self._definers.get(name, ())


@dataclass(frozen=True, slots=True)
class Site:
    """A name in the text."""

    source: str
    line: int
    column: int
    name: str


class Oracle:
    def __init__(self, folder: Folder) -> None:
        self._root = folder.root
        project = jedi.Project(folder.root, sys_path=[str(folder.root), *_standard_library()])
        self.texts = {
            source: (folder.root / source).read_text("utf-8")
            for source in folder.paths()
            if source.endswith(".py")
        }
        self._scripts = {
            source: jedi.Script(text, path=folder.root / source, project=project)
            for source, text in self.texts.items()
        }

    def definitions(self, site: Site) -> list[tuple[str | None, str, str]]:
        """The source (None outside the folder), dotted name and type of each of Jedi's answers."""
        found = []
        for name in self._scripts[site.source].goto(site.line, site.column, follow_imports=True):
            inside = name.module_path and name.module_path.is_relative_to(self._root)
            source = name.module_path.relative_to(self._root).as_posix() if inside else None
            steps, scope = [], name
            while source in self.texts and scope is not None and scope.type != "module":
                steps.append(scope.name)
                scope = scope.parent()
            found.append(
                (source if source in self.texts else None, ".".join(steps[::-1]), name.type)
            )
        return found


def _standard_library() -> list[str]:
    return [str(Path(ast.__file__).parent)]


def _agrees(dependency: Dependency, answers: list[tuple[str | None, str, str]]) -> bool:
    ours = (dependency.source, dependency.symbol.qualified if dependency.symbol else "")
    return any(answer[:2] == ours for answer in answers)


def _site(source: str, text: str, dependency: Dependency) -> Site | None:
    """Where the reference's name stands; an import's line is that of its statement."""
    reference = dependency.reference
    name = reference.name.rpartition(".")[2]
    dot = r"(?<=\.)" if reference.receiver and reference.kind != "imports" else r"(?<!\w)"
    for number, line in enumerate(text.split("\n")[reference.line - 1 :], reference.line):
        matches = list(re.finditer(rf"{dot}{re.escape(name)}\b(?!=)", line))
        if matches and name:
            return Site(source, number, matches[-1].start(), name)
        if reference.kind != "imports":
            break
    return None


def _calls_and_bases(source: str, text: str) -> Iterator[Site]:
    """Found with `ast`, so that what our reader overlooks counts against it."""
    for node in ast.walk(ast.parse(text)):
        callees = [node.func] if isinstance(node, ast.Call) else []
        for use in node.bases if isinstance(node, ast.ClassDef) else callees:
            if isinstance(use, ast.Name | ast.Attribute) and use.end_lineno and use.end_col_offset:
                name = use.id if isinstance(use, ast.Name) else use.attr
                line = text.split("\n")[use.end_lineno - 1].encode()
                column = len(line[: use.end_col_offset].decode()) - len(name)
                yield Site(source, use.end_lineno, column, name)


def measure(path: Path, sample: int, misses: bool) -> float:
    folder = Folder(path)
    resolver, oracle, rng = Resolver(folder), Oracle(folder), random.Random(0)
    resolved = [
        (source, dependency)
        for source in oracle.texts
        for dependency in resolver.resolve(source, folder.code(source) or Code("python"))
    ]
    agreed = differed = silent = 0
    for source, dependency in rng.sample(resolved, min(sample, len(resolved))):
        site = _site(source, oracle.texts[source], dependency)
        answers = oracle.definitions(site) if site else []
        if not answers:
            silent += 1
        elif _agrees(dependency, answers):
            agreed += 1
        else:
            differed += 1
            if misses:
                print("differs:", site, dependency.source, dependency.reference, answers)

    by_site = defaultdict(list)
    for source, dependency in resolved:
        by_site[source, dependency.reference.line, dependency.reference.name].append(dependency)
    sites = [site for item in oracle.texts.items() for site in _calls_and_bases(*item)]
    found = wanted = 0
    for site in rng.sample(sites, min(2 * sample, len(sites))):
        answers = [a for a in oracle.definitions(site) if a[0] and a[2] in ("class", "function")]
        if answers:
            hit = any(_agrees(d, answers) for d in by_site[site.source, site.line, site.name])
            wanted, found = wanted + 1, found + hit
            if misses and not hit:
                print("missed:", site, answers)
    agreement = agreed / max(agreed + differed, 1)
    print(
        f"{path.name}: {len(resolved)} dependencies; Jedi agrees on {agreed} of {agreed + differed}"
        f" ({agreement:.1%}) and has no answer for {silent}; of the calls and bases that Jedi"
        f" resolves in the repository, we find {found} of {wanted} ({found / max(wanted, 1):.1%})"
    )
    return agreement


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare the dependency resolver with Jedi.")
    parser.add_argument("folders", nargs="*", type=Path, help="default: click, requests and flask")
    parser.add_argument("--sample", type=int, default=300)
    parser.add_argument("--misses", action="store_true", help="print each disagreement")
    options = parser.parse_args()
    folders = options.folders
    if not folders:
        repos = fetch(Path(".benchmarks/repositories"), ("click", "requests", "flask"))
        folders = [repo.folder for repo in repos.values()]
    lowest = min(measure(folder, options.sample, options.misses) for folder in folders)
    if lowest < NEEDED_AGREEMENT:
        raise SystemExit(f"Agreement is {lowest:.1%}, below {NEEDED_AGREEMENT:.0%}")


if __name__ == "__main__":
    main()
