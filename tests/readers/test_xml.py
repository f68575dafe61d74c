from datetime import UTC, datetime

import pytest

from tests.readers.files import read

RSS = (
    '<?xml version="1.0" encoding="utf-8"?><rss xmlns:c="urn:c"><channel><title>Pier</title>'
    + "<item><title>Łódź {0}</title><pubDate>Fri, 03 May 2024 08:00:00 GMT</pubDate>"
    "<description>teaser</description><c:encoded><![CDATA[<p>Fish &amp; chips</p>]]></c:encoded>"
    "</item>" * 100 + "</channel></rss>"
)
ATOM = (
    '<feed xmlns="http://www.w3.org/2005/Atom"><title>Pier</title><entry><title>Łódź {0}</title>'
    '<updated>2024-05-03T08:00:00Z</updated><content type="xhtml">'
    '<div xmlns="http://www.w3.org/1999/xhtml"><p>Fish &amp; chips</p></div>'
    "</content></entry></feed>"
)


@pytest.mark.parametrize(
    ("name", "content"), [("a.xml", RSS), ("a.atom", ATOM)], ids=["rss", "atom"]
)
def test_a_feed_is_read_by_entry(name, content):
    source = read(name, content)
    body = source.blocks[1]
    assert (source.title, body.text, body.label) == ("Pier", "Fish & chips", "entry 1")
    assert (body.headings, body.time) == (("Łódź {0}",), datetime(2024, 5, 3, 8, tzinfo=UTC))


@pytest.mark.parametrize("root", ["stock", "rss"])
def test_other_xml_on_one_line_is_read_even_if_broken(root):
    source = read("a.xml", f"<{root}>" + '<part id="7">rope & tar</part>' * 50_000)
    assert source.text.split("\n")[1:] == ['<part id="7">rope & tar</part>'] * 50_000


def test_xml_in_lines_is_cited_by_them():
    assert read("pom.xml", "<a>\n\n<b>c</b>\n</a>").blocks[1].lines == (3, 4)
