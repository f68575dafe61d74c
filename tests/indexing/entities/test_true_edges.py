import pytest

from sennit import NotFoundError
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
