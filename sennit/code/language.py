"""What Sennit knows of a programming language. `languages/` holds the values."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from sennit.code.module_paths import Files
from sennit.code.names import Path, is_common_method, type_after_arrow
from sennit.core.types.sources import Import, Symbol

QUOTED = re.compile(r"""["'`<]([^"'`<>\n]+)["'`>]""")
SLASH_COMMENT = re.compile(r"(?<![:\w])//.*|/\*(?s:.*?)\*/")


@dataclass(frozen=True, eq=False)
class Grammar:
    """How a file is parsed. `docs/code.md` lists the captures of a query."""

    loader: str  # `module:function`, imported on first use.
    queries: tuple[str, ...]  # Paths from `languages/`.
    parse_import: Callable[[str], Iterable[Import]]
    builtins: Collection[str] = ()
    shapes: Mapping[str, str] = field(default_factory=dict)  # See `parsing/expressions.py`.
    synonyms: Mapping[str, str] = field(default_factory=dict)  # For `this`, `super` or `UNKNOWN`.
    constructor: str = ""  # The method of a type that makes a value of it.
    bodies: tuple[str, ...] = ()  # The nodes that are a definition's body, where no field says so.
    directives: tuple[str, ...] = ()  # How comments start that speak to the compiler.
    has_methods: bool = True
    # Each hides more from the parser and keeps positions. The next is tried if errors abound.
    masks: tuple[Callable[[bytes], bytes], ...] = (bytes,)


@dataclass(frozen=True, eq=False)
class Rules:
    """How names are resolved. Languages that share one value see each other's definitions."""

    # The file of a module, from its name and its importer; and of a submodule, from its parent's.
    find_module: Callable[[Files, str, str], str | None] = lambda files, module, importer: None
    find_child: Callable[[Files, str, str], str | None] = lambda files, parent, name: None
    module_name: Callable[[str], str] = lambda module: ""  # What importing a whole module binds.
    submodule: Callable[[str, str], str] = lambda module, name: ""  # If an imported name is one.
    nested_import: Callable[[str], str] = str  # A module named in a namespace, seen from the file.
    default_export: Callable[[str, Mapping[str, Symbol], str], str | None] = lambda *_: None
    # A name needs no import inside its package or, without packages, if it is global.
    package_of: Callable[[str], str] | None = None
    is_global: Callable[[str, Symbol], bool] = lambda _, symbol: not is_common_method(symbol.name)
    returned_type: Callable[[Symbol], Path] = type_after_arrow
    is_constructor: Callable[[str], bool] = lambda function: False
    constructors: Callable[[str], Collection[str]] = lambda type_name: ()  # Run when one is made.
    extended_type: Callable[[Symbol], str] | None = None  # If it is an extension method, of what.
    runtime: str = ""  # Languages that name the same one can use each other's types.
    common_methods: Collection[str] = ()  # Its library's, besides those that all languages have.
    implicit_self: bool = False  # A method can name the members of its type bare.
    implicit_interfaces: bool = False  # A type implements an interface by having its methods.
    open_types: bool = False  # A type's methods can lie in other files than the type.
    open_namespaces: bool = False  # No one file defines a namespace.
    reopens: bool = False  # Many files define one type, and know it by its qualified name.
    declares_packages: bool = False  # A file names its package, and imports name packages.
    sees_outer_packages: bool = False  # `a.b` sees the names of `a`.
    imports_bind_root: bool = False  # `import a.b` binds the module `a`.
    imports_types: bool = False  # An import names a type, and the type names its file.
    imports_packages: bool = False  # An import gives all the files of a package.
    imports_break_ties: bool = False  # Of several global definitions, the imported one is meant.
    paths_name_modules: bool = False  # A path can start with a module not imported, or `super`.

    def sees(self, other: "Rules") -> bool:
        return other is self or (bool(self.runtime) and other.runtime == self.runtime)

    def bound_name(self, imported: Import) -> str:
        """The name that an import brings into scope, if it brings exactly one."""
        if imported.name == "*":
            return ""
        return imported.alias or imported.name or self.module_name(imported.module)


@dataclass(frozen=True)
class Language:
    """From `signs` on, strings are patterns. Those of all languages are tried on any text."""

    name: str
    endings: str = ""  # In lower case, with spaces between: `.ending`, `whole.name` or `stem.*`.
    grammar: Grammar | None = None  # Without one, definitions are found by their look...
    is_data: bool = False  # ...unless there are none to find.
    rules: Rules = field(default_factory=Rules)

    signs: str = ""  # Typical lines, by which text without a file name is recognised.
    signs_are_loose: bool = False  # They fit other languages too, so such text is not parsed.
    dialect_signs: str = ""  # What tells it from the first language with the same rules...
    dialect_signs_suffice: bool = False  # ...and even from code with no language's signs.

    test_file: str = ""
    test_code: str = ""
    example_file: str = ""  # Even if it looks like a test.
    legacy_file: str = ""
    entry_file: str = ""  # The stem of a file that stands for its folder.
    import_code: str = ""  # A statement that only imports or exports.
    raises: str = ""

    frame_ending: str = ""  # Of the files in a traceback's `path:line`.
    frame_prefix: str = ""  # Captures the function from what precedes the path...
    frame_line: str = ""  # ...or from the whole line.
    frame_above: Callable[[str, str, str], str] | None = None  # From prefix, path and line above.
    frame_with_echo: str = ""  # Captures path, line and function, above the repeated line of code.
    outermost_first: tuple[str, ...] = ()  # Endings of the frames that are printed in that order.

    @cached_property
    def file_names(self) -> frozenset[str]:
        return frozenset(self.endings.split())
