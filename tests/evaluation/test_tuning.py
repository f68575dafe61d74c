import random

import pytest

from sennit.core.config.weights import Weights
from sennit.core.errors import InputError
from sennit.evaluation import tuned_file
from sennit.evaluation.datasets import Query
from sennit.evaluation.fitting import Scored
from sennit.evaluation.tuning import flat, tune

QUERIES = [Query(str(n), f"query {n}", {"0": 1}) for n in range(120)]
DEFAULTS = flat(Weights().model_dump())


def searcher(telling, *, obeys=True):
    """Two signals of one size, of which `telling` alone knows the relevant source."""

    def search(query, changes, k):
        chance, hits = random.Random(query.id), []
        for source in map(str, range(20)):
            values = {name: chance.random() for name in ("keywords", "use.attention")}
            if telling and source == "0":
                values[telling] = 1.1
            scale = {n: changes.get(n, DEFAULTS[n]) / DEFAULTS[n] if obeys else 1 for n in values}
            hits.append(Scored(source, {n: value * scale[n] for n, value in values.items()}))
        return sorted(hits, key=lambda hit: -sum(hit.signals.values()))[:k]

    return search


def test_finds_the_signal_that_tells():
    found = tune(QUERIES, searcher("use.attention"), Weights())
    assert found.saved
    assert 0 < found.interval[0] < found.after - found.before < found.interval[1]
    assert found.weights["keywords"][1] < DEFAULTS["keywords"]


def test_keeps_nothing_that_is_noise_or_that_real_searches_do_not_confirm():
    assert not tune(QUERIES, searcher(None), Weights()).saved
    assert not tune(QUERIES, searcher("keywords", obeys=False), Weights()).saved
    assert not tune(QUERIES, lambda *_: [], Weights()).saved


def test_leaves_fixed_weights_alone():
    found = tune(QUERIES, searcher("use.attention"), Weights(), fixed=["keywords"])
    assert list(found.weights) == ["use.attention"]


def test_needs_enough_different_queries():
    with pytest.raises(InputError, match="there are 3"):
        tune(QUERIES[:3] * 9, searcher(None), Weights())


def test_undo_goes_back_a_step_at_a_time(tmp_path):
    tuned_file.save(tmp_path, {"keywords": 0.1})
    tuned_file.save(tmp_path, {"use.recency": 0.2})
    assert tuned_file.read(tmp_path) == {"keywords": 0.1, "use.recency": 0.2}
    for left in ({"keywords": 0.1}, {}):
        assert tuned_file.undo(tmp_path)
        assert tuned_file.read(tmp_path) == left
    assert not tuned_file.undo(tmp_path)
