"""SRT and WebVTT transcripts: a block for what each voice says in a cue."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from sennit.core.errors import UnreadableError
from sennit.core.types.sources import Block, Source
from sennit.readers.shared.decoding import normalize, split_lines
from sennit.readers.shared.names import document
from sennit.readers.shared.options import ReadOptions
from sennit.readers.shared.values import unique

_TIME = r"(?:(\d{1,4}):)?(\d\d?):(\d\d?)(?:[.,:](\d{1,3}))?"
_TIMING = re.compile(rf"\s*+{_TIME}\s*+-{{1,2}}>\s*+{_TIME}(?P<rest>.*)")
_SETTINGS = re.compile(r"(?:\s++\w++:\S++)*+\s*+")
_VOICE = re.compile(r"<v(?:\.[\w.-]++)?\s([^<>\n]++)>|</v>")
_STYLING = re.compile(r"</?[A-Za-z\d][^<>\n]*+>|\{\\[^{}\n]*+\}")
_WORD_TIMING = re.compile(r"<\d\d:\d\d[:.]")
_NOT_A_CUE = ("NOTE", "STYLE", "REGION")
_MAX_SCROLLED_LINES = 4
_MAX_SCROLL_PAUSE = 1.0


@dataclass(frozen=True, slots=True)
class _Said:
    text: str
    speaker: str | None
    line: int


@dataclass(frozen=True, slots=True)
class _Cue:
    start: float
    end: float
    said: list[_Said]


def read_subtitles(text: str, source_id: str, options: ReadOptions) -> Source:
    cues = list(_cues(split_lines(text)))
    if not cues and not text.lstrip().startswith("WEBVTT"):
        raise UnreadableError("no timed cues, such as 00:00:01,000 --> 00:00:04,000")
    cues = [cue for cue in cues if cue.said]
    repeats = [0, *(_repeated(before, cue) for before, cue in pairwise(cues))][: len(cues)]
    scrolls = _WORD_TIMING.search(text) or _scrolls(cues, repeats)
    blocks = []
    for cue, repeated in zip(cues, repeats, strict=True):
        for speaker, run in groupby(cue.said[repeated if scrolls else 0 :], lambda s: s.speaker):
            said = list(run)
            words, span = "\n".join(part.text for part in said), (said[0].line, said[-1].line)
            blocks.append(Block(words, "media", span, speaker=speaker, offset=cue.start))
    source = document(source_id, blocks, options.zone)
    return replace(source, people=unique(block.speaker for block in blocks))


def _repeated(before: _Cue, cue: _Cue) -> int:
    """With how many of the lines that closed the cue before it this one opens."""
    old, new = ([part.text for part in each.said] for each in (before, cue))
    most = min(len(old), len(new), _MAX_SCROLLED_LINES)
    # A line that comes again alone, after a pause, was said again.
    if cue.start - before.end > _MAX_SCROLL_PAUSE:
        most = min(most, len(new) - 1)
    return next((count for count in range(most, 0, -1) if old[-count:] == new[:count]), 0)


def _scrolls(cues: Sequence[_Cue], repeats: Sequence[int]) -> bool:
    """Most cues of automatic captions repeat a line, and some add one. A refrain does neither."""
    adds = any(0 < count < len(cue.said) for cue, count in zip(cues, repeats, strict=True))
    return adds and 2 * sum(map(bool, repeats)) >= len(cues)


def _cues(lines: list[str]) -> Iterator[_Cue]:
    timings = [(n, match) for n in range(len(lines)) if (match := _timing(lines, n))]
    ends = [n for n, _ in timings[1:]] + [len(lines)]
    for (start, match), end in zip(timings, ends, strict=False):
        body = lines[start + 1 : end]
        # The next cue's number or name stands just above its timing.
        if end < len(lines) and body and (body[-1].strip().isdigit() or body[-2:-1] == [""]):
            body.pop()
        notes = (
            n for n in range(1, len(body)) if not body[n - 1] and body[n].startswith(_NOT_A_CUE)
        )
        said = list(_said(body[: next(notes, len(body))], start + 2))
        yield _Cue(_seconds(*match.groups()[:4]), _seconds(*match.groups()[4:8]), said)


def _timing(lines: list[str], number: int) -> re.Match[str] | None:
    """People say times too, as in `10:30 -> 11:00 lunch`, but not to the millisecond."""
    match = _TIMING.match(lines[number])
    if not match or match[4]:
        return match
    above = lines[number - 1].strip() if number else ""
    return match if (not above or above.isdigit()) and _SETTINGS.fullmatch(match["rest"]) else None


def _seconds(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> float:
    return int(hours or 0) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction or 0}")


def _said(lines: list[str], first: int) -> Iterator[_Said]:
    speaker = None
    for number, line in enumerate(lines, first):
        for index, piece in enumerate(_VOICE.split(line)):
            if index % 2:
                speaker = piece and _plain(piece)
            elif text := _plain(piece):
                yield _Said(text, speaker or None, number)


def _plain(line: str) -> str:
    return normalize(html.unescape(_STYLING.sub("", line))).strip()
