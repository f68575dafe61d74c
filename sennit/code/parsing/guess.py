"""Recognises code, and its language, in text that has no file name."""

import re
from collections.abc import Iterable

from sennit.code.language import Language
from sennit.code.languages import LANGUAGES
from sennit.code.parsing.patterns import match_symbols

UNNAMED = Language("unknown")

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


def guess_language(text: str) -> Language | None:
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
    signs = {x.name: re.compile(x.signs) for x in LANGUAGES.values() if x.signs}
    votes = {name: sum(1 for line in short if sign.match(line)) for name, sign in signs.items()}
    best = LANGUAGES[max(votes, key=votes.__getitem__)]
    if votes[best.name]:
        return dialect(sample, (x for x in LANGUAGES.values() if x.rules is best.rules)) or best
    evident = dialect(sample, (x for x in LANGUAGES.values() if x.dialect_signs_suffice))
    # Data and settings have the punctuation of code, but define nothing.
    return evident or (UNNAMED if match_symbols(short) else None)


def dialect(text: str, among: Iterable[Language]) -> Language | None:
    marked = (language for language in among if language.dialect_signs)
    return next((x for x in marked if re.search(x.dialect_signs, text, re.MULTILINE)), None)


def _is_comment(line: str) -> bool:
    return line.startswith(_COMMENT_STARTS) and not (line[0] == "#" and _CODE_LINE.match(line))


def _is_code(line: str) -> bool:
    return len(line) <= _MAX_LINE and (line.endswith(_CODE_ENDS) or bool(_CODE_LINE.match(line)))
