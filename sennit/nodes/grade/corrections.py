"""What to search for next when the evidence is weak, with no LLM."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import timedelta

from sennit.core.types.chunks import Candidate
from sennit.core.types.periods import Period
from sennit.nodes.shared.state import Plan, Retry
from sennit.stores.catalog import Catalog
from sennit.stores.ledger.derived import vocabulary
from sennit.text.languages import cue
from sennit.text.matching import best_window, held, share
from sennit.text.names import likely_names, words
from sennit.text.terms import is_content, query_terms, terms

CONFIDENT = 0.6  # Above this, rewording the query does more harm than good.
MIN_MISSING = 0.2
"""The share of the query that the best hit must lack, for a second hop to be worth a round."""
MAX_BRIDGE_NAMES = 3  # More would drown the rest of the query.
BRIDGE_CHARS = 250  # About two sentences around the match.
FEEDBACK_HITS = 3  # Lower hits would bring words of other topics.
FEEDBACK_TERMS = 4  # Fewer than most queries have of their own.
_YEAR = timedelta(days=366)

_NEXT_QUESTION = cue(lambda language: language.next_question, neutral=r"(?<=[?？;；])\s*(?=\w)")


def corrections(
    catalog: Catalog, plan: Plan, ranking: Sequence[Candidate], confidence: float
) -> list[Retry]:
    """Most promising first. None relaxes a filter: only a guessed period is ever widened."""
    retries = [*_split(plan), *_widened(plan, ranking, confidence), *_bridged(plan, ranking)]
    if confidence < CONFIDENT:
        retries += _with_feedback(catalog, plan, ranking)
    return retries


def _split(plan: Plan) -> Iterator[Retry]:
    parts = [part.strip() for part in _NEXT_QUESTION().split(plan.text)]
    parts = [part for part in parts if len(plan.rarity.keys() & terms(part)) > 1]
    for part in parts if len(parts) > 1 else ():
        yield Retry(part, "one part of a compound question", trust=0.95)


def _widened(plan: Plan, ranking: Sequence[Candidate], confidence: float) -> Iterator[Retry]:
    """People misremember when: "last week" may have been the week before."""
    period = plan.period
    if (
        period
        and period.start
        and period.end
        and period.start.year > 1000
        and period.end.year < 9000
    ):
        matched = any(c.signals.get("period") for c in ranking[:FEEDBACK_HITS])
        if not matched or confidence < CONFIDENT:
            span = period.end - period.start
            wider = Period(period.start - min(span, _YEAR), period.end + min(span, _YEAR))
            yield Retry(plan.text, "a wider time window", trust=0.9, period=wider)


def _bridged(plan: Plan, ranking: Sequence[Candidate]) -> Iterator[Retry]:
    """Ask what the best hit leaves open, about the names that it brings up."""
    if not ranking or (best := ranking[0].chunk).kind == "code":
        return
    missing = plan.topic.keys() - held(plan.topic, best)
    start, end = best_window(plan.topic, best.text, BRIDGE_CHARS)
    window = best.text[start:end]
    names = [
        window[s.start : s.end]
        for s in likely_names(window)
        if not plan.rarity.keys() & terms(s.key)
    ]
    if names and share(plan.topic, missing) >= MIN_MISSING:
        bridge = ", ".join(list(dict.fromkeys(names))[:MAX_BRIDGE_NAMES])
        yield Retry(f"{bridge} {_spelled(plan.text, missing)}", f"through {bridge}", trust=0.6)


def _with_feedback(catalog: Catalog, plan: Plan, ranking: Sequence[Candidate]) -> Iterator[Retry]:
    """Add the rare words that the best hits share: the text's own words for the subject."""
    best = [candidate.chunk for candidate in ranking[:FEEDBACK_HITS]]
    counts = Counter(term for chunk in best for term in set(chunk.terms.split()))
    shared = sorted(
        t for t, n in counts.items() if n > 1 and is_content(t) and t not in plan.rarity
    )
    with catalog.read() as db:
        frequency = vocabulary.counts(db, plan.scope.groups, shared)
    rare = sorted((t for t in shared if frequency.get(t, 0) > counts[t]), key=frequency.__getitem__)
    if added := _spelled(" ".join(chunk.text for chunk in best), set(rare[:FEEDBACK_TERMS])):
        yield Retry(f"{plan.text} {added}", "with terms from the best hits", trust=0.6)


def _spelled(text: str, wanted: set[str]) -> str:
    """The terms as the text writes them, since an embedder cannot read stems."""
    written = (text[word.start : word.end] for word in words(text))
    found = {
        tuple(stems): word for word in written if wanted.intersection(stems := query_terms(word))
    }
    pairs = sorted(term for term in wanted if not term.isascii() and len(term) == 2)
    return " ".join([*(word for word in found.values() if len(word) > 1), *pairs])
