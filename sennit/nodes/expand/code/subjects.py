"""The definitions that a query names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sennit.code.questions import is_shaped, topic_words
from sennit.code.roles import code_role
from sennit.core.config.weights import CodeWeights
from sennit.core.types.chunks import Candidate, Chunk
from sennit.core.types.sources import Symbol
from sennit.indexing.entities.naming import code_entity, symbol_key
from sennit.nodes.expand.code.lookup import Lookup
from sennit.nodes.shared.state import Plan
from sennit.stores.knowledge.backend import entity_id
from sennit.text.terms import terms

MAX_FILES_READ = 6  # Each is loaded whole.
MAX_SUBJECTS = 6  # Pasted code names far more than it asks about.


@dataclass(frozen=True, slots=True)
class Definition:
    chunk: Chunk
    symbol: Symbol
    fit: float
    """From 0 to 1: how well it answers to the name as that was written."""

    @property
    def entity(self) -> str:
        return entity_id(self.chunk.group, code_entity(self.chunk.source, self.symbol.qualified))

    @property
    def owner(self) -> str | None:
        """The entity of the type that it is a member of."""
        outer = self.symbol.qualified.rpartition(".")[0]
        return entity_id(self.chunk.group, code_entity(self.chunk.source, outer)) if outer else None


@dataclass(frozen=True, slots=True)
class Subject:
    name: str
    """The last step of the name, respelt if it had a typo."""
    definitions: Sequence[Definition]
    """Best first. Empty for a name from outside the repository."""
    share: float
    """How much of the query it is, by rarity, once the words of the question are left out."""
    explicit: bool
    """It can only be meant as code, unlike a word that happens to be some function's name."""

    @property
    def likeliest(self) -> list[Definition]:
        return [d for d in self.definitions if d.fit == self.definitions[0].fit]


def find_subjects(lookup: Lookup, pool: Sequence[Candidate]) -> list[Subject]:
    plan = lookup.plan
    topic = topic_words(plan.text)
    written = list(plan.code.symbols)
    if not written and len(topic) == 1:
        written = list(topic)
    capitalised = [w for w in topic if w[0].isupper() and not plan.text.startswith(w)]
    topical = {term for word in topic for term in terms(word)}
    subjects = []
    for name in list(dict.fromkeys([*written, *capitalised]))[:MAX_SUBJECTS]:
        found = _definitions(lookup, whole := lookup.as_defined(name), pool)
        short = whole.rpartition(".")[2]
        if not found and name in written and _is_unheard_of(lookup, short):
            respelt = lookup.respell(short)
            found = (
                _definitions(lookup, name.removesuffix(short) + respelt, pool) if respelt else []
            )
            short = found[0].symbol.name if found else short
        if name not in written:
            found = [definition for definition in found if definition.symbol.name == whole]
        if found or name in plan.code.symbols:
            share = _share(plan, set(terms(name)), topical)
            subjects.append(Subject(short, found, share, name in written and _is_code(plan, name)))
    return subjects


def sole_name(plan: Plan) -> str | None:
    """The name that is all that the query asks about. Words in other scripts may say more."""
    topic = topic_words(plan.text)
    is_all = plan.code.intents or plan.text.rstrip("？ ").isascii()
    return topic[0] if len(topic) == 1 and is_all and not plan.code.frames else None


def is_looked_up(plan: Plan, subject: Subject) -> bool:
    """The query is a defined name, in its own case, or asks where a name is defined."""
    asks = "find_definition" in plan.code.intents
    exact = any(d.symbol.name == subject.name and not d.chunk.record for d in subject.definitions)
    alone = sole_name(plan) == subject.name.rstrip("!?")
    return exact and alone and (asks or not plan.code.intents)


def runnable_words(
    lookup: Lookup, pool: Sequence[Candidate], words: Sequence[str]
) -> list[list[Definition]]:
    """For each of these words that is a function's exact name, those functions."""
    found = (
        [
            definition
            for definition in _definitions(lookup, word, pool)
            if definition.symbol.name == word.rpartition(".")[2]
            and definition.symbol.kind in ("function", "method")
        ]
        for word in map(lookup.as_defined, words[:MAX_SUBJECTS])
    )
    return [definitions for definitions in found if definitions]


def _is_code(plan: Plan, name: str) -> bool:
    shaped = is_shaped(name, plan.text)
    among_words = name in plan.code.symbols and plan.text.strip(" ?？!") != name
    pointed = not {"find_usage", "refactor"}.isdisjoint(plan.code.intents)
    return bool(shaped or among_words or pointed or plan.options.intent)


def _is_unheard_of(lookup: Lookup, name: str) -> bool:
    """A misspelt identifier may stem like the real one, so its terms alone do not tell."""
    found = terms(name)
    unknown = any(term not in lookup.plan.frequency for term in found[-1:])
    return unknown or (len(found) > 1 and not lookup.named("used", [name]))


def _share(plan: Plan, own: set[str], topical: set[str]) -> float:
    mine = sum(plan.rarity.get(term, 0.0) for term in own)
    others = sum(plan.rarity.get(term, 0.0) for term in topical - own)
    return mine / (mine + others) if others else 1.0


def _definitions(lookup: Lookup, name: str, pool: Sequence[Candidate]) -> list[Definition]:
    weights, steps = lookup.plan.options.weights.code, name.split(".")
    short = steps[-1]
    listed = lookup.named("symbol", [".".join(steps[-2:])]) if len(steps) > 1 else []
    listed = listed or lookup.named("symbol", [short, f"_{short}", f"${short}"])
    wanted = {(group, n.source, n.name) for group, n in listed}
    # Names reach the ledger after the text does, so a quick index has only the pool's.
    wanted = wanted or {
        (c.chunk.group, c.chunk.source, symbol.qualified)
        for c in pool
        for symbol in c.chunk.symbols
        if symbol_key(symbol.name) == symbol_key(short)
    }
    found = list(_defined_in(weights, [candidate.chunk for candidate in pool], wanted, name))
    missing = wanted - {(d.chunk.group, d.chunk.source, d.symbol.qualified) for d in found}
    likeliest = sorted(
        missing,
        key=lambda n: (-_fit(weights, name, n[1], n[2]), code_role(n[1], "") != "source", n),
    )
    for file in list(dict.fromkeys(n[:2] for n in likeliest))[:MAX_FILES_READ]:
        found += _defined_in(weights, lookup.file(*file), missing, name)
    return sorted(found, key=lambda definition: -definition.fit)


def _defined_in(
    weights: CodeWeights, chunks: Sequence[Chunk], wanted: set[tuple[str, str, str]], name: str
) -> Iterator[Definition]:
    for chunk in chunks:
        for symbol in chunk.symbols:
            if (chunk.group, chunk.source, symbol.qualified) in wanted:
                yield Definition(chunk, symbol, _fit(weights, name, chunk.source, symbol.qualified))


def _fit(weights: CodeWeights, name: str, source: str, qualified: str) -> float:
    *owners, short = name.split(".")
    *scopes, defined = qualified.split(".")
    fit = 1.0 if defined.lstrip("_$") == short.lstrip("_$") else weights.other_case
    if symbol_key(defined) != symbol_key(short):
        fit *= weights.private_twin
    around = scopes[-1:] or re.split(r"[/.]", source)[-3:-1]
    owned = owners[-1].lower() in map(str.lower, around) if owners else not scopes
    return fit if owned else fit * weights.other_owner
