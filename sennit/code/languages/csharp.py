"""C#."""

import re
from collections.abc import Iterator

from sennit.code.language import Grammar, Language, Rules
from sennit.code.names import UNKNOWN, Path, type_path
from sennit.core.types.sources import Import, Symbol

_BUILTINS = """Action ArgumentException ArgumentNullException Array CancellationToken Console
Convert DateTime Debug Dictionary Enum Enumerable Exception Func Guid HashSet ICollection
IDictionary IDisposable IEnumerable IList IReadOnlyList InvalidOperationException List Math
NotImplementedException NotSupportedException Object String StringBuilder System Task TimeSpan Type
Uri bool byte char decimal double dynamic float int long nameof object string var void"""
_COMMON_METHODS = """AddRange Cast ConfigureAwait ContinueWith CopyTo Dequeue Dispose ElementAt
Enqueue FirstOrDefault GetEnumerator GetHashCode GetType LastOrDefault MoveNext OfType OrderBy
RemoveAt Select SelectMany Single SingleOrDefault ToDictionary ToLower ToUpper TryAdd TryGetValue
TryParse Where WriteLine"""
_EXTENDED = re.compile(r"[(\]] ?(?:(?:ref|in) )?this (?:(?:ref|in) )?(?:\w+\.)*(\w+)")
_USING = re.compile(r"using\s+(?:(?:static|unsafe)\s+)*(?:(\w+)\s*=\s*)?(?:global::)?([\w.]+)")


def _imports(statement: str) -> Iterator[Import]:
    if using := _USING.search(statement):
        module, _, name = using[2].rpartition(".")
        yield Import(module, name, using[1]) if using[1] else Import(using[2], "*")


def _declared_type(member: Symbol) -> Path:
    """`Foo` for `Foo Make<T>()` or `Foo Current`, and for `Task<Foo>`, which is awaited."""
    before = rf"([\w.]+(?:<.*>)?(?:\[\])?)\?? {re.escape(member.name)}\b"
    found = re.search(before, member.signature)
    return type_path(re.sub(r"^(?:Value)?Task<", "", found[1])) if found else (UNKNOWN,)


def _extended_type(method: Symbol) -> str:
    found = _EXTENDED.search(method.signature)
    return found[1] if found else ""


CSHARP = Language(
    "csharp",
    ".cs",
    Grammar(
        "tree_sitter_c_sharp:language",
        ("csharp.scm",),
        _imports,
        frozenset(_BUILTINS.split()),
        shapes={
            "invocation_expression": "call",
            "member_access_expression": "access",
            "member_binding_expression": "untyped",
            "qualified_name": "member",
            "generic_name": "first",
            "nullable_type": "first",
            "primary_constructor_base_type": "first",
            "predefined_type": "literal",
            "implicit_parameter": "name",
            "base": "name",
        },
        synonyms={"base": "super"},
        bodies=("accessor_list", "arrow_expression_clause"),
    ),
    rules=Rules(
        # A `global using` in any file can bring a type in.
        is_global=lambda path, symbol: True,
        returned_type=_declared_type,
        extended_type=_extended_type,
        constructors=lambda type_name: (type_name,),
        common_methods=frozenset(_COMMON_METHODS.split()),
        implicit_self=True,
        open_types=True,
        declares_packages=True,
        sees_outer_packages=True,
    ),
    signs=r"using [A-Z][\w.]*;|namespace [A-Z]\w*\.[\w.]+|.*\{ get;"
    r"|(?:public|private|protected|internal) (?:\w+ )*[\w<>\[\]?]+ [A-Z]\w*\(",
    signs_are_loose=True,
    test_file=r"^Test[A-Z]\w*\.cs$",
    test_code=r"\[(?:Fact|Theory|Test|TestMethod)\]$",
    import_code=r"using [\w.]++;",
    frame_ending="cs",
)
