"""Error rate and speed of transcription, on made-up lecture sentences said by synthetic voices.

python -m benchmarks.speech [MODEL...]

It needs `sennit[speech]`, `pip install piper-tts` for English, and eSpeak NG for Mandarin.
"""

import argparse
import re
import subprocess
import tempfile
import time
import wave
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from sennit import Sennit
from sennit.models.hub import silence_hub_telemetry

VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
ENGLISH = """Today we look at how a signal is broken into simple waves. The transform tells us how
much of each frequency is present. A sharp edge needs many high frequencies, while a smooth curve
needs only a few. If you sample too slowly, fast waves are mistaken for slow ones, and nothing can
repair that afterwards. For homework, record a kitchen fan and plot its spectrum. The exam covers
filters and noise, and you may bring a calculator. Office hours have moved to Thursday afternoon in
the library."""
CHINESE = """今天我们学习如何把信号分解成简单的波形。这个方法告诉我们每种频率有多少。如果采样太慢，
结果就会出现错误。请大家回去以后完成作业。考试的时候可以带计算器。"""


def speak(folder):
    silence_hub_telemetry()
    from huggingface_hub import hf_hub_download
    from piper import PiperVoice

    hf_hub_download("rhasspy/piper-voices", f"{VOICE}.json")
    voice = PiperVoice.load(hf_hub_download("rhasspy/piper-voices", VOICE))
    with wave.open(str(folder / "en.wav"), "wb") as file:
        voice.synthesize_wav(" ".join(ENGLISH.split()), file)
    mandarin = ["espeak-ng", "-v", "cmn-latn-pinyin", "-w", folder / "zh.wav", CHINESE]
    subprocess.run(mandarin, check=True)


def units(text):
    """Words, and each Chinese character."""
    return re.findall(r"[a-z0-9']+|\w", text.lower())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    sizes = [f"openai/whisper-{size}" for size in ("tiny", "base", "small")]
    parser.add_argument("models", nargs="*", default=sizes)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        speak(folder)
        for number, model in enumerate(parser.parse_args().models):
            with Sennit(folder / str(number), speech={"model": model}) as memory:
                memory.index(Path(__file__).parents[1] / "tests/indexing/media/speech.opus")
                for name, said in (("en.wav", ENGLISH), ("zh.wav", CHINESE)):
                    measure(memory, folder / name, said)


def measure(memory, path, said):
    clocks = []

    def progress(step, done, total):
        if step == "Transcribing":
            clocks.append((time.perf_counter(), time.process_time(), total))

    memory.index(path, progress=progress)
    heard = memory.get(f"{path.parent.name}/{path.name}").text
    wall, cpu = (clocks[-1][n] - clocks[0][n] for n in (0, 1))
    errors, length = Levenshtein.distance(units(said), units(heard)), clocks[-1][2]
    print(
        f"{memory.settings.speech.model} {path.stem}: {errors} errors in {len(units(said))}; "
        f"{length} s of speech took {wall:.1f} s, {cpu:.1f} s of CPU\n  {' '.join(heard.split())}"
    )


if __name__ == "__main__":
    main()
