"""What changed recently: the newest files of the place that a query names, or of its matches."""

from collections.abc import Iterator, Sequence

from sennit.core.types.chunks import Candidate, Chunk
from sennit.nodes.expand.code.codebase import Codebase
from sennit.nodes.expand.code.intents import MAX_CHAIN, ORDER_STEP, Pick
from sennit.nodes.expand.code.lookup import Lookup
from sennit.nodes.expand.code.signals import name_terms
from sennit.stores.ledger.derived import chunks
from sennit.text.languages import cue
from sennit.text.matching import coverage
from sennit.text.terms import is_content

MIN_MATCH = 0.5
"""Of the topic's words, and of the best score. A file with less is new, but off the subject."""
_ASKS_RECENT = cue(lambda language: language.asks_recent)
_RECENT_FILLER = cue(lambda language: language.recent_filler)


def recent_changes(lookup: Lookup, pool: Sequence[Candidate]) -> Iterator[Pick]:
    """A chunk of each file, newest first. The pool is best first."""
    if not (lookup.plan.options.weights.code.recent and _ASKS_RECENT().search(lookup.plan.text)):
        return
    files = [c for c in pool if not c.chunk.record]
    best = {(c.chunk.group, c.chunk.source): c for c in reversed(files)}
    topic = set(filter(is_content, name_terms(_RECENT_FILLER().sub(" ", lookup.plan.text))))
    matches = (
        c.chunk
        for c in best.values()
        if c.score >= MIN_MATCH * files[0].score
        and coverage(dict.fromkeys(topic, 1.0), c.chunk) >= MIN_MATCH
    )

    def age(chunk: Chunk) -> tuple[float, float, str]:
        match = best.get((chunk.group, chunk.source))
        return -chunk.time.timestamp() if chunk.time else 0, -match.score if match else 0, chunk.id

    for place, chunk in enumerate(sorted(_named(lookup, topic) or matches, key=age)[:MAX_CHAIN]):
        match = best.get((chunk.group, chunk.source))
        yield Pick("recent", match.chunk if match else chunk, 1 - ORDER_STEP * place)


def _named(lookup: Lookup, topic: set[str]) -> list[Chunk]:
    """The first chunk of each file whose path has all of these terms."""
    scope, found = lookup.plan.scope, []
    with lookup.catalog.read() as db:
        for group in scope.groups:
            every = Codebase(db, group, scope.withheld).ids
            named = [source for source in every if topic.issubset(name_terms(source))]
            found += chunks.firsts(db, group, named)
    return list(filter(scope.admits, found))
