"""What a reply quotes of earlier mail.

Each program and language words its "On Friday Ada wrote:" in another way, so these lines are told
by their shape, and a quote is left out only where the thread really holds its text.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, takewhile

from sennit.core.types.sources import Block, BlockKind, Source

QUOTED = "quoted"
"""The label of text that is not the sender's own."""
REMEMBERED_CHARS = 200_000
"""How far back in a thread a line is looked for if the reply has wrapped it anew."""

_MARKS = re.compile(r"\A[>\s]+")
_FIELD = re.compile(r"\*?[^\W\d][\w -]{0,20}\*?\s?[:：]")
_CLOCK = re.compile(r"\d[:：.h]\d\d(?!\d)")
_RULE = re.compile(r"[-_]{3}")
_NUMBER = re.compile(r"\d+")
_NOT_WORDS = re.compile(r"[\W_]+")
_MIN_FIELDS, _MAX_HEADER_LINES = 3, 12
_NUMBERS_IN_A_DATE = 4


def body_blocks(lines: Sequence[str], speaker: str | None, subject: str) -> Iterator[Block]:
    """A block for each stretch of the sender's own words, and for each quoted paragraph."""
    kinds = _kinds(lines, subject)
    kind: BlockKind = "turn"
    running = [kind := kinds.get(number, kind) for number in range(len(lines))]
    for kind, run in groupby(zip(running, lines, strict=True), key=lambda pair: pair[0]):
        texts = [line for _, line in run]
        if kind == "turn":
            if text := "\n".join(texts).strip("\n"):
                yield Block(text, "turn", speaker=speaker)
            continue
        for filled, paragraph in groupby(texts, key=lambda line: bool(_MARKS.sub("", line))):
            if filled:
                yield Block("\n".join(paragraph), kind, label=QUOTED)


def quoted_once(thread: Sequence[Source]) -> list[Source]:
    """The messages, given oldest first, without the quotes of what is already in the thread."""
    lines: set[str] = set()
    recent, messages = "", []
    for message in thread:
        kept: list[Block] = []
        introduction: list[Block] = []
        for block in message.blocks:
            if block.label == QUOTED and block.kind == "properties":
                introduction.append(block)
                continue
            keys = _keys(block)
            if block.label != QUOTED or not all(key in lines or key in recent for key in keys):
                kept += [*introduction, block]
            introduction = []
        said = [key for block in kept for key in _keys(block)]
        lines.update(said)
        recent = (recent + "".join(said))[-REMEMBERED_CHARS:]
        messages.append(replace(message, blocks=tuple(kept)))
    return messages


def quotes_of(originals: Iterable[Source], replies: Iterable[Source]) -> set[tuple[str, int]]:
    """By reply and number, the blocks that only repeat what the originals' senders wrote."""
    own = (block for message in originals for block in message.blocks if block.label != QUOTED)
    said = "".join(key for block in own for key in _keys(block))
    return {
        (reply.id, number)
        for reply in replies
        for number, block in enumerate(reply.blocks)
        if (block.label, block.kind) == (QUOTED, "quote")
        and any(keys := _keys(block))
        and all(key in said for key in keys)
    }


def _keys(block: Block) -> list[str]:
    return [_NOT_WORDS.sub("", line) for line in block.text.split("\n")]


def _kinds(lines: Sequence[str], subject: str) -> dict[int, BlockKind]:
    """By the number of each line that is not blank. `properties` is what introduces a quote."""
    filled = [n for n, line in enumerate(lines) if line.strip()]
    kinds: dict[int, BlockKind] = {n: "quote" if lines[n][0] == ">" else "turn" for n in filled}
    worded = [n for n in filled if _MARKS.sub("", lines[n])]
    texts = [_MARKS.sub("", lines[n]) for n in worded]
    for at, number in enumerate(worded):
        if kinds[number] == "properties":
            continue
        if size := _header_size(texts[at : at + _MAX_HEADER_LINES], subject):
            if kinds[number] == "turn":  # Outlook's way: all that follows is quoted, with no marks.
                kinds.update(dict.fromkeys(worded[at:], "quote"))
            first = at - 1 if at and _RULE.match(texts[at - 1]) else at
            kinds.update(dict.fromkeys(worded[first : at + size], "properties"))
        elif texts[at].endswith((":", "：")) and worded[at + 1 : at + 2]:
            wraps = at and worded[at - 1] == number - 1 and not _is_dated(texts[at])
            first = at - 1 if wraps else at
            if kinds[worded[at + 1]] == "quote" and _is_dated(" ".join(texts[first : at + 1])):
                kinds.update(dict.fromkeys(worded[first : at + 1], "properties"))
    return kinds


def _header_size(lines: Sequence[str], subject: str) -> int:
    """How many of these lines are the From, Sent, To and Subject of a quoted message."""
    start = lines[:_MIN_FIELDS]
    if len(start) < _MIN_FIELDS or not all(map(_FIELD.match, start)) or _is_dated(start[0]):
        return 0
    fields = list(takewhile(_FIELD.match, lines))
    titled = [n for n, line in enumerate(lines) if _FIELD.match(line) and line.endswith(subject)]
    titled = titled[:1] if subject else []
    dated = [n for n, line in enumerate(fields) if _is_dated(line)][:1]
    addressed = [n for n, line in enumerate(fields) if "@" in line]
    # The body's first line may look like one more field, so the last sure one ends the header.
    return max(titled + dated + addressed) + 1 if dated and (titled or 0 in addressed) else 0


def _is_dated(text: str) -> bool:
    return bool(_CLOCK.search(text)) and len(_NUMBER.findall(text)) >= _NUMBERS_IN_A_DATE
