"""What the cross-encoder reads."""

from sennit.core.types.chunks import Chunk
from sennit.nodes.shared.state import Plan
from sennit.text.matching import best_window

ODDS_SPAN = 20
"""Log-odds from "surely not" to "surely": what a weight on the verdict is spread over."""


def excerpt(plan: Plan, chunk: Chunk, max_chars: int) -> str:
    """The context, and the part of the text that best matches. The model's time grows with both."""
    start, end = best_window(plan.topic, chunk.text, max_chars)
    return f"{chunk.context} {chunk.text[start:end]}".lstrip()
