from itertools import product

import pytest

from sennit import InputError, Sennit
from sennit.core.config.weights import Weights
from sennit.evaluation import tuned_file

TOPICS = list(map(" ".join, product(["amber", "cobalt", "ivory", "teal"], ["ox", "owl", "eel"])))


def test_tuning_from_feedback_mends_a_bad_weight_and_can_be_undone(tmp_path):
    """Each query names a speaker, whose remark is never the one that helped."""
    home = tmp_path / "home"
    home.mkdir()
    tuned_file.save(home, {"speaker": 2.0})
    with Sennit(home, profile="fast", weights={"coverage": 0.21}) as memory:
        memory.add({"id": t, "text": f"The {t} is fed at dawn."} for t in TOPICS)
        memory.add({"id": "remark", "text": "It is fed.", "speaker": "Ada"})
        queries = {t: f"Ada, when is the {t} fed?" for t in TOPICS}
        memory.record({"kind": "helpful", "source": t, "query": q} for t, q in queries.items())

        found = memory.tune(from_feedback=True)

        assert found.before < 0.9, "the feedback leaked in through the behavior store"
        assert found.saved
        assert "coverage" not in found.weights
        assert memory.settings.weights.speaker == found.weights["speaker"][1] < 2
        assert memory.settings.weights.coverage == 0.21
        with Sennit(home) as again:
            assert again.settings.weights.speaker == memory.settings.weights.speaker
        for speaker in (2.0, Weights().speaker):
            assert memory.undo_tuning()
            assert memory.settings.weights.speaker == speaker


def test_tuning_needs_one_source_of_labels_and_enough_of_them(memory):
    with pytest.raises(InputError, match="one of the two"):
        memory.tune()
    with pytest.raises(InputError, match="more feedback"):
        memory.tune(from_feedback=True)
