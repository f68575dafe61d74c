import json

import pytest


def node(name, text, y, **more):
    box = {"x": 10, "y": y, "width": 200, "height": 80}
    return {"id": name, "type": "text", "text": text, **box, **more}


def canvas(**colors):
    nodes = [
        node("g", "", 0, type="group", label="Logic", x=0, width=400, height=300),
        node("a", "# Contrapositive\n\nIf not Q then not P.\n\nIt is equivalent.", 10),
        node("b", "# Converse\n\nIf Q then P, which may be false.", 110),
        node("c", "Induction proves a base case and a step.", 500),
    ]
    nodes = [n | {"color": colors[n["id"]]} if n["id"] in colors else n for n in nodes]
    edges = [{"id": "e", "fromNode": "a", "toNode": "b", "label": "differs from"}]
    return json.dumps({"nodes": nodes, "edges": edges})


@pytest.fixture
def vault(folder):
    return folder(
        {
            ".obsidian/app.json": "{}",
            "logic.canvas": canvas(a="1", b="4"),
            "Bayes.md": "In statistics, the posterior follows from a [[Prior]] and the evidence.",
            "Prior.md": "In statistics, a prior is the belief held before any data is seen.",
            "Median.md": "In statistics, the median is the middle value.",
            "Mean.md": "In statistics, the mean is the sum over the count.",
            "Bread.md": "Knead the dough, let it rise, and bake the loaf in a hot oven.",
        }
    )
