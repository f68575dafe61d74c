import io
from types import SimpleNamespace

import pytest

from sennit.interfaces.cli import output


@pytest.fixture
def play(monkeypatch):
    """Reports `(seconds, step, done, total)` to a bar."""
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr(output, "time", SimpleNamespace(monotonic=lambda: clock.now))

    def reported(*reports, **options):
        with output.progress_bar(**options) as bar:
            for clock.now, *report in reports:
                bar(*report)

    return reported


def test_the_estimate_leaves_out_the_model_s_loading_and_work_that_was_found_done(play, capsys):
    play((0, "Embedding", 0, 5000), (60, "Embedding", 900, 5000), (70, "Embedding", 1000, 5000))
    assert capsys.readouterr().err.splitlines() == [
        "Embedding 900/5,000",
        "Embedding 1,000/5,000, about 7 min left",
    ]


def test_a_watch_s_turns_count_as_one(play, capsys):
    turns = [(0, 0, 900), (1, 100, 900), (2, 0, 900), (3, 0, 600), (11, 300, 600)]
    play(*((at, "Embedding", done, total) for at, done, total in turns))
    assert capsys.readouterr().err == "Embedding 600/900, about 6 s left\n"


def test_a_terminal_gets_a_bar_and_is_told_once_that_it_can_search(play, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr("sys.stderr", terminal := Terminal())
    monkeypatch.setenv("TERM", "xterm")
    early = [(1, "Reading", 0, 500), (2, "Chunking", 0, 500)]
    play(*early, tell_searchable=True)
    assert "Searchable" not in terminal.getvalue()
    late = [(at, "Embedding", 10 * at, 1000) for at in (3, 10, 20)]
    play(*early, *late, tell_searchable=True)
    assert terminal.getvalue().count("Searchable by keyword") == 1
    assert "200/1,000, about 80 s left" in terminal.getvalue()
