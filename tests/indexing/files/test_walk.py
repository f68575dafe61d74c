import os
import random
import shutil
import subprocess
import sys

import pytest

from sennit.core.errors import NotFoundError
from sennit.indexing.files.walk import walk


def make(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")


def kept(root, start=None):
    return [found.relative for found in walk(root, start) if not found.skipped]


def skipped(root):
    return {found.relative: found.skipped for found in walk(root) if found.skipped}


def test_hidden_and_dependency_folders_are_passed_over(tmp_path):
    unwanted = (".git/a", ".b.md", "node_modules/a.js", "py/pyvenv.cfg", "py/a.py", "~$a.docx")
    make(tmp_path, dict.fromkeys((*unwanted, "z.md", "env/e\u0301.md", "vendor/a.md"), ""))
    assert kept(tmp_path) == ["env/é.md", "vendor/a.md", "z.md"]
    assert skipped(tmp_path) == {}


needs_git = pytest.mark.skipif(shutil.which("git") is None, reason="compares with git")
NAMES = (
    "a.md", "a.log", "1.md", "#h.md", "!bang.md", "a b.md", "é.md", "B.MD", "b/c", "b/d.md",
    "docs/a.md", "sub/a.md", "sub/keep.log", "sub/b/c", "sub/b/d.md", "sub/docs/a.md",
    "sub/deep/a.md", "sub/deep/b.log",
)  # fmt: skip
PIECES = (
    "*", "**", "***", "*.md", "*.log", "a.md", "b", "c", "sub", "deep", "docs", "?.md", "??.md",
    "a*", "[[:digit:]].md", "[!a].md", "[a-c]*", "#h.md", r"\#h.md", "!bang.md", r"a\ b.md", "[",
)  # fmt: skip
RULE_SETS = (
    "*.md\n!**/docs", "**/b/*\n!b/c", "*\n!*/\n!*.md", "*.md\n!#h.md\n!!bang.md", "sub/\n!sub/a.md",
    "sub/**\n!sub/a.md", "sub/*\n!sub/deep", "deep/\r\n[\r\nb\\\r\n!\r\n", "a.md  \n a.log",
)  # fmt: skip


@pytest.fixture
def git(tmp_path, monkeypatch):
    """Runs Git in a new repository, `tmp_path / "repo"`, with none of the user's settings."""
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    make(tmp_path / "repo", dict.fromkeys(NAMES, ""))

    def run(*words, given=""):
        done = subprocess.run(
            ["git", *words],
            cwd=tmp_path / "repo",
            input=given.encode(),
            capture_output=True,
            check=False,
        )
        assert done.returncode < 2, done.stderr
        return done.stdout.decode()

    run("init", "-q")
    return run


def random_rules(chance):
    def pattern():
        path = "/".join(chance.choices(PIECES, k=chance.choice((1, 1, 2, 3))))
        return "".join(
            (
                chance.choice(("", "", "!")),
                chance.choice(("", "", "/")),
                path,
                chance.choice(("", "", "", "/")),
            )
        )

    return "\n".join(pattern() for _ in range(chance.randrange(5)))


@needs_git
def test_ignore_rules_agree_with_git(tmp_path, git):
    repo, chance = tmp_path / "repo", random.Random(0)
    places = (".gitignore", "sub/.gitignore", ".git/info/exclude", "../config/git/ignore")
    drawn = ([random_rules(chance) for _ in places] for _ in range(150))
    for rules in (*([given, "", "", ""] for given in RULE_SETS), *drawn):
        make(repo, dict(zip(places, rules, strict=True)))
        asked = "\0".join((*NAMES, "sub"))
        ignored = git("check-ignore", "-z", "--stdin", given=asked).split("\0")
        expected = set(NAMES).difference(ignored)
        assert set(kept(repo)) == expected, rules
        if "sub" not in ignored:
            inner = {f"sub/{name}" for name in kept(repo / "sub")}
            assert inner == {name for name in expected if name.startswith("sub/")}, rules


@needs_git
def test_gits_settings_count_and_a_named_folder_is_indexed_though_it_is_ignored(tmp_path, git):
    repo = tmp_path / "repo"
    make(tmp_path, {"mine": "*.LOG", "repo/.gitignore": "sub/\nb"})
    git("config", "core.excludesFile", str(tmp_path / "mine"))
    git("config", "core.ignoreCase", "true")
    assert kept(repo / "sub") == ["a.md", "deep/a.md", "docs/a.md"]
    make(repo, {".gitignore": "*"})
    assert kept(repo / "sub/deep") == ["a.md"]


def test_sennitignore_has_the_last_word_and_outside_a_repository_nothing_above_has_any(tmp_path):
    root = tmp_path / ".hidden" / "notes"
    make(tmp_path, {".gitignore": "*"})
    make(root, {".gitignore": "a.md", ".sennitignore": "\ufeff!a.md\nb.md", "a.md": "", "b.md": ""})
    assert kept(root) == ["a.md"]


def test_start_limits_the_walk_under_the_same_rules(tmp_path):
    make(tmp_path, {".gitignore": "*.log", "a.md": "", "s/a.log": "", "s/a.md": "", "s/t/b.md": ""})
    assert kept(tmp_path, tmp_path / "s") == ["s/a.md", "s/t/b.md"]
    assert kept(tmp_path, tmp_path / "s/t/b.md") == ["s/t/b.md"]
    assert kept(tmp_path, tmp_path / "s/a.log") == kept(tmp_path, tmp_path / "gone/a.md") == []


def test_secrets_are_reported(tmp_path):
    secrets = (".env", ".env.local", "id_rsa", "server.pem", "credentials.json")
    make(tmp_path, dict.fromkeys((*secrets, "secrets.md", "keys.py"), ""))
    assert skipped(tmp_path) == dict.fromkeys(secrets, "likely a secret")
    assert kept(tmp_path) == ["keys.py", "secrets.md"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs links, pipes and any bytes in names")
def test_links_pipes_and_odd_names(tmp_path):
    root = tmp_path / "notes"
    make(tmp_path, {"outside/a.md": "", "notes/a.md": "", os.fsdecode(b"notes/\xff.md"): ""})
    links = {"out": "../outside", "out.md": "../outside/a.md", "loop": ".", "self": "self"}
    for name, target in links.items():
        (root / name).symlink_to(target)
    os.mkfifo(root / "pipe.md")
    assert kept(root) == ["\\xff.md", "a.md"]
    assert set(skipped(root)) == {"out", "out.md", "self", "pipe.md"}
    assert kept(root, root / "out/a.md") == []


def test_an_unreadable_folder_is_reported_and_a_missing_root_is_an_error(tmp_path):
    make(tmp_path, {"a.md": "", "sub/b.md": ""})
    found = walk(tmp_path)
    next(found)
    shutil.rmtree(tmp_path / "sub")  # Permissions would not stop a test that runs as root.
    (lost,) = found
    assert lost.relative == "sub/"
    assert "cannot be read" in lost.skipped
    with pytest.raises(NotFoundError):
        kept(tmp_path / "sub")


def test_configured_template_folders(tmp_path):
    settings = {
        ".obsidian/templates.json": '{"folder": "Meta/Forms/"}',
        ".obsidian/plugins/templater-obsidian/data.json": '{"templates_folder": "T"}',
    }
    make(tmp_path, {**settings, "Meta/Forms/a.md": "", "T/a.md": "", "Templates/a.md": "{{date}}"})
    assert kept(tmp_path) == ["Templates/a.md"]
    assert kept(tmp_path / "Meta") == []
    assert kept(tmp_path / "T") == ["a.md"]


@pytest.mark.parametrize(
    ("name", "text", "is_kept"),
    [
        ("Templates/Daily.md", "# {{date:YYYY}}", False),
        ("Templates/Essay.md", "On C++", True),
        ("templates/base.html", "{{ title }}", True),
    ],
)
def test_an_unconfigured_one_is_judged_by_its_files(tmp_path, name, text, is_kept):
    make(tmp_path, {name: text})
    assert kept(tmp_path) == [name] * is_kept
