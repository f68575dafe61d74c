"""Follow-ups."""

import pytest

from sennit import InputError, Sennit
from sennit.core.types.messages import Message
from sennit.nodes.plan.conversation import completed

NOTES = {
    "kettle": "The Orla kettle boils a litre in three minutes.",
    "kettle-price": "The Orla kettle costs 45 euros.",
    "lamp": "The Vesta lamp has a brass arm and a linen shade.",
    "lamp-price": "The Vesta lamp costs 120 euros.",
    "rug-price": "The Tarn rug costs 300 euros.",
    "car": "I drive a 2019 Corolla.",
    "云盘": "青禾云盘可以同步照片和文档。",
    "云盘价格": "青禾云盘个人版每月十元。",
    "云盘企业": "青禾云盘企业版每月九十元。",
    "邮箱价格": "白鹭邮箱个人版每月五元。",
    "邮箱企业": "白鹭邮箱企业版每月四十元。",
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    with Sennit(tmp_path_factory.mktemp("shop")) as memory:
        memory.add({"id": name, "text": text} for name, text in NOTES.items())
        yield memory


@pytest.mark.parametrize(
    ("asked", "answered", "query", "wanted"),
    [
        ("Tell me about the Vesta lamp", "It has a brass arm.", "what's the price?", "lamp-price"),
        ("Tell me about the Orla kettle", "It is quick.", "what's the price?", "kettle-price"),
        ("What could light my desk?", "Try the Vesta lamp.", "how much is it?", "lamp-price"),
        ("What do you sell?", "1. Orla kettle\n2. Tarn rug", "and the second one?", "rug-price"),
        ("介绍一下青禾云盘", "它可以同步照片。", "多少钱？", "云盘价格"),
        ("白鹭邮箱个人版多少钱？", "每月五元。", "那企业版呢？", "邮箱企业"),
        ("青禾云盘个人版多少钱？", "每月十元。", "那企業版呢？", "云盘企业"),
        ("Tell me about the Vesta lamp", "It has a brass arm.", "What car do I have?", "car"),
        ("Tell me about the Vesta lamp", "It has a brass arm.", "Tarn rug price", "rug-price"),
    ],
)
def test_a_follow_up_is_resolved_and_a_new_topic_is_left_alone(
    shop, asked, answered, query, wanted
):
    result = shop.search(query, conversation=[("user", asked), ("assistant", answered)])
    assert (result.hits[0].source, result.found) == (wanted, True)


@pytest.mark.parametrize(
    ("listed", "query", "wanted"),
    [
        ("Try:\n1. **Alder**\n2. **Birch**\n3. Cedar", "and the second one?", "and Birch?"),
        ("- Alder\n- Birch\n- Cedar", "Is the last one hardy?", "Is Cedar hardy?"),
        ("Three suit you: Alder, Birch and Cedar.", "the first option", "Alder"),
        ("有三种：赤杨、白桦和雪松。", "第二个呢？", "白桦呢？"),
        ("- Alder\n- Birch", "and the third one?", "and the third one?"),
        ("- Alder\n- Birch", "sales in the second quarter", "sales in the second quarter"),
        ("Sure, it is booked.", "Is the first one free?", "Is the first one free?"),
        ("- Alder\n- Birch", "我买的第一部手机是什么？", "我买的第一部手机是什么？"),
        ("Alder.", "tell me more", "tell me more Which trees?"),
    ],
)
def test_what_a_query_points_at_is_spelt_out(listed, query, wanted):
    assert (
        completed(query, [Message("assistant", listed), Message("user", "Which trees?")]) == wanted
    )


def test_a_conversation_must_be_messages(shop):
    with pytest.raises(InputError, match="list of messages"):
        shop.search("price", conversation="about the lamp")
