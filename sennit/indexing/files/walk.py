"""Which files under a folder are worth indexing."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from sennit.core.errors import NotFoundError, UnreadableError
from sennit.indexing.files.ignore_rules import IGNORE_FILES, Ignores, from_above, printable
from sennit.indexing.files.vaults import TEMPLATE_SETTINGS, template_folders
from sennit.readers.shared.secrets import SECRET_NAME
from sennit.stores.ledger.files import Root

_DEPENDENCY_FOLDERS = frozenset({
    "node_modules", "bower_components", "jspm_packages", "site-packages", "__pycache__",
    "__pypackages__", "__MACOSX", "$RECYCLE.BIN", "venv",
})  # fmt: skip
# These names are innocent unless a package manager's file lies beside them.
_VENDORED = {"vendor": {"go.mod", "composer.json", "Gemfile"}, "Pods": {"Podfile"}}
# Virtual environments and caches go by any name, and are known by what they hold.
_GENERATED_MARKS = frozenset({"pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"})
_HOME_MARKS = frozenset({"ledger.db", "writer.lock"})
_HOME_FILES = re.compile(
    r"ledger\.db.*|\w+\.lock|documents|graph|eval|server\.json|(?:sennit|tuned)\.toml"
)
RULE_FILES = (
    *IGNORE_FILES,
    *_GENERATED_MARKS,
    *(f".obsidian/{name}" for name in TEMPLATE_SETTINGS),
)
"""The files that decide what the rest of their folder yields."""
_LITTER = re.compile(
    r"~\$.*|.*~|#.*#|.*\.(?:swp|tmp|crdownload|pyc)|thumbs\.db|desktop\.ini"
    r"|package-lock\.json|pnpm-lock\.yaml|go\.sum"
    r"|(?:yarn|cargo|poetry|uv|pdm|pipfile|gemfile|composer|flake|bun)\.lock",
    re.IGNORECASE,
)

Sieve = Callable[[Path, str, str, set[str]], set[str]]
"""Takes a folder, its name from the root, a description of the rules for its files, and the names
in it. Returns those that the walk is to look at."""


@dataclass(frozen=True, slots=True)
class Found:
    path: Path
    relative: str
    """From the root, with forward slashes. A folder that could not be listed ends in one."""
    skipped: str | None = None


@dataclass(frozen=True, slots=True)
class _Rules:
    """What the folders above have ruled out."""

    ignores: Ignores = field(default_factory=Ignores)
    templates: frozenset[Path] = frozenset()
    outer: Path | None = None
    """Where the root takes its ignore rules from."""


def walk(
    root: Path, start: Path | None = None, sieve: Sieve | None = None, *, outer: Path | None = None
) -> Iterator[Found]:
    """Each file under `root`, or under `start` within it, in order of name. The ignore rules of
    `outer`, a folder around the root, hold too.

    A root that cannot be listed is an error, so that it is never taken for an empty one.
    """
    route = () if start is None else start.absolute().relative_to(root.absolute()).parts
    # A stack of listings, since folders can nest deeper than Python recurses.
    stack = [_list(root, root, "", _Rules(outer=outer), route, sieve)]
    while stack:
        step = next(stack[-1], None)
        if step is None:
            stack.pop()
        elif isinstance(step, Found):
            yield step
        else:
            stack.append(_list(root, *step, route[len(stack) :], sieve))


def enters(root: Path, folder: Path, *, outer: Path | None = None) -> bool:
    """Whether a walk of `root` goes into the folder, whatever it then takes from it. One that it
    cannot read counts."""
    entered = []

    def look_no_further(path: Path, *_: object) -> set[str]:
        entered.append(path)
        return set()

    return any(walk(root, folder, look_no_further, outer=outer)) or bool(entered)


def locate(root: Path, relative: str) -> Path | None:
    """What `walk` calls `relative`, which may be spelled in another way on the disk."""
    path = root
    for name in filter(None, relative.split("/")):
        if os.path.lexists(path / name):
            path /= name
            continue
        try:
            path = next(inner for inner in path.iterdir() if printable(inner.name) == name)
        except (OSError, StopIteration):
            return None
    return path


def on_disk(roots: Iterable[Root], file_id: str) -> Path | None:
    """None if it has gone, or its drive is unplugged."""
    name, _, relative = file_id.partition("/")
    return next((locate(Path(root.path), relative) for root in roots if root.name == name), None)


def _list(
    root: Path,
    folder: Path,
    prefix: str,
    rules: _Rules,
    route: tuple[str, ...],
    sieve: Sieve | None,
) -> Iterator[Found | tuple[Path, str, _Rules]]:
    try:
        with os.scandir(folder) as listing:
            entries = list(listing)
        names = {entry.name for entry in entries}
        if prefix and (_GENERATED_MARKS & names or names >= _HOME_MARKS):
            return
        if names >= _HOME_MARKS:
            entries = [entry for entry in entries if not _HOME_FILES.fullmatch(entry.name)]
        rules = _rules_in(folder, prefix, entries, names, rules)
    except (OSError, UnreadableError) as error:
        # Without its ignore rules, a folder might give away what they protect.
        reason = error.strerror if isinstance(error, OSError) else error
        if not prefix:
            raise NotFoundError(f"{root} cannot be read: {reason}") from None
        yield Found(folder, prefix, f"the folder cannot be read: {reason}")
        return
    if route:
        wanted = printable(route[0])
        entries = [entry for entry in entries if printable(entry.name) == wanted]
    elif sieve:
        described = f"{rules.ignores.describe()} {_LITTER.pattern} {SECRET_NAME.pattern}"
        rest = sieve(folder, prefix, described, names)
        entries = [entry for entry in entries if entry.name in rest] if rest else []
    yield from _judged(root, prefix, entries, names, rules)


def _judged(
    root: Path, prefix: str, entries: Iterable[os.DirEntry[str]], names: set[str], rules: _Rules
) -> Iterator[Found | tuple[Path, str, _Rules]]:
    taken = set()
    for entry in sorted(entries, key=lambda entry: (printable(entry.name), entry.name)):
        name, path = printable(entry.name), Path(entry.path)
        relative = prefix + name
        if entry.is_dir(follow_symlinks=False):
            unwanted = name.startswith(".") or _holds_dependencies(name, names)
            if not (
                unwanted or path in rules.templates or rules.ignores.exclude(name, is_folder=True)
            ):
                yield path, f"{relative}/", replace(rules, ignores=rules.ignores.below(name))
        elif not (_LITTER.fullmatch(name) or rules.ignores.exclude(name)):
            if name in taken:
                yield Found(path, f"{relative} (twin)", "its name looks the same as another file's")
            elif found := _file(root, entry, relative, rules):
                yield found
            taken.add(name)


def _holds_dependencies(name: str, siblings: set[str]) -> bool:
    installed = name in _DEPENDENCY_FOLDERS or name.endswith((".egg-info", ".dist-info"))
    return installed or not siblings.isdisjoint(_VENDORED.get(name, ()))


def _file(root: Path, entry: os.DirEntry[str], relative: str, rules: _Rules) -> Found | None:
    path = Path(entry.path)
    if SECRET_NAME.fullmatch(entry.name):
        return Found(path, relative, "likely a secret")
    if entry.name.startswith("."):
        return None
    if entry.is_symlink():
        if entry.name in _DEPENDENCY_FOLDERS or rules.ignores.exclude(
            printable(entry.name), is_folder=True
        ):
            return None
        return _link(root, path, relative)
    return Found(path, relative, None if entry.is_file() else "not a regular file")


def _link(root: Path, path: Path, relative: str) -> Found | None:
    """A link within the root is not followed either: its target is found under its own name."""
    try:
        target = path.resolve(strict=True)
    except (OSError, RuntimeError):
        return Found(path, relative, "a broken link")
    if target.is_relative_to(root.resolve()):
        return None
    return Found(path, relative, "a link that leads out of the indexed folder")


def _rules_in(
    folder: Path, prefix: str, entries: Iterable[os.DirEntry[str]], names: set[str], above: _Rules
) -> _Rules:
    ignores = above.ignores if prefix else from_above(folder, above.outer)
    if not names.isdisjoint((*IGNORE_FILES, ".git")):
        ignores = ignores.with_those_of(folder)
    if prefix and ".obsidian" not in names:
        return _Rules(ignores, above.templates)
    inner = (entry.name for entry in entries if entry.is_dir(follow_symlinks=False))
    return _Rules(ignores, above.templates | template_folders(folder, inner))
