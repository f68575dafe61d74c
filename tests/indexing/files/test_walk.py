import os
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


@pytest.mark.skipif(shutil.which("git") is None, reason="compares with git")
@pytest.mark.parametrize(
    ("top", "nested"),
    [
        ("*.log\n/a.md\n", "!keep.log"),
        ("sub/\n!sub/a.md", ""),
        ("*\n!*/\n!*.md", ""),
        ("sub/**\n!sub/a.md", ""),
        ("sub/*\n!sub/deep", "/a.md"),
        ("*.log\n!sub/", ""),
        ("deep/\r\n[\r\nb\\\r\n!\r\n", "!deep"),
        ("**/deep/*.md", "*.log"),
    ],
)
def test_ignore_rules_agree_with_git(tmp_path, top, nested):
    names = ("a.md", "a.log", "sub/a.md", "sub/keep.log", "sub/deep/a.md", "sub/deep/b.log")
    make(tmp_path, {**dict.fromkeys(names, ""), ".gitignore": top, "sub/.gitignore": nested})
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    command = ["git", "ls-files", "--others", "--exclude-per-directory=.gitignore"]
    listed = subprocess.check_output(command, cwd=tmp_path, text=True).split()
    assert sorted(kept(tmp_path)) == sorted(name for name in listed if name in names)


def test_sennitignore_has_the_last_word_and_nothing_above_the_root_has_any(tmp_path):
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
