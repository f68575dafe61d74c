import pytest

from sennit.nodes.expand.code.signals import Spelling, file_stem

PARSE = (
    "def parse_header(line):\n    name, _, value = line.partition(':')\n    return name, value\n"
)


def sources(memory, query, **options):
    return [hit.source for hit in memory.search(query, profile="fast", **options).hits]


def test_the_definition_outranks_its_copies_unless_they_are_asked_for(memory, folder):
    files = {
        "v2/wire.py": PARSE,
        "v1/wire.py": PARSE + "# old\n",
        "v2/__init__.py": "from .wire import parse_header\n",
        "tests/test_wire.py": "def test_parse_header():\n    assert parse_header('header: x')\n",
        "examples/demo.py": "def show():\n    print(parse_header('header: y'))\n",
    }
    memory.index(folder(files, "repo"))
    assert sources(memory, "parse a header")[0] == "repo/v2/wire.py"
    assert sources(memory, "parse a header in v1")[0] == "repo/v1/wire.py"
    assert sources(memory, "tests for parse_header")[0] == "repo/tests/test_wire.py"
    assert sources(memory, "parse_header 的示例")[0] == "repo/examples/demo.py"


def test_case_tells_a_class_from_a_function(memory, folder):
    files = {
        "a.py": "def session():\n    return Session()\n",
        "b.py": "class Session:\n    x = 1\n",
    }
    memory.index(folder(files, "repo"), quick=True)
    assert sources(memory, "Session")[0] == "repo/b.py"
    assert sources(memory, "session")[0] == "repo/a.py"


@pytest.mark.parametrize("query", ["why do we retry the upload", "how does upload work"])
def test_code_does_not_rise_above_a_note_for_a_plain_question(memory, folder, query):
    files = {
        "why.md": "# Why we retry an upload\nAn upload may not work, so we retry the upload.\n",
        "upload.py": "def upload(data):\n    return retry(data)\n\n\ndef retry(data): ...\n",
    }
    memory.index(folder(files, "repo"))
    off = dict.fromkeys(memory.settings.weights.code.model_dump(), 0.0)
    plain, ranked = sources(memory, query, weights={"code": off}), sources(memory, query)
    assert ranked.index("repo/why.md") <= plain.index("repo/why.md")
    assert "repo/upload.py" in ranked
    assert sources(memory, "definition of `upload`")[0] == "repo/upload.py"


def test_nothing_comes_from_outside_the_scope(shops):
    for query in ("applyTax", "who calls applyTax", "call chain of `checkout`"):
        result = shops.search(query, group="go", filter={"sources": "shop/orders.go"})
        assert {(hit.group, hit.source) for hit in [*result.hits, *result.dependencies]} <= {
            ("go", "shop/orders.go")
        }


def test_records_get_the_symbol_signals(memory):
    parts = [
        "import re\n\ndef read_all(lines):\n    # parse_header parse_header\n"
        "    return [parse_header(line) for line in lines]\n",
        PARSE,
    ]
    memory.add({"id": f"r{n}", "text": text, "parent": "file"} for n, text in enumerate(parts))
    assert sources(memory, "parse_haeder")[0] == "r1"
    assert sources(memory, "who calls parse_header")[0] == "r0"


def test_a_new_name_can_be_misspelt_at_once(memory, folder):
    memory.index(folder({"a.py": "def parse_line(): ...\n"}, "repo"))
    assert sources(memory, "parse_haeder") == []
    memory.index(folder({"b.py": PARSE}, "repo"))
    assert sources(memory, "parse_haeder")[0] == "repo/b.py"


def test_a_name_counts_by_how_much_of_it_the_query_spells():
    rarity = {"authent": 2.0, "token": 1.0, "appli": 3.0}
    spelt = Spelling(rarity)
    assert spelt("AuthToken") > spelt("auth") > spelt("auth_cache") > 0
    assert spelt("app") == 0
    assert [file_stem(p) for p in ("r/json/__init__.py", "r/index.js")] == ["json", "index"]
