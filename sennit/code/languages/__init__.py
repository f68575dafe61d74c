"""The programming languages: a file and a query for each, and a line here."""

import re
from functools import cache
from pathlib import PurePosixPath

from sennit.code.language import Language
from sennit.code.languages import (
    c,
    cpp,
    csharp,
    go,
    java,
    javascript,
    kotlin,
    php,
    plain,
    python,
    ruby,
    rust,
    swift,
    typescript,
)

# The first wins a tie, over a file's ending or in a guess.
_REGISTERED = (
    python.PYTHON,
    rust.RUST,
    go.GO,
    java.JAVA,
    c.C,
    cpp.CPP,
    javascript.JAVASCRIPT,
    typescript.TYPESCRIPT,
    typescript.TSX,
    swift.SWIFT,
    csharp.CSHARP,
    kotlin.KOTLIN,
    ruby.RUBY,
    php.PHP,
    *plain.PLAIN,
)
LANGUAGES = {language.name: language for language in _REGISTERED}


def language_named(name: str) -> Language:
    return LANGUAGES.get(name) or Language(name)


def languages_of(path: str) -> list[Language]:
    """The languages that a file of this name may hold, the likeliest first."""
    name = path.replace("\\", "/").rpartition("/")[2].lower()
    stem, dot, _ = name.partition(".")
    any_ending = f"{stem}.*" if dot and not name.endswith((".md", ".txt")) else ""
    keys = (any_ending, name, PurePosixPath(name).suffix)
    return [x for key in keys for x in LANGUAGES.values() if key in x.file_names]


def is_code(name: str) -> bool:
    """Whether a file of this name holds source code or configuration."""
    return bool(languages_of(name))


@cache
def any_of(field: str, template: str = "%s") -> re.Pattern[str]:
    """One pattern for what all the languages say in a field, set into `template`."""
    patterns = (getattr(language, field) for language in LANGUAGES.values())
    return re.compile(template % "|".join(filter(None, patterns)))
