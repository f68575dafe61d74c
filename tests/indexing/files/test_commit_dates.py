import os
import subprocess
from datetime import UTC, datetime

import pytest

TODAY = datetime.now(UTC).year


def git(root, *words, year=2020):
    dates = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"{year}-06-01T12:00:00Z")
    who = ("-c", "user.name=a", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false")
    subprocess.run(["git", "-C", root, *who, *words], env=os.environ | dates, check=True)


@pytest.fixture
def repository(folder):
    names = ("old", "new 新", "edited", "crlf")
    root = folder({f"indexer/{n}.py": f"def scan():\n    return '{n}'\n" for n in names}, "repo")
    git(root, "init", "-q")
    git(root, "add", ".")
    git(root, "commit", "-qm", "first")
    (root / "indexer/new 新.py").write_text("def scan():\n    return 2\n")
    git(root, "commit", "-qam", "second", year=2022)
    return root


def years(memory):
    return {s.source.rpartition("/")[2][:-3]: s.time.year for s in memory.list()}


def test_code_is_dated_by_its_last_commit_and_edits_by_their_saving(memory, repository):
    (repository / "indexer/edited.py").write_text("def scan():\n    return 3\n")
    (repository / "indexer/crlf.py").write_bytes(b"def scan():\r\n    return 'crlf'\r\n")
    (repository / "indexer/untracked.py").write_text("def other(): ...\n")
    memory.index(repository / "indexer", quick=True)
    assert years(memory) == {"old": 2020, "crlf": 2020, "new 新": 2022} | dict.fromkeys(
        ("edited", "untracked"), TODAY
    )
    since = memory.search("scan", filter={"since": "2021-01-01"}, profile="fast").hits
    assert {hit.time.year for hit in since} == {2022, TODAY}
    recent = memory.search("what changed recently in scan", profile="fast").hits
    assert [hit.time.year for hit in recent[:3]] == [TODAY, 2022, 2020]


def test_a_shallow_clone_is_dated_by_what_it_has(memory, repository, tmp_path):
    git(tmp_path, "clone", "-q", "--depth=1", repository.as_uri(), "shallow")
    memory.index(tmp_path / "shallow", quick=True)
    assert set(years(memory).values()) == {2022}


def test_without_git_files_keep_their_own_times(memory, repository, monkeypatch):
    monkeypatch.setenv("PATH", "")
    memory.index(repository, quick=True)
    assert set(years(memory).values()) == {TODAY}
