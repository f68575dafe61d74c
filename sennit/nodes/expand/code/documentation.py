"""A repository's documents beside its code. Prose matches a question better than code does, even
where the question is about the code."""

from collections.abc import Collection, Iterator, Sequence

from sennit.code.roles import is_changelog, is_documentation
from sennit.core.types.chunks import Candidate, Chunk
from sennit.nodes.shared.state import Plan
from sennit.text.languages import cue

_ASKS_HISTORY = cue(lambda language: language.asks_history)
_ASKS_GUIDANCE = cue(lambda language: language.asks_guidance)


def documentation(prose: Sequence[Candidate], code: Sequence[Candidate]) -> set[str]:
    """The ids of the prose that documents some of this code. The rest is notes."""
    folders = {_folder(c.chunk) for c in code if not c.chunk.record}
    return {c.id for c in prose if _folder(c.chunk) in folders and is_documentation(c.chunk.source)}


def behind_code(
    plan: Plan, prose: Sequence[Candidate], docs: Collection[str]
) -> Iterator[Candidate]:
    """They lose a share of their score, so they still lead where the code matches poorly."""
    query, share = plan.text.lower(), min(1.0, plan.options.weights.code.docs)
    history = _ASKS_HISTORY().search(query)
    guidance = plan.code.wants_examples or _ASKS_GUIDANCE().search(query)
    for candidate in prose:
        is_wanted = history if is_changelog(candidate.chunk.source) else guidance
        gives_way = candidate.id in docs and not is_wanted
        yield candidate.lifted({"code.docs": -share * candidate.score}) if gives_way else candidate


def _folder(chunk: Chunk) -> tuple[str, str]:
    return chunk.group, chunk.source.partition("/")[0]
