"""Our output against sentence-transformers, and the models that only it can run."""

import numpy as np
import pytest

from sennit.core.config.settings import DEFAULT_MODELS
from sennit.models import open_embedder, open_reranker
from tests.models.local import samples
from tests.models.local.samples import EMBEDDER, FLOAT, INT8, QUERY, RERANKER, TEXTS

pytestmark = pytest.mark.torch


@pytest.mark.parametrize(
    ("name", "prefix"),
    [(EMBEDDER, ""), (samples.MULTILINGUAL_EMBEDDER, ""), ("intfloat/e5-small-v2", "passage: ")],
)
def test_vectors_equal_the_reference(name, prefix):
    from sentence_transformers import SentenceTransformer

    expected = SentenceTransformer(name).encode(TEXTS, prompt=prefix, normalize_embeddings=True)
    np.testing.assert_allclose(open_embedder(name, FLOAT).embed(TEXTS), expected, atol=1e-4)
    assert (open_embedder(name, INT8).embed(TEXTS) * expected).sum(axis=1).min() > 0.985


def test_modern_bert_equals_the_reference_beyond_its_local_window():
    from sentence_transformers import SentenceTransformer

    name, texts = DEFAULT_MODELS.embedder, [*TEXTS, "船停在港口。", " ".join(map(str, range(200)))]
    reference = SentenceTransformer(name, model_kwargs={"dtype": "float32"})
    # Sennit strips a text, and this tokenizer would make a token of the space at its end.
    expected = reference.encode([text.strip() for text in texts], normalize_embeddings=True)
    np.testing.assert_allclose(open_embedder(name, FLOAT).embed(texts), expected, atol=1e-4)
    assert (open_embedder(name, INT8).embed(texts) * expected).sum(axis=1).min() > 0.99


@pytest.mark.parametrize("name", [RERANKER, samples.MULTILINGUAL_RERANKER])
def test_logits_equal_the_reference(name):
    from sentence_transformers import CrossEncoder

    passages = [*TEXTS, TEXTS[0] * 60]
    expected = CrossEncoder(name).predict([(QUERY, passage) for passage in passages]).tolist()
    assert open_reranker(name, FLOAT).score(QUERY, passages) == pytest.approx(expected, abs=1e-3)
    assert open_reranker(name, INT8).score(QUERY, passages) == pytest.approx(expected, abs=0.6)


def test_the_torch_provider_is_interchangeable():
    texts = [*TEXTS, "cat " * 200 + "volcano " * 200, ""]
    ours, theirs = open_embedder(EMBEDDER, FLOAT), open_embedder(f"torch:{EMBEDDER}", FLOAT)
    assert ours.id == theirs.id
    np.testing.assert_allclose(theirs.embed(texts), ours.embed(texts), atol=1e-4)
    expected = open_reranker(RERANKER, FLOAT).score(QUERY, TEXTS)
    scores = open_reranker(f"torch:{RERANKER}", FLOAT).score(QUERY, TEXTS)
    assert scores == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    ("architecture", "pooling"),
    [("bert", "cls"), ("bert", "max"), ("bert", "lasttoken"), ("distilbert", "mean")],
)
def test_a_saved_folder_runs_whatever_its_architecture(
    architecture, pooling, tmp_path, monkeypatch
):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import Pooling, Transformer
    from transformers import AutoConfig, AutoModel, AutoTokenizer

    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    AutoModel.from_config(AutoConfig.for_model(architecture, **sizes)).save_pretrained(tmp_path)
    AutoTokenizer.from_pretrained(EMBEDDER).save_pretrained(tmp_path)
    reference = SentenceTransformer(modules=[Transformer(str(tmp_path)), Pooling(16, pooling)])
    reference.save(str(tmp_path / "saved"), create_model_card=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    vectors = open_embedder(str(tmp_path / "saved"), FLOAT).embed(TEXTS)
    expected = reference.encode(TEXTS, normalize_embeddings=True)
    np.testing.assert_allclose(vectors, expected, atol=1e-4)
    assert (tmp_path / "cache/sennit/onnx").exists() == (architecture == "bert")
