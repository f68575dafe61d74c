"""Judging whether the evidence answers the query, and whether to go round again."""

import time
from collections.abc import Sequence

from sennit.core.errors import ModelError
from sennit.core.types.chunks import Candidate, best_first
from sennit.home import Home
from sennit.models.regions import may_send
from sennit.nodes.fuse.node import rescaled
from sennit.nodes.grade.confidence import FOUND_FROM, confidence, is_found, known_relevance
from sennit.nodes.grade.corrections import corrections
from sennit.nodes.grade.llm_grader import judge
from sennit.nodes.shared.state import Plan, RetrievalState, Retry, Update

PRECISE_ROUNDS = 3
LLM_TRUST = 0.95
KEPT_FROM_RETRY = 3


def grade(state: RetrievalState, home: Home) -> Update:
    plan, first, found = state["plan"], state["first_plan"], state["candidates"]
    options, problems = first.options, []
    if plan.round == 1:
        ranking, sure = found, confidence(first, found)
    else:
        ranking = _merged(state["earlier"], found, plan)
        sure = max(
            state["confidence"], confidence(first, ranking) if plan.trust >= LLM_TRUST else 0.0
        )
    rounds = options.rounds or (PRECISE_ROUNDS if options.profile == "precise" else 1)
    retries, judged_by = state["retries"], "evidence"
    if plan.round >= rounds or time.time() - first.started > options.loop_timeout:
        retries = []
    elif (
        home.chat
        and home.settings.llm_search
        and may_send(home.settings, first.scope.groups, home.chat.id)
    ):
        tried = [step["query"] for step in state["steps"] if step["node"] == "plan"]
        try:
            verdict = judge(home.chat, first.text, [c.chunk.embedded for c in ranking], tried)
        except ModelError as error:
            problems.append(f"graded without the LLM: {error}")
        else:
            retries = [
                Retry(text, "asked for by the LLM", LLM_TRUST) for text in verdict.next_queries
            ]
            sure, judged_by = verdict.confidence, home.chat.id
    if judged_by == "evidence" and plan.round == 1 < rounds and not known_relevance(ranking):
        in_time = time.time() - first.started <= options.loop_timeout
        retries = corrections(home, first, ranking, sure) if in_time else []
    return {
        "candidates": ranking,
        "earlier": ranking if retries else [],
        "retries": retries,
        "confidence": sure,
        "found": is_found(first, ranking, sure) if judged_by == "evidence" else sure >= FOUND_FROM,
        "problems": problems,
        "note": {
            "confidence": round(sure, 3),
            "judged_by": judged_by,
            "next": retries[0].reason if retries else None,
        },
    }


def _merged(
    earlier: Sequence[Candidate], found: Sequence[Candidate], plan: Plan
) -> list[Candidate]:
    """A later round's best hits come in just under the best so far, as far as it is trusted."""
    top = earlier[0].score if earlier else 1.0
    merged = {candidate.id: candidate for candidate in earlier}
    for candidate in rescaled(found[: KEPT_FROM_RETRY if earlier else None], top * plan.trust):
        if (known := merged.get(candidate.id)) is None:
            merged[candidate.id] = candidate
        elif candidate.score > known.score:
            merged[candidate.id] = known.lifted({"retry": candidate.score - known.score})
    return best_first(merged.values())
