"""Speech to text on this machine: Whisper, which hears only what a voice detector lets through."""

import os
import threading
from dataclasses import dataclass
from functools import lru_cache
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sennit.core.errors import ModelError
from sennit.models.hub import open_repo, silence_hub_telemetry

SAMPLE_RATE = 16_000
WINDOW = 30 * SAMPLE_RATE
"""What Whisper hears at once."""
_PACKAGES = ("av", "opencc", "silero_vad", "torch", "transformers")
_PADDING_MS = 200
_SURE_PAUSE = SAMPLE_RATE // 2
_MAX_TOKENS = 440
_TRADITIONAL = frozenset({"zh-hant", "zh-tw", "zh-hk"})

Samples = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Heard:
    segments: list[tuple[float, str]]
    """Each one's start, in seconds into the window, and its text."""
    samples: int
    """How much of the window is dealt with. The rest begins a phrase that the window cuts off."""


@lru_cache(maxsize=1)
def is_installed() -> bool:
    return all(map(find_spec, _PACKAGES))


@lru_cache(maxsize=1)
def open_listener(name: str, language: str | None) -> "Listener":
    return Listener(name, language)


class Listener:
    def __init__(self, name: str, language: str | None) -> None:
        self._name, self._language = name, language and language.lower()
        self._whisper: tuple[Any, Any] | None = None
        self._lock = threading.Lock()

    def hear(self, window: Samples) -> Heard:
        """Given silence, noise or music, Whisper makes words up. So it is given none."""
        spans = _voiced(window)
        end = len(window)
        if spans and end == WINDOW and end - spans[-1][1] < _SURE_PAUSE:
            # Stop in the last pause, unless that would leave most of the window to do again.
            late = spans[-1][0] > (WINDOW // 3 if spans[:-1] else _SURE_PAUSE)
            end = spans.pop()[0] if late else end
        if not spans:
            return Heard([], end)
        speech = np.concatenate([window[start:stop] for start, stop in spans])
        with self._lock:
            segments = self._transcribe(speech)
        return Heard([(_in_window(at, spans), text) for at, text in segments if text], end)

    def _transcribe(self, speech: Samples) -> list[tuple[float, str]]:
        processor, model = self._whisper = self._whisper or _load(self._name)
        heard = processor(
            speech, sampling_rate=SAMPLE_RATE, return_tensors="pt", return_attention_mask=True
        ).to(model.device)
        options = {}
        if getattr(model.generation_config, "is_multilingual", False):
            code = self._language and self._language.partition("-")[0]
            if code and f"<|{code}|>" not in model.generation_config.lang_to_id:
                raise ModelError(
                    f"{self._name} has no language {code!r}. Set speech.language as in `en`."
                )
            options = {"task": "transcribe", "language": code}
        made = model.generate(
            **heard,
            **options,
            return_timestamps=True,
            return_segments=True,
            max_new_tokens=_MAX_TOKENS,
            # Whisper's own cure for a phrase that repeats without end: try again, less strictly.
            compression_ratio_threshold=1.35,
            logprob_threshold=-1.0,
            temperature=(0.0, 0.4, 0.8),
        )
        return [
            (
                float(s["start"]),
                self._in_one_script(
                    processor.decode(s["tokens"], skip_special_tokens=True)
                ).strip(),
            )
            for s in made["segments"][0]
        ]

    def _in_one_script(self, text: str) -> str:
        """Whisper changes between simplified and traditional characters at random."""
        has_kana = any("\u3040" <= letter <= "\u30ff" for letter in text)
        if text.isascii() or has_kana or not (self._language or "zh").startswith("zh"):
            return text
        return str(_converter("s2t" if self._language in _TRADITIONAL else "t2s").convert(text))


def _voiced(window: Samples) -> list[tuple[int, int]]:
    library, detector = _detector()
    found = library.get_speech_timestamps_sequence(window, detector, speech_pad_ms=_PADDING_MS)
    return [(span["start"], span["end"]) for span in found]


def _in_window(seconds: float, spans: list[tuple[int, int]]) -> float:
    """Where a moment of the joined spans lies in their window. One at a seam opens the next."""
    left = seconds * SAMPLE_RATE
    for start, stop in spans[:-1]:
        if left < stop - start - _SURE_PAUSE:
            return (start + max(left, 0)) / SAMPLE_RATE
        left -= stop - start
    return min(spans[-1][0] + max(left, 0), spans[-1][1]) / SAMPLE_RATE


@lru_cache(maxsize=1)
def _detector() -> tuple[Any, Any]:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime
    import torch

    onnxruntime.disable_telemetry_events()
    threads = torch.get_num_threads()
    import silero_vad

    torch.set_num_threads(threads)  # The import leaves the whole process with one.
    return silero_vad, silero_vad.load_silero_vad(sequence=True)


@lru_cache(maxsize=2)
def _converter(direction: str) -> Any:
    import opencc

    return opencc.OpenCC(direction)


def _load(name: str) -> tuple[Any, Any]:
    repo = open_repo(name)
    for file in sorted(repo.files):
        if file.endswith((".json", ".txt", ".safetensors")) and "fp32" not in file:
            repo.fetch(file)
    silence_hub_telemetry()
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        processor = transformers.WhisperProcessor.from_pretrained(repo.folder)
        model = transformers.WhisperForConditionalGeneration.from_pretrained(
            repo.folder, dtype=torch.float32
        )
    except Exception as error:  # A model of another kind fails in its own way.
        cause = str(error).partition("\n")[0][:200]
        raise ModelError(f"Cannot load {name} ({cause}). Set speech.model to a Whisper.") from error
    return processor, model.to("cuda" if torch.cuda.is_available() else "cpu")
