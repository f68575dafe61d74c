import json
from itertools import combinations

import jsonschema
import pytest

from sennit import InputError, NotFoundError, Sennit
from tests.interfaces.mcp.test_server import call, connected
from tests.models.hosted_homes import opened, server  # noqa: F401

TEXT, WHOLE = {"type": "string"}, {"type": "integer"}
COLOR = {"type": "string", "pattern": "^([1-6]|#[0-9A-Fa-f]{6})$"}
SIDE, END = {"enum": ["top", "right", "bottom", "left"]}, {"enum": ["none", "arrow"]}


def shape(required, **optional):
    properties = required | optional
    return {"properties": properties, "required": [*required], "additionalProperties": False}


def node(kind, required, **optional):
    box = dict.fromkeys(("x", "y", "width", "height"), WHOLE)
    return shape({"id": TEXT, "type": {"const": kind}, **box, **required}, color=COLOR, **optional)


NODES = [
    node("text", {"text": TEXT}),
    node("file", {"file": TEXT}, subpath={"type": "string", "pattern": "^#"}),
    node("link", {"url": TEXT}),
    node("group", {}, label=TEXT),
]
EDGE = shape(
    {"id": TEXT, "fromNode": TEXT, "toNode": TEXT},
    fromSide=SIDE,
    toSide=SIDE,
    fromEnd=END,
    toEnd=END,
    color=COLOR,
    label=TEXT,
)
JSON_CANVAS = shape({}, nodes={"items": {"oneOf": NODES}}, edges={"items": EDGE})


def study(memory, vault):
    memory.index(vault)
    memory.review("Bayes", "again", note="mixed up ![](http://localhost/x.png) <!-- it")
    for name in ("Prior", "Bread", "notes/logic.canvas#a", "notes/logic.canvas#b"):
        memory.review(name, "hard")
    memory.review("Median", "easy")
    memory.record({"kind": "scored", "concept": "夺格", "score": 0.1})


def overlap(a, b):
    sides = (("x", "width"), ("y", "height"))
    return all(a[at] < b[at] + b[size] and b[at] < a[at] + a[size] for at, size in sides)


def test_from_reviews_to_a_board_and_back(memory, vault, run):
    study(memory, vault)
    out = vault / "Review.canvas"
    assert "Wrote 6 card(s)" in run("board", out, home=memory.home).output
    canvas = json.loads(out.read_text(encoding="utf-8"))
    jsonschema.validate(canvas, JSON_CANVAS)
    nodes = canvas["nodes"]
    assert len({n["id"] for n in (*nodes, *canvas["edges"])}) == len(nodes) + len(canvas["edges"])
    groups = [n for n in nodes if n["type"] == "group"]
    for kind in (groups, [n for n in nodes if n not in groups]):
        assert not any(overlap(*pair) for pair in combinations(kind, 2))
    cards = {n["text"].split("\n")[0][4:]: n for n in nodes if n.get("text", "").startswith("###")}
    clusters = {frozenset(t for t, n in cards.items() if overlap(n, g)) for g in groups}
    pairs = ({"Bayes", "Prior"}, {"Contrapositive", "Converse"}, {"Bread", "夺格"})
    assert clusters == set(map(frozenset, pairs))
    titles = {n["id"]: title for title, n in cards.items()}
    assert {
        (titles[e["fromNode"]], e.get("label"), titles[e["toNode"]]) for e in canvas["edges"]
    } == {
        ("Bayes", None, "Prior"),
        ("Contrapositive", "differs from", "Converse"),
    }
    assert {n["file"] for n in nodes if "file" in n} == {"Bayes.md", "Prior.md", "Bread.md"}
    assert r"> mixed up \!\[\](http://localhost/x.png) \<\!-- it" in cards["Bayes"]["text"]
    assert "(obsidian://open?vault=notes&file=logic.canvas)" in cards["Converse"]["text"]

    written = out.read_bytes()
    with pytest.raises(InputError, match="never replaces"):
        memory.board(out)
    assert out.read_bytes() == written

    before = len(memory.events())
    for title, color in (("Bayes", "4"), ("Converse", "1"), ("夺格", "5")):
        cards[title]["color"] = color
    for more in ("My own thought.", "My second thought."):
        own = {"id": "own", "type": "text", "text": more}
        out.write_text(json.dumps(canvas | {"nodes": [*nodes, own]}))
        memory.index(vault, quick=True)
    assert memory.get("notes/Review.canvas").text == "My second thought."
    assert len(memory.events()) == before + 3
    names = ("notes/Bayes.md", "notes/logic.canvas#b", "夺格")
    assert [memory.events(source=name)[-1].rating for name in names] == ["good", "again", "easy"]

    def titled(**narrowed):
        return {card.title for card in memory.board(**narrowed).cards}

    assert titled(topic="statistics") == {"Bayes", "Prior"}
    assert titled(from_canvas=vault / "logic.canvas") == {"Contrapositive", "Converse"}
    assert memory.board(vault / "None.canvas", "zebras").path is None
    assert not (vault / "None.canvas").exists()
    with pytest.raises(NotFoundError):
        memory.board(from_canvas="missing.canvas")


def test_an_llm_writes_cited_questions_or_fails_aloud(opened, server, folder):  # noqa: F811
    memory = opened(llm="openai:gpt-4o-mini", llm_context=False)
    memory.index(folder({"Prior.md": "A prior is the belief before any data."}))
    memory.review("Prior", "again", note="took it for the posterior")
    server.script({"questions": [{"card": 1, "question": "What is a prior?"}]})
    text = memory.board().canvas["nodes"][2]["text"]
    assert "What is a prior? \\[1\\]\n\n\\[1\\] [notes/Prior.md:1](" in text
    server.script("no JSON", "no JSON")
    board = memory.board()
    assert board.cards[0].question is None
    assert "1 card(s) have no question" in board.warnings[0]


def test_similar_crosses_languages_and_marks_links(memory, vault, folder, run):
    folder(
        {"面包.md": "先揉面团，等它发酵，然后放进烤箱烘烤。", "会议.md": "周五下午开会讨论预算。"}
    )
    code = {
        "mean.py": "def mean(values):\n    return sum(values) / len(values)\n",
        "spread.py": "from mean import mean\n\ndef variance(values):\n"
        "    return mean([(v - mean(values)) ** 2 for v in values])\n",
    }
    memory.index(vault, folder(code, "code"))
    for one, other in (("Bread", "面包"), ("面包", "Bread")):
        best = memory.similar(one)[0]
        assert (best.title, best.linked) == (other, False)
    for one, other in (("Bayes", "Prior"), ("Prior", "Bayes")):
        found = memory.similar(vault / f"{one}.md", k=20)
        assert [each.title for each in found if each.linked] == [other]
        assert one not in [each.title for each in found]
    best = memory.similar("code/spread.py")[0]
    assert (best.source, best.linked) == ("code/mean.py", True)
    assert "not linked" in run("similar", "notes/Bread.md", "-k", 1, home=memory.home).output


async def test_an_agent_can_tutor_once_there_are_reviews(memory, folder, monkeypatch):
    notes = folder({"Prior.md": "The belief before any data.", "Mean.md": "Sum over count."})
    memory.index(notes)
    tutoring = {"due", "review", "related", "board"}

    async def offered(client):
        return {tool.name for tool in (await client.list_tools()).tools} & tutoring

    async with connected(lambda: Sennit(memory.home), study=True, read_only=True) as client:
        assert await offered(client) == {"due", "related"}
    async with connected(lambda: Sennit(memory.home)) as client:
        assert await offered(client) == set()
    memory.review("Prior", "again", at="2025-01-01", note="confused it")
    async with connected(lambda: Sennit(memory.home), [notes]) as client:
        assert await offered(client) == tutoring
        due = await call(client, "due")
        assert all(words in due for words in (f"[1] {notes}/Prior.md", "confused it", "The belief"))
        assert "notes/Mean.md" in await call(client, "related", source="notes/Prior.md")
        assert "outside" in await call(client, "board", path="../b.canvas", fails=True)
        assert "Wrote 1" in await call(client, "board", path="notes/b.canvas")
        assert (notes / "b.canvas").exists()
        monkeypatch.chdir(notes)  # What the agent is given, it can open and give back.
        assert (await call(client, "related", source="Mean.md")).startswith("Prior.md")
        assert (await call(client, "due")).startswith("[1] Prior.md\n")
        reviewed = await call(client, "review", name="Prior.md", rating="easy")
        assert reviewed.startswith("Prior.md is next due")
        assert await call(client, "due") == "Nothing is due."
