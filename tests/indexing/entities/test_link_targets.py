import pytest

from sennit.indexing.entities.link_targets import resolve
from tests.inspection import sql

TODOS = (
    "v/x/todo.md",
    "v/x/todo.pdf",
    "v/y/todo.md",
    "v/deep/x/todo.md",
    "v/ax/todo.md",
    "w/todo.md",
)


@pytest.mark.parametrize(
    ("link", "origin", "target"),
    [
        ("x/todo", "v/deep/a.md", "v/x/todo.md"),
        ("X/Todo", "v/a.md", "v/x/todo.md"),
        ("/y/todo", "v/x/a.md", "v/y/todo.md"),
        ("todo", "v/y/a.md", "v/y/todo.md"),
        ("todo", "v/deep/a.md", "v/deep/x/todo.md"),
        ("todo", "v/other/a.md", "v/x/todo.md"),
        ("todo", "w/x/a.md", "w/todo.md"),
        ("./x/todo", "v/deep/a.md", "v/deep/x/todo.md"),
        ("../y/todo", "v/x/a.md", "v/y/todo.md"),
        ("vault/v/y/todo", "v/a.md", "v/y/todo.md"),
        ("y/todo", "a record", "v/y/todo.md"),
        ("z/todo", "v/a.md", None),
        ("./todo", "v/a.md", None),
    ],
)
def test_links_resolve_as_in_obsidian(link, origin, target):
    assert resolve(link, origin, TODOS) == target


def reached(memory, source):
    """The other pages of the entities that a source mentions."""
    query = """SELECT DISTINCT page.source FROM passages p JOIN mentions m ON m.passage = p.id
        JOIN mentions about ON about.entity = m.entity JOIN passages page ON page.id = about.passage
        WHERE p.source = ? AND NOT m.about AND about.about AND page.source != p.source"""
    return sorted(row[0] for row in sql(memory.home / "graph" / "graph.db", query, source))


def test_a_link_reaches_one_page_as_namesakes_come_and_go(memory, folder):
    linking = {
        "wiki.md": "See [[x/Todo]].",
        "y/near.md": "See [[Todo]].",
        "web.md": "See [Todo](x/Todo.md).",
        "property.md": '---\nnext: "[[x/Todo]]"\n---\nText.',
        "lost.md": "See [[z/Todo]].",
        "titled.md": "See [[monday]].",
    }
    notes = folder(linking | {"x/Todo.md": "Buy jam.", "monday.md": "# Minutes\n\nQuince."})

    def targets():
        memory.index(notes)
        return [reached(memory, f"notes/{name}") for name in linking]

    x, y, monday = ["notes/x/Todo.md"], ["notes/y/Todo.md"], ["notes/monday.md"]
    assert targets() == [x, x, x, x, [], monday]
    folder({"y/Todo.md": "Sell medlars.", "tuesday.md": "# Minutes\n\nMedlars."})
    assert targets() == [x, y, x, x, [], monday]
    (notes / "x/Todo.md").unlink()
    assert targets() == [[], y, [], [], [], monday]
