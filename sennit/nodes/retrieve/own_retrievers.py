"""Users' retrievers, as further branches of the fan-out."""

import asyncio
import inspect
import math
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import tzinfo
from itertools import islice
from typing import Any

from sennit.core.config.options import SearchOptions
from sennit.core.config.settings import Settings
from sennit.core.errors import InputError
from sennit.core.ids import digest
from sennit.core.threads import in_own_thread
from sennit.core.types.chunks import Candidate
from sennit.core.types.sources import Source
from sennit.indexing.chunks.derive import derive
from sennit.nodes.retrieve.node import Store, depth
from sennit.nodes.shared.state import Answer, Plan
from sennit.readers.records import read_record

Records = Iterable[Mapping[str, Any]]
Retriever = Callable[[str, SearchOptions], Records | Awaitable[Records]]
"""Takes the query and its options, and returns records as `add` takes them, best first. A record
may have a `score`, where more is better, and needs no `id`."""


def own_store(name: str, retriever: Retriever, settings: Settings) -> Store:
    async def search(plan: Plan) -> Answer:
        found = await in_own_thread(lambda: retriever(plan.text, plan.options))
        records = await found if inspect.isawaitable(found) else found
        # A generator does its work only now.
        best = await in_own_thread(lambda: list(islice(records, depth(plan))))
        return Answer({name: await asyncio.to_thread(_candidates, settings, plan, name, best)})

    return Store(search)


def _candidates(
    settings: Settings, plan: Plan, name: str, records: Sequence[object]
) -> list[Candidate]:
    candidates: dict[str, Candidate] = {}
    for rank, record in enumerate(records, 1):
        try:
            source, score = _read(settings.zone, name, record)
        except InputError as error:
            raise InputError(f"record {rank}: {error}") from None
        source = replace(source, group=source.group or plan.scope.groups[0])
        for chunk in derive([source], settings.chunking, settings.zone, {}):
            if plan.scope.admits(chunk):
                found = Candidate(chunk.id, 1 / rank if score is None else score, chunk)
                candidates.setdefault(chunk.id, found)
    return sorted(candidates.values(), key=lambda candidate: -candidate.score)


def _read(zone: tzinfo, name: str, record: object) -> tuple[Source, float | None]:
    if not isinstance(record, Mapping):
        raise InputError(f'write it as {{"text": "..."}}, not as a {type(record).__name__}')
    fields = dict(record)
    score = fields.pop("score", None)
    if score is not None and not (hasattr(score, "__float__") and math.isfinite(score)):
        raise InputError("field 'score' must be a number")
    if "text" in fields and "_id" not in fields:
        fields.setdefault("id", f"{name}:{digest(fields['text'], size=4)}")
    return read_record(fields, zone), None if score is None else float(score)
