"""Asking in one's own words, in either language, on the default models."""

import unicodedata

import pytest

from sennit import Sennit

PAIRS = [
    ("The boiler is serviced every October.", "锅炉什么时候保养？"),
    ("Spare keys are kept with the caretaker.", "备用钥匙放在哪里？"),
    ("会议室的投影仪需要转接头。", "Does the projector need an adapter?"),
    ("报销要在月底前提交发票。", "When are expense receipts due?"),
]
BESIDE = [
    "锅炉房在地下一层。",
    "钥匙扣是去年的纪念品。",
    "The projector was bought in 2019.",
    "Rent is due.",
]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    with Sennit(tmp_path_factory.mktemp("words")) as memory:
        texts = [*(text for text, _ in PAIRS), *BESIDE]
        memory.add(({"id": text, "text": text} for text in texts), group="mixed")
        two = {"car": "The mechanic fixed my car.", "tea": "Green tea grows on the hill."}
        memory.add(({"id": name, "text": text} for name, text in two.items()), group="two")
        forms = {
            "a": "這個軟體的說明書在書架上。",
            "b": "图书馆周末开放。",
            "c": "Le théâtre de Théo.",
        }
        memory.add(({"id": name, "text": text} for name, text in forms.items()), group="forms")
        yield memory


@pytest.mark.parametrize(("text", "query"), PAIRS)
def test_the_right_note_wins_whichever_language_it_is_in(home, text, query):
    result = home.search(query, group="mixed")
    assert (result.hits[0].text, result.found) == (text, True)


def test_a_match_with_no_shared_word_is_found(home):
    result = home.search("automobile repair", group="two")
    assert (result.hits[0].source, result.found) == ("car", True)
    assert "tea" not in result.context
    assert len(result.hits) == 2


def test_an_unrelated_question_gets_no_context_and_no_quote(home):
    result = home.search("What is my blood type?", group="two")
    assert (result.found, result.context, len(result.hits)) == (False, "", 2)
    assert home.ask("What is my blood type?", group="two").citations == []


@pytest.mark.parametrize(
    ("query", "source"),
    [("说明书", "a"), ("圖書館", "b"), (unicodedata.normalize("NFD", "théâtre"), "c")],
)
def test_keywords_match_in_any_form_and_hits_keep_their_own(home, query, source):
    result = home.search(query, group="forms", fusion_weights={"vectors": 0}, profile="fast")
    assert result.trace["hits"][result.hits[0].id]["lists"]["keywords"]["score"] > 0.5
    assert result.hits[0].text == home.get(source, group="forms").text


@pytest.mark.parametrize("speaker", ["user", "Ada"])
@pytest.mark.parametrize(
    ("turn", "reply", "request_", "recalled"),
    [
        (
            "My shelves are finally up, and the hall is painted. I avoid spicy food, even mild "
            "heat. The movers come on Friday. Which screws hold best in plaster?",
            "For dinner out, try a restaurant that locals like. I recommend the Lantern House.",
            "Can you suggest a restaurant for dinner?",
            "Which restaurant did you recommend?",
        ),
        (
            "书架终于装好了，走廊也刷完了。我不吃辣。搬家公司周五来。石膏墙用什么螺丝？",
            "出去吃晚饭可以找本地人常去的餐厅。我推荐灯笼小馆。",
            "推荐一家吃晚饭的餐厅",
            "你之前推荐了哪家餐厅？",
        ),
    ],
)
def test_a_preference_in_a_long_turn_is_found_and_so_is_the_assistants_advice(
    memory, speaker, turn, reply, request_, recalled
):
    said = [
        (speaker, turn),
        ("assistant", reply),
        (speaker, "I had a walk."),
        (speaker, "我去散步了。"),
    ]
    memory.add({"id": str(n), "speaker": who, "text": text} for n, (who, text) in enumerate(said))
    assert turn in [hit.text for hit in memory.search(request_, k=2).hits]
    assert memory.search(recalled).hits[0].text == reply


def test_another_groups_text_does_not_move_a_score(memory):
    def scores():
        return [(h.source, h.score) for h in memory.search("red kite", group="a", cache=False).hits]

    memory.add([{"id": "1", "text": "A red door."}, {"id": "2", "text": "A kite."}], group="a")
    before = scores()
    memory.add(({"id": str(n), "text": f"kite {n}"} for n in range(30)), group="b")
    assert scores() == before


def test_a_home_keeps_its_embedder_and_says_how_to_move(tmp_path):
    with Sennit(tmp_path, preset="english") as memory:
        memory.add({"id": "a", "text": "Quince jam."})
    with Sennit(tmp_path) as memory:
        status = memory.status()
        assert "MiniLM" in status.embedder
        assert "sennit migrate --embedder ibm-granite/" in status.warnings[0]
