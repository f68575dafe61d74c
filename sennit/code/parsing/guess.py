"""Recognises code, and its language, in text that has no file name."""

import re
from functools import cache

from sennit.code.parsing.patterns import match_symbols

_UNNAMED = "unknown"

_SAMPLE_CHARS = 12_000
_MAX_LINE = 200
_MIN_CODE_LINES = 2
_MIN_CODE_SHARE = 0.4
_COMMENT_STARTS = ("//", "/*", "*", "#", "--")
_CODE_ENDS = ("{", "}", ");", "};", "];", "(", "[", "):", "},", "),", "],", '",', "=>", "()")
_CODE_LINE = re.compile(
    r"#\s?(?:include|define|if|endif|pragma)|#!?\[|#!/|@\w+(?:$|[.(])|[)\]]$|end$|fi$|done$"
    r"|(?:import|package|use|using|require|from [\w.]+ import) \S+(?:$|, | as | from )"
    r"|(?:[a-z]+ ){0,2}[\w.$\[\]]+(?:: \S+)? ?[-+:|]?= ?\S|(?:await )?[\w.:]+[!?]?\(.*[,)]$"
    r"|(?:def|class|module|func|fn) [\w.?!]+(?:$|[(:]| <)|return\b|(?:if|for|while|with) .*:$"
    r"|(?:\S+ ){0,4}\S+;$|(?:else|try|finally):$|(?:assert|raise|echo) ",
    re.ASCII,
)
_DOCSTRING = re.compile(r'""".*?(?:"""|\Z)', re.DOTALL)

# Lines that are typical of one language. The first language wins a tie.
_SIGNS = {
    "python": r"(?:async )?def \w+\(.*[:(,]$|class \w+(?:\(.*\))?:$|from [\w.]+ import "
    r"|import [a-z_][\w.]*(?: as \w+)?$|(?:if|elif|for|with|except)\b.*:$",
    "rust": r"(?:pub(?:\(\w+\))? )?(?:(?:async |unsafe |const )*fn \w|mod \w+(?:;| \{)|use \w+::)"
    r"|impl[ <]|#!?\[\w|let mut |pub (?:struct|enum|trait|type) ",
    "go": r"package \w+$|func \(\w+ \*?\w+|func \w+\((?:\w+,? [^:]*)?\)[^>]*\{$|import \($"
    r"|type \w+ (?:struct|interface)|[\w, ]+ := ",
    "java": r"package [\w.]+;|import (?:static )?[\w.*]+;|@(?:Override|Test)$"
    r"|(?:public|private|protected) (?:\w+ )*[\w<>\[\], ?.]+ [a-z]\w*(?:\(|;| =)"
    r"|public (?:\w+ )?(?:class|interface|enum) ",
    "c": r"# ?(?:include|define|ifn?def|pragma)\b|typedef |(?:static )?(?:void|int|char) \*?\w+\(",
    "javascript": r"(?:export )?(?:default )?(?:async )?function\b[^$]*$|module\.exports"
    r"|(?:export )?(?:const|var) [\w${}, ]+ = .*[;{(]$|import .* from ['\"]|.*\) => \{$",
    "swift": r"import (?:Foundation|UIKit|SwiftUI|XCTest)$"
    r"|(?:guard|if) let \w+ (?:=.*)?(?:else )?\{"
    r"|(?:[@\w]+ )*func \w+(?:<.*>)?\((?:(?:\w+ )?\w+: |\) (?:->|throws|async))"
    r"|(?:public )?(?:extension|protocol) \w+.*\{|(?:public )?init\(",
    "csharp": r"using [A-Z][\w.]*;|namespace [A-Z]\w*\.[\w.]+|.*\{ get;"
    r"|(?:public|private|protected|internal) (?:\w+ )*[\w<>\[\]?]+ [A-Z]\w*\(",
    "kotlin": r"(?:\w+ )*fun [\w<]|(?:private )?val \w+|package \w+\.[\w.]+$|data class ",
    "ruby": r"require(?:_relative)? ['\"]|def [\w.?!]+(?:\(.*\))?$|end$|.* do(?: \|.*\|)?$",
    "php": r"<\?php|(?:\w+ )*function \w+\(.*\$|\$\w+(?:->\w+)? = ",
    "shell": r"#!/.*sh$|fi$|done$|esac$|echo |if \[",
}
_CPP = re.compile(
    r"^[ \t]*(?:namespace\b[ \w:]*(?:\{|$)|template ?<|class \w+[ \w:]*(?:[{;]|$)|using namespace "
    r"|(?:public|private|protected):|#include <\w+>|[\w<>*& ]{0,80}\w::[~\w])",
    re.MULTILINE,
)
_TYPESCRIPT = re.compile(
    r"^(?:export )?(?:interface \w+|type \w+[ <]|import type )|[\w)]\??: (?:string|number|boolean"
    r"|void|any|unknown|Promise)\b",
    re.MULTILINE,
)


def guess_language(text: str) -> str | None:
    """None for prose and chat, even where they quote code."""
    sample = text[:_SAMPLE_CHARS]
    if sample.startswith("```") or "\n```" in sample:
        return None
    lines = [line.strip() for line in _DOCSTRING.sub("", sample).split("\n")]
    lines = [line for line in lines if line and not _is_comment(line)]
    code_lines = sum(map(_is_code, lines))
    if code_lines < max(_MIN_CODE_LINES, _MIN_CODE_SHARE * len(lines)):
        return None
    short = [line for line in lines if len(line) <= _MAX_LINE]
    votes = {name: sum(1 for line in short if sign.match(line)) for name, sign in _signs().items()}
    language = max(votes, key=votes.__getitem__)
    if language == "c" or not votes[language]:
        if is_cpp(sample):
            return "cpp"
        # Data and settings have the punctuation of code, but define nothing.
        return "c" if votes["c"] else _UNNAMED if match_symbols(short) else None
    if language == "javascript" and _TYPESCRIPT.search(sample):
        return "typescript"
    return language


def is_cpp(text: str) -> bool:
    """Whether code in the C family needs the C++ grammar."""
    return _CPP.search(text) is not None


def _is_comment(line: str) -> bool:
    return line.startswith(_COMMENT_STARTS) and not (line[0] == "#" and _CODE_LINE.match(line))


def _is_code(line: str) -> bool:
    return len(line) <= _MAX_LINE and (line.endswith(_CODE_ENDS) or bool(_CODE_LINE.match(line)))


@cache
def _signs() -> dict[str, re.Pattern[str]]:
    return {language: re.compile(pattern) for language, pattern in _SIGNS.items()}
