"""The last step of a search whose result goes into an agent's prompt, in place of `pack`.

It chooses among remembered turns so that what the user said comes before what was said back, each
statement once and with its successors. Notes and code are left to `pack`, in the room that remains.
"""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import tzinfo

from sennit.core.errors import ModelError, StoreError
from sennit.core.lines import without_citation_lines
from sennit.core.types.chunks import Candidate, Chunk
from sennit.core.types.filters import seconds
from sennit.core.types.results import Hit
from sennit.memory.lines import Line, heading, in_time_order, written
from sennit.memory.related import Related
from sennit.models.chosen import Models
from sennit.models.tokens import TokenCounter
from sennit.nodes.expand.signals import ASKS_WHAT_ASSISTANT_SAID
from sennit.nodes.pack.node import NOTHING_FOUND, least_relevant, stores_of
from sennit.nodes.shared.state import DOCUMENTS, Plan, RetrievalState, Update, has_answered
from sennit.nodes.shared.trace import explain
from sennit.stores.catalog import Catalog
from sennit.stores.documents import DocumentStore
from sennit.text.speakers import is_program, is_role
from sennit.text.terms import is_content

STANDING_SHARE = 0.25  # Of the budget, at most: a few short lines.
NOTES_SHARE = 0.6  # Of the budget, at most, while any remembered turn waits for room.
SURE = 0.99  # With less confidence, the best match is too often not the one that was meant.
FOLLOWED_UP = 3  # The best statements, and as many standing ones: each costs a search.
ECHO_SHARE = 0.7  # A short reply that holds this much of a statement only repeats it.
ECHO_CHARS = 300  # A longer one has something of its own.
WIDER = 3  # Then more of the user's statements are shown, down to this many times `k`.
HEAD_TOKENS = 11  # A line's number, date and speaker, or a note's header.


async def recall(
    state: RetrievalState,
    pack: Callable[[RetrievalState], Update],
    store: DocumentStore,
    catalog: Catalog,
    models: Models,
    tokens: TokenCounter,
    zone: tzinfo,
) -> Update:
    plan, problems = state["first_plan"], []
    related = Related(store, catalog, models, plan)
    ranked = state["candidates"] if state["steered"] is None else state["steered"]
    ranked, k = _without_echoes(plan, ranked), plan.options.k
    sure = state.get("confidence", 0.0) >= SURE
    best = [*ranked[:k], *(c for c in ranked[k : WIDER * k] if c.chunk.statements and not sure)]
    lines = await asyncio.to_thread(related.lines, [c for c in best if c.chunk.is_turn])
    least = least_relevant(state) if state.get("found") else float("inf")
    lines = [replace(line, weak=line.found.score < least) for line in lines]
    standing: list[Line] = []
    later: dict[str, list[Line]] = {}
    if plan.has_statements and has_answered(state, DOCUMENTS):
        try:
            standing = await related.standing()
            told = [line for line in lines if line.found.chunk.statements]
            followed = [*told[:FOLLOWED_UP], *standing[:FOLLOWED_UP]]
            updates = await related.later(followed)
            later = {line.found.id: news for line, news in zip(followed, updates, strict=True)}
        except (StoreError, ModelError) as error:
            problems.append(f"standing and later statements were left out: {error}")

    def finish() -> Update:
        choice = _Choice(plan, tokens, later)
        choice.fill(best, lines, standing, found=state.get("found", False))
        notes = [c for c in best if not c.chunk.is_turn]
        result = _assembled(state, choice, notes, pack, zone)
        return result | {"warnings": [*result["warnings"], *problems]}

    return await asyncio.to_thread(finish)


def _without_echoes(plan: Plan, ranked: Sequence[Candidate]) -> list[Candidate]:
    """Each wording once, at its latest. A user's questions and thanks go last."""
    wants_replies = ASKS_WHAT_ASSISTANT_SAID().search(plan.text)
    told = [words for c in ranked if c.chunk.statements and (words := _content(c.chunk))]

    def is_echo(chunk: Chunk) -> bool:
        if wants_replies or not is_program(chunk.speaker) or len(chunk.text) > ECHO_CHARS:
            return False
        own = _content(chunk)
        return not own or any(
            len(own & said) >= ECHO_SHARE * min(len(said), len(own)) for said in told
        )

    once: dict[object, Candidate] = {}
    for found in (c for c in ranked if not (c.chunk.is_turn and is_echo(c.chunk))):
        chunk = found.chunk
        key = (chunk.group, chunk.speaker, chunk.terms) if chunk.is_turn else found.id
        first = once.setdefault(key, found)
        if seconds(chunk.time) > seconds(first.chunk.time):
            once[key] = found.lifted({"repeated": first.score - found.score})
    return sorted(once.values(), key=lambda found: _is_idle(found.chunk))


def _is_held(plan: Plan, hit: str, text: str) -> bool:
    return without_citation_lines(text).strip() in plan.options.already_shown.get(hit, "")


def _content(chunk: Chunk) -> set[str]:
    return set(filter(is_content, chunk.terms.split()))


def _is_idle(chunk: Chunk) -> bool:
    from_user = is_role(chunk.speaker) and not is_program(chunk.speaker)
    return chunk.is_turn and from_user and not chunk.statements


@dataclass(slots=True)
class _Choice:
    plan: Plan
    tokens: TokenCounter
    later: dict[str, list[Line]]
    lines: dict[tuple[str, ...], Line] = field(default_factory=dict)
    """By wording, most wanted first."""
    left: int = 0

    def fill(
        self,
        best: Sequence[Candidate],
        lines: Sequence[Line],
        standing: Sequence[Line],
        found: bool,
    ) -> None:
        budget = self.plan.options.max_tokens
        self.left = budget - self.tokens.count(heading(self.plan.now, found=found, said=True))
        by_id = {line.found.id: line for line in lines}
        self._take(line for line in lines[:1] if not is_program(line.speaker))
        self._take(standing, keep=self.left - int(STANDING_SHARE * budget))
        for_notes = int(NOTES_SHARE * budget)
        for candidate in best:
            if (line := by_id.get(candidate.id)) is None:
                held = min(for_notes, self.tokens.count(candidate.chunk.text) + HEAD_TOKENS)
                self.left, for_notes = self.left - held, for_notes - held
            elif not is_program(line.speaker) or not line.weak:
                self._take([line])

    def _take(self, wanted: Iterable[Line], keep: int = 0) -> None:
        """A statement comes with its successors, and is the first to go if not all fit."""
        for line in wanted:
            for each in (*reversed(self.later.get(line.found.id, ())), line):
                if not self._add(replace(each, weak=line.weak), keep):
                    break

    def _add(self, line: Line, keep: int) -> bool:
        if _is_held(self.plan, line.found.id, line.text):
            return True
        same = (old for old in self.lines.values() if old.found.id == line.found.id)
        known = self.lines.get(line.wording) or next(
            (old for old in same if old.text in line.text or line.text in old.text), None
        )
        if known:
            fuller = max(known, line, key=lambda it: (seconds(it.time), len(it.text)))
            found = max(known.found, line.found, key=lambda candidate: candidate.score)
            line = replace(
                fuller,
                found=found
                if found.id == fuller.found.id
                else replace(fuller.found, score=found.score),
                weak=known.weak and line.weak,
                updates=known.updates or line.updates,
            )
        price = self.tokens.count(line.text)
        price += -self.tokens.count(known.text) if known else HEAD_TOKENS
        if price > 0 and price > self.left - keep:
            return known is not None
        self.left -= price
        kept = {line.wording if old is known else key: old for key, old in self.lines.items()}
        self.lines = kept | {line.wording: line}
        return True


def _assembled(
    state: RetrievalState,
    choice: _Choice,
    notes: Sequence[Candidate],
    pack: Callable[[RetrievalState], Update],
    zone: tzinfo,
) -> Update:
    plan, count, found = choice.plan, choice.tokens.count, state.get("found", False)
    budget, lines = plan.options.max_tokens, list(choice.lines.values())
    notes = [note for note in notes if not _is_held(plan, note.id, note.chunk.text)]

    def context(notes_text: str, first: int) -> str:
        said = "\n".join(
            written(in_time_order(lines), first, plan.now.astimezone(zone), found=found)
        )
        opening = heading(plan.now, found=found, said=bool(lines))
        return "\n\n".join(filter(None, (opening, notes_text, said))) if notes_text or said else ""

    room = budget - count(context(" ", len(notes) + 1))
    options = plan.options.model_copy(update={"max_tokens": max(room, 1)})
    for_notes: RetrievalState = {**state, "first_plan": replace(plan, options=options)}
    packed = pack({**for_notes, "steered": list(notes) if room > 0 or not lines else []})
    cited = [hit.citation or 0 for hit in (*packed["hits"], *packed["dependencies"])]
    first = max(cited, default=0) + 1
    while lines and count(context(packed["context"], first)) > budget:
        lines.pop()
    text = context(packed["context"], first)
    text = text if count(text) <= budget else packed["context"]
    said = [
        line.hit(number, stores_of(line.found, state["answers"]))
        for number, line in enumerate(in_time_order(lines), first)
    ]
    hits: list[Hit] = [*(replace(hit, weak=not found) for hit in packed["hits"]), *said]
    explained = explain(state, [line.found for line in lines])["hits"]
    explained |= {
        hit.id: explained[line.found.id]
        for hit, line in zip(said, in_time_order(lines), strict=True)
    }
    return packed | {
        "context": text,
        "tokens": count(text),
        "hits": sorted(hits, key=lambda hit: -hit.score) if said else hits,
        "confidence": round(state.get("confidence", 0.0), 3),
        "found": found,
        "warnings": [w for w in packed["warnings"] if not (found and w == NOTHING_FOUND)],
        "trace": packed["trace"] | {"hits": packed["trace"]["hits"] | explained},
    }
