import pytest

from sennit import NotFoundError, Sennit
from sennit.text.names import names_not_keys


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Press Ctrl+Shift+P in Visual Studio Code.", ["Visual Studio Code"]),
        ("Then use `Cmd` + `Enter`, Option+Shift+F or Ctrl-X, or hold Alt.", []),
        ("按Ctrl+Click打开Obsidian", ["Obsidian"]),
        (
            "It has Carol Alt in Night Shift, and Alt-Berlin.",
            ["Carol Alt", "Night Shift", "Alt-Berlin"],
        ),
    ],
)
def test_keys_are_no_names(text, names):
    assert [text[span.start : span.end] for span in names_not_keys(text)] == names


def test_the_graph_claims_no_more_than_was_said(memory, folder):
    notes = {
        "Nimbus.md": "---\naliases: [the app, Cloudy]\n---\nOur product. Hold Shift, or Alt.",
        "The Simpsons.md": "A series.",
        "Mercury (planet).md": "The nearest to the sun.",
        "done.md": "# Finished projects\n\nA list.",
        "false.md": "It goes in the App Insights envelope, with Alt. The App Store wants it.",
        "true.md": "We ship the App today, and watch The Simpsons Movie.",
    }
    memory.index(folder(notes))
    stated = {"works at": "Mercury", "is": "done", "leads": "Cloudy", "likes": "the simpsons"}
    memory.add([{"subject": "Ada", "predicate": p, "object": o} for p, o in stated.items()])

    def mentioning(name):
        return {e.subject for e in memory.graph(name).edges if e.predicate == "MENTIONS"}

    assert mentioning("Nimbus") == mentioning("The Simpsons") == {"true"}
    with pytest.raises(NotFoundError):
        memory.graph("Alt")
    assert {edge.predicate: edge.object for edge in memory.graph("Ada").edges} == stated | {
        "leads": "Nimbus",
        "likes": "The Simpsons",
    }
    assert "Ada" in {edge.subject for edge in memory.graph("Mercury").edges}


PAGES = {
    "cache.md": "# kiln cache\n\nA command.",
    "Lunch Break.md": "At noon.",
    "Vector.md": "An arrow.",
    "和平.md": "一个概念。",
    "index.md": "See [[draft]], [[得到]], [[2031-05-06]] and [[海鸥计划]].",
}


@pytest.fixture(scope="module")
def claimed(tmp_path_factory):
    """What the graph says that each text mentions. Each is in two notes, so that names recur."""
    vault = tmp_path_factory.mktemp("vault")
    texts = {f"n{n}{copy}.md": text for n, (text, _) in enumerate(CLAIMS) for copy in "ab"}
    for name, text in (PAGES | texts).items():
        (vault / name).write_text(text, "utf-8")
    with Sennit(tmp_path_factory.mktemp("home")) as memory:
        memory.index(vault)
        edges = {text: memory.graph(f"n{n}a").edges for n, (text, _) in enumerate(CLAIMS)}
    return {text: {e.object for e in edges[text] if e.predicate == "MENTIONS"} for text in edges}


CLAIMS = [
    ("Clear the cache, and send a draft.", set()),
    ("Cache what is slow.", set()),
    ("Run kiln cache before the lunch break.", {"kiln cache", "Lunch Break"}),
    ("We had lunch, break dancing and tea.", set()),
    ("Vector is what we add.", {"Vector"}),
    ("Type `Vector`, or see https://a.example/Vector and ![[Plot.base#Vector]]", set()),
    ("```\nVector v\n```", set()),
    ("- **Tip** - Choose well; Remember: File > Print", set()),
    ("## Next Steps\n\n[Page Moved](https://a.example)\n\n> [!NOTE] x", set()),
    ("Ask Orla when you must ask.", set()),
    ("Visit Porto in spring, with kiln cache-cleaner.", set()),
    ("Mira Holt went to Tallinn.", {"Mira Holt", "Tallinn"}),
    ("这个东西很普通，深度不够。", set()),
    ("李娜去了杭州，读《围城》。", {"李娜", "杭州", "围城"}),
    ("他得到了答案，2031-05-06 启动海鸥计划。", {"海鸥计划"}),
    ("时间和平台都要考虑。", set()),
    ("我们都热爱和平。", {"和平"}),
]


@pytest.mark.parametrize(("text", "names"), CLAIMS)
def test_an_edge_needs_more_than_matching_words(claimed, text, names):
    assert claimed[text] == names


def test_a_link_is_quoted_where_it_stands(memory, folder):
    text = "Use plan-b first.\n\nThen [[plan]].\n\nLast, [the rest](other%20note.md)."
    memory.index(folder({"a.md": text, "plan.md": "A plan.", "other note.md": "The rest."}))
    assert {edge.object: edge.fact for edge in memory.graph("a").edges} == {
        "plan": "Then [[plan]].",
        "other note": "Last, [the rest](other%20note.md).",
    }


def test_a_guess_becomes_an_edge_once_any_source_shows_it_to_be_a_name(memory):
    memory.add([{"id": n, "title": n, "text": "- Blue Heron"} for n in ("one", "two")])
    assert not memory.graph("Blue Heron").edges
    memory.add({"id": "three", "title": "three", "text": "We met at Blue Heron."})
    assert {e.subject for e in memory.graph("Blue Heron").edges} == {"one", "two", "three"}
    memory.forget("three")
    assert not memory.graph("Blue Heron").edges
