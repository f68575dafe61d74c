"""Judging whether the evidence answers the query, and whether to go round again."""

import time
from dataclasses import asdict

from sennit.core.errors import ModelError
from sennit.models.chosen import Models
from sennit.models.regions import may_send
from sennit.nodes.grade.confidence import FOUND_FROM, confidence, grounds, known_relevance
from sennit.nodes.grade.corrections import corrections
from sennit.nodes.grade.llm_grader import judge
from sennit.nodes.shared.state import RetrievalState, Retry, Update
from sennit.stores.catalog import Catalog

PRECISE_ROUNDS = 3  # The query, and the two halves of a compound one.
TRUSTED = 0.95  # A round that is trusted this much asks the same thing, so it may add confidence.


def grade(state: RetrievalState, catalog: Catalog, models: Models) -> Update:
    plan, first, ranking = state["plan"], state["first_plan"], state["candidates"]
    options, problems = first.options, []
    sure = confidence(first, ranking) if plan.trust >= TRUSTED else 0.0
    weak_spots = [c for c in state["steered"] or () if "weak_spot" in c.signals]
    sure = max(sure, known_relevance(weak_spots), state["confidence"] if plan.round > 1 else 0.0)
    rounds = options.rounds or (PRECISE_ROUNDS if options.profile == "precise" else 1)
    retries, judged_by = state["retries"], "evidence"
    if plan.round >= rounds or time.time() - first.started > options.loop_timeout:
        retries = []
    elif (
        models.chat
        and models.settings.llm_search
        and may_send(models.settings, first.scope.groups, models.chat.id)
    ):
        tried = [step["query"] for step in state["steps"] if step["node"] == "plan"]
        try:
            verdict = judge(models.chat, first.text, [c.chunk.embedded for c in ranking], tried)
        except ModelError as error:
            problems.append(f"graded without the LLM: {error}")
        else:
            retries = [
                Retry(text, "asked for by the LLM", TRUSTED) for text in verdict.next_queries
            ]
            sure, judged_by = verdict.confidence, models.chat.id
    if judged_by == "evidence" and plan.round == 1 < rounds and not known_relevance(ranking):
        in_time = time.time() - first.started <= options.loop_timeout
        retries = corrections(catalog, first, ranking, sure) if in_time else []
    return {
        "earlier": ranking if retries else [],
        "retries": retries,
        "confidence": sure,
        "found": sure >= FOUND_FROM,
        "problems": problems,
        "note": {
            "confidence": round(sure, 3),
            **{name: round(value, 3) for name, value in asdict(grounds(first, ranking)).items()},
            "judged_by": judged_by,
            "next": retries[0].reason if retries else None,
        },
    }
