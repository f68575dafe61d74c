import pytest

from tests.readers.files import read, texts

ITEM = (
    "<item><title>Łódź {0}</title><pubDate>Fri, 31 May 2024 03:30:00 GMT</pubDate>"
    "<category>trips</category>"
    "<description>&lt;p&gt;Day &lt;b&gt;{0}&lt;/b&gt;</description></item>"
)


@pytest.mark.parametrize(("name", "encoding"), [("a.xml", "utf-8"), ("a.rss", "windows-1250")])
def test_a_feed_on_one_line(name, encoding):
    items = "".join(map(ITEM.format, range(1, 100)))
    feed = f'<?xml version="1.0" encoding="{encoding}"?>'
    feed += f"<rss><channel><title>Trips</title>{items}</channel></rss>"
    source = read(name, feed.encode(encoding))
    last = source.blocks[-1]
    assert (last.text, last.headings, last.label, last.time.day) == (
        "Day 99",
        ("Łódź 99",),
        "entry 99",
        31,
    )
    assert (source.title, source.tags) == ("Trips", ("trips",))


def test_atom_says_a_summary_once():
    entry = (
        "<title>Rods</title><summary>Soak a &lt; b…</summary><content type='xhtml'>"
        "<div xmlns='http://www.w3.org/1999/xhtml'><p>Soak a &lt; b rods.</p></div></content>"
    )
    feed = f"<feed xmlns='http://www.w3.org/2005/Atom'><entry>{entry}</entry></feed>"
    assert texts(read("a.atom", feed)) == ["Rods", "Soak a < b rods."]


def test_other_xml_on_one_line_is_given_lines():
    parts = "".join(f'<part id="{n}">bolt &#233;</part>' for n in range(500))
    assert '<part id="499">bolt é</part>' in read("a.xml", f"<stock>{parts}</stock>").text.split(
        "\n"
    )


@pytest.mark.parametrize("text", ["<a>\n  <b>one</b>\n</a>", "<a>\n{% if b %}<b>\n</a>"])
def test_xml_with_lines_is_read_as_written_even_if_broken(text):
    assert [(b.text, b.lines) for b in read("a.xml", text).blocks] == [(text, (1, 3))]


@pytest.mark.parametrize("root", ["stock", "rss"])
def test_other_xml_on_one_line_is_read_even_if_broken(root):
    source = read("a.xml", f"<{root}>" + '<part id="7">rope & tar</part>' * 50_000)
    assert source.text.split("\n")[1:] == ['<part id="7">rope & tar</part>'] * 50_000


def test_a_feed_gives_an_entry_whole_and_not_only_its_teaser():
    item = "<description>Lunch</description><c:encoded><![CDATA[<p>Fish &amp; chips]]></c:encoded>"
    feed = f'<rss xmlns:c="urn:c"><channel><item>{item}</item></channel></rss>'
    assert texts(read("a.xml", feed)) == ["Lunch", "Fish & chips"]


def test_a_build_file_stays_code():
    assert read("pom.xml", "<a>\n\n<b>c</b>\n</a>").kind == "code"
