from urllib.parse import quote

import pytest

from sennit.core.errors import UnreadableError
from tests.readers.files import make_zip, read


def book(pages, *, nav=(), ncx=(), **others):
    """`pages` are in the spine's order, and the archive and the manifest have them backwards."""
    items = [
        f'<item id="{n}" href="text/{quote(name)}" media-type="application/xhtml+xml"/>'
        for n, name in enumerate(pages)
    ][::-1]
    items += [
        '<item id="nav" href="nav.xhtml" properties="nav" media-type="application/xhtml+xml"/>',
        '<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/>',
        '<item id="css" href="a.css" media-type="text/css"/>',
    ]
    spine = "".join(f'<itemref idref="{n}"/>' for n in ("nav", *range(len(pages))))
    links = "".join(f'<li><a href="text/{to}">{title}</a></li>' for title, to in nav)
    points = "".join(
        f'<navPoint><navLabel><text>{title}</text></navLabel><content src="text/{to}"/></navPoint>'
        for title, to in ncx
    )
    files = {
        "META-INF/container.xml": '<container><rootfile full-path="b/a.opf"/></container>',
        "b/a.opf": "<package><metadata><title>Willow</title><creator>Ada Lin</creator></metadata>"
        f"<manifest>{''.join(items)}</manifest><spine>{spine}</spine></package>",
        "b/nav.xhtml": f'<nav epub:type="toc"><ol>{links}</ol></nav>',
        "b/toc.ncx": f"<ncx><navMap>{points}</navMap></ncx>",
        "b/a.css": "span.up { vertical-align: super }",
    }
    head = '<?xml version="1.0" encoding="utf-8"?><html><head><title/><script src="a.js"/></head>'
    files |= {
        f"b/text/{name}": f"{head}<body>{pages[name]}</body></html>" for name in reversed(pages)
    }
    return make_zip(files | others)


def cited(data):
    return [(block.label, block.text) for block in read("a.epub", data).blocks]


def test_chapters_come_in_the_order_of_the_spine():
    pages = {
        "front.xhtml": '<section epub:type="frontmatter"><h1>Thanks</h1></section>',
        "z 一.xhtml": '<p>Soak&nbsp;10<span class="up">2</span> rods</p>',
        "z2.xhtml": "<p>overnight.</p>",
        "a.xhtml": "<h1>编织</h1>",
    }
    data = book(pages, nav=[("Soaking", quote("z 一.xhtml")), ("Weaving", "a.xhtml")])
    assert cited(data) == [
        ("Thanks", "Thanks"),
        ("chapter 1", "Soak 10^2 rods"),
        ("chapter 1", "overnight."),
        ("chapter 2", "编织"),
    ]
    source = read("a.epub", data)
    assert (source.title, source.people, source.blocks[2].headings) == (
        "Willow",
        ("Ada Lin",),
        ("Soaking",),
    )


def test_one_page_of_several_chapters_with_numbers_of_their_own():
    page = '<p>Why</p><h2 id="a">One</h2><div id="b"><p>Two</p></div>'
    ncx = [("Preface", "a.html"), ("CHAPTER I. Rods", "a.html#a"), ("Chapter II", "a.html#b")]
    assert cited(book({"a.html": page}, ncx=ncx)) == [
        ("Preface", "Why"),
        ("chapter I", "One"),
        ("chapter II", "Two"),
    ]


def test_with_no_table_of_contents_each_page_is_a_chapter():
    assert cited(book({"a.html": "One", "b.html": "Two"})) == [
        ("chapter 1", "One"),
        ("chapter 2", "Two"),
    ]


def test_only_locked_pages_are_a_reason_to_skip():
    def locked(name):
        lock = f'<encryption><CipherReference URI="{name}"/></encryption>'
        return book({"a.html": "One"}, **{"META-INF/encryption.xml": lock})

    assert cited(locked("b/font.otf")) == [("chapter 1", "One")]
    with pytest.raises(UnreadableError, match="DRM"):
        cited(locked("b/text/a.html"))


def test_pages_count_toward_one_limit():
    with pytest.raises(UnreadableError, match="unpacks"):
        read("a.epub", book({f"{n}.html": "x " * 10_000 for n in range(9)}), max_bytes=100_000)
