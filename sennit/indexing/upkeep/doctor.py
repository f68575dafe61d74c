"""Checking each store against the ledger. Nothing is written, and work that is owed is no fault."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial

from pydantic import ValidationError
from sqlalchemy import Connection, exists, func, select

from sennit.core.bridge import run_sync
from sennit.core.errors import StoreError
from sennit.core.types.filters import TELLS
from sennit.core.types.plain import Plain
from sennit.indexing.chunks.derive import derive
from sennit.indexing.run import Run
from sennit.indexing.vectors.embedding import vector_sets
from sennit.stores import sqlite
from sennit.stores.documents.names import keyword_table, statement_table, vector_table
from sennit.stores.failures import explained
from sennit.stores.ledger import queue, schema, sources
from sennit.stores.ledger.derived import chunks, vocabulary
from sennit.stores.ledger.engine.statements import batches, starts_with
from sennit.stores.ledger.modelled import answers
from sennit.stores.ledger.modelled.vectors import QUERY_PREFIX

FAMILIES_PER_READ = 500
_CURE = "run `sennit rebuild`"


@dataclass(frozen=True, slots=True)
class Checkup(Plain):
    ok: bool
    problems: list[str]
    """Each with its cure."""
    pending: dict[str, int]
    """Work that the next run will finish, by step."""


def examine(run: Run) -> Checkup:
    try:
        run.ledger.verify()
    except StoreError as error:
        return Checkup(False, [str(error)], {})
    run.documents.reset()  # What is cached may be sounder than what is on disk.
    checks = (_chunks, _leftovers, _keywords, _vectors, _graph)
    problems = []
    for done, check in enumerate(checks):
        run.progress("Checking", done, len(checks))
        problems += _problems(run, check)
    with run.ledger.read() as db:
        return Checkup(not problems, problems, queue.sizes(db))


def _problems(run: Run, check: Callable[[Run, Connection], Iterator[str]]) -> list[str]:
    try:
        with run.ledger.read() as db:
            return [f"{problem}: {_CURE}" for problem in check(run, db)]
    except (StoreError, ValidationError) as error:
        if isinstance(error, StoreError) and not isinstance(error.__cause__, sqlite.UnpackingError):
            return [str(error)]
        return [f"the ledger has a row that cannot be read: {_CURE}, or else restore a backup"]


def _chunks(run: Run, db: Connection) -> Iterator[str]:
    """The chunks must be those that the sources give, and the vocabulary that of the chunks."""
    rules, zone = run.settings.chunking, run.settings.zone
    wrong = miscounted = 0
    for group in _groups(db):
        tally: Counter[str] = Counter()
        turns = (source for its, source in queue.items(db, queue.APPEND) if its == group)
        appended = {entry.family for entry in sources.entries(db, group, turns).values()}
        for families in batches(_families(db, group), FAMILIES_PER_READ):
            stored = chunks.of_families(db, families)
            uncounted = queue.waiting(db, queue.COUNT, group, (chunk.id for chunk in stored))
            tally += vocabulary.tally(chunk for chunk in stored if chunk.id not in uncounted)
            settled = set(families) - queue.waiting(db, queue.CHUNK, group, families) - appended
            members = sources.families(db, list(settled)).values()
            paid = answers.of_sources(db, group, (s.id for family in members for s in family))
            due = {(c.id, c.terms) for family in members for c in derive(family, rules, zone, paid)}
            had = {(chunk.id, chunk.terms) for chunk in stored if chunk.family in settled}
            wrong += len({chunk_id for chunk_id, _ in due ^ had})
        terms = select(schema.terms.c.term, schema.terms.c.chunks)
        counted = {
            (r.term, r.chunks) for r in db.execute(terms.where(schema.terms.c.group == group))
        }
        miscounted += len({term for term, _ in counted ^ set(tally.items())})
    if wrong:
        yield f"{wrong:,} chunks do not match their sources and the chunking settings"
    if miscounted:
        yield f"the vocabulary has wrong counts for {miscounted:,} terms"


def _leftovers(run: Run, db: Connection) -> Iterator[str]:
    owed, names, vectors = queue.sizes(db), schema.names, schema.vectors
    named = exists().where(
        schema.sources.c.group == names.c.group, schema.sources.c.id == names.c.source
    )
    asked = starts_with(vectors.c.key, QUERY_PREFIX)
    used = asked | exists().where(schema.chunks.c.vector_key == vectors.c.key)
    for table, step, owned in ((names, queue.NAME, named), (vectors, queue.SWEEP, used)):
        left = db.scalar(select(func.count()).select_from(table).where(~owned))
        if left and step not in owed:
            yield f"the ledger has {left:,} {table.name} that belong to no source"


def _keywords(run: Run, db: Connection) -> Iterator[str]:
    due = _filed(db)
    yield from _table(run, db, keyword_table, "the keyword index", due, due)


def _vectors(run: Run, db: Connection) -> Iterator[str]:
    sets, known = vector_sets(run, db), _filed(db)
    for model in sorted({space.model for space in sets.stored}):
        due: set[str] = set()
        for group in _groups(db):
            if any(space.model == model for space in sets.written(group)):
                ids = chunks.ids(db, group)
                due |= ids - queue.waiting(db, queue.EMBED + model, group, ids)
        keys = select(schema.vectors.c.key).where(schema.vectors.c.model == model)
        bare = select(schema.chunks.c.id).where(schema.chunks.c.vector_key.not_in(keys))
        if lacking := due.intersection(db.scalars(bare)):
            yield f"the ledger lacks the vectors of {len(lacking):,} chunks"
        due &= known
        yield from _table(
            run, db, partial(vector_table, model), f"the vector set of {model}", due, known
        )
        telling = due & {chunk.id for chunk in chunks.with_facet(db, _groups(db), TELLS)}
        label = f"the statements' vector set of {model}"
        yield from _table(
            run, db, partial(statement_table, model), label, telling, known, one_each=False
        )


def _filed(db: Connection) -> set[str]:
    return set(db.scalars(select(schema.chunks.c.id).where(schema.chunks.c.recent.is_(None))))


def _table(
    run: Run,
    db: Connection,
    naming: Callable[[str], str],
    label: str,
    due: set[str],
    known: set[str],
    one_each: bool = True,
) -> Iterator[str]:
    if queue.requested(db, queue.RESET_DOCUMENTS):
        return
    tables = run.documents.tables
    present = set(map(naming, _groups(db))).intersection(run_sync(tables.names()))
    found = [chunk for name in present for chunk in run_sync(tables.verified_ids(name))]
    yield from _differences(
        label,
        found if one_each else set(found),
        due,
        None if queue.size(db, queue.PRUNE) else known,
    )


def _graph(run: Run, db: Connection) -> Iterator[str]:
    if queue.requested(db, queue.RESET_GRAPH):
        return
    for path in run.graph_files():
        with explained(f"the graph at {path}"):
            sqlite.verify(path)
    stored, pending = schema.chunks, schema.pending
    steps = (queue.NAME, queue.LINK)
    owed = exists().where(
        pending.c.step.in_(steps),
        pending.c.group == stored.c.group,
        pending.c.item == stored.c.source,
    )
    due = set(db.scalars(select(stored.c.id).where(~owed)))
    found = run.graph.passage_ids() if run.graph.exists() else []
    yield from _differences(
        "the graph", found, due, None if queue.sizes(db).keys() & steps else due
    )


def _differences(
    store: str, found: Collection[str], due: set[str], known: set[str] | None
) -> Iterator[str]:
    """`known` is None while rows of deleted chunks may still be waiting to go."""
    distinct = set(found)
    if missing := due - distinct:
        yield f"{store} lacks {len(missing):,} chunks"
    if known is not None and (extra := distinct - known):
        yield f"{store} has {len(extra):,} chunks that the ledger does not"
    if twice := len(found) - len(distinct):
        yield f"{store} has {twice:,} chunks twice"


def _groups(db: Connection) -> list[str]:
    tables = (schema.sources, schema.chunks, schema.terms)
    return sorted({g for table in tables for g in db.scalars(select(table.c.group).distinct())})


def _families(db: Connection, group: str) -> set[str]:
    return {
        family
        for table in (schema.sources, schema.chunks)
        for family in db.scalars(select(table.c.family).where(table.c.group == group))
    }
