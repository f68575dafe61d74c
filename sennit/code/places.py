"""Where a repository defines a name: by module, by package, by full name, or anywhere."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

from sennit.code.module_paths import Files
from sennit.code.names import Path
from sennit.code.outlines import Outline
from sennit.core.types.sources import Code, Symbol

_CACHED_FILES = 512
_MAX_DEFINERS = 40
"""A name that more files than this define is not worth reading them all for."""


class Repository(Protocol):
    def paths(self) -> Collection[str]:
        """The ids of all code sources of one indexed folder, which start with its name."""

    def code(self, source_id: str) -> Code | None: ...

    def defining(self, name: str) -> Sequence[str]:
        """The ids of the sources that define a symbol with this short name."""


@dataclass(frozen=True, slots=True)
class Place:
    """A module, or something in it."""

    file: Outline
    qualified: str = ""

    @property
    def symbol(self) -> Symbol | None:
        return self.file.symbols.get(self.qualified)

    @property
    def kind(self) -> str:
        return self.symbol.kind if self.symbol else ""

    @property
    def extended(self) -> str:
        """For an extension method, the short name of the type that it is called on."""
        read = self.file.rules.extended_type
        return read(self.symbol) if read and self.symbol else ""


class Places:
    """Each method takes the file that asks, whose language's rules apply."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._files = Files(repository.paths())
        self._file = lru_cache(_CACHED_FILES)(self._read)

    def module(self, file: Outline, module: str) -> Place | None:
        return self._whole(self._find(file, module), file)

    def child(self, file: Outline, name: str) -> Place | None:
        return self._whole(file.rules.find_child(self._files, file.id, name), file)

    def defined(
        self, asking: Outline, name: str, where: Callable[[str], bool] = bool
    ) -> Iterator[Place]:
        ids = sorted(
            {i for i in self._repository.defining(name) if i in self._files.paths and where(i)}
        )
        for source_id in ids if len(ids) <= _MAX_DEFINERS else ():
            file = asking if source_id == asking.id else self._file(source_id)
            if file and asking.rules.sees(file.rules):
                yield from (Place(file, symbol.qualified) for symbol in file.named.get(name, ()))

    def by_full_name(self, asking: Outline, names: Sequence[str]) -> Place | None:
        defined = {name.rpartition(".")[2] for name in names}
        places = [place for name in sorted(defined) for place in self.defined(asking, name)]
        for name in names:
            if same := [place for place in places if place.file.full_name(place.qualified) == name]:
                return _main_part(same)
        return None

    def spelt_out(self, file: Outline, path: Path) -> tuple[Place | None, Path]:
        """A path that starts with packages: the first definition on it, and the path from there."""
        for end in range(2, len(path) + 1):
            if place := self.by_full_name(file, file.spellings(path[:end])):
                return place, path[end - 1 :]
        return None, path

    def ambient(self, file: Outline, name: str) -> Place | None:
        """A name that needs no import: of the same package, or alone in the repository."""
        if file.rules.package_of:
            return self.in_package(file, name) or self.foreign(file, file.full_name(name))
        places = [
            p
            for p in self.defined(file, name)
            if p.symbol and p.file.is_free(p.symbol) and file.rules.is_global(p.file.id, p.symbol)
        ]
        return self.choose(file, places)

    def in_package(self, file: Outline, qualified: str) -> Place | None:
        package_of = file.rules.package_of or str
        package, name = package_of(file.id), qualified.rpartition(".")[2]
        places = self.defined(file, name, lambda path: package_of(path) == package)
        return next((place for place in places if place.qualified == qualified), None)

    def foreign(self, file: Outline, full_name: str) -> Place | None:
        """In another language of the same runtime, whose files need not be named after types."""
        found = self.by_full_name(file, [full_name]) if file.rules.runtime else None
        return found if found and found.file.rules is not file.rules else None

    def elsewhere(self, owner: Place, name: str) -> Place | None:
        """A member that is written in another file than its type."""
        file, ending = owner.file, f".{owner.qualified.rpartition('.')[2]}.{name}"
        if file.rules.package_of:
            return self.in_package(file, ending[1:])
        if file.rules.reopens or (file.rules.declares_packages and owner.symbol):
            part = self.by_full_name(file, [file.full_name(f"{owner.qualified}.{name}")])
            if part or file.rules.reopens:
                return part
        places = [p for p in self.defined(file, name) if f".{p.qualified}".endswith(ending)]
        if file.rules.declares_packages:
            # Only extensions: the others are members of a namesake.
            places = [p for p in places if p.qualified.rpartition(".")[0] not in p.file.symbols]
        return self.choose(file, places)

    def extension(self, file: Outline, name: str, type_name: str) -> Place | None:
        places = [p for p in self.defined(file, name) if p.extended == type_name]
        return self.choose(file, places)

    def library_extension(self, file: Outline, name: str, type_name: str) -> Place | None:
        """One for a type from outside, whose subtypes cannot be known. It must be in scope."""
        seen = {*file.packages_seen(), *(i.module for i in file.bound.get(name, ()))}
        places = [
            p
            for p in self.defined(file, name)
            if p.extended and p.file.package in seen and not any(self.defined(file, p.extended))
        ]
        return self.choose(file, [p for p in places if p.extended == type_name] or places)

    def choose(
        self, asking: Outline, places: list[Place], *, by_include: bool = True
    ) -> Place | None:
        """The one definition, or else the one declaration; or the one imported."""
        if not by_include and len({tuple(p.qualified.split(".")[-2:]) for p in places}) > 1:
            return None
        if places and all(place.kind == "namespace" for place in places):
            # Many files open the same namespace, and any of them leads to its members.
            return places[0]
        places = [place for place in places if place.kind != "declaration"] or places
        if len(places) > 1 and by_include and asking.rules.imports_break_ties:
            included = {self._find(asking, i.module) for i in asking.imports}
            places = [place for place in places if place.file.id in included]
        return places[0] if len(places) == 1 else None

    def _read(self, source_id: str) -> Outline | None:
        code = self._repository.code(source_id)
        return Outline(source_id, code) if code else None

    def _find(self, file: Outline, module: str) -> str | None:
        return file.rules.find_module(self._files, module, file.id) if module else None

    def _whole(self, source_id: str | None, asking: Outline) -> Place | None:
        found = asking if source_id == asking.id else self._file(source_id) if source_id else None
        return Place(found) if found else None


def _main_part(parts: Sequence[Place]) -> Place:
    """Of the files that define one name, the one that is named after it, else the first."""
    name = parts[0].qualified.rpartition(".")[2].lower()
    named = (
        p
        for p in parts
        if name == p.file.id.rpartition("/")[2].partition(".")[0].lower().replace("_", "")
    )
    return next(named, parts[0])
