"""A slide's tables, charts and SmartArt."""

from collections.abc import Iterator
from typing import Any

from lxml.etree import _Element as Element

from sennit.core.types.sources import Block
from sennit.readers.pptx.text import text_of
from sennit.readers.shared.decoding import normalize
from sennit.readers.shared.office.xml_parts import number, parse, value
from sennit.readers.shared.tables.cells import Area, Cell, Row, cell, merge
from sennit.readers.shared.tables.rows import row_texts
from sennit.readers.sheets.number_formats import shown


def figure_blocks(shape: Any) -> Iterator[Block]:
    rows: list[str] = []
    if getattr(shape, "has_table", False):
        rows = _table(shape.table)
    elif shape.has_chart:
        chart = parse(shape.chart_part.blob)
        if titles := "\n".join(filter(None, map(text_of, chart.iter("{*}title")))):
            yield Block(titles)
        rows = row_texts(_chart_rows(chart))
    elif (diagram := shape.element.find(".//{*}relIds")) is not None:
        data = shape.part.related_part(value(diagram, "dm")).blob
        if text := text_of(parse(data)):
            yield Block(text, "list")
    yield from (Block(normalize(row), "table") for row in rows if row)


def _table(table: Any) -> list[str]:
    rows: dict[int, Row] = {}
    areas: list[Area] = []
    for at, row in enumerate(table.rows):
        rows[at] = {}
        for column, each in enumerate(row.cells):
            body = each.text_frame._txBody
            if not each.is_spanned and (text := text_of(body)):
                bold = all(value(run.find("{*}rPr"), "b") == "1" for run in body.iter("{*}r"))
                rows[at][column] = cell(text, stressed=bold)
            if each.is_merge_origin:
                areas.append(
                    (range(at, at + each.span_height), range(column, column + each.span_width))
                )
    merge(rows, areas)
    return row_texts(list(rows.values()), hint=2 * table.first_row)


def _chart_rows(chart: Element) -> list[Row]:
    """A row for each category and a column for each series, from the chart's stored values."""
    header: Row = {}
    rows: dict[tuple[int, str], Row] = {}
    for column, series in enumerate(chart.iter("{*}ser"), 1):
        if name := " ".join(v.text or "" for v in series.iterfind("{*}tx//{*}v")).strip():
            header[column] = cell(name, header=True)
        names = _points(series, "cat") or _points(series, "xVal")
        for index, text in (_points(series, "val") or _points(series, "yVal")).items():
            category = names.get(index, "")
            first = {0: cell(category)} if category.strip() else {}
            rows.setdefault((index, category), first)[column] = Cell(text)
    return [header, *rows.values()]


def _points(series: Element, name: str) -> dict[int, str]:
    data = series.find(f"{{*}}{name}")
    if data is None:
        return {}
    code = data.findtext(".//{*}formatCode")
    points: dict[int, str] = {}
    for point in data.iter("{*}pt"):
        if text := (point.findtext("{*}v") or "").strip():
            points.setdefault(
                number(point, "idx"), text if code is None else _formatted(text, code)
            )
    return points


def _formatted(text: str, code: str) -> str:
    try:
        return shown(float(text), code) or text
    except ValueError:
        return text
