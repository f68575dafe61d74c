"""The models here know three colours, and nothing else."""

import base64
import string
import zlib
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from sennit import Sennit
from sennit.nodes.retrieve.pictures import UNRELATED
from tests.models.hosted_homes import opened, server  # noqa: F401

COLOURS = ("red", "lime", "blue")
NOTES = {"paint.md": "The hull needs paint before the winter.", "crew.md": "Ada steers."}
HOSTED = ("cohere:embed-v4.0", "voyage:voyage-multimodal-3")


def paint(folder, **colours):
    for name, colour in colours.items():
        Image.new("RGB", (1600, 40), colour).save(folder / f"{name}.png")
    return folder


def of_text(text):
    """As in CLIP, all is somewhat like all else."""
    named = [float(colour in text.split()) for colour in COLOURS]
    noise = np.random.default_rng(zlib.crc32(text.encode())).uniform(-0.1, 0.1, 3)
    return [*(named + noise), 2.0]


def of_picture(image):
    return [*(np.asarray(image).mean(axis=(0, 1)) / 255), 2.0]


@pytest.fixture
def shown(server):  # noqa: F811
    """The pictures that the server was sent."""
    images, answer = [], server.answer

    def embed(value):
        if not value.startswith("data:image/jpeg;base64,"):
            return of_text(value)
        images.append(Image.open(BytesIO(base64.b64decode(value.partition(",")[2]))))
        return of_picture(images[-1])

    def multimodal(request):
        body = request.body
        if server.down:
            return answer(request)
        if request.path == "/v2/embed":
            assert (body["input_type"] == "image") == ("images" in body)
            rows = [embed(value) for value in body.get("images") or body["texts"]]
            meta = {"billed_units": {"image_tokens" if "images" in body else "input_tokens": 100}}
            return 200, {"id": "e", "embeddings": {"float": rows}, "meta": meta}, None
        assert request.path == "/v1/multimodalembeddings"
        parts = [each["content"][0] for each in body["inputs"]]
        data = [{"embedding": embed(part[part["type"]])} for part in parts]
        usage = {"text_tokens": 0, "image_pixels": 0, "video_pixels": 0, "total_tokens": 100}
        return 200, {"data": data, "usage": usage}, None

    server.answer = multimodal
    return images


def first(memory, query, **options):
    return memory.search(query, **options).hits[0].source


@pytest.mark.parametrize("model", HOSTED)
def test_a_picture_is_found_by_what_it_shows(opened, shown, folder, model):  # noqa: F811
    notes = paint(folder(NOTES), one="red", two="blue")
    (notes / "cut.png").write_bytes((notes / "one.png").read_bytes()[:60])
    memory = opened(picture_embedder=model)
    report = memory.index(notes)
    assert [(s.source, s.reason[:7]) for s in report.skipped] == [("notes/cut.png", "damaged")]
    assert ([image.width for image in shown], report.spending.input_tokens) == ([768, 768], 200)
    result = memory.search("a blue thing")
    assert (result.found, result.hits[0].media) == (True, str(notes / "two.png"))
    assert first(memory, "a red thing", fusion="rrf", profile="fast") == "notes/one.png"
    assert first(memory, "who steers") == "notes/crew.md"


def test_each_picture_is_paid_for_once_and_leaves_with_its_file(opened, shown, folder, tmp_path):  # noqa: F811
    notes = paint(folder(NOTES), one="red", two="blue")
    opened().index(notes, quick=True)
    memory = opened(picture_embedder=HOSTED[0])
    assert memory.estimate(notes).charges[0].count == 2
    memory.index(notes)
    (notes / "sub").mkdir()
    (notes / "one.png").rename(notes / "sub" / "moved.png")
    memory.index(paint(notes, copy="red", two="lime"))
    memory.rebuild()
    assert len(shown) == 3
    assert first(memory, "a lime thing") == "notes/two.png"
    assert first(memory, "a red thing", filter={"folders": ["notes/sub"]}) == "notes/sub/moved.png"
    memory.add({"id": "theirs", "text": "Elsewhere."}, group="other")
    assert [hit.source for hit in memory.search("a red thing", group="other").hits] in (
        [],
        ["theirs"],
    )
    memory.forget("notes/two.png")
    assert memory.export(tmp_path / "all.jsonl")["pictures"] == 2


def test_a_provider_that_is_down_costs_only_the_pictures(opened, server, shown, folder):  # noqa: F811
    memory, notes = opened(picture_embedder=HOSTED[0]), paint(folder(NOTES), one="red", two="blue")
    server.down = {"cohere": 503}
    [warning] = memory.index(notes).warnings
    assert "pictures wait" in warning
    server.down = {}
    memory.index(notes)
    assert len(shown) == 2
    server.down = {"cohere": 503}
    result = memory.search("who steers")
    assert result.hits[0].source == "notes/crew.md"
    assert "without pictures" in result.warnings[0]


def test_a_pinned_group_sends_no_picture_abroad(opened, shown, folder):  # noqa: F811
    regions = {"here": {"embedder": "sentence-transformers/all-MiniLM-L6-v2"}}
    groups = {"default": {"region": "here"}}
    memory = opened(picture_embedder=HOSTED[0], regions=regions, groups=groups)
    assert "pinned" in memory.index(paint(folder({}), one="red")).warnings[0]
    assert shown == []


def tiny_clip(path, texts):
    """Random weights, but for the two projections, which are solved for."""
    import torch
    import transformers as hf

    torch.manual_seed(0)
    letters = [letter + end for letter in string.printable[:94] for end in ("", "</w>")]
    vocab = {token: n for n, token in enumerate([*letters, "<|startoftext|>", "<|endoftext|>"])}
    size = {"hidden_size": 64, "intermediate_size": 64, "num_hidden_layers": 1}
    size |= {"num_attention_heads": 2}
    ends = {"bos_token_id": len(vocab) - 2, "eos_token_id": len(vocab) - 1}
    config = hf.CLIPConfig(
        text_config={**size, **ends, "vocab_size": len(vocab)},
        vision_config={**size, "image_size": 16, "patch_size": 8},
        projection_dim=4,
    )
    model = hf.CLIPModel(config).eval()
    processor = hf.CLIPProcessor(
        hf.CLIPImageProcessor(size={"shortest_edge": 16}, crop_size=16),
        hf.CLIPTokenizer(vocab=vocab, merges=[], model_max_length=77),
    )
    images = [Image.new("RGB", (16, 16), colour) for colour in COLOURS]
    sides = (
        (model.text_model, model.text_projection, {"text": texts, "padding": True}, of_text),
        (model.vision_model, model.visual_projection, {"images": images}, of_picture),
    )
    with torch.no_grad():
        for tower, projection, given, target in sides:
            features = tower(**processor(**given, return_tensors="pt")).pooler_output
            wanted = torch.tensor([target(each) for each in given.get("text", images)]).float()
            projection.weight.copy_((torch.linalg.pinv(features) @ wanted).T)
    model.save_pretrained(path)
    processor.save_pretrained(path)
    return path


@pytest.mark.torch
def test_clip(tmp_path, folder):
    clip = tiny_clip(tmp_path / "clip", [*UNRELATED, "a red thing", "a blue thing", "who steers"])
    notes = paint(folder(NOTES), one="red", two="blue")
    with Sennit(tmp_path / "home", picture_embedder=f"torch:{clip}") as memory:
        assert memory.index(notes).warnings == []
        found = [first(memory, query) for query in ("a red thing", "a blue thing", "who steers")]
        assert found == ["notes/one.png", "notes/two.png", "notes/crew.md"]
        # A query stays text, even if it is the path of a file, or longer than CLIP reads.
        (tmp_path / "not an image.png").write_text("x")
        for query in (str(tmp_path / "not an image.png"), "word " * 300):
            assert set(memory.search(query).warnings) <= {"nothing relevant was found"}
    text_only = "torch:sentence-transformers/all-MiniLM-L6-v2"
    with Sennit(tmp_path / "home", picture_embedder=text_only) as memory:
        assert "Name a CLIP" in memory.index(notes).warnings[0]
