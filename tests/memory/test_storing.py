import threading

import pytest
from langchain_core.messages import AIMessage, HumanMessage

from sennit import InputError, Sennit
from sennit.core.ids import blurred
from sennit.indexing import background
from sennit.memory.prompts import Prompt
from tests.inspection import rows
from tests.models.providers import HANG, Providers


def stored(memory, group="ada"):
    return [memory.get(source.source, group=group).text for source in memory.list(group=group)]


def turns(*texts):
    return [(("user", "assistant")[n % 2], text) for n, text in enumerate(texts)]


def test_words_are_kept_as_they_were_said_and_found_at_once(memory):
    said = ["I drive a 2019 Corolla.", "Use items[0]; the matrix is [1, 2]"]
    assert memory.remember(turns(*said), group="ada", thread="t").added == 2
    result = memory.search("Which vehicle is mine?", group="ada")
    assert (result.hits[0].text, result.warnings) == (said[0], [])
    assert stored(memory) == said


@pytest.mark.parametrize(
    ("calls", "kept"),
    [
        pytest.param(["a b", "a b"], "a b", id="retried"),
        pytest.param(["a b", "a c"], "a b c", id="retried with another answer"),
        pytest.param(["a b", "a b c d", "a b c d e f"], "a b c d e f", id="history resent"),
        pytest.param(["a b c d", "a b e d"], "a b c d e d", id="history branches"),
        pytest.param(["a b", "a c", "a c d e"], "a b c d e", id="regenerated, then continued"),
        pytest.param(["a b", "x y", "a b c d", "x y z w"], "a b x y c d z w", id="interleaved"),
        pytest.param(["a b", "a b a c"], "a b a c", id="the same answer to another question"),
        pytest.param(["a b", "c b", "a b"], "a b c b a b", id="said again later"),
    ],
)
def test_nothing_is_stored_twice_and_nothing_new_is_lost(memory, calls, kept):
    for call in calls:
        memory.remember(turns(*call.split()), group="ada", thread="t")
    assert stored(memory) == kept.split()


def test_an_edit_replaces_its_earlier_version(memory):
    for text in ("I live in Bern.", "I live in Berlin."):
        memory.remember([{"role": "user", "content": text, "id": "m1"}], group="ada")
    assert stored(memory) == ["I live in Berlin."]


@pytest.mark.parametrize(("place", "kept"), [(0, "cdefgh"), (2, "abefgh"), (4, "abcdgh")])
def test_a_resent_history_does_not_bring_back_what_was_forgotten(memory, place, kept):
    memory.remember(turns(*"abcdef"), group="ada", thread="t")
    memory.forget(memory.list(group="ada")[place].source, group="ada")
    memory.remember(turns(*"abcdefgh"), group="ada", thread="t")
    assert stored(memory) == list(kept)


def test_tool_results_are_stored_on_request(memory):
    result = {"role": "tool", "content": "21 degrees", "tool_call_id": "1"}
    memory.remember([("user", "Weather?"), result], group="ada")
    memory.remember([("user", "Weather?"), result], group="bo", tool_results=True)
    assert (stored(memory), stored(memory, "bo")) == (["Weather?"], ["Weather?", "21 degrees"])


def test_a_long_write_holds_up_neither_the_turn_nor_the_search(memory):
    with memory._home.ledger.writer_lock():
        assert "once another write" in memory.remember("I keep bees.", group="ada").warnings[0]
        assert stored(memory) == ["I keep bees."]
        assert memory.search("bees", group="ada").hits == []
    memory.add([], group="ada")
    assert memory.search("my hives", group="ada").found
    assert memory.doctor().ok


def test_with_no_group_it_refuses(memory):
    with pytest.raises(InputError, match="whose memory"):
        memory.remember("I keep bees.")


def test_the_next_process_adds_the_vectors_that_the_last_did_not(tmp_path, monkeypatch):
    with monkeypatch.context() as patch, Sennit(tmp_path) as memory:
        patch.setattr(background.Background, "request", lambda *_: None)
        memory.remember("I drive a 2019 Corolla.", group="ada")
    with Sennit(tmp_path) as memory:
        assert memory.search("Which vehicle is mine?", group="ada").found


def test_no_llm_is_waited_for_or_paid_for_small_talk(tmp_path, monkeypatch):
    monkeypatch.setattr(background, "QUIET_SECONDS", threading.TIMEOUT_MAX)
    with Providers() as providers:
        providers.set_keys(monkeypatch)
        providers.script(HANG)
        with Sennit(tmp_path, llm="openai:gpt-4o-mini", base_urls=providers.base_urls) as memory:
            memory.remember(turns("thanks", "You are welcome."), group="ada")
            assert memory.search("thanks", group="ada").hits
        assert providers.requests == []


def test_no_guess_at_a_forgotten_or_unrecorded_message_can_be_confirmed(tmp_path):
    def left_by(pin):
        with Sennit(tmp_path / pin) as memory:
            for text in (f"My PIN is {pin}.", f"No, {pin} it is."):
                memory.remember([{"role": "user", "content": text, "id": "m1"}], group="ada")
            memory.prompts.pass_over("ada", None, [HumanMessage(pin, id="m2")])
            reply = AIMessage(pin, id="r1")
            memory.prompts.note_reply(["ada"], Prompt([HumanMessage(pin)], {}, {}), reply)
            memory.forget("chat", group="ada")
        return sorted(rows(tmp_path / pin)["replies"])

    def look(pin):
        return [blurred(text) for text in (f"My PIN is {pin}.", f"No, {pin} it is.", pin)]

    pins = [f"{number:04}" for number in range(10_000)]
    for text in ("{}", "My PIN is {}.", "A long preamble. " * 40 + "{}"):
        mark = blurred(text.format("4821"))
        assert 40 < sum(blurred(text.format(pin)) == mark for pin in pins[::7]) < 450
    twin = next(pin for pin in pins if pin != "4821" and look(pin) == look("4821"))
    marks = left_by("4821")
    assert (len(marks), marks) == (8, left_by(twin))


def test_new_messages_that_happen_to_fit_a_forgotten_ones_mark_are_stored(memory):
    pins = (f"PIN {number:04}" for number in range(4821, 10_000))
    secret, twin, *_ = (pin for pin in pins if blurred(pin) == blurred("PIN 4821"))
    memory.remember(secret, group="ada")
    memory.forget("chat", group="ada")
    said = ["Hello", "Hi", twin, "Noted", "Bye"]
    memory.remember(turns(*said), group="ada")
    assert stored(memory) == said
