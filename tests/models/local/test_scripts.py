import pytest

from sennit.models import open_embedder, open_reranker
from tests.models.local.samples import EMBEDDER, INT8, MULTILINGUAL_EMBEDDER, RERANKER

LATIN = ["Why did we pick Fastlane?", "x = parse_v2(y)", "naïve “café” 🙂", "ＡＰＩ", "…", ""]
# Each character of the first is in the English vocabulary.
OTHER = ["中国大学", "我们为什么选择这个方案？", "почему так", "ありがとう", "안녕하세요"]


@pytest.mark.parametrize("model", [open_embedder(EMBEDDER, INT8), open_reranker(RERANKER, INT8)])
def test_an_english_model_reads_only_latin_script(model):
    assert {model.readable_share(text) for text in LATIN} == {1}
    assert {model.readable_share(text) for text in OTHER} == {0}
    assert 0.1 < model.readable_share("我们为什么选择 Fastlane") < 0.4
    assert 0.7 < model.readable_share("what does the word 签名 mean in this note") < 0.95


def test_a_multilingual_model_reads_them_all():
    model = open_embedder(MULTILINGUAL_EMBEDDER, INT8)
    assert {model.readable_share(text) for text in LATIN + OTHER} == {1}
