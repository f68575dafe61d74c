"""The places that a pasted traceback or compiler error points at."""

import re
from dataclasses import dataclass

_MAX_LINE = 600
_MAX_FRAMES = 50
_ENDINGS = "pyi?|[cm]?[jt]sx?|vue|svelte|go|rs|java|kt|scala|[ch](?:pp|xx|c|h)?|mm?|swift|cs|rb|php"
_PATH_CHAR = r"[\w./\\@~+$:-]"
_PYTHON = re.compile(r'File "([^"]+)", line (\d{1,9})(?:, in ([\w.<>]+))?')
# The lookbehind allows one attempt for each run of path characters, which keeps this linear.
_PLACE = re.compile(
    rf"(?<!{_PATH_CHAR})({_PATH_CHAR}+?\.(?:{_ENDINGS}))(?::\[?|\(|:line |, line )(\d{{1,9}})"
)
_SCHEME = re.compile(r"^(?:file://|\w+://[^/]*/)")
# What names the function, on the line of the place...
_BEFORE = (
    re.compile(r"\bat (?:async |new )?(?:[\w.@]+/+)?([\w$.<>]+)(?: \[as \w+\])? ?\("),
    re.compile(r"^#\d+ +(?:0x[\da-f]+ in )?([\w:~.]+)"),
    re.compile(r"^(?:\* )?frame #\d+: \S+ [^`]+`(?:static |closure #\d+ in )?([\w:~.]+)"),
    re.compile(r"^\d+ +\S+ +0x[\da-f]+ (?:static |closure #\d+ in )?([\w:~.]+)"),
    re.compile(r"^==\d+== +(?:at|by) 0x\w+: ([\w:~]+)"),
    re.compile(r"^([\w$.]+)@"),
)
_AFTER = re.compile(r":? ?in [`']?([\w.]+)")
# ...or on the line above it, in Go and Rust.
_GO_CALL = re.compile(r"(?:created by )?(?:\S*/)?\w+\.((?:\(\*?\w+\)\.)?[\w.]+)")
_RUST_CALL = re.compile(r"\d+: +(?:0x[\da-f]+ - )?<?([\w:]+)(?:.*>(::\w+))?")
_UNNAMED = re.compile(r"<.*>|func\d+|\d+|h[\da-f]{16}|Object|")


@dataclass(frozen=True, slots=True)
class Frame:
    path: str
    """As written, but with forward slashes."""
    line: int
    function: str = ""
    """Dotted, and as qualified as the traceback gives it; empty if it gives none."""


def read_frames(text: str) -> tuple[tuple[Frame, ...], str]:
    """The frames, innermost first, and the text that is left without their lines."""
    frames: list[Frame] = []
    outermost_first: list[Frame] = []
    kept: list[str] = []
    above, echo = "", False
    for raw in text.splitlines():
        line = raw.strip()
        short = line[:_MAX_LINE]
        if python := list(_PYTHON.finditer(line)):
            outermost_first += (_frame(m[1], m[2], m[3] or "") for m in python)
            kept.append(_PYTHON.sub(" ", line))
        elif place := _PLACE.search(short):
            function = _function(short, place, above)
            is_python = place[1].endswith(".py")
            (outermost_first if is_python else frames).append(_frame(place[1], place[2], function))
            if not function:
                kept.append(line[: place.start()] + " " + line[place.end() :])
            elif kept and kept[-1] == above and function.rpartition(".")[2] in above:
                kept.pop()
        elif not (echo and raw.startswith("    ")):
            kept.append(line)
        # Python repeats the line of code under each frame.
        above, echo = short, bool(python)
    distinct = dict.fromkeys([*reversed(outermost_first), *frames])
    return tuple(distinct)[:_MAX_FRAMES], "\n".join(kept)


def _function(line: str, place: re.Match[str], above: str) -> str:
    before = line[: place.start()]
    for pattern in _BEFORE:
        if match := pattern.search(line if pattern is _BEFORE[-1] else before):
            return match[1]
    if match := _AFTER.match(line, place.end()):
        return match[1]
    if place[1].endswith(".go") and not before and (match := _GO_CALL.match(above)):
        return re.sub(r"[(*)]", "", match[1])
    if before.strip() == "at" and (match := _RUST_CALL.match(above)):
        return match[1] + (match[2] or "")
    return ""


def _frame(path: str, line: str, function: str) -> Frame:
    steps = re.split(r"\.|::|(?<=\w)\$(?=\w)", function)
    named = ".".join(step for step in steps if not _UNNAMED.fullmatch(step))
    path = _SCHEME.sub("", re.sub(r"^[\w$.]+@(?=\w+://)", "", path)).replace("\\", "/")
    return Frame(path.removeprefix("./"), int(line), named)
