"""What makes one piece of code a better answer than another. Each gives 0 to 1, by id."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import timedelta
from functools import cache, lru_cache
from itertools import accumulate, pairwise

from sennit.code.languages import any_of
from sennit.core.types.chunks import Candidate, Chunk
from sennit.nodes.expand.code.subjects import Subject
from sennit.nodes.shared.state import Plan
from sennit.stores.knowledge.backend import Mention
from sennit.text.languages import compiled, cue, union
from sennit.text.matching import coverage
from sennit.text.terms import is_content, terms

Signal = dict[str, float]

MIN_ABBREVIATION = 4
"""`auth` stands for "authentication", but `app` need not stand for "apply"."""
SUBSTANTIAL_CHARS = 300  # A few lines: enough to explain something.
POPULAR = 50
"""So many users make a definition as central as it gets."""
SAME_DATE = timedelta(seconds=2)  # Unpacking an archive dates its files in no useful order.
RAISES = any_of("raises", r"\b(?:%s)\b")
_ENTRY_FILE = any_of("entry_file")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\x00-\x7f]+")
_ASKS_LEGACY = cue(lambda language: language.asks_legacy)
_ASKS_EXPORTS = cue(lambda language: language.asks_exports)
_VERSION = re.compile(r"(.*?/)v(\d+)/")


def symbol(subjects: Sequence[Subject]) -> Signal:
    found: defaultdict[str, float] = defaultdict(float)
    for subject in subjects:
        rivals = len({definition.chunk.family for definition in subject.likeliest})
        for definition in subject.definitions:
            value = definition.fit * math.sqrt(subject.share) / rivals**0.25
            found[definition.chunk.id] = max(found[definition.chunk.id], value)
    return found


def scope(subjects: Sequence[Subject], pool: Sequence[Candidate]) -> Signal:
    inside = {(d.chunk.family, d.symbol.name) for s in subjects for d in s.likeliest}
    return {
        c.id: 1.0
        for c in pool
        if any((c.chunk.family, name) in inside for name in c.chunk.headings)
    }


def names(plan: Plan, pool: Sequence[Candidate]) -> Signal:
    def defined(chunk: Chunk) -> set[str]:
        return {*(symbol.name for symbol in chunk.symbols), *chunk.headings[-1:]}

    spelt = cache(Spelling(plan.rarity))
    return {c.id: max(map(spelt, defined(c.chunk)), default=0.0) for c in pool}


def file(plan: Plan, pool: Sequence[Candidate]) -> Signal:
    # A file's name is in the context of all its chunks, which makes the word look common.
    spelt, evenly = Spelling(plan.rarity), Spelling(dict.fromkeys(plan.rarity, 1.0))
    stems = {c.id: file_stem(c.chunk.source) for c in pool if not c.chunk.record}
    values = {stem: max(spelt(stem), evenly(stem)) for stem in set(stems.values())}
    return {chunk: values[stem] for chunk, stem in stems.items()}


def folder(plan: Plan, pool: Sequence[Candidate]) -> Signal:
    def named(source: str) -> float:
        # The indexed folder's own name is in every path.
        folders = source.split("/")[1:-1]
        return float(any(plan.rarity.keys() >= set(name_terms(f) or [""]) for f in folders))

    return {c.id: named(c.chunk.source) for c in pool if not c.chunk.record}


def file_stem(source: str) -> str:
    """An entry point such as `index.js` goes by the name of its folder."""
    *folders, name = source.split("/")
    stem = name.partition(".")[0]
    return folders[-1] if _ENTRY_FILE.fullmatch(stem) and len(folders) > 1 else stem


class Spelling:
    """Tells how much of a name the query holds, and how much of the query that is."""

    def __init__(self, rarity: Mapping[str, float]) -> None:
        self._rarity, self._whole = rarity, sum(rarity.values())
        self._by_opening = defaultdict(list)
        for term in rarity:
            self._by_opening[term[:MIN_ABBREVIATION]].append(term)

    def __call__(self, name: str) -> float:
        rarity, parts = self._rarity, name_terms(name)
        if (joined := "".join(parts)) in rarity and not rarity.keys() >= set(parts):
            parts = (joined,)
        if not (matched := list(filter(None, map(self._term_for, parts)))):
            return 0.0
        of_query = sum(rarity[term] for term in set(matched)) / self._whole
        return len(matched) / len(parts) * math.sqrt(min(1.0, 2 * of_query))

    def _term_for(self, part: str) -> str | None:
        if part in self._rarity:
            return part
        for term in self._by_opening.get(part[:MIN_ABBREVIATION], ()):
            if term.startswith(part) or part.startswith(term):
                return term
        return None


@lru_cache(maxsize=8192)
def name_terms(name: str) -> tuple[str, ...]:
    parts = [term for word in _WORD.findall(name) for term in terms(word)]
    return tuple(filter(is_content, parts)) or tuple(parts)


def focus(pool: Sequence[Candidate]) -> Signal:
    """The pool is best first. Later chunks count for less, or the longest file would always win."""
    by_file = defaultdict(list)
    for candidate in pool:
        if not candidate.chunk.record:
            by_file[candidate.chunk.family].append(candidate)
    mass = {
        same[0].id: sum(c.score / math.sqrt(place) for place, c in enumerate(same, 1))
        for same in by_file.values()
    }
    most = max(mass.values(), default=0.0) or 1.0
    return {best: value / most for best, value in mass.items()}


def dependency(pool: Sequence[Candidate], mentions: Sequence[Mention]) -> Signal:
    scores = {candidate.id: candidate.score for candidate in pool}
    top = max(scores.values()) or 1.0
    own = {(m.passage, m.entity.id) for m in mentions if m.about}
    need: defaultdict[str, float] = defaultdict(float)
    for mention in mentions:
        if not mention.about and mention.start >= 0:
            need[mention.entity.id] += scores[mention.passage] / top
    found: defaultdict[str, float] = defaultdict(float)
    for passage, entity in own:
        found[passage] = max(found[passage], 1 - math.exp(-need[entity]))
    return found


def popularity(mentions: Sequence[Mention]) -> Signal:
    found: defaultdict[str, float] = defaultdict(float)
    for mention in mentions:
        if mention.about and mention.entity.label != "File":
            value = min(1.0, math.log1p(mention.entity.mentions) / math.log1p(POPULAR))
            found[mention.passage] = max(found[mention.passage], value)
    return found


def raises(plan: Plan, pool: Sequence[Candidate]) -> Signal:
    if "debug_error" not in plan.code.intents:
        return {}
    return {c.id: coverage(plan.rarity, c.chunk) for c in pool if RAISES.search(c.chunk.text)}


def newer(pool: Sequence[Candidate]) -> Signal:
    """By the order of the files' dates."""
    times = {c.id: c.chunk.time for c in pool if c.chunk.time and not c.chunk.record}
    dates = sorted(set(times.values()))
    steps = [later - earlier > SAME_DATE for earlier, later in pairwise(dates)]
    places = dict(zip(dates, accumulate(steps, initial=0), strict=False))
    return {chunk: places[time] / sum(steps) for chunk, time in times.items()} if any(steps) else {}


def slight(pool: Sequence[Candidate]) -> Signal:
    def value(chunk: Chunk) -> float:
        if chunk.symbols and all(symbol.kind == "declaration" for symbol in chunk.symbols):
            return 1.0
        return max(0.0, 1 - len(chunk.text) / SUBSTANTIAL_CHARS)

    return {c.id: value(c.chunk) for c in pool if not c.chunk.record}


def asked(plan: Plan, pool: Sequence[Candidate]) -> Signal:
    wanted = _wanted_roles(plan)
    return {c.id: 1.0 for c in pool if c.chunk.role in wanted}


def aside(plan: Plan, pool: Sequence[Candidate]) -> Signal:
    """An old version is a folder such as `v1` beside a `v2`."""
    versions = {c.id: _VERSION.match(c.chunk.source) for c in pool if not c.chunk.record}
    latest: defaultdict[str, int] = defaultdict(int)
    for match in filter(None, versions.values()):
        latest[match[1]] = max(latest[match[1]], int(match[2]))
    welcome = {"", "source", *_wanted_roles(plan)}
    if _ASKS_LEGACY().search(plan.text):
        welcome.add("legacy")
    if _ASKS_EXPORTS().search(plan.text):
        welcome.add("reexport")

    def is_old(match: re.Match[str] | None) -> bool:
        if not match or int(match[2]) == latest[match[1]] or "legacy" in welcome:
            return False
        version = rf"(?:{union(lambda language: language.before_version)}){match[2]}\b"
        return not compiled(version, re.IGNORECASE).search(plan.text)

    return {c.id: 1.0 for c in pool if c.chunk.role not in welcome or is_old(versions.get(c.id))}


def _wanted_roles(plan: Plan) -> set[str]:
    wanted = {"test": plan.code.wants_tests, "example": plan.code.wants_examples}
    return {role for role, is_wanted in wanted.items() if is_wanted}
