import pytest

from sennit.text.statements import is_constraint, is_instruction, is_standing, statement_spans


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("Thanks! I drive a Corolla. What oil does it take?", ["I drive a Corolla."]),
        ("I prefer Word, can you help me with that?", ["I prefer Word"]),
        ("where do I live", []),
        ("When I was young, we kept bees.", ["When I was young, we kept bees."]),
        ("I wrote this:\n```\nI = 1\n```", ["I wrote this:"]),
        ("谢谢。我不吃辣，有什么推荐吗？", ["我不吃辣"]),
        ("我住在哪裡", []),
        ("ok, got it", []),
        ("Suggest a snack, I'm allergic to nuts.", ["I'm allergic to nuts."]),
        ("推荐一家餐厅，我对花生过敏", ["我对花生过敏"]),
    ],
)
def test_what_a_turn_tells(text, told):
    assert [text[start:end] for start, end in statement_spans(text)] == told


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("I can't eat nuts.", (True, True, False)),
        ("我對花生過敏。", (True, True, False)),
        ("I really dislike jazz.", (True, False, False)),
        ("Keep your answers short.", (True, False, True)),
        ("請用中文回答。", (True, False, True)),
        ("I can't wait for Friday.", (False, False, False)),
        ("Call me a taxi.", (False, False, False)),
        ("我叫了外卖", (False, False, False)),
        ("I like that idea.", (False, False, False)),
    ],
)
def test_what_holds_until_further_notice(text, kinds):
    assert (is_standing(text), is_constraint(text), is_instruction(text)) == kinds
