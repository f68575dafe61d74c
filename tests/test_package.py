"""The package does its main job outside the checkout, with only what it declares."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.conftest import EXAMPLES

ROOT = EXAMPLES.parent
UV = (sys.executable, "-m", "uv")

pytestmark = pytest.mark.slow

MOVING_IN = """
import json, pathlib
from sennit import Sennit
from sennit.langchain import SennitStore

text = "Keeps two ferrets and a grey parrot in the garden shed"
pathlib.Path("mem0.json").write_text(json.dumps([{"id": "1", "memory": text, "user_id": "ada"}]))
with Sennit("moved") as memory:
    store = SennitStore(memory)
    store.put(("memories",), "pets", {"text": text})
    memory.index("mem0.json")
    report = memory.evaluate(from_home=True, group="user:ada")
    print(store.search((), query="ferrets")[0].key, report.origin, report.mean("default", "mrr"))
"""


def call(*command, cwd):
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_package_runs_the_main_job(origin, tmp_path):
    if origin == "wheel":
        call(*UV, "build", "--wheel", "--out-dir", tmp_path, ROOT, cwd=tmp_path)
        (package,) = tmp_path.glob("*.whl")
    else:
        package = f"git+{ROOT.as_uri()}"
    venv = tmp_path / "venv"
    call(*UV, "venv", "--python", sys.executable, venv, cwd=tmp_path)
    call(
        *UV,
        "pip",
        "install",
        "--python",
        venv,
        "-c",
        ROOT / "constraints.txt",
        package,
        cwd=tmp_path,
    )
    shutil.copytree(EXAMPLES, tmp_path / "examples")

    found = call(
        venv / "bin/sennit",
        "search",
        "why did we pick Fastlane?",
        "--in",
        "examples",
        "--json",
        cwd=tmp_path,
    )
    result = json.loads(found)
    assert "Fastlane" in result["hits"][0]["text"]
    assert result["context"].startswith("[1] examples/workspace/notes/")
    assert result["warnings"] == []
    assert call(venv / "bin/python", "-c", MOVING_IN, cwd=tmp_path) == "pets rules 1.0\n"
    installed = [path for path in venv.glob("lib/**/*") if path.is_file()]
    assert not any(
        path.parent.name == "torch" and path.parent.parent.name == "site-packages"
        for path in installed
    )
    assert sum(path.stat().st_size for path in installed) < 1e9
    assert any(path.name == "index.html" and "sennit" in path.parts for path in installed)
