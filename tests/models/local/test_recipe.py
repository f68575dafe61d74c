import json
import shutil

import numpy as np
import pytest

from sennit.models import open_embedder
from sennit.models.hub import open_repo
from sennit.models.local.recipe import known_prefixes, read_recipe
from tests.models.local.samples import FLOAT


@pytest.mark.parametrize(
    ("config", "pooling"),
    [
        ({}, "mean"),
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, "cls"),
        ({"pooling_mode": "max"}, "max"),
        ({"pooling_mode": ["cls", "mean"]}, None),
        ({"pooling_mode": "mean", "include_prompt": False}, "mean"),
    ],
)
def test_pooling_is_read_in_both_formats(tmp_path, config, pooling):
    (tmp_path / "1_Pooling").mkdir()
    (tmp_path / "1_Pooling/config.json").write_text(json.dumps(config))
    assert read_recipe(open_repo(str(tmp_path))).pooling == pooling


def test_a_prompt_heads_every_window(tiny):
    prompted = shutil.copytree(tiny, tiny.with_name("prompted"))
    prompts = {"prompts": {"query": "query: ", "document": "passage: "}}
    (prompted / "config_sentence_transformers.json").write_text(json.dumps(prompts))
    plain, model = open_embedder(str(tiny), FLOAT), open_embedder(str(prompted), FLOAT)
    assert plain.id != model.id
    np.testing.assert_allclose(model.embed_query("cat"), plain.embed_query("query: cat"))
    expected = plain.embed(["passage: " + "cat " * 12])
    np.testing.assert_allclose(model.embed(["cat " * 24]), expected, atol=1e-6)


def test_e5_is_known_by_its_name():
    assert known_prefixes("intfloat/multilingual-e5-base") == ("query: ", "passage: ")
    assert known_prefixes("intfloat/multilingual-e5-large-instruct") == ("", "")
