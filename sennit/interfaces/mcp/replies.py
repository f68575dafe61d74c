"""What the tools say. Every token of the text is paid for, and counts toward `maxTokens`."""

import bisect
import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from mcp.types import CallToolResult, TextContent
from pydantic import BaseModel

from sennit.code.listings import Cite, write_copies, write_references
from sennit.core.lines import one_line
from sennit.core.types.code_results import CodeOutline, References
from sennit.core.types.reports import Document
from sennit.core.types.results import SearchResult
from sennit.core.types.study import Similar

_MAX_CHARS_PER_TOKEN = 16
_HEADER = re.compile(r"^\[\d+\] .*", re.MULTILINE)


class Reply(BaseModel):
    # Some clients give the model the structured output alone, so it has the text too.
    text: str

    def result(self) -> CallToolResult:
        return CallToolResult(
            content=[TextContent(type="text", text=self.text)],
            structured_content=self.model_dump(mode="json", exclude_none=True),
        )


class Place(BaseModel):
    path: str
    lines: tuple[int, int] | None = None
    symbol: str | None = None


class Cited(Place):
    citation: int
    id: str


class Found(Reply):
    found: bool
    hits: list[Cited]


class Opened(Reply, Place):
    next_offset: int | None = None


class Site(BaseModel):
    path: str
    line: int
    within: str | None = None
    kind: str
    resolved: bool


class Sites(Reply):
    sites: list[Site]
    total: int
    resolved: int
    next_offset: int | None = None


class Definitions(Reply):
    definitions: list[Place]
    total: int


class Copy(Place):
    likeness: float


class Copies(Reply):
    copies: list[Copy]


def noted(notes: Iterable[str], *parts: str) -> str:
    said = "\n".join(f"Note: {one_line(note)}." for note in notes)
    return "\n\n".join(filter(None, (said, *parts)))


def found(result: SearchResult, notes: Iterable[str], cite: Cite) -> Found:
    every, ids = (*result.hits, *result.dependencies), dict[int, str]()
    hits = [
        Cited(
            citation=hit.citation,
            id=hit.id,
            path=cite(hit.source, hit.path),
            lines=hit.lines,
            symbol=hit.symbol.qualified if hit.symbol else None,
        )
        for hit in every
        if hit.citation
    ]
    for hit in hits:
        ids.setdefault(hit.citation, hit.id)
    listed = " ".join(f"[{number}] {ids[number]}" for number in sorted(ids))
    # Headers run their spaces together.
    paths = {" ".join(one_line(h.source).split()): cite(h.source, h.path) for h in every}
    sources = "|".join(map(re.escape, sorted(paths, key=len, reverse=True)))
    named = re.compile(rf"(?<= )(?:{sources})(?=[:, ]|$)")
    context = _HEADER.sub(lambda line: named.sub(lambda m: paths[m[0]], line[0]), result.context)
    text = noted((*notes, *result.warnings), context, listed and f"ids for expand: {listed}")
    return Found(text=text, found=result.found, hits=hits)


def opened(
    document: Document, cite: Cite, offset: int, max_tokens: int, count: Callable[[str], int]
) -> CallToolResult:
    """From the character at `offset`, as much as fits; then how to get the rest."""
    lines = f":{document.lines[0]}-{document.lines[1]}" if document.lines else ""
    text, path = document.text, cite(document.source, document.path)

    def page(end: int) -> str:
        more = f"\n[cut: continue with offset={end}]" if end < len(text) else ""
        return f"{path}{lines}\n{text[offset:end]}{more}"

    # No more than this fits, and counting all of a long text would be slow.
    end = min(len(text), offset + _MAX_CHARS_PER_TOKEN * max_tokens)
    if count(page(end)) > max_tokens:
        fitting = bisect.bisect(range(offset + 1, end), max_tokens, key=lambda n: count(page(n)))
        end = offset + max(fitting, 1)
        at_line = text.rfind("\n", (offset + end) // 2, end) + 1
        end = at_line if at_line and count(page(at_line)) <= max_tokens else end
    rest = end if end < len(text) else None
    return Opened(text=page(end), path=path, lines=document.lines, next_offset=rest).result()


def sites(
    whole: References, notes: list[str], cite: Cite, max_tokens: int, count: Callable[[str], int]
) -> CallToolResult:
    """As many as fit, and one at least, so that paging moves on."""

    def page(size: int) -> References:
        end = whole.offset + size
        return replace(
            whole, sites=whole.sites[:size], next_offset=end if end < whole.total else None
        )

    def text(size: int) -> str:
        return noted(notes, write_references(page(size), cite))

    size = len(whole.sites)
    if size and count(text(size)) > max_tokens:
        size = max(1, bisect.bisect(range(1, size), max_tokens, key=lambda n: count(text(n))))
    listed = [
        Site(
            path=cite(site.source, site.path),
            line=site.line,
            within=site.within or None,
            kind=site.kind,
            resolved=site.resolved,
        )
        for site in whole.sites[:size]
    ]
    return Sites(
        text=text(size),
        sites=listed,
        total=whole.total,
        resolved=whole.resolved,
        next_offset=page(size).next_offset,
    ).result()


def copies(alike: list[Similar], notes: list[str], cite: Cite) -> CallToolResult:
    listed = [
        Copy(
            path=cite(s.source, s.passage.path),
            lines=s.passage.lines,
            symbol=s.passage.symbol.qualified if s.passage.symbol else None,
            likeness=s.likeness,
        )
        for s in alike
    ]
    text = noted(notes, write_copies(alike, cite) or "Nothing else is like it.")
    return Copies(text=text, copies=listed).result()


def definitions(outline: CodeOutline, notes: list[str], cite: Cite) -> CallToolResult:
    listed = [
        Place(path=cite(d.source, d.path), lines=d.symbol.lines, symbol=d.symbol.qualified)
        for d in outline.definitions
    ]
    empty = "maxTokens is too small" if outline.total else "no definitions are indexed there"
    text = noted(notes, outline.text or empty)
    return Definitions(text=text, definitions=listed, total=outline.total).result()
