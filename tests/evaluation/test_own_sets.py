import json

import pytest

from sennit import InputError, Sennit
from sennit.evaluation.datasets import load_dataset
from sennit.text.terms import is_content, terms
from tests.models.hosted_homes import opened, server  # noqa: F401

FAST = {"fast": {"profile": "fast"}}
NOTES = {
    'the "doctor"\tnote': "The doctor repaired her old bicycle beside the river on Sunday.",
    "physician": "A physician fixed an ancient motorbike near a stream last weekend.",
    "bread": "Our baker sells fresh bread and small cakes every morning downtown.",
    "医生": "医生星期天在河边修理她的旧自行车，然后回家做饭。",
    "大夫": "大夫周末去湖畔维修一辆摩托车，之后返回公寓烹饪。",
    "thanks": "Thanks, will do!",
}


def fill(memory):
    memory.add(({"id": name, "text": text} for name, text in NOTES.items()), group="ada")
    memory.add({"id": "secret", "text": "The surgeon mended a vintage tricycle along the creek."})
    return memory


def test_rule_made_queries_leave_their_passages_words(memory):
    report = fill(memory).evaluate(from_home=True, group="ada", configurations=FAST, ks=[5])
    assert (report.origin, report.configs) == ("rules", ("fast", "keywords", "vectors"))
    assert "rule-made" in report.to_table()
    assert report.mean("fast", "recall@5") > 0.5
    queries = load_dataset(report.folder).queries
    assert {source for query in queries for source in query.gold} == NOTES.keys() - {"thanks"}
    for query in queries:
        (source,) = query.gold
        asked, held = (set(filter(is_content, terms(t))) for t in (query.text, NOTES[source]))
        assert asked & held
        assert len(asked - held) >= 2
        assert not asked & {"surgeon", "vintag", "tricycl", "creek"}, "words of another group"
    with pytest.raises(InputError, match="rule-made"):
        memory.tune(report.folder)


def test_a_saved_set_can_be_edited_and_is_never_written_over(memory, run, tmp_path):
    def measured(*words):
        flags = ["--group", "ada", "--profile", "fast", "-k", "1", "--compare", "--json"]
        return json.loads(run("eval", *words, *flags, home=memory.home).stdout)

    fill(memory)
    folder = tmp_path / "mine"
    first = measured("--from-home", folder)
    assert (first["labels"], first["queries"], len(first["comparisons"])) == ("rules", 5, 10)
    with (folder / "queries.jsonl").open("a") as file:
        file.write('{"_id": "mine", "text": "who mended a tricycle?"}\n')
    with (folder / "qrels/test.tsv").open("a") as file:
        file.write("mine\tsecret\t1\n")
    memory.forget("bread", "医生", group="ada")
    for name in ("set-1", "set-2"):
        assert measured("--from-home", "--size", 1)["folder"].endswith(name)
    again = measured(folder)
    assert (again["queries"], "2 queries" in again["notes"][-1]) == (4, True)
    with pytest.raises(InputError, match="not empty"):
        memory.evaluate(folder, from_home=True)
    with Sennit(tmp_path / "other") as other, pytest.raises(InputError, match="made from"):
        other.evaluate(folder)


def test_feedback_comes_first_and_does_not_answer_itself(memory):
    questions = [f"who repaired bicycle number {n}?" for n in range(10)]
    events = [{"kind": "helpful", "source": "bread", "query": query} for query in questions]
    fill(memory).record(events, group="ada")
    report = memory.evaluate(from_home=True, group="ada", configurations=FAST, ks=[1])
    assert report.origin == "feedback"
    assert [query.text for query in load_dataset(report.folder).queries] == questions
    assert report.mean("fast", "recall@1") == 0


def test_an_llm_writes_the_questions(opened, server):  # noqa: F811
    fill(opened())
    memory = opened(llm="openai:gpt-4o-mini", llm_search=False)
    written = [{"passage": 1, "question": "Who fixed\na trike?"}, {"passage": 9, "question": "?"}]
    server.script({"questions": written})
    report = memory.evaluate(from_home=True, configurations=FAST, ks=[1])
    (query,) = load_dataset(report.folder).queries
    assert (query.text, query.gold) == ("Who fixed a trike?", {"secret": 1})
    assert "model-labelled" in report.to_table()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"from_home": False}, "name a labelled set"),
        ({}, "no text to ask about"),
        ({"labels": "feedback"}, "no query with a helpful source"),
        ({"labels": "guess"}, "unknown labels"),
        ({"size": 0}, "1 to 1,000"),
    ],
)
def test_what_cannot_be_made_is_refused(memory, arguments, message):
    with pytest.raises(InputError, match=message):
        memory.evaluate(**{"from_home": True, **arguments})
    assert not (memory.home / "eval").exists()
