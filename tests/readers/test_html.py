import pytest

from tests.readers.files import read, texts

PAGE = """\
<html><head><title>Signing</title><meta charset="gbk"><meta name="date" content="2024-05-31">
<style>p {}</style></head><body><nav>Home</nav>
<h1>证书</h1>
<p>Use <b>ma</b>tch &amp;
<a href="keys.html#top">keys</a>.<script>track()</script></p><!-- a
comment -->Loose text
<ul><li><p>one</p></li>
<li>two</li></ul>
<pre>a
  b</pre>
<table><tr><th>Tool</th><th>Use</th></tr>
<tr><td>gym</td><td>builds</td></tr></table>
<figure><img src="a.png" alt="A key"><figcaption>Ours</figcaption></figure>
<p hidden>secret</p></body></html>"""


def test_a_page():
    source = read("p.HTML", PAGE)
    assert [(b.kind, b.text, b.lines) for b in source.blocks] == [
        ("heading", "证书", (3, 3)),
        ("paragraph", "Use match & keys.", (4, 5)),
        ("paragraph", "Loose text", (6, 6)),
        ("list", "- one\n- two", (7, 8)),
        ("code", "a\n  b", (9, 10)),
        ("table", "Tool: gym; Use: builds", (12, 12)),
        ("media", "A key. Ours", (13, 13)),
    ]
    assert (source.title, source.time.day, source.blocks[1].links) == ("Signing", 31, ("keys",))
    assert (source.blocks[-1].media, source.blocks[-1].headings) == ("a.png", ("证书",))


def test_a_fragment_and_a_layout_table():
    page = "plain<table><tr><td><h2>Head</h2></td><td><p>Body</td></tr></table>"
    assert texts(read("p.html", page)) == ["plain", "Head", "Body"]


def table(*rows):
    return texts(read("p.html", f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"))


def test_merged_cells_count_for_each_of_their_places():
    assert table(
        "<th>Hall<th>Day<th>Seats<th>Fee",
        "<td rowspan=2>East<td>Mon<td><td>5",
        "<td>Tue<td colspan=2>ask",
        "<td colspan=4>Closed in July",
    ) == [
        "Hall: East; Day: Mon; Fee: 5",
        "Hall: East; Day: Tue; Seats: ask; Fee: ask",
        "Closed in July",
    ]


@pytest.mark.parametrize("tag", ["th", "td"])
def test_two_header_rows(tag):
    upper = f"<{tag} rowspan=2>Hall<{tag} colspan=2>Fee"
    assert table(upper, f"<{tag}>Adult<{tag}>Child", "<td>East<td>5<td>2") == [
        "Hall: East; Fee Adult: 5; Fee Child: 2"
    ]


def test_row_headers():
    assert table("<th>Name<td>Kettle", "<th>Watts<td>900", "<th>Litres<td>2") == [
        "Name: Kettle",
        "Watts: 900",
        "Litres: 2",
    ]
    assert table("<td><th>May<th>June", "<th>Rain<td>4<td>9") == ["Rain; May: 4; June: 9"]
    assert table("<td><b>Name</b><td>Kettle", "<td><b>Watts</b><td>900") == [
        "Name; Kettle",
        "Watts; 900",
    ]


def test_a_row_of_totals_is_no_header():
    found = table("<th>Item<th>Cost", "<td>Tea<td>3", "<th>Sum<th>3", "<td>Tip<td>1")
    assert found[-1] == "Item: Tip; Cost: 1"


def test_a_table_within_a_list_keeps_its_labels():
    page = "<ul><li>Fees<table><tr><th>Hall<th>Fee<tr><td>East<td>5</table></ul>"
    assert texts(read("p.html", page)) == ["- Fees\nHall: East; Fee: 5"]


HALF = "<mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><mn>2</mn></mfrac>"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("10<sup>-3</sup> m<sup>2</sup>, e<sup>i<b>x</b>+1</sup>", "10^-3 m^2, e^(ix+1)"),
        ("H<sub>2</sub>O, x<sub>i</sub>y, 2<sup>2<sup>n</sup></sup>", "H₂O, x_i y, 2^(2^n)"),
        ("the 21<sup>st</sup>, Acme<sup>®</sup>", "the 21st, Acme®"),
        ("1<sup>1</sup>&frasl;<sub>2</sub> cups", "1 1/2 cups"),
        ('40<sup><a href="#n3">[3]</a></sup>, 41<a href="#n4"><sup>4</sup></a>', "40[^3], 41[^4]"),
        ('40<a role="doc-noteref" href="n.html">3</a>', "40[^3]"),
        ('10<span style="vertical-align: super">5</span>', "10^5"),
        ('<style>.c2,.up{vertical-align:super}</style>10<span class="x up">5</span>', "10^5"),
        ("<del>40</del><ins>30</ins>", "~~40~~30"),
        (f"<math><mn>3</mn>{HALF}</math>", "3(a+1)/2"),
        ("<math><msqrt><msup><mi>x</mi><mn>2</mn></msup></msqrt></math>", "√(x^2)"),
        (
            f"<span><math><semantics>{HALF}<annotation>tex</annotation></semantics></math></span>"
            '<span aria-hidden="true">2a+1</span>',
            "(a+1)/2",
        ),
        ("<ol start=3><li>c<ol type=a><li>x</ol><li value=9><p>i</ol>", "3. c\na. x\n9. i"),
        ("<ol reversed type=I><li>b<li>a</ol>", "II. b\nI. a"),
    ],
)
def test_notation(markup, text):
    assert read("p.html", f"<div>{markup}</div>").text == text


@pytest.mark.parametrize(
    ("declared", "encoding", "text"),
    [
        ("windows-1250", "cp1250", "Żory"),
        ("windows-1251", "cp1251", "Уфа"),
        ("iso-8859-1", "cp1252", "it’s €2"),
        ("gb2312", "gbk", "朱镕基"),
        ("shift_jis", "cp932", "①髙橋"),
        ("", "utf-8", "Żory"),
    ],
)
def test_the_declared_charset_counts(declared, encoding, text):
    page = f'<meta charset="{declared}">' * bool(declared) + f"<p>{text}</p>"
    assert read("p.html", page.encode(encoding)).text == text
