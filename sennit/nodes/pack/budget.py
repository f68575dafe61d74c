"""Fitting hits into `max_tokens`, so that the budget buys the most."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import tzinfo
from itertools import count

from sennit.core.types.chunks import Chunk
from sennit.core.types.results import Hit
from sennit.models.tokens import TokenCounter
from sennit.nodes.pack.citations import Excerpt, write
from sennit.nodes.pack.disclosure import LEVELS, disclose, rest_of_definition
from sennit.nodes.pack.hits import whole_hit
from sennit.nodes.pack.layout import Layout
from sennit.nodes.shared.state import Plan
from sennit.stores.catalog import Catalog

OUTLINE_SHARE = 0.25
"""Held back from the better hits, at most, so that the signatures of the others fit."""
SIGNATURE_TOKENS = 35
"""About what a signature costs with its header."""
FULL_ENOUGH = 0.85  # What is left above this buys only scraps.
MIN_EXCERPT_TOKENS = 16  # A shorter cut is not worth its header.
SELF_CONTAINED_CHARS = 200  # A longer text means the same wherever it stands.
MIN_RUN_TOKENS = 8  # A header and a word.
ASCII_CHARS_PER_TOKEN = 4  # These two only guess whether counting is needed.
TOKENS_PER_OTHER_CHAR = 2  # As for Chinese.


@dataclass(frozen=True, slots=True)
class Packed:
    context: str
    tokens: int
    hits: list[Hit]
    dependencies: list[Hit]


def fit(
    catalog: Catalog,
    tokens: TokenCounter,
    zone: tzinfo,
    plan: Plan,
    hits: Sequence[Hit],
    dependencies: Sequence[Hit],
    chunks: Mapping[str, Chunk],
    worth: Container[str] | None = None,
) -> Packed:
    """`worth` holds the ids of the hits that may be shown. Default: all."""
    every = [*hits, *dependencies]
    chunks = {**catalog.chunks(hit.id for hit in dependencies), **chunks}
    excerpts, first_place = _distinct(every, chunks)
    if worth is not None:
        excerpts = [e for e in excerpts if (e.hit.dependency_of or e.hit.id) in worth]
    if plan.options.order != "score":
        excerpts.sort(key=lambda excerpt: (bool(excerpt.hit.dependency_of), -excerpt.hit.score))
    budget = limit = plan.options.max_tokens

    def packed(shown: Mapping[int, Excerpt]) -> Packed:
        context, numbers = write(shown.values(), plan.now, zone)
        cited = [
            replace(hit, citation=numbers[place], disclosure=shown[place].disclosure)
            if place in numbers
            else hit
            for hit, place in zip(every, first_place, strict=True)
        ]
        return Packed(context, tokens.count(context), cited[: len(hits)], cited[len(hits) :])

    if _may_all_fit(excerpts, limit):
        whole = packed({excerpt.place: excerpt for excerpt in excerpts})
        if whole.tokens <= limit:
            return whole
    while True:
        layout = _filled(catalog, tokens, zone, plan, excerpts, len(every), budget)
        if (result := packed(layout.shown)).tokens <= limit:
            return result
        budget = min(budget, layout.used) - (result.tokens - limit)


def _distinct(hits: Sequence[Hit], chunks: Mapping[str, Chunk]) -> tuple[list[Excerpt], list[int]]:
    """Each text once, and for each hit the place that shows its text."""
    found: dict[object, Excerpt] = {}
    places = []
    for place, hit in enumerate(hits):
        key = _sameness(hit)
        if first := found.get(key):
            if hit.place != first.hit.place:
                found[key] = replace(first, copies=(*first.copies, hit))
        elif hit.id in chunks:
            level = LEVELS[0] if hit.kind == "code" else None
            found[key] = Excerpt(place, hit, chunks[hit.id], hit.text, level)
        places.append(first.place if first else place)
    return list(found.values()), places


def _sameness(hit: Hit) -> object:
    """A short text takes its meaning from where it stands: two turns that say "Yes." differ."""
    text = hit.text.strip()
    if hit.study:
        return hit.id
    if hit.kind != "passage" or len(text) >= SELF_CONTAINED_CHARS:
        return text, hit.speaker, hit.fact
    return text, hit.title, hit.time, hit.id if hit.speaker or hit.parent else None


def _may_all_fit(excerpts: Sequence[Excerpt], limit: int) -> bool:
    """Then they need not be priced one by one. Code is, since it grows into the room left."""
    text = "".join(f"{e.hit.before}{e.text}{e.hit.after}" for e in excerpts)
    plain = len(text.encode("ascii", "ignore"))
    guess = plain / ASCII_CHARS_PER_TOKEN + (len(text) - plain) * TOKENS_PER_OTHER_CHAR
    return guess <= limit and all(e.hit.kind != "code" for e in excerpts)


def _filled(
    catalog: Catalog,
    tokens: TokenCounter,
    zone: tzinfo,
    plan: Plan,
    excerpts: Sequence[Excerpt],
    free: int,
    budget: int,
) -> Layout:
    """`free` is the first place that no hit has."""
    layout = Layout(tokens, zone, plan, budget)
    flexible = [e for e in excerpts if e.hit.kind == "code" and not plan.options.disclosure]
    waiting = {excerpt.place for excerpt in flexible}
    for excerpt in excerpts:
        waiting.discard(excerpt.place)
        if layout.shown and layout.left < MIN_RUN_TOKENS:
            break
        keep = min(int(OUTLINE_SHARE * layout.budget), SIGNATURE_TOKENS * len(waiting))
        if not excerpt.hit.dependency_of:
            _show(plan, layout, excerpt, keep)
        elif _is_wanted(layout, excerpt.hit):
            layout.add(_forms(plan, excerpt)[-1])
    shown = [excerpt for excerpt in flexible if excerpt.place in layout.shown]
    for excerpt in shown:
        _enlarge(plan, layout, excerpt)
    if plan.options.disclosure in (None, "full_code") and not plan.options.neighbors:
        _complete(catalog, plan, layout, {excerpt.text for excerpt in excerpts}, free)
    for excerpt in shown:
        now = layout.shown[excerpt.place]
        if now.disclosure != "full_code" and not now.cut and not _is_full(layout):
            opened = replace(excerpt, disclosure="signature")
            lead = disclose(plan, excerpt.hit, excerpt.chunk, "signature") + "\n"
            layout.add_cut(opened, layout.count(now.text) + MIN_EXCERPT_TOKENS, lead=lead)
    return layout


def _forms(plan: Plan, whole: Excerpt) -> list[Excerpt]:
    """The ways to show it, fullest first."""
    hit = whole.hit
    bare = (
        replace(whole, hit=replace(hit, before="", after="")) if hit.before or hit.after else None
    )
    if hit.kind != "code":
        return [whole, bare] if bare else [whole]
    forced = plan.options.disclosure
    forms: list[Excerpt] = []
    for level in (forced,) if forced else LEVELS:
        if level == "full_code":
            forms += [whole, bare] if bare else [whole]
            continue
        text = disclose(plan, hit, whole.chunk, level)
        if forms and forms[-1].text == text and forms[-1].disclosure != "full_code":
            forms.pop()
        forms.append(replace(bare or whole, text=text, disclosure=level))
    return forms


def _show(plan: Plan, layout: Layout, whole: Excerpt, keep: int) -> None:
    first = not layout.shown
    forms = _forms(plan, whole)
    for form in forms:
        # The best hit in full is worth more than the signatures of the rest.
        if layout.add(form, 0 if first or form is forms[-1] else keep):
            return
    smallest = forms[-1]
    if first:
        headed = (replace(smallest, heading=heading) for heading in ("whole", "place", "number"))
        for form, at_least in zip(headed, (MIN_EXCERPT_TOKENS, MIN_RUN_TOKENS, 1), strict=True):
            if layout.add(form) or layout.add_cut(form, at_least):
                return
    elif smallest.disclosure in (None, "full_code"):
        layout.add_cut(smallest, MIN_EXCERPT_TOKENS)


def _is_wanted(layout: Layout, dependency: Hit) -> bool:
    shown = [excerpt.hit for excerpt in layout.shown.values()]
    repeated = any(dependency.text in hit.before or dependency.text in hit.after for hit in shown)
    return layout.holds(dependency.dependency_of or "") and not repeated


def _enlarge(plan: Plan, layout: Layout, whole: Excerpt) -> None:
    now = layout.shown[whole.place]
    if now.disclosure == "full_code" or now.cut:
        return
    for form in _forms(plan, whole):
        if form.disclosure == now.disclosure or layout.add(form):
            return


def _complete(catalog: Catalog, plan: Plan, layout: Layout, texts: set[str], free: int) -> None:
    """Spend what is left on the rest of split definitions."""
    whole = [
        excerpt.chunk
        for excerpt in layout.shown.values()
        if excerpt.disclosure == "full_code" and excerpt.joinable
    ]
    places = count(free)
    joined = {chunk.id for chunk in whole}

    def extend(near: Iterable[Chunk]) -> None:
        for chunk in near:
            touches = not joined.isdisjoint((*chunk.before[:1], *chunk.after[:1]))
            if touches and chunk.text not in texts and not _is_full(layout):
                excerpt = Excerpt(next(places), whole_hit(chunk), chunk, chunk.text, "full_code")
                if layout.add(excerpt):
                    joined.add(chunk.id)
                    texts.add(chunk.text)

    for chunk in whole:
        if not _is_full(layout):
            extend(rest_of_definition(catalog, plan, chunk))


def _is_full(layout: Layout) -> bool:
    return layout.used >= FULL_ENOUGH * layout.budget
