import pytest

from sennit import InputError
from sennit.core.config.homes import find_home
from sennit.core.config.layers import gather
from sennit.core.config.settings import Settings


def test_arguments_beat_variables_which_beat_the_file(tmp_path, monkeypatch):
    (tmp_path / "sennit.toml").write_text(
        "k = 1\nmax_tokens = 1\nhops = 1\n[chunking]\nmax_nodes = 2"
    )
    monkeypatch.setenv("SENNIT_K", "2")
    monkeypatch.setenv("SENNIT_MAX_TOKENS", "2")
    monkeypatch.setenv("SENNIT_CHUNKING__MAX_CHARS", "900")
    settings = gather(tmp_path, Settings, {"k": 3})
    assert (settings.k, settings.max_tokens, settings.hops) == (3, 2, 1)
    assert (settings.chunking.max_chars, settings.chunking.max_nodes) == (900, 2)


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("max_token = 5", "unknown setting 'max_token'; did you mean 'max_tokens'"),
        ("[chunking]\nsize = 5", "unknown setting 'chunking.size'"),
        ("k = 0", "setting 'k'.*greater than or equal to 1"),
        ("k = ", "cannot read the settings in .*sennit.toml"),
        ('timezone = "Mars/Base"', "no zone is called"),
        ('[groups.ada]\nregion = "cn"', r"add it under \[regions\]"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, monkeypatch, toml, message):
    monkeypatch.delenv("SENNIT_TIMEZONE")
    (tmp_path / "sennit.toml").write_text(toml)
    with pytest.raises(InputError, match=message):
        gather(tmp_path, Settings, {})


@pytest.mark.parametrize(
    ("variable", "text", "expected"),
    [
        ("GROUP", "123", {"group": ("123",)}),
        ("STORES", "graph,documents", {"stores": ("graph", "documents")}),
        ("PRICES__M", "[1, 2]", {"prices": {"m": (1, 2)}}),
        ("RECIPES__R__STORES", '["graph"]', {"recipes": {"r": {"stores": ["graph"]}}}),
        ("LLM", "[x", {"llm": "[x"}),
        ("PORT", "tcp://sennit", {}),
    ],
)
def test_a_variable_is_read_by_its_type(tmp_path, monkeypatch, variable, text, expected):
    monkeypatch.setenv(f"SENNIT_{variable}", text)
    settings = gather(tmp_path, Settings, {})
    assert settings.model_dump(exclude_unset=True, exclude={"timezone"}) == expected


@pytest.mark.parametrize("variable", ["SENNIT_STORES", "SENNIT_PRICES__M", "SENNIT_CHUNKING"])
def test_a_variable_with_broken_json_is_named(tmp_path, monkeypatch, variable):
    monkeypatch.setenv(variable, "[1,")
    with pytest.raises(InputError, match=f"{variable} is not valid JSON"):
        gather(tmp_path, Settings, {})


def test_an_unknown_variable_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("SENNIT_PROFIL", "fast")
    with pytest.raises(InputError, match="did you mean 'profile'"):
        gather(tmp_path, Settings, {})


def test_options_beat_a_recipe_which_beats_the_settings():
    settings = Settings(k=3, fusion="cascade", recipes={"quiz": {"max_tokens": 99}})
    options = settings.search_options({"recipe": "quiz", "rerank": False})
    assert (options.k, options.fusion, options.max_tokens, options.rerank) == (3, "rrf", 99, False)


def test_the_nearest_home_is_found(tmp_path, monkeypatch):
    (tmp_path / "a/b").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "a/b")
    assert find_home() == tmp_path / "a/b/.sennit"
    (tmp_path / ".sennit").mkdir()
    assert find_home() == tmp_path / ".sennit"
    monkeypatch.setenv("SENNIT_HOME", str(tmp_path / "other"))
    assert (find_home(), find_home(tmp_path / "given")) == (tmp_path / "other", tmp_path / "given")
