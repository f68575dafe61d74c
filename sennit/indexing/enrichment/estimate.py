"""Pricing a run, by reading into a transaction that is then undone."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Connection

from sennit.core.errors import ModelError
from sennit.core.ids import digest
from sennit.core.types.chunks import Chunk
from sennit.core.types.plain import Plain
from sennit.indexing.enrichment import situating
from sennit.indexing.enrichment.extraction import episodes
from sennit.indexing.enrichment.family import Family, load_families
from sennit.indexing.enrichment.llm_calls import Question
from sennit.indexing.enrichment.step import queue_unreviewed
from sennit.indexing.enrichment.topics import topic_questions
from sennit.indexing.run import Run
from sennit.indexing.vectors.embedding import enrol, vector_sets
from sennit.models import ModelOptions, estimate_cost, is_hosted
from sennit.models.media import pictures
from sennit.models.prices import find_traits
from sennit.models.regions import check_region, may_send
from sennit.stores.ledger import Ledger, queue
from sennit.stores.ledger.derived import chunks
from sennit.stores.ledger.modelled import vectors
from sennit.stores.ledger.modelled.spaces import Space

ITEMS_AT_ONCE = 500
CHARS_PER_TOKEN = 4
# Extraction makes two calls with Graphiti's instructions and the text, then one for each fact.
EPISODE_PROMPT_TOKENS = 3000
FACT_PROMPT_TOKENS = 1000
FACT_OUTPUT_TOKENS = 130
TOKENS_PER_FACT = 60


@dataclass(frozen=True, slots=True)
class Charge(Plain):
    """One step's likely use of one model. `input_tokens` leaves out cached ones."""

    step: str
    model: str
    count: int
    """Calls; for embedding, texts."""
    input_tokens: int
    output_tokens: int
    cache_read_tokens: int
    cache_write_tokens: int
    cost: float | None
    """US dollars, or None if the model has no price."""

    def __str__(self) -> str:
        tokens = self.input_tokens + self.cache_read_tokens + self.cache_write_tokens
        cached = f" ({self.cache_read_tokens:,} cached)" if self.cache_read_tokens else ""
        output = f", {self.output_tokens:,} out" if self.output_tokens else ""
        unit = ("text" if self.step == "embedding" else "call") + "s" * (self.count != 1)
        price = "price unknown" if self.cost is None else _dollars(self.cost)
        use = f"{self.count:,} {unit}, {tokens:,} tokens in{cached}{output}"
        return f"{self.step:<11}{self.model}: {use}: {price}"


@dataclass(frozen=True, slots=True)
class Estimate(Plain):
    cost: float | None
    """US dollars, or None if a model has no price."""
    charges: list[Charge]
    warnings: list[str]

    def __str__(self) -> str:
        if not self.charges:
            return "Nothing to pay: this run needs no hosted call."
        total = "unknown" if self.cost is None else f"about {_dollars(self.cost)}"
        return "\n".join([*map(str, self.charges), f"Total: {total}"])


def _dollars(cost: float) -> str:
    return f"${cost:,.2f}" if cost >= 1 else f"${cost:.4f}"


def estimate(
    real: Run, read: Callable[[Run], None], options: ModelOptions, spent: float
) -> Estimate:
    """`read` is the step that would commit the change. The caller holds the writers' lock."""
    with real.ledger.write() as db:
        run = replace(real, ledger=_Rehearsal(db))
        enrol(run)
        read(run)
        if run.failure:
            raise run.failure
        if run.chat:
            queue_unreviewed(run)
        tally = _Tally(run, db)
        for step in (queue.CHUNK, *(s for s in queue.sizes(db) if s.startswith(queue.EMBED))):
            for group, items in run.drain(step, "Estimating", ITEMS_AT_ONCE):
                found = (c.family for c in chunks.get(db, items).values())
                queue.add(db, queue.ENRICH, group, items if step == queue.CHUNK else found)
                queue.finish(db, step, group, items)
        for group, keys in run.drain(queue.ENRICH, "Estimating", ITEMS_AT_ONCE):
            tally.add(group, load_families(db, group, keys))
            queue.finish(db, queue.ENRICH, group, keys)
        for group, names in run.drain(queue.PICTURES, "Estimating", ITEMS_AT_ONCE):
            tally.add_pictures(group, len(names))
            queue.finish(db, queue.PICTURES, group, names)
        db.rollback()
    return tally.priced(options, spent)


class _Rehearsal(Ledger):
    """Every read and write joins one open transaction."""

    def __init__(self, db: Connection) -> None:
        self._db = db

    @contextmanager
    def read(self) -> Iterator[Connection]:
        yield self._db

    def write(self, *, durable: bool = True) -> Any:
        return self.read()

    transaction = write


class _Tally:
    def __init__(self, run: Run, db: Connection) -> None:
        self._run, self._db = run, db
        self._uses: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self._embedded: set[tuple[str, str]] = set()
        self._warnings = list(run.report.warnings)

    def add(self, group: str, families: Sequence[Family]) -> None:
        settings, model = self._run.settings, self._llm(group)
        sets = vector_sets(self._run, self._db).written(group)
        hosted = [space for space in sets if is_hosted(space.name)]
        for family in families if model or hosted else ():
            cut = family.chunks(settings)
            situated = self._asked(model, family, cut) if model and not family.is_facts else set()
            for space in hosted:
                self._embedding(space, family, cut, situated)

    def add_pictures(self, group: str, count: int) -> None:
        model = self._run.settings.picture_embedder
        if model and is_hosted(model) and may_send(self._run.settings, [group], model):
            self._uses["pictures", model].update(count=count, input=count * pictures.LIKELY_TOKENS)

    def priced(self, options: ModelOptions, spent: float) -> Estimate:
        charges = []
        for (step, model), use in self._uses.items():
            tokens = (use["input"], use["output"], use["read"], use["write"])
            cost = estimate_cost(model, options, *tokens)
            charges.append(Charge(step, model, use["count"], *tokens, cost))
        unpriced = sorted({charge.model for charge in charges if charge.cost is None})
        self._warnings += [f"{model} has no price: add it under [prices]" for model in unpriced]
        total, cap = sum(charge.cost or 0.0 for charge in charges), self._run.settings.spending_cap
        if cap is not None and total and spent + total > cap:
            left = _dollars(max(cap - spent, 0))
            self._warnings.append(f"the spending cap leaves {left}, so the run would stop early")
        return Estimate(None if unpriced else total, charges, list(dict.fromkeys(self._warnings)))

    def _llm(self, group: str) -> str | None:
        if not (chat := self._run.chat):
            return None
        try:
            check_region(self._run.settings, [group], chat.id)
        except ModelError as error:
            self._warnings.append(str(error))
            return None
        return chat.id

    def _asked(self, model: str, family: Family, cut: Sequence[Chunk]) -> set[str]:
        """Returns the digests of the texts that will gain a context."""
        settings, situated = self._run.settings, set[str]()
        for series in topic_questions(family, settings.chunking, model):
            self._series("topics", model, series)
        for series in situating.context_questions(
            family, cut if settings.llm_context else [], model
        ):
            self._series("context", model, series)
            situated.update(question.matter.key for question in series)
        for episode in episodes(family, cut, settings, model):
            facts = -(-_tokens(episode.text) // TOKENS_PER_FACT)
            shown = EPISODE_PROMPT_TOKENS + 2 * _tokens(episode.text) + _tokens(*episode.earlier)
            self._uses["extraction", model].update(
                count=2 + facts,
                input=shown + facts * FACT_PROMPT_TOKENS,
                output=facts * FACT_OUTPUT_TOKENS,
            )
        return situated

    def _series(self, step: str, model: str, series: Sequence[Question]) -> None:
        use, first = self._uses[step, model], series[0]
        shared = _tokens(first.prompt.system, first.prompt.prefix, json.dumps(first.schema))
        cached = len(series) > 1 and shared >= find_traits(model).min_cached_tokens
        use["write" if cached else "input"] += shared
        use["read" if cached else "input"] += shared * (len(series) - 1)
        for question in series:
            asked = _tokens(*(message.content for message in question.prompt.messages))
            use.update(count=1, input=asked, output=question.likely_output)

    def _embedding(
        self, space: Space, family: Family, cut: Sequence[Chunk], situated: set[str]
    ) -> None:
        ids = {source.id for source in family.members}
        moved = [c for c in chunks.of_families(self._db, [family.key]) if c.source not in ids]
        inherited = {chunk.text: chunk.vector_key for chunk in moved}
        keys = [inherited.get(chunk.text, chunk.vector_key) for chunk in cut]
        known = vectors.get(self._db, space.model, keys)
        for chunk, key in zip(cut, keys, strict=True):
            grows = digest(chunk.text) in situated
            if grows or not (key in known or (space.model, key) in self._embedded):
                self._embedded.add((space.model, key))
                tokens = _tokens(chunk.embedded) + grows * situating.LIKELY_TOKENS
                self._uses["embedding", space.name].update(count=1, input=tokens)


def _tokens(*texts: str) -> int:
    """Beyond ASCII, as in Chinese, a character is about a token."""
    plain = sum(len(text.encode("ascii", "ignore")) for text in texts)
    return -(-plain // CHARS_PER_TOKEN) + sum(map(len, texts)) - plain
