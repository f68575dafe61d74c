"""The writer's step that pays for answers."""

from collections.abc import Sequence
from dataclasses import replace

from sennit.core.config.settings import Settings
from sennit.core.errors import ModelError
from sennit.core.ids import digest
from sennit.indexing.chunks import filing, keywords
from sennit.indexing.enrichment.extraction import Extractor, episodes
from sennit.indexing.enrichment.family import Family, load_families
from sennit.indexing.enrichment.llm_calls import Asker
from sennit.indexing.enrichment.settling import settle
from sennit.indexing.enrichment.situating import context_questions
from sennit.indexing.enrichment.topics import topic_questions
from sennit.indexing.run import Run
from sennit.models.regions import check_region
from sennit.stores.ledger import queue
from sennit.stores.ledger.modelled import answers

FAMILIES_PER_COMMIT = 32


def enrich(run: Run) -> None:
    if not (run.chat and uses_llm(run.settings)):
        _cancel(run)
        return
    queue_unreviewed(run)
    asker = Asker(run, run.chat)
    try:
        _drain(asker)
    except ModelError as error:
        run.report.warnings.append(
            f"the LLM stopped: {str(error).rstrip('.')}. "
            "All text is searchable, and the next run goes on from here"
        )
    else:
        if asker.failures:
            run.report.warnings.append(
                f"the LLM gave no usable answer for {len(asker.failures)} of the passages, "
                f"which are searchable all the same: {asker.failures[0]}"
            )
    settle(run)
    # With no chat model, chunking does not queue these families for this step again.
    keywords.chunk(replace(run, chat=None))
    filing.prune(run)
    keywords.count(run)


def uses_llm(settings: Settings) -> bool:
    extracts = settings.extraction.is_asked_for or settings.extraction.remembered
    return settings.llm_context or settings.chunking.topics == "llm" or extracts


def queue_unreviewed(run: Run) -> None:
    """Find what came, or changed, while no LLM was set or the settings asked less of it."""
    with run.ledger.read() as db:
        found = answers.unreviewed_families(db, _demands(run.settings))
    for group, families in found.items():
        with run.ledger.write() as db:
            queue.add(db, queue.ENRICH, group, families)


def _demands(settings: Settings) -> str:
    fields = {"llm", "llm_context", "chunking", "extraction", "groups", "regions"}
    fields |= {"model_regions"} if settings.model_regions else set()
    return digest(settings.model_dump_json(include=fields), sorted(settings.base_urls), size=4)


def _cancel(run: Run) -> None:
    with run.ledger.read() as db:
        waiting = queue.take(db, queue.ENRICH, 1)
    if waiting:
        with run.ledger.write() as db:
            queue.cancel(db, queue.ENRICH)


def _drain(asker: Asker) -> None:
    run, extractor = asker.run, Extractor(asker)
    for group, keys in run.drain(queue.ENRICH, "Asking the LLM", FAMILIES_PER_COMMIT):
        try:
            check_region(run.settings, [group], asker.chat.id)
        except ModelError as error:
            if str(error) not in run.report.warnings:
                run.report.warnings.append(str(error))
        else:
            _review(asker, extractor, group, keys)
        if run.stop.is_set():
            return
        with run.ledger.write() as db:
            answers.mark_reviewed(db, _demands(run.settings), set(keys) - asker.unfinished)
            queue.finish(db, queue.ENRICH, group, keys)


def _review(asker: Asker, extractor: Extractor, group: str, keys: Sequence[str]) -> None:
    settings, model = asker.run.settings, asker.chat.id

    def families() -> list[Family]:
        with asker.run.ledger.read() as db:
            found = load_families(db, group, [k for k in keys if k not in asker.unfinished])
        return [family for family in found if not family.is_facts]

    # Topics come first, because they decide what the chunks are.
    if settings.chunking.topics == "llm":
        asker.ask(q for f in families() for q in topic_questions(f, settings.chunking, model))
    cut = [(family, family.chunks(settings)) for family in families()]
    if settings.llm_context:
        asker.ask(q for family, chunks in cut for q in context_questions(family, chunks, model))
    extractor.extract(group, [e for f, chunks in cut for e in episodes(f, chunks, settings, model)])
