import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from sennit.core.errors import UnreadableError
from tests.readers.files import make_docx, make_zip, read, saved, texts


def archive(xml):
    return make_zip({"word/document.xml": xml})


def test_a_document():
    source = read("a.DOCX", make_docx())
    assert [(b.kind, b.text) for b in source.blocks] == [
        ("heading", "Release plan"),
        ("heading", "Signing"),
        ("paragraph", "证书每年五月过期。"),
        ("list", "- Renew early"),
        ("table", "Tool: match; Use: certificates"),
    ]
    assert (source.title, source.blocks[-1].headings[1:]) == ("Release plan", ("Signing",))


def test_tracked_changes_are_accepted():
    changed = parse_xml(
        f"<w:p {nsdecls('w')}><w:del><w:r><w:delText>May</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>June</w:t></w:r></w:ins></w:p>"
    )
    data = make_docx(lambda document: document.element.body.append(changed))
    assert texts(read("a.docx", data))[-1] == "June"


def test_an_archive_bomb_is_refused():
    with pytest.raises(UnreadableError, match="unpacks"):
        read("a.docx", archive(" " * 5_000_000), max_bytes=100_000)


def test_an_entity_reads_no_file(tmp_path):
    (other := tmp_path / "other.txt").write_text("private")
    xml = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{other.as_uri()}">]><d><p><t>a&e;</t></p></d>'
    assert texts(read("a.docx", archive(xml))) == ["a"]


def word(body, **parts):
    files = {"document": f"<w:body>{body}</w:body>", **parts}
    wrapped = {f"word/{n}.xml": f"<w:x {nsdecls('w', 'm')}>{xml}</w:x>" for n, xml in files.items()}
    return read("a.docx", make_zip(wrapped))


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def para(text, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{run(text)}</w:p>"


def table(rows, *merges, style=None):
    document = docx.Document()
    grid = document.add_table(len(rows), len(rows[0]), style)
    for (top, left), (bottom, right) in merges:
        grid.cell(top, left).merge(grid.cell(bottom, right))
    for number, row in enumerate(rows):
        for column, text in enumerate(row):
            if text:
                grid.cell(number, column).text = text
    return texts(read("a.docx", saved(document)))


def test_merged_cells_and_two_header_rows():
    rows = [("Hall", "Fee", ""), ("", "Adult", "Child"), ("East", "5", "2"), ("", "", "1")]
    assert table(rows, ((0, 0), (1, 0)), ((0, 1), (0, 2)), ((2, 0), (3, 0))) == [
        "Hall: East; Fee Adult: 5; Fee Child: 2",
        "Hall: East; Fee Child: 1",
    ]


def test_a_first_row_is_a_header_only_on_evidence():
    birds = [("Vogel", "Nest"), ("Amsel", "Hecke"), ("Meise", "Kasten")]
    assert table(birds)[0] == "Vogel; Nest"
    assert table(birds, style="Light Grid")[0] == "Vogel: Amsel; Nest: Hecke"
    assert table([("Tea", "3"), ("Cake", "4")], style="Light Grid") == ["Tea; 3", "Cake; 4"]
    assert table([("Model", "Tern"), ("Built", "2019"), ("Hull", "oak")])[0] == "Model; Tern"


def test_grouped_rows_have_a_header_whatever_its_words():
    rows = [("Beet", "Sorte", "Pate"), ("Nord", "Lauch", "Ines"), ("", "Kohl", "Tom")]
    assert table(rows, ((1, 0), (2, 0)))[-1] == "Beet: Nord; Sorte: Kohl; Pate: Tom"


def test_a_row_that_starts_late_keeps_its_columns_and_a_deleted_row_is_gone():
    def row(properties, *cells):
        inner = "".join(f"<w:tc>{para(text)}</w:tc>" for text in cells)
        return f"<w:tr><w:trPr>{properties}</w:trPr>{inner}</w:tr>"

    rows = row("<w:tblHeader/>", "A", "B", "C") + row("<w:del/>", "1", "2", "3")
    late = row('<w:gridBefore w:val="1"/>', "x", "y")
    assert texts(word(f"<w:tbl>{rows}{late}</w:tbl>")) == ["A; B; C", "B: x; C: y"]


UP, DOWN = (f'<w:vertAlign w:val="{way}script"/>' for way in ("super", "sub"))


def test_scripts_symbols_and_notes():
    mark = f'<w:r><w:rPr>{UP}</w:rPr><w:footnoteReference w:id="7"/></w:r>'
    micro = '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>'
    pieces = (
        run("10") + run("1", UP) + run("2", '<w:rStyle w:val="Up"/>') + run(" CO") + run("2", DOWN)
    )
    source = word(
        f"<w:p>{pieces}{run(', 5 ')}{micro}{run('g at 40')}{mark}</w:p>",
        styles=f'<w:style w:styleId="Up"><w:rPr>{UP}</w:rPr></w:style>',
        footnotes=f'<w:footnote w:id="7">{para("In euros.")}</w:footnote>',
    )
    assert texts(source) == ["10^12 CO₂, 5 μg at 40[^1]", "[^1]: In euros."]


def math(tag, **parts):
    inner = (text if "<" in text else f"<m:r><m:t>{text}</m:t></m:r>" for text in parts.values())
    named = "".join(f"<m:{n}>{x}</m:{n}>" for n, x in zip(parts, inner, strict=True))
    return f"<m:{tag}>{named}</m:{tag}>"


@pytest.mark.parametrize(
    ("equation", "text"),
    [
        (math("f", num="1", den="2"), "2 1/2"),
        (math("f", num="a+b", den="2c"), "2(a+b)/(2c)"),
        (math("rad", deg="", e=math("sSup", e="x", sup="n-1")), "2√(x^(n-1))"),
        (math("nary", naryPr='<m:chr m:val="∑"/>', sub="i=1", sup="n", e="i"), "2∑_(i=1)^n i"),
        (math("sSup", e=math("d", e="x+1"), sup="3"), "2(x+1)^3"),
    ],
)
def test_equations(equation, text):
    assert word(f"<w:p>{run('2')}<m:oMath>{equation}</m:oMath></w:p>").text == text


def test_automatic_numbers():
    def level(depth, form, pattern):
        values = {"start": 1, "numFmt": form, "lvlText": pattern}
        inner = "".join(f'<w:{name} w:val="{value}"/>' for name, value in values.items())
        return f'<w:lvl w:ilvl="{depth}">{inner}</w:lvl>'

    def item(list_id, depth):
        return para(
            "x", f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>'
        )

    levels = (
        level(0, "chineseCounting", "第%1条")
        + level(1, "lowerLetter", "(%2)")
        + level(2, "upperRoman", "%2.%3")
    )
    shared = '<w:abstractNumId w:val="0"/>'
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="11"/></w:lvlOverride>'
    numbering = (
        f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
        f'<w:num w:numId="1">{shared}</w:num><w:num w:numId="2">{shared}{restart}</w:num>'
    )
    items = [(1, 0), (1, 1), (1, 1), (1, 2), (0, 0), (1, 0), (1, 1), (2, 0), (2, 0)]
    source = word("".join(item(*each) for each in items), numbering=numbering)
    assert [text[:-2] for text in texts(source)] == [
        "第一条", "(a)", "(b)", "b.I", "", "第二条", "(a)", "第十一条", "第十二条",
    ]  # fmt: skip


def test_an_outline_level_makes_a_heading():
    styles = (
        '<w:style w:styleId="A"><w:pPr><w:outlineLvl w:val="0"/></w:pPr></w:style>'
        '<w:style w:styleId="B"><w:basedOn w:val="A"/></w:style>'
    )
    body = para("Garden", '<w:pStyle w:val="B"/>') + para("Shed", '<w:outlineLvl w:val="1"/>')
    last = word(body + para("Oil it.", '<w:outlineLvl w:val="9"/>'), styles=styles).blocks[-1]
    assert (last.kind, last.headings) == ("paragraph", ("Garden", "Shed"))
