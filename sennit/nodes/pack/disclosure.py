"""The shorter forms of a code hit, and the rest of a split definition."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from sennit.core.config.options import Disclosure
from sennit.core.types.chunks import Chunk
from sennit.core.types.results import Hit
from sennit.core.types.sources import Symbol
from sennit.nodes.shared.state import Plan
from sennit.stores.catalog import Catalog

LEVELS: tuple[Disclosure, ...] = ("full_code", "signature_doc", "signature")
MAX_SIGNATURES = 6  # These four keep a short form far cheaper than the code.
MAX_DOC_CHARS = 300  # A summary.
MAX_LINE_CHARS = 160  # Longer lines are data.
MAX_SITES = 3  # Enough to show how it is used.
_INDENT = "    "


def disclose(plan: Plan, hit: Hit, chunk: Chunk, level: Disclosure) -> str:
    if level == "full_code":
        return hit.text
    lines = []
    for symbol in _symbols(plan, hit, chunk):
        lines.append(symbol.signature or symbol.name)
        if level == "signature_doc" and symbol.doc:
            lines.append(_INDENT + _summary(symbol.doc))
    lines = lines or [hit.text.strip().partition("\n")[0][:MAX_LINE_CHARS]]
    if not plan.options.disclosure and not hit.dependency_of:
        lines += (f"{_INDENT}… {site}" for site in _sites(plan, hit) if site not in lines)
    return "\n".join(lines)


def _symbols(plan: Plan, hit: Hit, chunk: Chunk) -> Sequence[Symbol]:
    if hit.symbol and (hit.dependency_of or hit.lines != chunk.lines):
        return [hit.symbol]
    named = {name.rpartition(".")[2] for name in plan.code.symbols}
    chosen = sorted(chunk.symbols, key=lambda symbol: symbol.name not in named)[:MAX_SIGNATURES]
    return [symbol for symbol in chunk.symbols if symbol in chosen]


def _summary(doc: str) -> str:
    paragraph = " ".join(doc.strip().partition("\n\n")[0].split())
    if len(paragraph) <= MAX_DOC_CHARS:
        return paragraph
    # Chinese has no spaces to wrap at, so a long word is broken.
    return textwrap.wrap(paragraph, MAX_DOC_CHARS, max_lines=2)[0] + "…"


def _sites(plan: Plan, hit: Hit) -> list[str]:
    """The lines for which it was found: a signature alone shows no call and no frame."""
    code, lines = plan.code, hit.text.split("\n")
    name = hit.source.rpartition("/")[2]
    first, last = hit.lines or (0, -1)
    rows = [
        frame.line - first
        for frame in code.frames
        if first <= frame.line <= last and frame.path.rpartition("/")[2] == name
    ]
    if not {"find_usage", "refactor"}.isdisjoint(code.intents):
        names = {symbol.rpartition(".")[2] for symbol in code.symbols}
        names -= {hit.symbol.name} if hit.symbol else set()
        rows += (r for r, line in enumerate(lines) if names.intersection(re.findall(r"\w+", line)))
    return [lines[row].strip()[:MAX_LINE_CHARS] for row in rows[:MAX_SITES] if row < len(lines)]


def rest_of_definition(catalog: Catalog, plan: Plan, chunk: Chunk) -> Iterator[Chunk]:
    """The other parts of a function that was too long for one chunk, nearest first."""
    for side in (chunk.before, chunk.after):
        inner = chunk
        for near in _row(catalog, plan, side):
            later = near if side is chunk.after else inner
            if later.symbols or not near.headings or near.headings != chunk.headings:
                break
            yield near
            inner = near


def _row(catalog: Catalog, plan: Plan, ids: Sequence[str]) -> list[Chunk]:
    found, row = catalog.chunks(ids), []
    for near in map(found.get, ids):
        if near is None or not plan.scope.admits(near):
            break
        row.append(near)
    return row
