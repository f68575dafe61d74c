"""Stated facts over time."""

from collections.abc import Sequence
from dataclasses import replace

from sennit.core.types.filters import seconds
from sennit.core.types.sources import Fact, Source
from sennit.text.terms import fold


def sentence(fact: Fact) -> str:
    predicate = fact.predicate.replace("_", " ")
    return f"{fact.subject} {predicate.lower() if predicate.isupper() else predicate} {fact.object}"


def settle(history: Sequence[Source]) -> list[Source]:
    """Let each exclusive fact end the latest one before it that still holds.

    `history` is every fact with one subject and predicate, in order of arrival. The result is
    derived, so forgetting a fact brings its predecessor back.
    """
    begun = [replace(source, facts=(_begun(source),)) for source in history]
    ordered = sorted(begun, key=lambda source: seconds(source.facts[0].valid_at))
    holding: list[int] = []
    for index, source in enumerate(ordered):
        fact = source.facts[0]
        if fact.exclusive and (begins := fact.valid_at):
            facts = {i: ordered[i].facts[0] for i in holding}
            holding = [i for i in holding if (facts[i].invalid_at or begins) >= begins]
            # The same thing may have been stated twice.
            ending = [
                i for i in holding if fold(facts[i].object) == fold(facts[holding[-1]].object)
            ]
            for i in ending:
                ordered[i] = replace(ordered[i], facts=(replace(facts[i], invalid_at=begins),))
            holding = [i for i in holding if i not in ending]
        holding.append(index)
    return ordered


def takes_over_when_stated(fact: Fact) -> bool:
    return fact.exclusive and not fact.valid_at and not fact.invalid_at


def _begun(source: Source) -> Fact:
    fact = source.facts[0]
    return replace(fact, valid_at=source.modified) if takes_over_when_stated(fact) else fact
