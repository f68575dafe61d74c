"""An answer without an LLM: the sentences that best match the question, as they were written."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sennit.core.config.weights import QuoteWeights
from sennit.core.lines import one_line, without_citation_lines
from sennit.core.types.filters import seconds
from sennit.core.types.results import Hit
from sennit.models.protocols import Reranker
from sennit.nodes.chat.citations import FENCE_TICKS, MARKER
from sennit.text.matching import best_window, share
from sennit.text.sentences import sentences
from sennit.text.terms import query_terms, terms

MAX_HITS = 5  # Sentences of lower hits seldom win.
MAX_QUOTES = 3  # An answer is read at a glance.
MAX_QUOTE_CHARS = 500  # Likewise.
SHORTLIST = 24  # Bounds the cross-encoder's time.
MIN_READABLE_SHARE = 0.8  # Below this, its verdict on a sentence is noise.
MARGIN = 0.6
"""How far behind the best sentence another may be."""

_NO_CLAIM = re.compile(r"^(?:#{1,6} .*|[-|: ]+|```.*|(?:aliases|tags): .*)$", re.MULTILINE)
_WRAPPED = re.compile(r"(?<=[^\s|])\n(?=[^\W\d]|\[\[|[`(])(?![^\n:]{1,30}: )")
_BULLET = re.compile(r"^(?:[-*+>]|\d+\.)(?:\s+|$)")
_TICKS = re.compile("`+")
_CODE_SPAN = re.compile(r"(?<![`\\])(`++).+?(?<!`)\1(?!`)")
_CODE_OR_MARKER = re.compile(f"{_CODE_SPAN.pattern}|{MARKER.pattern}")


@dataclass(frozen=True, slots=True)
class Quote:
    hit: Hit
    text: str

    def __str__(self) -> str:
        """In Markdown, with its citation. Nothing in the text can pass for another."""
        longest = max(map(len, _TICKS.findall(self.text)), default=0)
        if self.hit.kind == "code":
            fence = "`" * max(FENCE_TICKS, longest + 1)
            return f"{fence}\n{without_citation_lines(self.text)}\n{fence}\n[{self.hit.citation}]"
        speaker = f"{self.hit.speaker}: " if self.hit.speaker else ""
        said = one_line(speaker + self.text.removeprefix(speaker))
        said = _CODE_OR_MARKER.sub(lambda m: m[0] if m[1] else rf"{m[2]}\[{m[3]}\]", said)
        return f"> {said} [{self.hit.citation}]"


def best_quotes(
    query: str, hits: Sequence[Hit], reranker: Reranker | None, weights: QuoteWeights
) -> list[Quote]:
    wanted = query_terms(query)
    found = [
        (Quote(hit, text), rank, set(terms(text)))
        for rank, hit in enumerate(hits[:MAX_HITS])
        for text in _excerpts(hit, wanted)
    ]
    rarity = {term: 1 / (1 + sum(term in held for *_, held in found)) ** 0.5 for term in wanted}
    scored = [
        (_match(weights, rarity, q.hit, held) - weights.rank * rank, q) for q, rank, held in found
    ]
    scored = sorted(scored, key=lambda pair: -pair[0])[:SHORTLIST]
    if scored and reranker and reranker.readable_share(query) >= MIN_READABLE_SHARE:
        odds = reranker.score(query, [f"{q.hit.title}: {q.text}" for _, q in scored])
        scored = [
            (s + o * weights.cross_encoder, q) for (s, q), o in zip(scored, odds, strict=True)
        ]
        scored.sort(key=lambda pair: -pair[0])
    distinct: dict[str, Quote] = {}
    for score, quote in scored:
        if score >= scored[0][0] - MARGIN:
            distinct.setdefault(quote.text, quote)
    return list(distinct.values())[:MAX_QUOTES]


def with_updates(quotes: Sequence[Quote], hits: Sequence[Hit]) -> list[Quote]:
    """With what their speakers have said on the matter since. The latest comes first."""
    quoted = {quote.hit.id for quote in quotes}
    later = [Quote(h, _short(h.text)) for h in hits if h.updates in quoted and h.id not in quoted]
    every = [*quotes, *later]
    if any(quote.hit.updates in quoted for quote in every):
        every.sort(key=lambda quote: -seconds(quote.hit.time))
    return every


def _match(weights: QuoteWeights, rarity: Mapping[str, float], hit: Hit, held: set[str]) -> float:
    titles = terms(" ".join((hit.title, *hit.headings)))
    return share(rarity, held.union(titles)) + weights.own_words * share(rarity, held)


def _excerpts(hit: Hit, wanted: Sequence[str]) -> list[str]:
    if hit.kind == "code":
        start, end = best_window(dict.fromkeys(wanted, 1.0), hit.text, MAX_QUOTE_CHARS)
        return [_short(hit.text[start:end].strip("\n"))]
    properties = tuple(f"{name}: " for name in hit.metadata)
    # A property answers only a question about it.
    lines = (
        line
        for line in hit.text.split("\n")
        if not line.startswith(properties) or set(terms(line)).intersection(wanted)
    )
    prose = _WRAPPED.sub(" ", _NO_CLAIM.sub("", "\n".join(lines)))
    bare = (_BULLET.sub("", sentence) for sentence in sentences(prose) or sentences(hit.text))
    # A question that matches the question does not answer it.
    return [_short(text) for text in bare if text and not text.endswith(("?", "？"))]


def _short(text: str) -> str:
    return text if len(text) <= MAX_QUOTE_CHARS else f"{text[:MAX_QUOTE_CHARS]}…"
