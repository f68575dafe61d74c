import shutil
import threading
from pathlib import Path

import numpy as np
import pytest

from sennit import Sennit
from sennit.core.errors import UnreadableError
from sennit.models.media.speech import SAMPLE_RATE, Listener
from sennit.readers.recording import open_sound

SPEECH = Path(__file__).parent / "speech.opus"
"""Piper's LJSpeech voice says: The ferry leaves the harbor at noon."""
TINY = {"model": "openai/whisper-tiny"}
CODECS = {"wav": "pcm_s16le", "mp3": "mp3", "mp4": "aac", "webm": "libopus", "flac": "flac"}


def decoded(path, start=0):
    with open_sound(path, start, SAMPLE_RATE) as (_, sound):
        return np.concatenate(list(sound))


def record(path, seconds, speech_at=(), noise=0.0):
    import av

    samples = np.random.default_rng(0).normal(0, noise, seconds * SAMPLE_RATE).astype(np.float32)
    for at in speech_at:
        said = decoded(SPEECH)
        samples[int(at * SAMPLE_RATE) :][: len(said)] += said
    path.parent.mkdir(exist_ok=True)
    with av.open(str(path), "w") as container:
        stream = container.add_stream(CODECS[path.suffix[1:]], rate=48_000, layout="stereo")
        frame = av.AudioFrame.from_ndarray(samples[None], format="flt", layout="mono")
        frame.sample_rate, frame.pts = SAMPLE_RATE, 0
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return path


@pytest.fixture
def windows(monkeypatch):
    """The length of each window that is listened to."""
    heard, hear = [], Listener.hear

    def counted(self, window):
        heard.append(len(window) / SAMPLE_RATE)
        return hear(self, window)

    monkeypatch.setattr(Listener, "hear", counted)
    return heard


def test_subtitles_are_used_instead(memory, folder, windows):
    notes = folder({"talk.en.srt": "1\n00:01:10,000 --> 00:01:12,000\nMind the gangway\n"})
    shutil.copy(SPEECH, notes / "talk.opus")
    report = memory.index(notes / "talk.opus")
    hit = memory.search("gangway", profile="fast").hits[0]
    assert (hit.media, hit.offset) == (str(notes / "talk.opus"), 70)
    assert (report.skipped, memory.status().pending, windows) == ([], {}, [])


@pytest.mark.torch
@pytest.mark.parametrize("extension", CODECS)
def test_sound_resumes_where_it_stopped(tmp_path, extension):
    path = record(tmp_path / f"a.{extension}", 12, [8])
    onsets = [np.argmax(abs(decoded(path, at)) > 0.05) / SAMPLE_RATE + at for at in (0, 1, 6.5)]
    expected = 8 + np.argmax(abs(decoded(SPEECH)) > 0.05) / SAMPLE_RATE
    assert onsets == pytest.approx([expected] * 3, abs=0.1)


@pytest.mark.torch
def test_a_playlist_is_no_recording(tmp_path):
    record(tmp_path / "other.wav", 1)
    (tmp_path / "a.mp3").write_text("ffconcat version 1.0\nfile other.wav\n")
    with pytest.raises(UnreadableError, match="not a recording"):
        decoded(tmp_path / "a.mp3")


@pytest.mark.torch
def test_a_recording_is_transcribed_once_and_cited_by_time(tmp_path, windows):
    path = record(tmp_path / "talks" / "one.mp4", 95, [28.5, 91], noise=0.003)
    options = {"speech": TINY, "max_file_bytes": 1000}
    steps = []

    def interrupt(step, done, total):
        if step == "Transcribing":
            steps.append((done, total))
            if len(steps) == 3:
                raise KeyboardInterrupt

    with Sennit(tmp_path / "home", **options) as memory:
        with pytest.raises(KeyboardInterrupt):
            memory.index(path.parent, progress=interrupt)
        assert steps == [(0, 95), (28, 95), (58, 95)]
        assert memory.search("one", profile="fast").hits[0].source == "talks/one.mp4"
        memory.add({"id": "note", "text": "Adding a note does not wait for a recording."})
        assert len(windows) == 2
        memory.index(path.parent)
        assert len(windows) == 4
        hits = [hit for hit in memory.search("ferry at noon").hits if hit.media == str(path)]
        assert sorted(hit.offset for hit in hits) == pytest.approx([28.5, 91], abs=1)
        assert all("leaves the harbor at noon" in hit.text for hit in hits)
        assert "talks/one.mp4 at 1:3" in max(hit.place for hit in hits)

        shutil.copy(path, path.with_name("copy.mp4"))
        path.rename(path.with_name("moved.mp4"))
        memory.index(path.parent)
        memory.export(tmp_path / "all.jsonl")
    for speech in ({"enabled": False}, {"model": str(tmp_path / "no such model")}):
        with Sennit(tmp_path / "home", speech=speech) as memory:
            memory.index(path.parent)
            assert all("noon" in memory.get(f"talks/{n}.mp4").text for n in ("copy", "moved"))
            report = memory.index(path.parent)
    assert "recordings wait" in report.warnings[0]
    assert (tmp_path / "all.jsonl").read_text().count('"table":"transcripts"') == 2
    with Sennit(tmp_path / "home", **options) as memory:
        windows.clear()
        memory.index(path.parent)
        assert windows == []
        memory.forget("talks")
        memory.export(tmp_path / "none.jsonl")
    assert "harbor" not in (tmp_path / "none.jsonl").read_text()


@pytest.mark.torch
def test_a_watch_hears_no_words_in_silence_or_noise_and_reports_damage(tmp_path):
    talks = record(tmp_path / "talks" / "silence.wav", 5).parent
    record(talks / "noise.flac", 5, noise=0.2)
    shutil.copy(SPEECH, talks)
    (talks / "broken.mp3").write_bytes(b"<html>Not found</html>")
    skipped, stop = set(), threading.Event()
    with Sennit(tmp_path / "home", speech=TINY) as memory:
        for report in memory.watch(talks, stop=stop):
            skipped.update(report.skipped)
            if not memory.status().pending:
                stop.set()
        assert [memory.get(f"talks/{n}").text for n in ("silence.wav", "noise.flac")] == ["", ""]
        assert "noon" in memory.search("ferry").hits[0].text
        assert [(s.source, s.reason[:7]) for s in skipped] == [("talks/broken.mp3", "damaged")]
        assert memory.index(talks).skipped == list(skipped)
