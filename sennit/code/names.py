"""Values and types as paths of names: `self.pool().get` is self, pool, (), get."""

import re

from sennit.core.types.sources import Symbol

Path = tuple[str, ...]

CALL = "()"
"""A step: the result of calling what came before."""
UNKNOWN = "?"
"""A start: a value whose type is not known."""
LITERAL = '"'
"""A start: a value of one of the language's own types."""

ROOT = "\\"
"""A start: the top, outside all packages."""

PATH_AND_LINES = re.compile(r"(.+?):(\d{1,9})(?:-(\d{1,9})|:\d+)?")
"""`path:first`, `path:first-last` or `path:line:column`."""

_MAX_NAME = 200
_MAX_TYPE = 200
_MAX_NESTING = 4
_TYPE_NOISE = re.compile(
    r"\b(?:const|mut|dyn|impl|struct|enum|volatile|inout|some|readonly)\b|(?<=[&<])'\w+"
    r"|\| *(?:None|null|undefined)\b|\b(?:None|null|undefined) *\||[\s\"'*&?!]"
)
_WRAPPER = re.compile(
    r"(?:\w+\.)*(?:(?:Optional|Type|type|Final|ClassVar)\["
    r"|(?:Box|Arc|Rc|Promise|Readonly|shared_ptr|unique_ptr)<)"
)
_VAGUE_TYPES = frozenset({"Any", "any", "auto", "object", "unknown", "Union", "var"})
_NAMED_TYPE = re.compile(r"[\w$]+(?:\.[\w$]+)*")
_PARAMETERS = re.compile(r"\([^()]*\)")
_FALLIBLE = re.compile(r"^(?:\w+::)*(?:Result|Option)<")

# Lower case and without underscores, so that one list serves every naming style.
_COMMON_METHODS = frozenset(
    """accept acquire add addall addeventlistener all and andthen any append apply asbytes asmut
    asptr asref assign asslice asstr astype at await back begin bind borrow borrowmut build bytes
    call cancel capitalize cast catch chain charat charcodeat chars clear clone cloned close cmp
    collect compare compareto compile concat connect contains containskey copied copy count critical
    cstr data debug decode default delete difference discard done drain dump dumps each emit emplace
    emplaceback empty encode end endswith entries entry enumerate eq equals erase err error errorf
    every exception exec execute exists exit expect extend fatal fatalf fetch fileno fill filter
    filtermap finally find findall findindex finditer first flat flatmap flatten flush fmt fold
    foreach format from front get getclass getkey getmessage getmut getname gettime getvalue group
    groupdict groups has hash hashcode hasnext hasownproperty hasprefix hassuffix hexdigest includes
    index indexof info init insert intersection into intoiter invoke is isalnum isalpha isatty
    isdigit isdir isempty isfile isnone isoformat ispresent issome isspace items iter iterator
    itermut join keys kill last lastindexof len length less listen load loads lock log lookup lower
    lstrip map maperr match max merge min mkdir name new next notify now of ok okor on once open or
    orelse parse partition peek poll pop popback popitem popleft print printf println push pushback
    pushstr put range read readinto readline readlines readtext recv reduce register release remove
    removeall rename repeat replace replaceall reserve reset resize resolve result rev reverse rfind
    rpartition rsplit rstrip run save scan search seek send set setdefault setvalue shift shutdown
    size skip sleep slice some sort sorted splice split splitlines start startswith stat stop store
    str stream strftime string strip sub submit substr substring sum swap take tell test then title
    toarray tolist tolowercase toowned tostring touppercase tovec trim truncate tryrecv type union
    unlink unlock unshift unwrap unwrapor unwraporelse update upper value valueof values
    wait warn warning write writelines writestring writetext zip""".split()  # noqa: SIM905
)


def is_common_method(name: str) -> bool:
    return name.startswith("__") or name.lower().replace("_", "") in _COMMON_METHODS


def as_name(written: str) -> str:
    """`a.b` for `a::b()`, `a->b` or `a#b`. Empty if it cannot be a name."""
    name = re.sub(r"::|->|\\|(?<=\w)#", ".", written.strip(" `").removesuffix("()")).strip(".")
    return name if len(name) <= _MAX_NAME and name.isprintable() and " " not in name else ""


def type_path(annotation: str) -> Path:
    """The type whose methods a value has: `Foo` for `Optional[Foo]`, `&mut Foo` or `Foo<T>`."""
    text = re.sub(r"::|\\", ".", _TYPE_NOISE.sub("", annotation[:_MAX_TYPE])).lstrip(":.")
    while wrapper := _WRAPPER.match(text):
        text = text[wrapper.end() :]
    if text.startswith("[") or text.endswith("[]"):
        return (LITERAL,)
    named = _NAMED_TYPE.match(text)
    if not named or "|" in text or named[0].rpartition(".")[2] in _VAGUE_TYPES:
        return (UNKNOWN,)
    return tuple(named[0].split("."))


def write_path(path: Path) -> str:
    return ".".join(path).replace(f".{CALL}", CALL)


def read_path(text: str) -> Path:
    return tuple(text.replace(CALL, f".{CALL}").split(".")) if text else ()


def type_before_name(function: Symbol) -> Path:
    """`Foo` for `static Foo *make()`."""
    before, _, after = function.signature.partition(f"{function.name}(")
    words = re.sub(r"<.*>|[\w:]*::$|[*&]", "", before).split() if after else []
    return type_path(words[-1]) if words else (UNKNOWN,)


def type_after_arrow(function: Symbol) -> Path:
    """`Foo` for `make() -> Foo` or `make(): Foo`."""
    flat = function.signature
    for _ in range(_MAX_NESTING):
        flat = _PARAMETERS.sub("\0", flat)
    returned = re.search(r"(?:->|\0:) ?(.*?)(?: where .*| =>)?$", flat)
    return type_path(_FALLIBLE.sub("", returned[1])) if returned else (UNKNOWN,)
