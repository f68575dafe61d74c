import pytest

from sennit.interfaces.http.display.highlights import spans


@pytest.mark.parametrize(
    ("query", "text", "marked"),
    [
        ("why is the signing slow", "The build is signed slowly, and slow", ["signed", "slow"]),
        ("隐私政策", "用户同意隐私政策之前，政府不得", ["隐私政策"]),
        ("茶", "茉莉花茶", ["茶"]),
        ("cache", "ForecastCache, cached_at", ["Cache", "cached"]),
        ("ForecastCache", "a forecast_cache", ["forecast_cache"]),
        ("cafe 1.4", "🙂 Café in v1.4, not 4", ["Café", "v1.4"]),
        ("c++ 发布", "用C++发布", ["C++发布"]),
        ("(.*", "anything", []),
    ],
)
def test_what_is_marked(query, text, marked):
    assert [text[start:end] for start, end in spans(query, text)] == marked
