import json

import pytest

from sennit import Sennit
from sennit.core.errors import InputError, NotFoundError

STEPS = "".join(f"    value_{n} = weigh({n})\n" for n in range(70))
FILES = {
    "core/errors.py": "class Refusal(Exception):\n    pass\n",
    "core/router.py": "class Router:\n    def send(self):\n        return 1\n",
    "core/mailer.py": "class Mailer:\n    def send(self):\n        return 2\n",
    "core/clock.py": "def parse_time(text):\n    return text\n",
    "core/cards.py": "from .clock import parse_time\n\n\ndef due(card):\n"
    "    return parse_time(card)\n",
    "core/study.py": "from .cards import due\n\n\ndef review(card):\n    return due(card)\n",
    "core/scales.py": f"def tally():\n{STEPS}    return 'zebra'\n",
    "core/weights.py": "def weigh(n): ...\n",
    "app.py": """\
from core.errors import (
    Refusal,
)
from core.errors import Refusal as No
from core.mailer import Mailer
from core.router import Router


def check(value, other):
    if not value:
        raise Refusal("empty")
    if value < 0:
        raise Refusal("negative")  # Twice in one chunk.
    Router().send()
    Mailer().send()
    other.send()
    # A Refusal ends it.
    raise No("odd")
""",
    "web/site.rb": "def call(env)\n  save!(env)\nend\n",
    "web/rows.rb": "def save!(row)\n  save(row) if valid?(row)\nend\n",
    "web/disk.rb": "def save(row)\n  puts row\nend\n\ndef valid?(row)\n  true\nend\n",
    "README.md": "# Router\nThe Router routes. Make a Router, and the Router does the rest.\n\n"
    "# Install\nTo install it, run pip install depot.\n",
    "notes/review.md": "# Review\nMy review of the year: review it, and review it again.\n",
    "CHANGELOG.md": "# 1.1\nThe mailer sends mail: how the mailer sends was changed.\n",
}


@pytest.fixture(scope="module")
def depot(tmp_path_factory):
    root = tmp_path_factory.mktemp("navigating")
    for name, text in FILES.items():
        (root / "depot" / name).parent.mkdir(parents=True, exist_ok=True)
        (root / "depot" / name).write_text(text)
    with Sennit(root / "home", profile="fast") as memory:
        memory.index(root / "depot")
        memory.index(root / "depot", group="quick", quick=True)
        yield memory


@pytest.mark.parametrize("group", [None, "quick"])
def test_every_site_is_listed_with_the_resolved_first(depot, group):
    found = depot.references("Refusal", group=group)
    assert [(s.line, s.kind, s.within, s.resolved) for s in found.sites] == [
        (11, "calls", "check", True),
        (13, "calls", "check", True),
        (18, "calls", "check", True),
        (2, "imports", "", True),
        (4, "imports", "", True),
        (17, "mentions", "check", False),
    ]
    assert (found.total, found.resolved, found.next_offset) == (6, 5, None)
    assert [d.source for d in found.definitions] == ["depot/core/errors.py"]
    assert depot.references("Refusel", group=group).nearest[0] == "Refusal"


def test_a_qualified_name_leaves_out_what_means_its_namesake(depot):
    sites = depot.references("Router::send").sites
    assert [(site.line, site.resolved) for site in sites] == [(14, True), (16, False)]
    assert [d.source for d in depot.definitions("clock.parse_time")] == ["depot/core/clock.py"]


def test_pages_add_up_and_paths_and_groups_narrow(depot):
    first = depot.references("weigh", limit=50)
    rest = depot.references("weigh", offset=first.next_offset)
    assert [site.line for site in (*first.sites, *rest.sites)] == list(range(2, 72))
    for path, total in [("core", 0), ("*.py", 6), ("depot/app.py", 6), ("core/*.py", 0)]:
        assert depot.references("Refusal", path=path).total == total
    assert depot.references("Refusal", group="other").total == 0


def test_bad_input_is_explained(depot):
    for name in ("", "two words", "x" * 300, None):
        with pytest.raises(InputError, match="not a name"):
            depot.references(name)
    with pytest.raises(NotFoundError, match="no indexed file"):
        depot.outline("nowhere/")


@pytest.mark.parametrize("group", [None, "quick"])
def test_an_outline_keeps_the_most_used(depot, group):
    whole = depot.outline("core", group=group)
    assert "depot/core/router.py\n  1: class Router\n  2:   def send(self)" in whole.text
    short = depot.outline("core", max_tokens=70, group=group)
    assert 0 < short.tokens <= 70
    assert "tally" not in short.text
    assert f"{whole.total - len(short.definitions)} of {whole.total} definitions" in short.text


def test_the_commands(depot, run):
    listed = run("references", "Refusal", "--limit", "1", home=depot.home).stdout
    assert 'depot/app.py:11 in check: raise Refusal("empty")\n[5 more' in listed
    assert json.loads(run("outline", "app.py", "--json", home=depot.home).stdout)["total"] == 1


def test_a_usage_search_says_what_it_left_out(depot):
    [note] = depot.search("who calls weigh", k=1, max_tokens=200).warnings
    assert "of the 70 lines that name weigh are left out" in note
    assert depot.search("who calls parse_time").warnings == []


@pytest.mark.parametrize("query", ["parse_calendar", "where is parse_calendar defined"])
def test_a_name_that_is_defined_nowhere_gets_one_line(depot, query):
    result = depot.search(query)
    assert (result.hits, result.context, result.found) == ([], "", False)
    [note] = result.warnings
    assert note.startswith("parse_calendar is defined nowhere")


@pytest.mark.parametrize("query", ["where is frobnicate defined", "who calls frobnicate"])
def test_so_does_a_plain_word_that_nothing_is_about(depot, query):
    result = depot.search(query)
    assert (result.hits, result.context) == ([], "")
    assert result.warnings == ["frobnicate is defined nowhere in the indexed code"]
    assert depot.search(query.replace("frobnicate", "mailing")).hits


def test_the_nearest_names_are_as_long_as_the_one_asked_for(depot):
    assert depot.references("Routers").nearest == ["Router"]
    assert depot.references("Router.sned").nearest[0] == "Router.send"


def test_a_code_file_keeps_its_blank_lines(memory, folder):
    text = f"\nimport os\n\n\n{FILES['core/scales.py']}\n\n\n{FILES['core/clock.py']}"
    memory.index(folder({"a.py": text}), quick=True)
    assert memory.get("notes/a.py").text == text.rstrip()


def test_a_glob_may_have_alternatives(depot):
    found = depot.locate("{core,web}/{clock,site}.{py,rb}")
    assert [place.source for place in found] == ["depot/core/clock.py", "depot/web/site.rb"]
    assert len(depot.locate("*.{rb,md,rb}")) == 6
    with pytest.raises(InputError, match="alternatives"):
        depot.locate("{a,b}" * 50)


def test_a_method_s_lookup_names_its_class(memory, folder):
    memory.index(folder({"a.rb": "module Shop\n  class Till\n    def ring_up; end\n  end\nend\n"}))
    assert memory.search("where is ring_up defined").context.startswith(
        "[1] notes/a.rb:3 · Shop.Till"
    )


def test_a_lookup_gives_the_definition_and_stops(depot):
    context = depot.search("where is parse_time defined").context
    assert context == f"[1] depot/core/clock.py:1-2\n{FILES['core/clock.py'].strip()}"


def test_a_lookup_shows_only_the_definition_s_lines_of_its_chunk(depot):
    result = depot.search("where is due defined")
    assert (
        result.context == "[1] depot/core/cards.py:4-5\ndef due(card):\n    return parse_time(card)"
    )
    assert result.hits[0].text.startswith("from .clock")


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("Router", "core/router.py"),
        ("where is Router defined", "core/router.py"),
        ("review", "core/study.py"),
        ("how do I install it", "README.md"),
        ("how a router routes", "core/router.py"),
        ("why does the router do the rest", "README.md"),
        ("how does the mailer send mail", "core/mailer.py"),
        ("what changed in how the mailer sends mail", "CHANGELOG.md"),
    ],
)
def test_code_and_its_documents(depot, query, first):
    assert depot.search(query).hits[0].source == f"depot/{first}"


def test_notes_do_not_give_way_to_code(depot):
    assert depot.search("review").hits[1].source == "depot/notes/review.md"
    assert depot.search("review of the year").hits[0].source == "depot/notes/review.md"


def test_a_chain_needs_no_backticks(depot):
    hits = depot.search("how does review reach parse_time").hits
    assert [hit.symbol.name for hit in hits[:3]] == ["review", "due", "parse_time"]


@pytest.mark.parametrize(
    ("query", "files"),
    [
        ("who calls save!", ["site"]),
        ("who calls save?", ["rows"]),
        ("who calls valid?", ["rows"]),
        ("where is save! defined", ["rows"]),
        ("where is call defined", ["site"]),
        ("how does call reach valid?", ["site", "rows", "disk"]),
    ],
)
def test_a_name_may_end_in_a_mark_or_be_a_word_that_asks(depot, query, files):
    sources = [hit.source for hit in depot.search(query).hits]
    assert sources[: len(files)] == [f"depot/web/{name}.rb" for name in files]


def test_the_lookup_of_a_long_definition_stops_and_says_where_it_ends(depot):
    start = depot.search("where is tally defined")
    assert "zebra" not in start.context
    assert start.warnings == ["[1] is the start of tally, which ends at line 72"]
    whole = depot.search("where is tally defined", disclosure="full_code")
    assert ("zebra" in whole.context, whole.warnings) == (True, [])


def test_a_later_part_of_a_definition_has_its_symbol(depot):
    hit = next(hit for hit in depot.search("zebra").hits if "zebra" in hit.text)
    assert (hit.lines[0] > 1, hit.symbol.name) == (True, "tally")
