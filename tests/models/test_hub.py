import json
import os
import shutil
import subprocess
import sys

import pytest

from sennit.core.errors import ModelError
from sennit.models.hub import fingerprint, open_repo
from tests.models.local.stand_in_hub import refusing_hub

FETCH = """
from sennit.core.errors import ModelError
from sennit.models.hub import open_repo
try:
    print(open_repo("owner/model").fetch("config.json").read_text())
except ModelError as error:
    print(error)
"""


def fetch(cache, status):
    with refusing_hub(status) as (endpoint, asked):
        env = {**os.environ, "HF_HUB_CACHE": str(cache), "HF_ENDPOINT": endpoint, "HF_TOKEN": "x"}
        command = [sys.executable, "-c", FETCH]
        done = subprocess.run(command, env=env, capture_output=True, text=True, check=True)
    assert len(asked) == 1
    return done.stdout


@pytest.mark.parametrize(("status", "cure"), [(404, "Check its name"), (None, "HF_ENDPOINT")])
def test_a_failed_download_names_the_cure_in_one_line(tmp_path, status, cure):
    [line] = fetch(tmp_path, status).splitlines()
    assert line.startswith("Cannot download owner/model")
    assert cure in line


def test_a_half_downloaded_model_fails_without_retries(tmp_path):
    root = tmp_path / "models--owner--model"
    root.mkdir()
    (root / "sennit-files.json").write_text(json.dumps(["abc", ["config.json"]]))
    assert fetch(tmp_path, None).startswith("Cannot download")


def test_files_that_another_program_cached_serve_when_the_hub_is_down(tmp_path):
    root = tmp_path / "models--owner--model"
    for file, text in {"refs/main": "abc", "snapshots/abc/config.json": "cached"}.items():
        (root / file).parent.mkdir(parents=True)
        (root / file).write_text(text)
    assert fetch(tmp_path, None) == "cached\n"


@pytest.mark.parametrize("name", ["./no/such/folder", "../up", "a b", "~nobody-at-all/model", ""])
def test_a_path_that_is_no_folder_is_not_sent_to_the_hub(name):
    with pytest.raises(ModelError, match="No model at"):
        open_repo(name)


def test_a_fingerprint_follows_the_content_and_not_the_place(tmp_path):
    (tmp_path / "a").mkdir()
    (tmp_path / "a/config.json").write_text(json.dumps({"size": 1}))
    shutil.copytree(tmp_path / "a", tmp_path / "b")
    (tmp_path / "b/README.md").write_text("Notes")
    assert fingerprint(tmp_path / "a") == fingerprint(tmp_path / "b")
    (tmp_path / "b/config.json").write_text(json.dumps({"size": 2}))
    assert fingerprint(tmp_path / "a") != fingerprint(tmp_path / "b")
