"""What the loopback server answers in a model's place, by simple rules, and texts to index."""

import ast
import re

from sennit.stores.ledger.modelled import answers

CLAUDE = "anthropic:claude-haiku-4-5"
STATEMENT = re.compile(r"([A-Z]\w+) (works at|lives in) ([A-Z][\w&;/>]+)(?: since (\d{4}))?")


def note(*topics):
    """A chunk for each topic."""
    return "\n\n".join(
        f"## {t}\n\n{f'Some more remarks about {t} follow here. ' * 8}" for t in topics
    )


def kept(memory, kind):
    with memory._home.ledger.read() as db:
        return answers.of_kind(db, "default", kind)


def chats(server):
    return [request for request in server.requests if "messages" in request.body]


def tagged(request, tag):
    return re.findall(rf"<{tag}>\n(.*?)\n</{tag}>", request.text, re.DOTALL)[0]


def reply(request):
    wanted = request.schema["properties"]
    if "context" in wanted:
        return {"context": "Part of the zeppelin handbook.", "topic": "airships"}
    if "pairs" in wanted:
        pairs = re.findall(r'<pair id="(\d+)">.*?<second>(.*?)</second>', request.text, re.DOTALL)
        scores = [{"id": int(n), "continuity": 0.2 if "Anyway" in t else 0.9} for n, t in pairs]
        return {"pairs": scores}
    if "extracted_entities" in wanted:
        names = {
            name for found in STATEMENT.findall(tagged(request, "TEXT")) for name in found[::2]
        }
        return {"extracted_entities": [{"name": n, "entity_type_id": 0} for n in sorted(names)]}
    if "edges" in wanted:
        return {"edges": list(map(_edge, STATEMENT.finditer(tagged(request, "CURRENT_MESSAGE"))))}
    if "entity_resolutions" in wanted:
        return {"entity_resolutions": []}
    return _compared(request)


def _edge(found):
    return {
        "source_entity_name": found[1],
        "target_entity_name": found[3],
        "relation_type": found[2].upper().replace(" ", "_"),
        "fact": f"{found[1]} {found[2]} {found[3]}",
        "valid_at": found[4] and f"{found[4]}-01-01T00:00:00Z",
    }


def _compared(request):
    """One employer and one town at a time."""
    new = tagged(request, "NEW FACT")
    lists = (tagged(request, tag) for tag in ("EXISTING FACTS", "FACT INVALIDATION CANDIDATES"))
    old = [each for listed in lists for each in ast.literal_eval(listed)]
    old = [each for each in old if each["fact"] != new]
    rivals = [o["idx"] for o in old if o["fact"].split()[:2] == new.split()[:2]]
    return {"duplicate_facts": [], "contradicted_facts": rivals}
