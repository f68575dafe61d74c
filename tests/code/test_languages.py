import pytest

from sennit.code.language import Grammar, Language, Rules
from sennit.code.languages import LANGUAGES, any_of, languages_of
from sennit.code.parsing import guess_code
from sennit.code.tracebacks import Frame, read_frames
from sennit.core.types.sources import Import

# The toy borrows a parser, in which it reads `recipe = lambda: ...` and `assert "file", name`.
QUERY = """
(assignment left: (identifier) @name right: (lambda) @inner) @define.function
(assert_statement) @import
(call) @calls
"""


def toy_imports(statement):
    _, module, name = statement.split('"')
    yield Import(module, name.strip(", "))


@pytest.fixture
def toy(monkeypatch, tmp_path):
    query = tmp_path / "toy.scm"
    query.write_text(QUERY)
    language = Language(
        "toy",
        ".toy",
        Grammar("tree_sitter_python:language", (str(query),), toy_imports),
        rules=Rules(lambda files, module, importer: files.first([f"kitchen/shelf/{module}.toy"])),
        signs=r"\w+ = lambda: ",
        test_file=r"^taste_.*\.toy$",
        frame_ending="toy",
    )
    monkeypatch.setitem(LANGUAGES, language.name, language)
    any_of.cache_clear()
    yield
    any_of.cache_clear()


@pytest.mark.usefixtures("toy")
def test_a_registered_language_is_parsed_resolved_and_given_roles(memory, folder):
    files = {
        "bread.toy": 'assert "dough", knead\n\nbake_loaf = lambda: knead()\n',
        "shelf/dough.toy": "knead = lambda: 1\n",
        "shelf/clay.toy": "knead = lambda: 2\n",
        "taste_bread.toy": "nibble = lambda: bake_loaf()\n",
    }
    memory.index(folder(files, "kitchen"))

    result = memory.search("`bake_loaf`", k=1)
    assert [(hit.source, hit.symbol.name) for hit in result.hits] == [
        ("kitchen/bread.toy", "bake_loaf")
    ]
    # Only the toy's own rule for imports tells the two definitions apart.
    assert [hit.source for hit in result.dependencies] == ["kitchen/shelf/dough.toy"]
    hits = [*result.hits, *memory.search("`nibble`", k=1).hits]
    stored = memory._home.catalog.chunks(hit.id for hit in hits).values()
    assert {chunk.source: chunk.role for chunk in stored} == {
        "kitchen/bread.toy": "source",
        "kitchen/taste_bread.toy": "test",
    }


@pytest.mark.usefixtures("toy")
def test_a_registered_language_is_recognised_in_snippets_and_tracebacks():
    assert guess_code("mix = lambda: 1\nstir = lambda: mix()\n").language == "toy"
    assert read_frames("at knead (dough.toy:3)")[0] == (Frame("dough.toy", 3, "knead"),)


@pytest.mark.parametrize(
    ("path", "names"),
    [
        ("a/B.PY", ["python"]),
        ("a.h", ["c", "cpp"]),
        ("Dockerfile.dev", ["dockerfile"]),
        ("Dockerfile.md", []),
    ],
)
def test_languages_by_file_name(path, names):
    assert [language.name for language in languages_of(path)] == names
