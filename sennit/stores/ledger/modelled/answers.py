"""LLM output, kept so that nothing is paid for twice."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from sqlalchemy import Connection, delete, exists, literal, select, update

from sennit.stores.ledger import schema
from sennit.stores.ledger.engine.statements import GROUP, LISTED, batches, rows_for, upsert
from sennit.stores.ledger.schema import answers, pending

CONTEXT = "context"
"""By the digest of a chunk's text: a sentence that places it, and its topic."""
CONTINUITY = "continuity"
"""By the digest of two units' texts: how well the second continues the first, from 0 to 1."""
FACTS = "facts"
"""By the digest of a chunk's text: the facts that were extracted from it."""
STEP = "step"
"""By the digests of a chunk's text and of a prompt: one step of an extraction that is not over."""
FAILURES = "failures"
"""By the digest of a model and a question: how many of its answers were of no use."""
REVIEWED = "reviewed"
"""One a source, once nothing is left to ask: a digest of the settings, then the source's hash."""

Answers = Mapping[tuple[str, str], str]
"""One source's answers, by kind and key."""

_OF_SOURCES = select(answers).where(answers.c.group == GROUP, answers.c.source.in_(LISTED))
_PAID = answers.c.kind != REVIEWED
_ANY_PAID = select(exists().where(_PAID))


def put(db: Connection, group: str, source: str, kind: str, values: Mapping[str, str]) -> None:
    rows = [
        {"group": group, "source": source, "kind": kind, "key": key, "value": value}
        for key, value in values.items()
    ]
    upsert(db, answers, rows, replace=("value",))


def of_sources(db: Connection, group: str, sources: Iterable[str]) -> dict[str, Answers]:
    found: defaultdict[str, dict[tuple[str, str], str]] = defaultdict(dict)
    for row in rows_for(db, _OF_SOURCES, sources, of_group=group):
        found[row.source][row.kind, row.key] = row.value
    return dict(found)


def move(db: Connection, group: str, old: str, new: str) -> None:
    forget(db, group, [new])
    this = (answers.c.group == group, answers.c.source == old)
    db.execute(update(answers).where(*this).values(source=new))


def forget(db: Connection, group: str, sources: Iterable[str]) -> None:
    for part in batches(sources):
        db.execute(delete(answers).where(answers.c.group == group, answers.c.source.in_(part)))


def forget_contexts(db: Connection, group: str, families: Iterable[str]) -> None:
    """Each was written with its whole family in view. The next review asks for them again."""
    drawn = delete(answers).where(answers.c.group == group, answers.c.kind.in_((CONTEXT, REVIEWED)))
    for part in batches(families):
        members = select(schema.sources.c.id).where(schema.sources.c.family.in_(part))
        db.execute(drawn.where(answers.c.source.in_(members)))


def of_kind(db: Connection, group: str, kind: str) -> dict[tuple[str, str], str]:
    """By source and key."""
    query = select(answers).where(answers.c.group == group, answers.c.kind == kind)
    return {(row.source, row.key): row.value for row in db.execute(query)}


def remove(db: Connection, group: str, source: str, kind: str, keys: Iterable[str]) -> None:
    these = (answers.c.group == group, answers.c.source == source, answers.c.kind == kind)
    for part in batches(keys):
        db.execute(delete(answers).where(*these, answers.c.key.in_(part)))


_stored = schema.sources.c
_its_own = (answers.c.group == _stored.group, answers.c.source == _stored.id)


def answered_families(db: Connection, step: str) -> dict[str, list[str]]:
    """For each group that has both answers and work for `step`, the waiting families with any."""
    if not db.scalar(_ANY_PAID):
        return {}
    groups = select(pending.c.group).where(pending.c.step == step).distinct()
    found = {}
    for group in db.scalars(groups).all():
        waiting = select(pending.c.item).where(pending.c.step == step, pending.c.group == group)
        query = select(_stored.family).where(_stored.family.in_(waiting))
        if db.scalar(select(exists().where(answers.c.group == group, _PAID))):
            found[group] = list(
                db.scalars(query.where(exists().where(*_its_own, _PAID)).distinct())
            )
    return found


def unreviewed_families(db: Connection, settings: str) -> dict[str, list[str]]:
    """By group, those with a source that was not reviewed, as it is now, under these settings."""
    mark = (answers.c.kind == REVIEWED, answers.c.value == literal(settings) + _stored.hash)
    query = select(_stored.group, _stored.family).where(~exists().where(*_its_own, *mark))
    found = defaultdict(list)
    for group, family in db.execute(query.distinct()):
        found[group].append(family)
    return dict(found)


def mark_reviewed(db: Connection, settings: str, families: Iterable[str]) -> None:
    query = select(_stored.group, _stored.id, _stored.hash)
    for part in batches(families):
        rows = [
            {"group": group, "source": name, "kind": REVIEWED, "key": "", "value": settings + held}
            for group, name, held in db.execute(query.where(_stored.family.in_(part)))
        ]
        upsert(db, answers, rows, replace=("value",))
