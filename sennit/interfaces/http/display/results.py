"""What a reply adds to a result or an answer for a caller who shows it."""

from typing import Any

from sennit.core.types.results import Answer, SearchResult
from sennit.interfaces.http.display.citations import of_answer
from sennit.interfaces.http.display.highlights import highlights
from sennit.interfaces.http.display.passages import of_hit


def extras(found: SearchResult | Answer, highlight: bool, render: bool) -> dict[str, Any]:
    result = found.result if isinstance(found, Answer) else found
    added: dict[str, Any] = {"highlights": highlights(result)} if highlight else {}
    if render:
        added["rendered"] = [of_hit(hit, result.query) for hit in result.hits]
        if isinstance(found, Answer):
            added["rendered_text"] = of_answer(found)
    return added
