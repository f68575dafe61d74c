"""The docs' examples run, and their links lead somewhere."""

import ast
import asyncio
import inspect
import re
import shlex
import shutil

import pytest

from sennit import Sennit
from tests.conftest import EXAMPLES

ROOT = EXAMPLES.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples_in(page, language="python"):
    text = page.read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def commands_in(page):
    lines = "".join(examples_in(page, "sh")).replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("sennit ")]


@pytest.mark.parametrize("page", [p for p in PAGES if commands_in(p)], ids=lambda page: page.name)
def test_shell_examples_name_real_commands_and_flags(page, run, tmp_path):
    for words in commands_in(page):
        # With --help, a command parses its flags and does nothing.
        assert run(*words, "--help", home=tmp_path).exit_code == 0, words


def test_the_examples_of_eval_run(run, folder, tmp_path, monkeypatch):
    files = {
        "corpus.jsonl": '{"_id": "jam", "text": "The jam is in the cellar."}',
        "queries.jsonl": '{"_id": "q", "text": "where is the jam?"}',
        "qrels/test.tsv": "q\tjam\t1",
    }
    folder(files, "examples/eval")
    monkeypatch.chdir(tmp_path)
    page = ROOT / "docs/evaluation.md"
    commands = [words for words in commands_in(page) if words[:2] == ["eval", "examples/eval"]]
    quoted = re.findall(r"`([a-z_.]+=[^`]+)`", page.read_text(encoding="utf-8"))
    assert commands
    for words in [*commands, *([*commands[0], "--config", f"x:{pair}"] for pair in quoted)]:
        done = run(*words, home=tmp_path / "home")
        assert done.exit_code == 0, done.output
        assert "recall@" in done.output


@pytest.mark.parametrize("page", [p for p in PAGES if examples_in(p)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SENNIT_HOME", str(tmp_path / ".sennit"))
    names = {"__name__": "example"}
    for example in examples_in(page):
        code = compile(example, str(page), "exec", flags=ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        if inspect.iscoroutine(outcome := eval(code, names)):
            asyncio.run(outcome)
    for value in names.values():
        if isinstance(value, Sennit):
            value.close()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
