"""Resolves the names that code uses to their definitions in the same repository.

A wrong edge misleads more than a missing one, so whatever is ambiguous is left out.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

from sennit.code.module_paths import Files
from sennit.code.names import CALL, UNKNOWN, Path, is_common_method, read_path
from sennit.code.outlines import Outline
from sennit.code.parsing.definitions import FUNCTION_KINDS, TYPE_KINDS
from sennit.code.parsing.scopes import SUPER
from sennit.core.types.sources import Code, Import, Reference, Symbol

_CACHED_FILES = 512
_MAX_DEPTH = 24
_MAX_DEFINERS = 40
"""A name that more files than this define is not worth reading them all for."""


class Repository(Protocol):
    def paths(self) -> Collection[str]:
        """The ids of all code sources of one indexed folder, which start with its name."""

    def code(self, source_id: str) -> Code | None: ...

    def defining(self, name: str) -> Sequence[str]:
        """The ids of the sources that define a symbol with this short name."""


@dataclass(frozen=True, slots=True)
class Dependency:
    reference: Reference
    source: str
    symbol: Symbol | None
    """None for the module itself."""


@dataclass(frozen=True, slots=True)
class _Place:
    """A module, or something in it."""

    file: Outline
    qualified: str = ""

    @property
    def symbol(self) -> Symbol | None:
        return self.file.symbols.get(self.qualified)

    @property
    def kind(self) -> str:
        return self.symbol.kind if self.symbol else ""


class Resolver:
    """Remembers what it has read: make a new one after the repository changes."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._files = Files(repository.paths())
        self._file = lru_cache(_CACHED_FILES)(self._read)
        self._members: dict[tuple[_Place, str], _Place | None] = {}
        self._depth = 0

    def resolve(self, source_id: str, code: Code) -> list[Dependency]:
        file = Outline(source_id, code)
        self._members.clear()
        dependencies = []
        for reference in code.references:
            place = self._target(file, reference)
            if place is None:
                continue
            is_module = not place.qualified and reference.kind == "imports"
            is_own = place.file.id == source_id and place.qualified == reference.scope
            if place.kind == "namespace" and file.rules.open_namespaces:
                continue
            if (place.symbol or is_module) and not (is_own and reference.kind != "calls"):
                dependencies.append(Dependency(reference, place.file.id, place.symbol))
        return dependencies

    def _read(self, source_id: str) -> Outline | None:
        code = self._repository.code(source_id)
        return Outline(source_id, code) if code else None

    def _target(self, file: Outline, reference: Reference) -> _Place | None:
        name, receiver = reference.name, reference.receiver
        if reference.kind == "imports":
            named = (i for i in file.imports if (i.module, i.name) == (receiver, name))
            return self._imported(file, next(named, Import(name)))
        path = (*read_path(receiver), name)
        place, untyped = self._follow(file, reference.scope, path)
        if place is None and untyped and reference.kind == "calls":
            return self._only_method(file, name)
        if place and not place.qualified and reference.kind != "uses":
            return self._default_export(place.file, name)
        return place

    def _follow(self, file: Outline, scope: str, path: Path) -> tuple[_Place | None, bool]:
        """Where a path leads; failing that, whether it passed a value of unknown type."""
        if path[0] == UNKNOWN:
            return None, True
        if path[0] == SUPER and not file.rules.paths_name_modules and len(path) > 1:
            owner = next((s for s in _prefixes(scope) if s in file.bases), scope.rpartition(".")[0])
            place = self._inherited(_Place(file, owner), path[1])
            path = path[1:]
        else:
            place = self._lookup(file, scope, path[0], leads_on=len(path) > 1)
            if place is None and (file.rules.declares_packages or file.rules.reopens):
                place, path = self._spelt_out(file, path)
        for index, step in enumerate(path[1:], 1):
            if place is None:
                return None, False
            following = self._result(place) if step == CALL else self._member(place, step)
            if following is None and (step == CALL or index < len(path) - 1):
                return None, self._is_untyped(place, step)
            if following is None:
                # Where a call needs no brackets, a method's name stands for its result.
                is_value = place.kind in FUNCTION_KINDS and file.rules.reopens
                return None, (is_value or place.kind == "variable") and self._is_untyped(
                    place, CALL
                )
            place = following
        return place, False

    def _spelt_out(self, file: Outline, path: Path) -> tuple[_Place | None, Path]:
        """A path that starts with packages: the first definition on it, and the path from there."""
        for end in range(2, len(path) + 1):
            if place := self._by_full_name(file, file.spellings(path[:end])):
                return place, path[end - 1 :]
        return None, path

    def _by_full_name(self, asking: Outline, names: Sequence[str]) -> _Place | None:
        defined = {name.rpartition(".")[2] for name in names}
        places = [place for name in sorted(defined) for place in self._defined(asking, name)]
        for name in names:
            if same := [place for place in places if place.file.full_name(place.qualified) == name]:
                return _main_part(same)
        return None

    def _is_untyped(self, place: _Place, step: str) -> bool:
        if step == CALL and place.symbol:
            return place.file.value_type(place.symbol) == (UNKNOWN,)
        return bool(place.qualified)

    def _lookup(self, file: Outline, scope: str, name: str, *, leads_on: bool) -> _Place | None:
        implicit = file.rules.implicit_self
        for prefix in _prefixes(scope):
            place = _Place(file, f"{prefix}.{name}")
            # A constructor has the name of its type, which is the one meant.
            if prefix.rpartition(".")[2] == name:
                continue
            # So has a property such as `Color Color`.
            if (
                place.symbol
                and place.kind == "property"
                and file.value_type(place.symbol) == (name,)
            ):
                continue
            is_member = _Place(file, prefix).kind not in (*FUNCTION_KINDS, "namespace", "variable")
            is_member = is_member or (
                file.rules.reopens and _Place(file, prefix).kind == "namespace"
            )
            if place.symbol and (implicit or not (is_member and prefix != scope)):
                if implicit or place.kind != "method":
                    return place
            elif implicit and is_member and (found := self._member(_Place(file, prefix), name)):
                return found
        top = _Place(file, name)
        if top.symbol and top.kind != "declaration":
            return top
        if name in file.bound:
            is_root = file.rules.imports_bind_root and not any(
                i.name or i.alias for i in file.bound[name]
            )
            return self._module(file, name) if is_root else self._bound(file, name)
        if file.rules.paths_name_modules and leads_on and (module := self._module(file, name)):
            return module
        found = self._starred(file, name) or self._ambient(file, name)
        return found or (top if top.symbol or name in file.owners else None)

    def _bound(self, file: Outline, name: str) -> _Place | None:
        places = (self._imported(file, imported) for imported in file.bound.get(name, ()))
        return next(filter(None, places), None)

    def _module(self, file: Outline, module: str) -> _Place | None:
        return self._whole(self._find(file, module), file)

    def _find(self, file: Outline, module: str) -> str | None:
        return file.rules.find_module(self._files, module, file.id) if module else None

    def _whole(self, source_id: str | None, asking: Outline) -> _Place | None:
        found = asking if source_id == asking.id else self._file(source_id) if source_id else None
        return _Place(found) if found else None

    def _imported(self, file: Outline, imported: Import) -> _Place | None:
        module, name = imported.module, imported.name
        if name in ("", "*"):
            return self._module(file, module)
        if file.rules.declares_packages:
            found = self._by_full_name(file, [f"{module}.{name}".lstrip(".")])
            # An extension is imported without the type that it extends.
            inside = [p for p in self._defined(file, name) if p.file.package == module]
            return found or self._choose(file, inside)
        if file.rules.imports_types:
            outer = module.rpartition(".")[2]
            whole = self._module(file, f"{module}.{name}") or self._module(file, module)
            if whole is None:
                return None
            top = _Place(whole.file, name)
            return top if top.symbol else self._member(_Place(whole.file, outer), name)
        whole = self._module(file, module)
        if name == "default" and whole:
            return self._default_export(whole.file, imported.alias) or whole
        if whole and (member := self._member(whole, name)):
            return member
        return self._module(file, file.rules.submodule(module, name))

    def _default_export(self, file: Outline, alias: str) -> _Place | None:
        name = file.rules.default_export(file.id, file.symbols, alias)
        return _Place(file, name) if name else None

    def _starred(self, file: Outline, name: str) -> _Place | None:
        if file.rules.declares_packages:
            return self._by_full_name(file, file.spellings((name,)))
        places = (self._imported(file, Import(module, name)) for module in file.stars)
        return next(filter(None, places), None)

    def _ambient(self, file: Outline, name: str) -> _Place | None:
        """A name that needs no import: of the same package, or alone in the repository."""
        if file.rules.package_of:
            return self._in_package(file, name)
        places = [
            p
            for p in self._defined(file, name)
            if p.symbol and p.file.is_free(p.symbol) and file.rules.is_global(p.file.id, p.symbol)
        ]
        return self._choose(file, places)

    def _in_package(self, file: Outline, qualified: str) -> _Place | None:
        package_of = file.rules.package_of or str
        package, name = package_of(file.id), qualified.rpartition(".")[2]
        places = self._defined(file, name, lambda path: package_of(path) == package)
        return next((place for place in places if place.qualified == qualified), None)

    def _member(self, owner: _Place, name: str) -> _Place | None:
        key = (owner, name)
        if key not in self._members and self._depth < _MAX_DEPTH:
            # Entered first, so that a cycle of imports or bases ends here.
            self._members[key] = None
            self._depth += 1
            try:
                find = self._type_member if owner.qualified else self._module_member
                self._members[key] = find(owner, name)
            finally:
                self._depth -= 1
        return self._members.get(key)

    def _module_member(self, module: _Place, name: str) -> _Place | None:
        file = module.file
        if name in file.symbols:
            return _Place(file, name)
        if file.rules.imports_packages:
            return self._in_package(file, name)
        found = (
            self._bound(file, name)
            or self._whole(file.rules.find_child(self._files, file.id, name), file)
            or self._starred(file, name)
        )
        if found is None and (default := self._default_export(file, "")):
            return self._member(default, name)
        return found

    def _type_member(self, owner: _Place, name: str) -> _Place | None:
        file = owner.file
        own = _Place(file, f"{owner.qualified}.{name}")
        if own.symbol and own.kind != "declaration":
            return own
        if owner.kind in ("variable", "constant", "type", "property"):
            of_type = self._result(owner) if owner.kind != "type" else None
            if of_type:
                return self._member(of_type, name)
        elsewhere = self._elsewhere(owner, name) if file.rules.open_types else None
        return elsewhere or (own if own.symbol else None) or self._inherited(owner, name)

    def _elsewhere(self, owner: _Place, name: str) -> _Place | None:
        ending = f".{owner.qualified.rpartition('.')[2]}.{name}"
        if owner.file.rules.package_of:
            return self._in_package(owner.file, ending[1:])
        if owner.file.rules.reopens or (owner.file.rules.declares_packages and owner.symbol):
            part = self._by_full_name(
                owner.file, [owner.file.full_name(f"{owner.qualified}.{name}")]
            )
            if part or owner.file.rules.reopens:
                return part
        places = [p for p in self._defined(owner.file, name) if f".{p.qualified}".endswith(ending)]
        if owner.file.rules.declares_packages:
            # Only extensions: the others are members of a namesake.
            places = [p for p in places if p.qualified.rpartition(".")[0] not in p.file.symbols]
        return self._choose(owner.file, places)

    def _inherited(self, owner: _Place, name: str) -> _Place | None:
        file, outside = owner.file, owner.qualified.rpartition(".")[0]
        if not owner.symbol and file.rules.open_types:
            # Methods written apart from their type, which knows the bases.
            declared = self._lookup(
                file, outside, owner.qualified.rpartition(".")[2], leads_on=True
            )
            if declared and declared.symbol and (found := self._member(declared, name)):
                return found
        promised = None
        for reference in file.bases.get(owner.qualified, ()):
            path = (*read_path(reference.receiver), reference.name)
            base, _ = self._follow(file, outside, path)
            if base is None and file.rules.reopens:
                base, _ = self._follow(file, owner.qualified, path)  # A mixin that it holds itself.
            if base and (found := self._member(base, name)):
                if base.kind != "interface":
                    return found
                promised = promised or found  # A later mixin may hold its body.
        return promised

    def _result(self, place: _Place) -> _Place | None:
        """The type of a variable, or of what a call returns."""
        if not place.qualified:
            return self._default_export(place.file, "")
        is_constructor = place.file.rules.is_constructor(place.qualified)
        if not place.symbol or place.kind in TYPE_KINDS or is_constructor:
            return place
        path = place.file.value_type(place.symbol)
        owner = place.qualified.rpartition(".")[0]
        if path[-1] in ("Self", "this", "self", "static"):
            return _Place(place.file, owner) if owner else None
        if self._depth >= _MAX_DEPTH:
            return None
        self._depth += 1
        try:
            found, _ = self._follow(place.file, owner, path)
        finally:
            self._depth -= 1
        return found if found and found.kind in (*TYPE_KINDS, "type") else None

    def _only_method(self, file: Outline, name: str) -> _Place | None:
        if is_common_method(name) or name in file.rules.common_methods:
            return None
        places = [p for p in self._defined(file, name) if p.kind in ("method", "declaration")]
        return self._choose(file, places, by_include=False)

    def _defined(
        self, asking: Outline, name: str, where: Callable[[str], bool] = bool
    ) -> Iterator[_Place]:
        ids = sorted(
            {i for i in self._repository.defining(name) if i in self._files.paths and where(i)}
        )
        for source_id in ids if len(ids) <= _MAX_DEFINERS else ():
            file = asking if source_id == asking.id else self._file(source_id)
            if file and file.rules is asking.rules:
                yield from (_Place(file, symbol.qualified) for symbol in file.named.get(name, ()))

    def _choose(
        self, asking: Outline, places: list[_Place], *, by_include: bool = True
    ) -> _Place | None:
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


def _main_part(parts: Sequence[_Place]) -> _Place:
    """Of the files that define one name, the one that is named after it, else the first."""
    name = parts[0].qualified.rpartition(".")[2].lower()
    named = (
        p
        for p in parts
        if name == p.file.id.rpartition("/")[2].partition(".")[0].lower().replace("_", "")
    )
    return next(named, parts[0])


def _prefixes(qualified: str) -> Iterator[str]:
    while qualified:
        yield qualified
        qualified = qualified.rpartition(".")[0]
