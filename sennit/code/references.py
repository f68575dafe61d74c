"""Resolves the names that code uses to their definitions in the same repository.

A wrong edge misleads more than a missing one, so whatever is ambiguous is left out.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from sennit.code.names import CALL, UNKNOWN, Path, is_common_method, read_path
from sennit.code.outlines import Outline
from sennit.code.parsing.definitions import FUNCTION_KINDS, TYPE_KINDS
from sennit.code.parsing.scopes import SUPER
from sennit.code.places import Place, Places, Repository
from sennit.core.types.sources import Code, Import, Reference, Symbol

_MAX_DEPTH = 24


@dataclass(frozen=True, slots=True)
class Dependency:
    reference: Reference
    source: str
    symbol: Symbol | None
    """None for the module itself."""


class Resolver:
    """Remembers what it has read: make a new one after the repository changes."""

    def __init__(self, repository: Repository) -> None:
        self._places = Places(repository)
        self._members: dict[tuple[Place, str], Place | None] = {}
        self._depth = 0

    def resolve(self, source_id: str, code: Code) -> list[Dependency]:
        """Mere uses come last: the graph keeps a passage's first tie between two definitions, and
        a type is often named in an annotation before it is called."""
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
        return sorted(dependencies, key=lambda dependency: dependency.reference.kind == "uses")

    def _target(self, file: Outline, reference: Reference) -> Place | None:
        name, receiver = reference.name, reference.receiver
        if reference.kind == "imports":
            named = (i for i in file.imports if (i.module, i.name) == (receiver, name))
            return self._imported(file, next(named, Import(name)))
        path = (*read_path(receiver), name)
        place, untyped = self._follow(file, reference.scope, path)
        if place is None and len(path) > 1 and reference.kind == "calls":
            return self._by_name_alone(file, path, untyped=untyped)
        if place and not place.qualified and reference.kind != "uses":
            return self._default_export(place.file, name)
        return place

    def _follow(self, file: Outline, scope: str, path: Path) -> tuple[Place | None, bool]:
        """Where a path leads; failing that, whether it passed a value of unknown type."""
        if path[0] == UNKNOWN:
            return None, True
        if path[0] == SUPER and not file.rules.paths_name_modules and len(path) > 1:
            owner = next((s for s in _prefixes(scope) if s in file.bases), scope.rpartition(".")[0])
            place = self._inherited(Place(file, owner), path[1])
            path = path[1:]
        else:
            place = self._lookup(file, scope, path[0], leads_on=len(path) > 1)
            if place is None and (file.rules.declares_packages or file.rules.reopens):
                place, path = self._places.spelt_out(file, path)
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

    def _is_untyped(self, place: Place, step: str) -> bool:
        if step == CALL and place.symbol:
            return place.file.value_type(place.symbol) == (UNKNOWN,)
        return bool(place.qualified)

    def _lookup(self, file: Outline, scope: str, name: str, *, leads_on: bool) -> Place | None:
        implicit = file.rules.implicit_self
        for prefix in _prefixes(scope):
            place = Place(file, f"{prefix}.{name}")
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
            is_member = Place(file, prefix).kind not in (*FUNCTION_KINDS, "namespace", "variable")
            is_member = is_member or (
                file.rules.reopens and Place(file, prefix).kind == "namespace"
            )
            if place.symbol and (implicit or not (is_member and prefix != scope)):
                if implicit or place.kind != "method":
                    return place
            elif implicit and is_member and (found := self._member(Place(file, prefix), name)):
                return found
        top = Place(file, name)
        if top.symbol and top.kind != "declaration":
            return top
        if name in file.bound:
            is_root = file.rules.imports_bind_root and not any(
                i.name or i.alias for i in file.bound[name]
            )
            return self._places.module(file, name) if is_root else self._bound(file, name)
        if (
            file.rules.paths_name_modules
            and leads_on
            and (module := self._places.module(file, name))
        ):
            return module
        found = self._starred(file, name) or self._places.ambient(file, name)
        return found or (top if top.symbol or name in file.owners else None)

    def _bound(self, file: Outline, name: str) -> Place | None:
        places = (self._imported(file, imported) for imported in file.bound.get(name, ()))
        return next(filter(None, places), None)

    def _imported(self, file: Outline, imported: Import) -> Place | None:
        module, name = imported.module, imported.name
        if name in ("", "*"):
            return self._places.module(file, module)
        if file.rules.declares_packages:
            found = self._places.by_full_name(file, [f"{module}.{name}".lstrip(".")])
            # An extension is imported without the type that it extends.
            inside = [p for p in self._places.defined(file, name) if p.file.package == module]
            return found or self._places.choose(file, inside)
        if file.rules.imports_types:
            outer = module.rpartition(".")[2]
            whole = self._places.module(file, f"{module}.{name}") or self._places.module(
                file, module
            )
            if whole is None:
                return self._places.foreign(file, f"{module}.{name}")
            top = Place(whole.file, name)
            return top if top.symbol else self._member(Place(whole.file, outer), name)
        whole = self._places.module(file, module)
        if name == "default" and whole:
            return self._default_export(whole.file, imported.alias) or whole
        if whole and (member := self._member(whole, name)):
            return member
        return self._places.module(file, file.rules.submodule(module, name))

    def _default_export(self, file: Outline, alias: str) -> Place | None:
        name = file.rules.default_export(file.id, file.symbols, alias)
        return Place(file, name) if name else None

    def _starred(self, file: Outline, name: str) -> Place | None:
        if file.rules.declares_packages:
            return self._places.by_full_name(file, file.spellings((name,)))
        places = (self._imported(file, Import(module, name)) for module in file.stars)
        return next(filter(None, places), None)

    def _member(self, owner: Place, name: str) -> Place | None:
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

    def _module_member(self, module: Place, name: str) -> Place | None:
        file = module.file
        if name in file.symbols:
            return Place(file, name)
        if file.rules.imports_packages:
            return self._places.in_package(file, name)
        found = (
            self._bound(file, name) or self._places.child(file, name) or self._starred(file, name)
        )
        if found is None and (default := self._default_export(file, "")):
            return self._member(default, name)
        return found

    def _type_member(self, owner: Place, name: str) -> Place | None:
        file = owner.file
        own = Place(file, f"{owner.qualified}.{name}")
        if own.symbol and own.kind != "declaration":
            return own
        if owner.kind in ("variable", "constant", "type", "property"):
            of_type = self._result(owner) if owner.kind != "type" else None
            if of_type:
                return self._member(of_type, name)
        elsewhere = self._places.elsewhere(owner, name) if file.rules.open_types else None
        found = elsewhere or (own if own.symbol else None) or self._inherited(owner, name)
        if found or not (file.rules.extended_type or file.rules.runtime):
            return found
        return self._places.extension(file, name, owner.qualified.rpartition(".")[2])

    def _inherited(self, owner: Place, name: str) -> Place | None:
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

    def _result(self, place: Place) -> Place | None:
        """The type of a variable, or of what a call returns."""
        if not place.qualified:
            return self._default_export(place.file, "")
        is_constructor = place.file.rules.is_constructor(place.qualified)
        if not place.symbol or place.kind in TYPE_KINDS or is_constructor:
            return place
        path = place.file.value_type(place.symbol)
        owner = place.qualified.rpartition(".")[0]
        if path[-1] in ("Self", "this", "self", "static"):
            return Place(place.file, owner) if owner else None
        if self._depth >= _MAX_DEPTH:
            return None
        self._depth += 1
        try:
            found, _ = self._follow(place.file, owner, path)
        finally:
            self._depth -= 1
        return found if found and found.kind in (*TYPE_KINDS, "type") else None

    def _by_name_alone(self, file: Outline, path: Path, *, untyped: bool) -> Place | None:
        """The method called on a value whose type is unknown, or does not have it."""
        places, name = self._places, path[-1]
        if is_common_method(name) or name in file.rules.common_methods:
            return None
        if untyped:
            methods = [p for p in places.defined(file, name) if p.kind in ("method", "declaration")]
            return places.choose(file, methods, by_include=False)
        # A field of a library's type, such as `TimeZone.Local`, is likelier to have its own method.
        is_field = len(path) > 2 and path[-2] != CALL
        if is_field or not file.rules.extended_type:
            return None
        return places.library_extension(file, name, path[-2])


def _prefixes(qualified: str) -> Iterator[str]:
    while qualified:
        yield qualified
        qualified = qualified.rpartition(".")[0]
