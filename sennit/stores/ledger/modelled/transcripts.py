"""What was heard in recordings, finished or not, so that no minute is transcribed twice."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass

from sqlalchemy import ColumnElement, Connection, delete, select

from sennit.stores.ledger.engine.statements import batches, upsert
from sennit.stores.ledger.schema import transcripts

_CHANGING = ("content", "position", "done", "segments")


@dataclass(frozen=True, slots=True)
class Transcript:
    content: str
    """The digest of the recording's bytes."""
    method: str
    """The model, and the language that it was told."""
    position: float = 0.0
    """Seconds that have been heard."""
    done: bool = False
    segments: Sequence[tuple[float, str]] = ()
    """Each one's start and text."""


def put(db: Connection, group: str, source: str, transcript: Transcript) -> None:
    row = asdict(transcript) | {"segments": json.dumps(transcript.segments, ensure_ascii=False)}
    upsert(db, transcripts, [{"group": group, "source": source, **row}], replace=_CHANGING)


def get(db: Connection, group: str, source: str, method: str) -> Transcript | None:
    this = (transcripts.c.source == source) & (transcripts.c.method == method)
    return next(iter(_where(db, group, this)), None)


def of_content(db: Connection, group: str, content: str) -> list[Transcript]:
    """Under any name, the furthest first."""
    return _where(db, group, transcripts.c.content == content)


def exist(db: Connection, group: str) -> bool:
    return bool(
        db.scalar(select(transcripts.c.source).where(transcripts.c.group == group).limit(1))
    )


def unfinished(db: Connection, group: str, method: str) -> list[str]:
    query = select(transcripts.c.source).where(transcripts.c.group == group, ~transcripts.c.done)
    return list(db.scalars(query.where(transcripts.c.method == method)))


def forget(db: Connection, group: str, sources: Iterable[str]) -> None:
    ours = transcripts.c.group == group
    for part in batches(sources):
        db.execute(delete(transcripts).where(ours, transcripts.c.source.in_(part)))


def _where(db: Connection, group: str, condition: ColumnElement[bool]) -> list[Transcript]:
    query = select(transcripts).where(transcripts.c.group == group, condition)
    rows = db.execute(query.order_by(transcripts.c.done.desc(), transcripts.c.position.desc()))
    return [
        Transcript(r.content, r.method, r.position, r.done, [*map(tuple, json.loads(r.segments))])
        for r in rows
    ]
