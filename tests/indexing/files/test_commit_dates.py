import os
import subprocess
from datetime import UTC, datetime

import pytest

from sennit.indexing.files import sync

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


def test_what_changed_recently_needs_no_matching_word_and_keeps_to_its_place(memory, repository):
    (repository / "indexer/untracked.py").write_text("def other(): ...\n")
    (repository / "web.py").write_text("def show():\n    return 'the indexer'\n")
    os.utime(repository / "indexer/untracked.py", (1.7e9, 1.7e9))
    memory.index(repository, quick=True)
    for query in ("what changed recently in the indexer", "indexer 最近改了什么"):
        hits = memory.search(query, profile="fast").hits
        assert [hit.time.year for hit in hits[:5]] == [2023, 2022, 2020, 2020, 2020]
    anywhere = memory.search("what was edited lately?", profile="fast")
    assert (anywhere.hits[0].source, anywhere.found) == ("repo/web.py", True)
    assert not memory.search("what changed recently in my diet", profile="fast").found


@pytest.mark.parametrize("newer", ["left", "right"])
def test_the_newer_of_two_equal_matches_comes_first(memory, folder, newer):
    root = folder(
        {f"{side}/io.py": f"def scan():\n    return '{side}'\n" for side in ("left", "right")}
    )
    for side in {"left", "right"} - {newer}:
        os.utime(root / side / "io.py", (1e9, 1e9))
    memory.index(root, quick=True)
    assert memory.search("scan", profile="fast").hits[0].source.endswith(f"{newer}/io.py")


def test_a_shallow_clone_is_dated_by_what_it_has(memory, repository, tmp_path):
    git(tmp_path, "clone", "-q", "--depth=1", repository.as_uri(), "shallow")
    memory.index(tmp_path / "shallow", quick=True)
    assert set(years(memory).values()) == {2022}


def test_without_git_files_keep_their_own_times_until_read_with_it(memory, repository, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")
        patch.setattr(sync, "fingerprint", lambda *_: "as an earlier version read them")
        memory.index(repository, quick=True)
    assert set(years(memory).values()) == {TODAY}
    assert memory.index(repository, quick=True).unchanged == 4
    since = memory.search("scan", filter={"since": "2021-01-01"}, profile="fast").hits
    assert [hit.time.year for hit in since] == [2022]
