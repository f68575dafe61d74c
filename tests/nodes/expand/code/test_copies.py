import json

import pytest

from sennit import Sennit
from sennit.core.errors import InputError, NotFoundError

BODY = """\
    total = {}
    for order in orders:
        if order.cancelled or not order.lines:
            continue
        price = sum(line.price * line.count for line in order.lines)
        total[order.customer] = total.get(order.customer, 0) + round(price, 2)
    return sorted(total.items(), key=lambda pair: -pair[1])
"""
RENAMED = BODY.replace("total", "spent").replace("order", "sale").replace("pair", "p")
OTHER = """\
def load(path):
    with open(path) as file:
        rows = [row.strip().split(",") for row in file if row.strip()]
    while rows and rows[-1] == ["end"]:
        rows.pop()
    return {row[0]: tuple(map(float, row[1:])) for row in rows}
"""
FILES = {
    "orders.py": f"def ranking(orders):\n{BODY}\n\n{OTHER}",
    "sales/top.py": f"def best(sales):\n    # Most first.\n{RENAMED}",
    "sales/edited.py": "def top(sales):\n" + RENAMED.replace("continue", "log.skip(sale)"),
    "report.py": OTHER.replace("return", "found =") + "    orders = fetch(found)\n" + BODY,
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    root = tmp_path_factory.mktemp("copies")
    for name, text in FILES.items():
        (root / "shop" / name).parent.mkdir(parents=True, exist_ok=True)
        (root / "shop" / name).write_text(text)
    with Sennit(root / "home", profile="fast") as memory:
        memory.index(root / "shop", quick=True)
        yield memory


@pytest.mark.parametrize("asked", ["ranking", "`ranking()`", "orders.py:3", "shop/orders.py:1-8"])
def test_a_definition_finds_its_copies_and_not_itself(shop, asked):
    found = {s.source: s for s in shop.similar(asked)}
    assert found.keys() == {"shop/sales/top.py", "shop/sales/edited.py", "shop/report.py"}
    best = next(iter(found.values()))
    assert (best.title, best.passage.text) == ("best", FILES["sales/top.py"].rstrip())
    assert found["shop/report.py"].passage.lines == (7, 14)


def test_a_snippet_finds_the_lines_that_it_copies(shop):
    snippet = 'with open(name) as f:\n  xs = [x.strip().split(",") for x in f if x.strip()]'
    assert [(s.source, s.passage.lines, s.likeness) for s in shop.similar(snippet)] == [
        ("shop/orders.py", (12, 13), 1),
        ("shop/report.py", (2, 3), 1),
    ]
    assert shop.similar("try:\n  a = b ** c ** d\nexcept E as e:\n  raise F from e") == []


@pytest.mark.parametrize(
    ("asked", "error", "said"),
    [
        ("load", InputError, "such as shop/orders.py:11, shop/report.py:1"),
        ("x = 1", InputError, "too short"),
        ("x = 1\n" * 40_000, InputError, "give a part"),
        ("a note that is not there", NotFoundError, "no source"),
        ("missing.py:3", NotFoundError, "no source"),
        ("rankng", NotFoundError, "nearest names are ranking"),
        ("shop/ordrs.py", NotFoundError, "nearest names are shop/orders.py"),
    ],
    ids=range(7),
)
def test_what_cannot_be_compared(shop, asked, error, said):
    with pytest.raises(error, match=said):
        shop.similar(asked)


def test_clusters(shop, run):
    [cluster] = shop.duplicates()
    assert {d.symbol.name for d in cluster.definitions} == {"ranking", "best", "top"}
    assert [d.symbol.name for d in shop.duplicates("sales")[0].definitions] == ["top", "best"]
    listed = run("similar", "--duplicates", home=shop.home).stdout
    assert listed.startswith("3 copies")
    assert "  shop/orders.py:1-8 ranking\n" in listed
    piped = run("similar", "-", "--json", home=shop.home, input=RENAMED)
    assert {found["source"] for found in json.loads(piped.stdout)} == {f"shop/{n}" for n in FILES}
