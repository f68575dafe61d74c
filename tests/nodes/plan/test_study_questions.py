import pytest

from sennit.nodes.plan.study_questions import study_question
from tests.nodes.plans import plan_for


@pytest.mark.parametrize(
    ("query", "kind", "topic"),
    [
        ("where am I struggling in biology", "weak", "biology"),
        ("which cards are due", "due", ""),
        ("what are my worst topics in French", "weak", "French"),
        ("我的错题有哪些", "weak", ""),
        ("有没有到期的卡片", "due", ""),
        ("what's due", "due", ""),
        ("which biology notes did I review today", "log", "biology"),
        ("show my reviews from this week", "log", ""),
        ("which topics do I keep getting wrong", "weak", ""),
        ("what do I have trouble with in Spanish", "weak", "Spanish"),
        ("do I have any flashcards due today", "due", ""),
        ("how many Spanish cards are overdue", "due", "Spanish"),
        ("is anything due for review", "due", ""),
        ("what cards did I go over today", "log", ""),
        ("list the biology cards I reviewed yesterday", "log", "biology"),
        ("what have I been studying lately", "log", ""),
        ("我生物哪些地方总是记不住", "weak", "生物"),
        ("我经常做错哪些题", "weak", ""),
        ("今天有哪些卡片到期了", "due", ""),
        ("今天学了什么", "log", ""),
        ("我昨天复习了哪些生物笔记", "log", "生物"),
        ("what is due tomorrow?", "due", ""),
        ("哪些卡片過期了", "due", ""),
    ],
)
def test_what_is_asked_and_on_which_topic(query, kind, topic):
    ask = study_question(plan_for(query))
    kinds = {"weak": ask.about_weakness, "due": ask.about_due, "log": ask.about_log}
    assert [name for name, asked in kinds.items() if asked] == [kind]
    assert (ask.is_sure, ask.topic_text) == (True, topic)


@pytest.mark.parametrize(
    "query",
    [
        "when is the rent due",
        "what is due to the landlord",
        "what's due on the electricity bill",
        "which invoices are due",
        "when is my credit card due",
        "which credit cards are due this month",
        "what is due diligence",
        "the notes are due on Friday",
        "which pull requests did I review today",
        "which contracts have we reviewed",
        "show my reviews of restaurants",
        "summarise my performance reviews",
        "what did I go over budget on",
        "what do I need to work on the roof",
        "I have trouble with the printer",
        "why is the team struggling with the release",
        "房租什么时候到期",
        "哪些信用卡到期了",
        "合同到期了怎么办",
        "他在大学学了什么",
        "我记不住密码怎么办",
        "我做错了什么",
        "我背了什么包",
    ],
)
def test_an_ordinary_question_is_not_about_studying(query):
    assert study_question(plan_for(query)) is None


@pytest.mark.parametrize(
    "query", ["I am struggling with the printer", "what do I keep forgetting to pack"]
)
def test_trouble_with_something_else_is_no_weakness(query):
    ask = study_question(plan_for(query))
    assert not ask.is_sure
    assert not ask.about_weakness
