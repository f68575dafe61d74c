"""A search for one name: it gets its answer and no more, and is told what the answer lacks."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from sennit.code.listings import undefined
from sennit.code.questions import is_shaped
from sennit.core.types.chunks import Candidate, Chunk
from sennit.core.types.filters import Filter
from sennit.core.types.results import Hit
from sennit.nodes.expand.code.codebase import Codebase
from sennit.nodes.expand.code.lookup import Lookup
from sennit.nodes.expand.code.subjects import sole_name
from sennit.nodes.pack.budget import Packed
from sennit.nodes.shared.state import Plan
from sennit.text.terms import terms

_ANSWERS = {f"code.{name}" for name in ("definition", "usage", "implementation", "flow")}
MAX_NAMESAKE_CHARS = 800  # In all. Among longer ones, the reader has first to choose.
BEST_FIT = 0.9  # A definition with less of the best one's signal is only a namesake.


@dataclass(frozen=True, slots=True)
class Missing:
    note: str
    everywhere: bool
    """Nothing even spells it, so every hit is unrelated."""


def missing_name(lookup: Lookup, ranked: Sequence[Candidate], *, found: bool) -> Missing | None:
    plan, name = lookup.plan, sole_name(lookup.plan)
    files = [c for c in ranked if c.chunk.kind == "code" and not c.chunk.record]
    if not name or not files or "debug_error" in plan.code.intents:
        return None
    # A plain word may be a subject, which the code has in another form or by another name.
    is_name = name[0].isupper() or not (found or plan.frequency.keys() & terms(name))
    pointed = plan.code.intents and is_name and files[0] is ranked[0]
    if not (pointed or (name in plan.code.symbols and is_shaped(name, plan.text))):
        return None
    short = name.rpartition(".")[2]
    if any(s.name.lower() == short.lower() for c in ranked for s in c.chunk.symbols):
        return None
    spelling = [c for c in ranked if _letters(short) in _letters(c.chunk.embedded)]
    # It may be a field, a library's name or a word of the notes, and then the hits are the answer.
    if spelling or lookup.named("module", [short]):
        return None
    with lookup.catalog.read() as db:
        bases = [Codebase(db, group, plan.scope.withheld) for group in plan.scope.groups]
        filtered = plan.options.filter != Filter()
        nearest = [] if filtered else [near for base in bases for near in base.nearest(name)]
    where = "the code that the filter admits" if filtered else "the indexed code"
    respelt = any(_ANSWERS & candidate.signals.keys() for candidate in ranked)
    return Missing(undefined(name, list(dict.fromkeys(nearest)), where), not respelt)


def definitions_only(plan: Plan, top: Sequence[Candidate]) -> set[str]:
    """If the query asks where a name is defined, the hits that answer it."""
    if set(plan.code.intents) != {"find_definition"} or not sole_name(plan) or not top:
        return set()
    fits = {c.id: c.signals.get("code.definition", 0.0) for c in top if not c.chunk.record}
    best = fits.get(top[0].id)
    return {hit for hit, fit in fits.items() if best and fit >= BEST_FIT * best}


def fit_definitions(
    plan: Plan,
    hits: Sequence[Hit],
    chunks: Mapping[str, Chunk],
    answer: set[str],
    fit: Callable[[Plan, Sequence[Hit], Mapping[str, Chunk]], Packed],
) -> Packed:
    """Only the name's own lines of each hit; of long namesakes, only the signatures. A long
    definition stops with its first chunk, unless a disclosure was asked for."""
    name = (sole_name(plan) or "").rpartition(".")[2]
    own = [_narrowed(hit, chunks[hit.id], name) if hit.id in answer else hit for hit in hits]
    texts = {hit.text for hit in own if hit.id in answer}
    if not plan.options.disclosure:
        chunks = {key: replace(chunk, before=(), after=()) for key, chunk in chunks.items()}
        if len(texts) > 1 and sum(map(len, texts)) > MAX_NAMESAKE_CHARS:
            options = plan.options.model_copy(update={"disclosure": "signature"})
            plan = replace(plan, options=options)
    packed = fit(plan, own, chunks)
    shown = zip(packed.hits, hits, strict=True)
    return replace(packed, hits=[replace(cut, text=h.text, lines=h.lines) for cut, h in shown])


def lines_left_out(plan: Plan, hits: Sequence[Hit], chunks: Mapping[str, Chunk]) -> list[str]:
    """Where the definitions end that `fit_definitions` stopped short in."""
    name = (sole_name(plan) or "").rpartition(".")[2]
    return [
        f"[{hit.citation}] is the start of {symbol.qualified}, which ends at line {symbol.lines[1]}"
        for hit in hits
        if hit.citation and hit.lines and hit.disclosure == "full_code"
        for symbol in chunks[hit.id].symbols
        if symbol.name.rstrip("!?") == name and symbol.lines[1] > hit.lines[1]
        if not plan.options.disclosure
    ]


def _narrowed(hit: Hit, chunk: Chunk, name: str) -> Hit:
    own = [symbol for symbol in chunk.symbols if symbol.name.rstrip("!?") == name]
    if not own or not hit.lines:
        return hit
    start, end = hit.lines
    first, last = own[0].lines[0], min(end, max(symbol.lines[1] for symbol in own))
    text = "\n".join(hit.text.split("\n")[first - start : last - start + 1])
    headings = max(hit.headings, tuple(own[0].qualified.split(".")[:-1]), key=len)
    return replace(hit, text=text, lines=(first, last), symbol=own[0], headings=headings)


def usages_left_out(lookup: Lookup, hits: Sequence[Hit], context: str) -> list[str]:
    plan, name = lookup.plan, sole_name(lookup.plan)
    shown = [hit for hit in hits if hit.citation and hit.kind == "code" and hit.lines]
    if not shown or {"find_usage", "refactor"}.isdisjoint(plan.code.intents):
        return []
    notes, flat = [], " ".join(context.split())
    for wanted in map(lookup.as_defined, [name] if name else plan.code.symbols[:2]):
        with lookup.catalog.read() as db:
            bases = [Codebase(db, group, plan.scope.withheld) for group in plan.scope.groups]
            sites = [site for base in bases for site in base.sites(wanted)]
        if plan.options.filter != Filter():
            sites = [site for site in sites if lookup.file(site.group, site.source)]
        left = [
            site
            for site in sites
            if site.text not in flat
            or not any(
                (hit.group, hit.source) == (site.group, site.source)
                and hit.lines
                and hit.lines[0] <= site.line <= hit.lines[1]
                for hit in shown
            )
        ]
        if left:
            calls = sum(site.kind == "calls" for site in left)
            notes.append(
                f"{len(left)} of the {len(sites)} lines that name {wanted} are left out "
                f"(calls among them: {calls}); `references` lists them all"
            )
    return notes


def with_symbol(lookup: Lookup, hit: Hit, chunks: Mapping[str, Chunk]) -> Hit:
    """A later part of a long definition carries the symbol that begins in the first."""
    if hit.kind != "code" or hit.symbol or not hit.headings:
        return hit
    chunk = chunks[hit.id]
    while earlier := lookup.catalog.chunks(chunk.before):
        for chunk in filter(None, map(earlier.get, chunk.before)):  # noqa: B020
            for symbol in reversed(chunk.symbols):
                if symbol.qualified == ".".join(hit.headings):
                    return replace(hit, symbol=symbol)
    return hit


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.lower())
