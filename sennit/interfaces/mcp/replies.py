"""What the tools say. Every token of it is paid for, and counts toward `maxTokens`."""

import bisect
from collections.abc import Callable, Iterable

from sennit.core.lines import one_line
from sennit.core.types.reports import Document
from sennit.core.types.results import SearchResult

_MAX_CHARS_PER_TOKEN = 16


def found(result: SearchResult, notes: Iterable[str]) -> str:
    ids: dict[int, str] = {}
    for hit in (*result.hits, *result.dependencies):
        if hit.citation:
            ids.setdefault(hit.citation, hit.id)
    listed = " ".join(f"[{number}] {ids[number]}" for number in sorted(ids))
    said = "\n".join(f"Note: {one_line(note)}." for note in (*notes, *result.warnings))
    return "\n\n".join(filter(None, (said, result.context, listed and f"ids for expand: {listed}")))


def opened(document: Document, offset: int, max_tokens: int, count: Callable[[str], int]) -> str:
    """From the character at `offset`, as much as fits; then how to get the rest."""
    lines = f":{document.lines[0]}-{document.lines[1]}" if document.lines else ""
    text = document.text

    def page(end: int) -> str:
        more = f"\n[cut: continue with offset={end}]" if end < len(text) else ""
        return f"{one_line(document.source)}{lines}\n{text[offset:end]}{more}"

    # No more than this fits, and counting all of a long text would be slow.
    last = min(len(text), offset + _MAX_CHARS_PER_TOKEN * max_tokens)
    if count(page(last)) <= max_tokens:
        return page(last)
    fitting = bisect.bisect(range(offset + 1, last), max_tokens, key=lambda end: count(page(end)))
    end = offset + max(fitting, 1)
    at_line = text.rfind("\n", (offset + end) // 2, end) + 1
    return page(at_line if at_line and count(page(at_line)) <= max_tokens else end)
