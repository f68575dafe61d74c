"""Comparing files and folders with what the ledger remembers of them. Nothing is written here."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from sqlalchemy import Connection

from sennit.core.config.settings import Settings
from sennit.core.errors import NotFoundError
from sennit.core.ids import digest
from sennit.indexing.files import moves
from sennit.indexing.files.contents import conditions, shares_ids
from sennit.indexing.files.ignore_rules import printable
from sennit.indexing.files.inspection import Inspector, Seen
from sennit.indexing.files.stamps import Stamps
from sennit.indexing.files.walk import Found, Sieve, enters, locate, walk
from sennit.readers.formats import may_hold_records
from sennit.stores.ledger import files, tombstones
from sennit.stores.ledger.files import File, Root
from sennit.stores.ledger.tombstones import FORGOTTEN, ForgottenFiles


@dataclass(slots=True)
class Survey:
    roots: dict[str, Root]
    stamps: Stamps
    """The files that it passes over are neither `known` nor `seen`."""
    known: dict[str, File] = field(default_factory=dict)
    """What the ledger has within the surveyed places, and what has moved into them."""
    seen: dict[str, Seen] = field(default_factory=dict)
    moves: dict[str, File] = field(default_factory=dict)
    """By the id of a new file, what it was before."""
    returned: list[tuple[str, Path, str]] = field(default_factory=list)
    """Tombstones for the new paths of forgotten files."""
    adopts: bool = False
    """Whether one root takes over files of another."""

    @property
    def fresh(self) -> list[File]:
        return [seen.file for name, seen in self.seen.items() if name not in self.known]

    @property
    def changed(self) -> list[Seen]:
        """Named files share their records' ids and the last one wins, so a change to one of them
        has those after it read again."""
        changed, contested = [], False
        for name, seen in self.seen.items():
            shares = shares_ids(seen.file)
            if _differs(self.known.get(name), seen.file) or (shares and contested):
                changed.append(seen)
                contested = contested or shares
        return changed

    @property
    def gone(self) -> list[File]:
        unlisted = tuple(name for name in self.seen if name.endswith("/"))
        return [
            file
            for name, file in self.known.items()
            if name not in self.seen and not name.startswith(unlisted)
        ]


def survey(
    db: Connection,
    settings: Settings,
    group: str,
    paths: Sequence[Path],
    changes: Sequence[Path] = (),
) -> Survey:
    """`changes` narrows the survey to these files and folders within `paths`; they may be gone."""
    for path in paths:
        if not path.exists() and not (path in changes and path.parent.is_dir()):
            raise NotFoundError(f"{path} does not exist: check the path, or mount its drive")
    roots, forgotten = files.list_roots(db, group), tombstones.of_files(db, group)
    shared = digest(*conditions(settings), *sorted(forgotten.owners))

    def attempt(*, sifts: bool) -> Survey:
        found = Survey({root.name: root for root in roots}, Stamps(group, shared))
        given, old_roots = frozenset(paths), frozenset(found.roots)
        inspector = Inspector(db, settings)
        surveyor = _Surveyor(
            db, settings, group, found, forgotten, given, old_roots, sifts, inspector
        )
        surveyor.all(paths, changes)
        return found

    found = attempt(sifts=True)
    # What becomes of an adopted file depends on the files around it, so none may be passed over.
    return attempt(sifts=False) if found.adopts and any(found.stamps.ids()) else found


def _forgotten(seen: Seen) -> Seen:
    return replace(seen, file=replace(seen.file, hash="", skipped=FORGOTTEN), unlisted=True)


def _differs(old: File | None, new: File) -> bool:
    if old is None or (old.hash, old.named) != (new.hash, new.named):
        return True
    return not new.hash and old.skipped != new.skipped


@dataclass(frozen=True, slots=True)
class _Surveyor:
    db: Connection
    settings: Settings
    group: str
    found: Survey
    forgotten: ForgottenFiles
    given: frozenset[Path]
    old_roots: frozenset[str]
    sifts: bool
    inspector: Inspector

    def all(self, paths: Sequence[Path], changes: Sequence[Path]) -> None:
        folders = {path for path in paths if path.is_dir()}
        # Outer folders first, since they give their name to all that lies in them.
        for path in sorted(
            dict.fromkeys(paths), key=lambda p: len(folders.intersection(p.parents))
        ):
            within = [change for change in changes if change.is_relative_to(path)]
            if changes and not within:
                continue
            if path in folders:
                self.folder(path, within or [path])
            else:
                self.file(path)
        self.found.stamps.looked_at(self.found.seen)
        self.pair_moves()

    def folder(self, path: Path, places: Sequence[Path]) -> None:
        root = self._enclosing(path)
        # A folder that its parent's rules leave out is indexed on its own, since it was named.
        if root is None or (not self._reaches(root, path) and any(self._walk(path))):
            root, places = self._root_at(path, whole=True), [path]
        for place in places:
            owner = self._enclosing(place) or root
            owner = owner if Path(owner.path).is_relative_to(path) else root
            self._take(owner, place)
            self._adopt(owner, place)

    def file(self, path: Path) -> None:
        root = self._enclosing(path) or self._root_at(path.parent, whole=False, only=path)
        relative = _relative(root, path)
        self.found.known |= self._known(root, path)
        if path.exists():
            listed = root.whole and Found(path, relative) in self._walk(Path(root.path), path)
            self._look(root, Found(path, relative), named=_stays_named(relative, listed))
            if (seen := self.found.seen[f"{root.name}/{relative}"]).subtitled:
                for subtitles in self.inspector.subtitles(seen.path):
                    self.file(subtitles)

    def pair_moves(self) -> None:
        found = self.found
        taken = {file.id for file in found.moves.values()}
        fresh = [file for file in found.fresh if file.id not in found.moves]
        left = [file for file in found.gone if file.id not in taken]
        elsewhere = moves.departed(self.db, found.roots, fresh, found.known)
        found.moves |= moves.pair(fresh, [*left, *elsewhere])
        found.known |= {file.id: file for file in found.moves.values()}

    def _enclosing(self, path: Path) -> Root | None:
        """The innermost indexed folder that holds the path."""
        return max(self._around(path), key=lambda root: len(root.path), default=None)

    def _outermost(self, path: Path) -> Path | None:
        return min((Path(root.path) for root in self._around(path)), default=None)

    def _around(self, path: Path) -> list[Root]:
        return [r for r in self.found.roots.values() if r.whole and path.is_relative_to(r.path)]

    def _walk(
        self, folder: Path, start: Path | None = None, sieve: Sieve | None = None
    ) -> Iterator[Found]:
        return walk(folder, start, sieve, outer=self._outermost(folder))

    def _reaches(self, root: Root, folder: Path) -> bool:
        top = Path(root.path)
        return top == folder or enters(top, folder, outer=self._outermost(top))

    def _known(self, root: Root, path: Path) -> dict[str, File]:
        return files.under(self.db, root, _relative(root, path))

    def _known_of(self, root: Root, relative: str, walked: Sequence[Found]) -> dict[str, File]:
        """What the ledger has here, less what was passed over. A count shows if any has left."""
        db, stamps = self.db, self.found.stamps
        if not (passed := stamps.count_files(f"{root.name}/{relative}".rstrip("/") + "/")):
            return files.under(db, root, relative)
        known = files.get(db, self.group, (f"{root.name}/{found.relative}" for found in walked))
        if len(known) + passed == files.count_under(db, root, relative):
            return known
        others = set(files.ids_under(db, root, relative)).difference(stamps.ids())
        return files.get(db, self.group, sorted(others))

    def _take(self, root: Root, path: Path) -> None:
        sieve = partial(self.found.stamps.sift, self.db, root) if self.sifts else None
        walked = list(self._walk(Path(root.path), path, sieve))
        known = self._known_of(root, _relative(root, path), walked)
        self.found.known |= known
        named = {file.relative for file in known.values() if file.named}
        for found in walked:
            if found.relative not in named or not (
                found.skipped or may_hold_records(found.relative)
            ):
                named.discard(found.relative)
                self._look(root, found, named=False)
        for relative in sorted(named):
            self._look_again(root, relative)

    def _look_again(self, root: Root, relative: str) -> None:
        """A file that was once named stays indexed, whatever its folder's rules say."""
        if (path := locate(Path(root.path), relative)) and path.is_file():
            self._look(root, Found(path, relative), named=True)

    def _look(self, root: Root, found: Found, *, named: bool) -> None:
        name = f"{root.name}/{found.relative}"
        seen = Seen(File(self.group, name, root.name, "", named, found.skipped), root, found.path)
        if self.forgotten.at(found.path):
            self.found.seen[name] = _forgotten(seen)
            return
        self.found.seen[name] = self._unless_forgotten(self.inspector.inspect(seen))

    def _unless_forgotten(self, seen: Seen) -> Seen:
        """A forgotten file stays out if it turns up in an indexed folder under a new name."""
        owner = self.forgotten.owners.get(seen.file.content)
        chosen = seen.path in self.given or seen.root.name not in self.old_roots
        if not owner or chosen or seen.file.id in self.found.known:
            return seen
        self.found.returned.append((owner, seen.path, seen.file.content))
        return _forgotten(seen)

    def _root_at(self, folder: Path, *, whole: bool, only: Path | None = None) -> Root:
        roots = self.found.roots
        root = next((r for r in roots.values() if r.path == str(folder)), None)
        if root is None:
            base = printable(folder.name) or "root"
            names = itertools.chain([base], (f"{base}-{n}" for n in itertools.count(2)))
            name = next(
                name
                for name in names
                if name not in roots
                or moves.has_moved(self.db, roots[name], folder, only, self.settings.max_file_bytes)
            )
            root = Root(self.group, name, str(folder), name in roots and roots[name].whole)
        roots[root.name] = replace(root, whole=whole or root.whole)
        return roots[root.name]

    def _adopt(self, root: Root, path: Path) -> None:
        """Take over what other roots hold at `path`, and a missing root that has turned up here."""
        for other in [r for r in self.found.roots.values() if r.name != root.name]:
            place = Path(other.path)
            if place.is_relative_to(path) and place.is_relative_to(root.path):
                if other.whole and place.is_dir() and not self._reaches(root, place):
                    self._take(other, place)
                else:
                    self._rename(files.under(self.db, other).values(), "", root, place)
            elif root.path == str(path) and path.is_relative_to(place):
                self._rename(self._known(other, path).values(), _relative(other, path), root, path)
            elif not place.exists():
                had = files.under(self.db, other).values()
                fresh = [file for file in self.found.fresh if file.root == root.name]
                if moves.mostly_found(had, fresh):
                    self._rename(had, "", root, path)

    def _rename(self, had: Iterable[File], old_folder: str, root: Root, folder: Path) -> None:
        """These files were in `old_folder` of their root, and are now looked for in `folder`."""
        found = self.found
        for file in had:
            found.adopts = True
            inner = file.relative.removeprefix(f"{old_folder}/")
            relative = "/".join(filter(None, (_relative(root, folder), inner)))
            name = f"{root.name}/{relative}"
            listed = name in found.seen and not found.seen[name].file.skipped
            if file.named and _stays_named(relative, listed):
                self._look_again(root, relative)
            found.known[file.id] = file
            found.seen.pop(file.id, None)
            if name in found.seen and name not in found.known:
                found.moves[name] = file


def _stays_named(relative: str, listed: bool) -> bool:
    """Naming a file matters only if its folder would leave it out, or read it in another way."""
    return not listed or may_hold_records(relative)


def _relative(root: Root, path: Path) -> str:
    return printable("/".join(path.relative_to(root.path).parts))
