import pytest

from tests.readers.files import read, texts


def test_srt():
    srt = (
        "1\n00:00:01,500 --> 00:00:03,000\n<i>Hello</i>\nthere\n\n"
        "2\n01:02:03,000 --> 01:02:04,000\n42"
    )
    assert [(b.text, b.offset, b.lines) for b in read("a.srt", srt).blocks] == [
        ("Hello\nthere", 1.5, (3, 4)),
        ("42", 3723.0, (8, 8)),
    ]


def test_vtt():
    vtt = (
        "WEBVTT\n\nintro\n00:01.000 --> 00:02.000 align:start\n<v Ada>Q&amp;A</v>\n\nNOTE skip\n\n"
        "next\n00:02.000 --> 00:03.000\nBye\n"
    )
    source = read("a.vtt", vtt)
    assert [(b.text, b.speaker) for b in source.blocks] == [("Q&A", "Ada"), ("Bye", None)]
    assert source.people == ("Ada",)


def test_scrolling_captions_say_each_line_once():
    vtt = (
        "WEBVTT\n\n00:01.000 --> 00:02.000\n \nwe<00:00:01.500><c> ship</c>\n\n"
        "00:02.000 --> 00:02.010\nwe ship\n \n\n00:02.010 --> 00:03.000\nwe ship\non Friday\n"
    )
    assert texts(read("a.vtt", vtt)) == ["we ship", "on Friday"]


def srt(*cues):
    timed = (
        f"{n}\n00:00:{n:02},000 --> 00:00:{n + 1:02},000\n{text}" for n, text in enumerate(cues, 1)
    )
    return texts(read("a.srt", "\n\n".join(timed)))


def test_scrolling_without_word_timings():
    assert srt("a", "a", "a\nb", "b", "b\nc") == ["a", "b", "c"]
    assert srt("a\nb\nc", "b\nc\nd", "c\nd\ne") == ["a\nb\nc", "d", "e"]


def test_what_is_really_said_twice_stays():
    assert srt("No.", "No.", "No.") == ["No.", "No.", "No."]


@pytest.mark.parametrize(
    "said", ["10:30 -> 11:00 lunch", "10:30 --> 11:00", "Plan:\n9:00:00 -> 9:30:00 tea"]
)
def test_times_that_are_said_are_no_timing(said):
    assert srt(said, "Bye") == [said, "Bye"]


def test_each_voice_in_a_cue_keeps_its_words():
    vtt = "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ada>Ready?\nNow?</v> <v.loud Bob>Yes</v>\n(door)"
    assert [(b.speaker, b.text, b.lines) for b in read("a.vtt", vtt).blocks] == [
        ("Ada", "Ready?\nNow?", (4, 5)),
        ("Bob", "Yes", (5, 5)),
        (None, "(door)", (6, 6)),
    ]
