"""SRT and WebVTT transcripts: a block for each cue."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace

from sennit.core.errors import UnreadableError
from sennit.core.types.sources import Block, Source
from sennit.readers.shared.decoding import normalize, split_lines
from sennit.readers.shared.names import document
from sennit.readers.shared.options import ReadOptions
from sennit.readers.shared.values import unique

_TIMING = re.compile(r"\s*+(?:(\d{1,4}):)?(\d\d?):(\d\d?)(?:[.,:](\d{1,3}))?\s*+-{1,2}>")
_VOICE = re.compile(r"<v(?:\.[\w.-]++)?\s([^<>\n]++)>")
_STYLING = re.compile(r"</?[A-Za-z\d][^<>\n]*+>|\{\\[^{}\n]*+\}")
_WORD_TIMING = re.compile(r"<\d\d:\d\d[:.]")
_NOT_A_CUE = ("NOTE", "STYLE", "REGION")


def read_subtitles(text: str, source_id: str, options: ReadOptions) -> Source:
    # Automatic captions scroll: each cue opens with the line that closed the one before.
    scrolls = _WORD_TIMING.search(text) is not None
    blocks, previous, found = [], "", False
    for number, offset, lines in _cues(split_lines(text)):
        found = True
        said = [plain for line in lines if (plain := _plain(line))]
        fresh = said[1:] if scrolls and said[:1] == [previous] else said
        previous = said[-1] if said else previous
        if fresh:
            voice = _VOICE.search("\n".join(lines))
            span, speaker = (number + 1, number + len(lines)), _plain(voice[1]) if voice else None
            blocks.append(Block("\n".join(fresh), "media", span, speaker=speaker, offset=offset))
    if not found and not text.lstrip().startswith("WEBVTT"):
        raise UnreadableError("no timed cues, such as 00:00:01,000 --> 00:00:04,000")
    source = document(source_id, blocks, options.zone)
    return replace(source, people=unique(block.speaker for block in blocks))


def _cues(lines: list[str]) -> Iterator[tuple[int, float, list[str]]]:
    """Each cue's timing line number, its start in seconds, and the lines of its text."""
    timings = [(n, match) for n, line in enumerate(lines) if (match := _TIMING.match(line))]
    ends = [n for n, _ in timings[1:]] + [len(lines)]
    for (start, match), end in zip(timings, ends, strict=False):
        body = lines[start + 1 : end]
        # The next cue's number or name stands just above its timing.
        if end < len(lines) and body and (body[-1].strip().isdigit() or body[-2:-1] == [""]):
            body.pop()
        notes = (
            n for n in range(1, len(body)) if not body[n - 1] and body[n].startswith(_NOT_A_CUE)
        )
        body = body[: next(notes, len(body))]
        while body and not body[-1].strip():
            body.pop()
        seconds = int(match[1] or 0) * 3600 + int(match[2]) * 60 + int(match[3])
        yield start + 1, seconds + float(f"0.{match[4] or 0}"), body


def _plain(line: str) -> str:
    return normalize(html.unescape(_STYLING.sub("", line))).strip()
