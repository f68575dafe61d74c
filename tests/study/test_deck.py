import pytest

from sennit import NotFoundError


@pytest.fixture
def learner(memory, vault):
    memory.index(vault)
    return memory


def test_learning_makes_one_card_and_no_rating(learner):
    assert learner.card("notes/Bayes.md") is None
    for name in ("notes/Bayes.md", "Bayes", "notes/logic.canvas#a"):
        card = learner.learn(name)
        assert (card.state, card.reviews, card.last_review) == ("new", 0, None)
    assert [event.kind for event in learner.events()] == ["queued", "queued"]
    names = ["notes/Bayes.md", "notes/logic.canvas#a"]
    assert [card.name for card in learner.due()] == names
    assert [(c.name, c.standing[:16]) for c in learner.board().cards] == [
        (name, "not reviewed yet") for name in names
    ]
    rated, direct = (learner.review(f"notes/{name}.md", "good") for name in ("Bayes", "Mean"))
    assert (rated.reviews, rated.stability) == (1, direct.stability)
    assert learner.learn("Bayes").due == rated.due
    learner.retract(*(event.id for event in learner.events(kinds="queued")))
    assert learner.due() == []
    with pytest.raises(NotFoundError):
        learner.learn("nothing of the kind")


def test_a_card_says_what_each_rating_would_do(learner):
    intervals = learner.learn("Prior").intervals
    assert intervals["again"] < intervals["hard"] < intervals["good"] < intervals["easy"]
    card = learner.review("Prior", "easy")
    assert (card.due - card.last_review).total_seconds() == intervals["easy"]


def test_upcoming_cards_come_soonest_first(learner):
    learner.review("Mean", "easy")
    learner.review("Median", "again")
    learner.review("Prior", "good", at="2025-01-01")
    assert [(card.concept, card.last_rating) for card in learner.upcoming()] == [
        ("Median", "again"),
        ("Mean", "easy"),
    ]
    assert [card.concept for card in learner.due()] == ["Prior"]


def test_activity_names_the_passage_or_card(learner):
    hit = learner.search("contrapositive", profile="fast").hits[0]
    learner.feedback(hit.id, query="The  Contrapositive", helpful=False)
    learner.feedback("Mean", query="average")
    learner.review("notes/logic.canvas#b", "hard")
    review, whole, vote = learner.activity()
    assert (review.title, review.passage.card.id) == ("Converse", "b")
    assert (whole.title, whole.passage) == ("Mean", None)
    assert vote.passage.id == hit.id
    assert learner.activity(query="the contrapositive ") == [vote]
    assert learner.activity(kinds=["helpful", "unhelpful"], offset=1) == [vote]


def test_a_mistyped_title_is_given_the_nearest(learner):
    with pytest.raises(NotFoundError, match="nearest names are Median"):
        learner.similar("medain")
