"""The places that a pasted traceback or compiler error points at."""

import re
from dataclasses import dataclass

from sennit.code.languages import LANGUAGES, any_of

_MAX_LINE = 600
_MAX_FRAMES = 50
_PATH_CHAR = r"[\w./\\@~+$:-]"
# The lookbehind allows one attempt for each run of path characters, which keeps this linear.
_PLACE = rf"(?<!{_PATH_CHAR})({_PATH_CHAR}+?\.(?:%s))(?::\[?|\(|:line |, line )(\d{{1,9}})"
_SCHEME = re.compile(r"^(?:file://|\w+://[^/]*/)")
# How many runtimes name the function, before or after the place.
_BEFORE = re.compile(r"\bat (?:async |new )?(?:[\w.@]+/+)?([\w$.<>]+)(?: \[as \w+\])? ?\(")
_AFTER = re.compile(r":? ?in [`']?([\w.]+)")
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
    with_echo = [x.frame_with_echo for x in LANGUAGES.values() if x.frame_with_echo]
    outer_endings = tuple(end for x in LANGUAGES.values() for end in x.outermost_first)
    for raw in text.splitlines():
        line = raw.strip()
        short = line[:_MAX_LINE]
        if echoed := [match for pattern in with_echo for match in re.finditer(pattern, line)]:
            outermost_first += (_frame(m[1], m[2], m[3] or "") for m in echoed)
            kept.append(any_of("frame_with_echo").sub(" ", line))
        elif place := any_of("frame_ending", _PLACE).search(short):
            function = _function(short, place, above)
            is_outer = place[1].endswith(outer_endings)
            (outermost_first if is_outer else frames).append(_frame(place[1], place[2], function))
            if not function:
                kept.append(line[: place.start()] + " " + line[place.end() :])
            elif kept and kept[-1] == above and function.rpartition(".")[2] in above:
                kept.pop()
        elif not (echo and raw.startswith("    ")):
            kept.append(line)
        above, echo = short, bool(echoed)
    distinct = dict.fromkeys([*reversed(outermost_first), *frames])
    return tuple(distinct)[:_MAX_FRAMES], "\n".join(kept)


def _function(line: str, place: re.Match[str], above: str) -> str:
    before = line[: place.start()]
    if match := (
        _BEFORE.search(before)
        or any_of("frame_prefix").search(before)
        or any_of("frame_line").search(line)
        or _AFTER.match(line, place.end())
    ):
        return next(filter(None, match.groups()))
    named = (x.frame_above(before, place[1], above) for x in LANGUAGES.values() if x.frame_above)
    return next(filter(None, named), "")


def _frame(path: str, line: str, function: str) -> Frame:
    steps = re.split(r"\.|::|(?<=\w)\$(?=\w)", function)
    named = ".".join(step for step in steps if not _UNNAMED.fullmatch(step))
    path = _SCHEME.sub("", re.sub(r"^[\w$.]+@(?=\w+://)", "", path)).replace("\\", "/")
    return Frame(path.removeprefix("./"), int(line), named)
