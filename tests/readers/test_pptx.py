import pptx
import pytest
from lxml import etree
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Cm

from sennit.core.errors import UnreadableError
from tests.readers.files import make_zip, read, saved, texts, unzip

DRAWING = "http://schemas.openxmlformats.org/drawingml/2006/main"
PLACE = (Cm(1), Cm(5), Cm(20), Cm(8))


@pytest.fixture
def deck():
    return pptx.Presentation()


def slide(deck, title):
    added = deck.slides.add_slide(deck.slide_layouts[5])
    added.shapes.title.text = title
    return added


def box(shapes, text, left=1, top=5):
    shape = shapes.add_textbox(Cm(left), Cm(top), Cm(8), Cm(2))
    shape.text = text
    return shape


def test_slides_in_their_shown_order_with_notes_and_alt_text(deck):
    slide(deck, "Costs").notes_slide.notes_text_frame.text = "Pause here."
    shape = box(slide(deck, "Plan").shapes, "")
    shape.element.find("*/{*}cNvPr").set("descr", "A map of the bay")
    order = deck.element.find("{*}sldIdLst")
    order.append(order[0])
    source = read("a.pptx", saved(deck))
    assert [(b.label, b.kind, b.text, b.headings) for b in source.blocks] == [
        ("slide 1", "heading", "Plan", ("Plan",)),
        ("slide 1", "media", "A map of the bay", ("Plan",)),
        ("slide 2", "heading", "Costs", ("Costs",)),
        ("slide 2", "paragraph", "Pause here.", ("Costs",)),
    ]
    assert source.title == "Plan"


def test_a_column_is_read_to_its_end_whatever_was_drawn_first(deck):
    shapes = slide(deck, "T").shapes
    box(shapes, "slow", left=14, top=7)
    box(shapes, "Cons", left=14)
    box(shapes.add_group_shape().shapes, "cheap", top=7)
    box(shapes, "Pros")
    assert texts(read("a.pptx", saved(deck))) == ["T", "Pros", "cheap", "Cons", "slow"]


def test_tables_and_charts(deck):
    table = slide(deck, "T").shapes.add_table(3, 2, *PLACE).table
    for index, text in enumerate(("Vogel", "Nest", "Amsel", "Hecke", "", "Efeu")):
        table.cell(*divmod(index, 2)).text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    data = CategoryChartData(number_format="0%")
    data.categories = ["May", "June"]
    data.add_series("Full", [0.25, 0.5])
    slide(deck, "C").shapes.add_chart(XL_CHART_TYPE.LINE, *PLACE, data)
    assert texts(read("a.pptx", saved(deck))) == [
        "T", "Vogel: Amsel; Nest: Hecke", "Vogel: Amsel; Nest: Efeu",
        "C", "May; Full: 25%", "June; Full: 50%",
    ]  # fmt: skip


def test_numbers_scripts_and_equations(deck):
    shape = box(slide(deck, "T").shapes, "Soak\nCount 10")
    for paragraph in shape.text_frame.paragraphs:
        paragraph.level = 1
        etree.SubElement(paragraph._pPr, f"{{{DRAWING}}}buAutoNum", type="alphaLcParenR")
    power = paragraph.add_run()
    power.text = "5"
    power.font._element.set("baseline", "30000")
    fraction = "<m><oMath><f><num><t>3</t></num><den><t>4</t></den></f></oMath></m>"
    shape.text_frame.add_paragraph()._p.append(etree.fromstring(fraction))
    either = etree.fromstring("<AlternateContent><Choice/><Fallback/></AlternateContent>")
    shape.element.addnext(either)
    either[0].append(shape.element)
    assert texts(read("a.pptx", saved(deck)))[1] == "a) Soak\nb) Count 10^5\n3/4"


def test_a_slide_show_and_the_limit_on_unpacking(deck):
    slide(deck, "Plan")
    files, types = unzip(saved(deck)), "[Content_Types].xml"
    files[types] = files[types].replace(b"presentation.main", b"slideshow.main")
    files["ppt/media/film.mp4"] = bytes(1_000_000)
    assert read("a.ppsx", make_zip(files), max_bytes=500_000).text == "Plan"
    files["ppt/slides/slide1.xml"] += b" " * 1_000_000
    with pytest.raises(UnreadableError, match="unpacks"):
        read("a.ppsx", make_zip(files), max_bytes=500_000)
