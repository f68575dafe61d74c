from sennit.core.types.sources import Fact
from tests.readers.files import read


def card(card_id, y, **fields):
    return {"id": card_id, "x": 10, "y": y, "width": 50, "height": 20, **fields}


def test_cards_groups_and_edges():
    nodes = [
        card("f", 200, type="file", file="tools/Fastlane.md"),
        card("t", 10, type="text", text="**Signing** \n\nSee [[Keys]] %%hidden%%"),
        card("g", 0, type="group", label="iOS", x=0, width=100, height=100),
    ]
    edges = [
        {"fromNode": "t", "toNode": "f", "label": "uses"},
        {"fromNode": "t", "toNode": "gone"},
    ]
    source = read("map.canvas", {"nodes": nodes, "edges": edges})
    assert [(b.text, b.headings, b.links) for b in source.blocks] == [
        ("**Signing**", ("iOS",), ()),
        ("See [[Keys]]", ("iOS",), ("Keys",)),
        ("[[Fastlane]]", (), ("tools/Fastlane",)),
        ("Signing → uses → Fastlane", (), ()),
    ]
    assert source.facts == (Fact("Signing", "uses", "Fastlane"),)
