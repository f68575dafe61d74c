"""The chunks that a traceback's frames point at."""

import posixpath
from collections.abc import Iterator
from itertools import takewhile

from sennit.code.tracebacks import Frame
from sennit.core.types.chunks import Chunk
from sennit.nodes.expand.code.lookup import Lookup

MAX_FILES = 3
"""Of one name, that match a frame's path equally well."""


def frame_chunks(lookup: Lookup) -> Iterator[Chunk]:
    """Innermost first. Frames in other people's code give nothing."""
    frames = lookup.plan.code.frames
    files = [(group, n.source) for group, n in lookup.named("module", map(_stem, frames))]
    for frame in frames:
        shared = {file: _shared_steps(frame.path, file[1]) for file in files}
        most = max(shared.values(), default=0)
        nearest = sorted(file for file, steps in shared.items() if steps == most > 0)
        # A path that agrees in its last step alone may be some library's `utils.py`.
        sure = most > 1 or "/" not in frame.path or not frame.function
        found = (_place(lookup, file, frame, sure=sure) for file in nearest[:MAX_FILES])
        if chunk := next(filter(None, found), None):
            yield chunk


def _stem(frame: Frame) -> str:
    return posixpath.splitext(posixpath.basename(frame.path))[0]


def _shared_steps(path: str, source: str) -> int:
    pairs = zip(reversed(path.split("/")), reversed(source.split("/")), strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def _place(lookup: Lookup, file: tuple[str, str], frame: Frame, *, sure: bool) -> Chunk | None:
    """The function's name counts for more than the line, since the file may have been edited."""
    chunks, name = lookup.file(*file), frame.function.rpartition(".")[2]
    at_line = [c for c in chunks if c.lines and c.lines[0] <= frame.line <= c.lines[1]]
    named = [c for c in chunks if name in c.headings or any(s.name == name for s in c.symbols)]
    nearest = sorted(
        named, key=lambda c: (c not in at_line, abs((c.lines or (0,))[0] - frame.line))
    )
    return next(iter(nearest or (at_line if sure else [])), None)
