"""Checking an event as a caller gives it."""

import unicodedata
from collections.abc import Mapping
from datetime import UTC, datetime, tzinfo
from typing import Annotated, Any, Self, get_args
from uuid import uuid4

from pydantic import AfterValidator, Field, ValidationError, field_validator, model_validator

from sennit.core.config.options import MAX_QUERY_CHARS
from sennit.core.errors import InputError, describe_invalid
from sennit.core.fields import Frozen
from sennit.core.types.events import Event, EventKind, Rating
from sennit.core.unicode import without_surrogates
from sennit.stores.behavior.schedule import SCHEDULED
from sennit.text.times import parse_time

MAX_NAME_CHARS = 600
"""PostgreSQL cannot index a much longer key."""

_NUMBERED = {str(number): rating for number, rating in enumerate(get_args(Rating), 1)}
_NEEDS = {"helpful": "query", "unhelpful": "query", "scored": "score", "reviewed": "rating"}


def _storable(text: str) -> str:
    if not text.strip():
        raise ValueError("it is empty")
    return without_surrogates(text).replace("\0", " ")


_Name = Annotated[str, Field(max_length=MAX_NAME_CHARS), AfterValidator(_storable)]
_Text = Annotated[str, Field(max_length=MAX_QUERY_CHARS), AfterValidator(_storable)]


class _Given(Frozen):
    kind: EventKind
    id: _Name | None = None
    time: Any = None
    source: _Text | None = None
    concept: _Name | None = None
    query: _Text | None = None
    dwell: float | None = Field(None, ge=0)
    score: float | None = Field(None, ge=0, le=1)
    rating: Rating | None = None
    note: _Text | None = None

    @field_validator("rating", mode="before")
    @classmethod
    def _by_name(cls, given: object) -> object:
        text = unicodedata.normalize("NFKC", str(given)).strip().lower()
        return None if given is None else _NUMBERED.get(text.removesuffix(".0"), text)

    @field_validator("note", mode="before")
    @classmethod
    def _blank_is_none(cls, given: object) -> object:
        return None if isinstance(given, str) and not given.strip() else given

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.source is None and self.concept is None:
            raise ValueError("say what it is about: give a 'source' or a 'concept'")
        if (needed := _NEEDS.get(self.kind)) and getattr(self, needed) is None:
            raise ValueError(f"the kind {self.kind!r} needs a {needed!r}")
        return self


def _implied(given: Mapping[str, object]) -> dict[str, Rating]:
    """A schedule is listed without a rating, and can be recorded again as it was listed."""
    is_schedule = given.get("kind") == "reviewed" and str(given.get("id")).startswith(SCHEDULED)
    return {"rating": "good"} if is_schedule and given.get("rating") is None else {}


def read_event(given: object, group: str, zone: tzinfo) -> Event:
    """From a caller's dictionary. Its `source` is still as the caller wrote it."""
    if not isinstance(given, Mapping):
        raise InputError('write it as {"kind": "viewed", "source": "..."}')
    try:
        read = _Given.model_validate({**given, **_implied(given)})
    except ValidationError as error:
        raise InputError(describe_invalid(error, "field")) from None
    time = datetime.now(UTC) if read.time is None else parse_time(read.time, zone).astimezone(UTC)
    if not 1970 <= time.year < 3000:
        raise InputError(f"the time {time.date()} is out of range: check its year")
    fields = read.model_dump(exclude={"id", "time"})
    return Event(id=read.id or uuid4().hex, group=group, time=time, **fields)
