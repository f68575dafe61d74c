"""Keeping the LLM's answers in step with the text. It is free, so every run does it."""

from dataclasses import replace

from sqlalchemy import Connection

from sennit.core.config.settings import Settings
from sennit.core.ids import digest
from sennit.core.types.chunks import Chunk
from sennit.indexing.enrichment import findings
from sennit.indexing.enrichment.family import Family, load_families
from sennit.indexing.enrichment.findings import Place
from sennit.indexing.enrichment.topics import boundaries
from sennit.indexing.run import Run
from sennit.stores.ledger import queue
from sennit.stores.ledger.engine.statements import batches
from sennit.stores.ledger.modelled import answers
from sennit.stores.ledger.modelled.answers import CONTEXT, CONTINUITY, FACTS, STEP

FAMILIES_AT_ONCE = 500


def settle(run: Run) -> None:
    """For the families that are about to be chunked: answers and facts leave with their text."""
    with run.ledger.read() as db:
        waiting = answers.answered_families(db, queue.CHUNK)
    for group, keys in waiting.items():
        changed: set[str] = set()
        stating: dict[Place, Chunk] = {}
        with run.ledger.write() as db:
            for part in batches(keys, FAMILIES_AT_ONCE):
                for family in load_families(db, group, part):
                    live = _possible_chunks(family, run.settings)
                    _drop_gone(db, family, live, run.settings)
                    stated = {(s, k) for s in family.paid for t, k in family.paid[s] if t == FACTS}
                    changed.update(source for source, _ in stated)
                    stating |= {place: live[place] for place in stated & live.keys()}
            findings.store_facts(db, group, changed, stating)


def _possible_chunks(family: Family, settings: Settings) -> dict[Place, Chunk]:
    """While a boundary awaits its score, the chunks on either side may yet stay or merge."""
    outcomes = [family]
    for guess in ("0", "1") if settings.chunking.topics == "llm" else ():
        paid = {
            source.id: {(CONTINUITY, key): guess for key in boundaries(source, settings.chunking)}
            | dict(family.paid[source.id])
            for source in family.members
        }
        if paid != family.paid:
            outcomes.append(replace(family, paid=paid))
    return {(c.source, digest(c.text)): c for each in outcomes for c in each.chunks(settings)}


def _drop_gone(
    db: Connection, family: Family, live: dict[Place, Chunk], settings: Settings
) -> None:
    for source in family.members:
        paid = family.paid[source.id]
        scored = any(kind == CONTINUITY for kind, _ in paid)
        pairs = boundaries(source, settings.chunking) if scored else {}
        gone: dict[str, list[str]] = {CONTEXT: [], FACTS: [], STEP: [], CONTINUITY: []}
        for kind, key in paid:
            text = key.partition(":")[0]
            stays = key in pairs if kind == CONTINUITY else (source.id, text) in live
            if kind in gone and (not stays or (kind == STEP and (FACTS, text) in paid)):
                gone[kind].append(key)
        for kind, keys in gone.items():
            answers.remove(db, source.group, source.id, kind, keys)
