from urllib.parse import quote

import pytest

from sennit.indexing.files.vaults import cloud_synced, media_for, vault_url


def test_a_link_names_the_vault_above(tmp_path):
    (tmp_path / "My vault" / ".obsidian").mkdir(parents=True)
    url = vault_url(tmp_path / "My vault" / "sub", "Q&A 中.md")
    assert url == "obsidian://open?vault=My%20vault&file=sub%2FQ%26A%20%E4%B8%AD"


def test_with_no_vault_it_gives_the_path(tmp_path):
    path = quote(str(tmp_path / "a.canvas"), safe="")
    assert vault_url(tmp_path, "a.canvas") == f"obsidian://open?path={path}"
    assert vault_url(tmp_path, "a.pdf") is None


@pytest.mark.parametrize(
    ("folder", "service"),
    [
        ("Dropbox (Work)", "Dropbox"),
        ("Library/CloudStorage/OneDrive-Personal", "OneDrive"),
        ("Library/Mobile Documents/iCloud~md~obsidian", "iCloud Drive"),
        ("code/dropbox-client", None),
    ],
)
def test_synced_folders(tmp_path, folder, service):
    assert cloud_synced(tmp_path / folder / ".sennit") == service


def test_subtitles_find_their_recording(tmp_path):
    (tmp_path / "talk.mp4").touch()
    names = ("talk.srt", "talk.en.vtt", "talk.mp4.srt", "other.srt", "talk.md")
    assert [media_for(tmp_path / name) for name in names] == [*["talk.mp4"] * 3, None, None]
