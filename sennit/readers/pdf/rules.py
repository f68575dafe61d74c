"""The straight lines that are drawn on a page, and the cells that they enclose."""

import ctypes
from collections.abc import Iterator
from itertools import islice
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from sennit.readers.pdf.words import Box, PageText

_TOUCHING = 3
"""In points. Lines that are closer are one, and a filled shape that is thinner is a line."""
# More than this is a drawing, and the search for cells is quadratic.
_MAX_PATHS, _MAX_SEGMENTS, _MAX_CROSSINGS = 20_000, 2_000, 5_000
_MAX_FORM_DEPTH = 8
_Edge = dict[str, Any]


def grids(page: pdfium.PdfPage, text: PageText) -> Iterator[list[Box]]:
    """The cells of each set of lines that cross one another."""
    objects = (raw.FPDFPage_GetObject(page, n) for n in range(raw.FPDFPage_CountObjects(page)))
    paths = list(islice(_paths(objects, pdfium.PdfMatrix(), 0), _MAX_PATHS))
    boxes = (text.upright(*box) for path, matrix in paths for box in _strokes(path, matrix))
    edges = [edge for box in boxes if (edge := _edge(*box))] if len(paths) < _MAX_PATHS else []
    if len({edge["orientation"] for edge in edges}) < 2:
        return
    from pdfplumber import table

    edges = table.merge_edges(edges, *[_TOUCHING] * 4)
    upright = sum(edge["orientation"] == "v" for edge in edges)
    if upright * (len(edges) - upright) > _MAX_CROSSINGS * 20:
        return
    for group in _connected(edges):
        # Many tables have no outer border.
        left, bottom = min(e["x0"] for e in group), min(e["top"] for e in group)
        right, top = max(e["x1"] for e in group), max(e["bottom"] for e in group)
        sides = [(left, y, right, y) for y in (bottom, top)] + [
            (x, bottom, x, top) for x in (left, right)
        ]
        framed = table.merge_edges(
            [*group, *filter(None, (_edge(*side) for side in sides))], *[_TOUCHING] * 4
        )
        crossings = table.edges_to_intersections(framed, _TOUCHING, _TOUCHING)
        if len(crossings) <= _MAX_CROSSINGS:
            yield table.intersections_to_cells(crossings)


def _paths(objects: Iterator[Any], outer: Any, depth: int) -> Iterator[tuple[Any, Any]]:
    for item in objects:
        kind = raw.FPDFPageObj_GetType(item)
        if kind not in {raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_FORM}:
            continue
        own = raw.FS_MATRIX()
        raw.FPDFPageObj_GetMatrix(item, own)
        matrix = pdfium.PdfMatrix.from_raw(own).multiply(outer)
        if kind == raw.FPDF_PAGEOBJ_PATH:
            yield item, matrix
        elif depth < _MAX_FORM_DEPTH:
            count = raw.FPDFFormObj_CountObjects(item)
            yield from _paths(
                map(raw.FPDFFormObj_GetObject, [item] * count, range(count)), matrix, depth + 1
            )


def _strokes(path: Any, matrix: Any) -> Iterator[Box]:
    """The box of each straight stroke of a path, or of each shape that it only fills."""
    count, fills, strokes = raw.FPDFPath_CountSegments(path), ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, fills, strokes)
    shapes: list[list[tuple[float, float]]] = [[]]
    x, y = ctypes.c_float(), ctypes.c_float()
    for index in range(count if count <= _MAX_SEGMENTS else 0):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_LINETO:
            shapes.append([])
        shapes[-1].append(matrix.on_point(x.value, y.value))
    for points in (shape for shape in shapes if len(shape) > 1):
        for part in (
            [points[n : n + 2] for n in range(len(points) - 1)] if strokes.value else [points]
        ):
            xs, ys = zip(*part, strict=True)
            yield min(xs), min(ys), max(xs), max(ys)


def _edge(left: float, low: float, right: float, high: float) -> _Edge | None:
    """In pdfplumber's form. Its `top` is the smaller height, whichever way the axis points."""
    across, upright = right - left > _TOUCHING, high - low > _TOUCHING
    if across == upright:
        return None
    if across:
        low = high = (low + high) / 2
    else:
        left = right = (left + right) / 2
    size = {"width": right - left, "height": high - low, "orientation": "h" if across else "v"}
    return {"x0": left, "x1": right, "top": low, "bottom": high, **size}


def _connected(edges: list[_Edge]) -> Iterator[list[_Edge]]:
    left = {way: [e for e in edges if e["orientation"] == way] for way in "hv"}
    while left["v"]:
        group = [left["v"].pop()]
        for edge in group:
            way = "h" if edge["orientation"] == "v" else "v"
            group += [other for other in left[way] if _touch(edge, other)]
            left[way] = [other for other in left[way] if not _touch(edge, other)]
        if len(group) > 1:
            yield group


def _touch(one: _Edge, other: _Edge) -> bool:
    return all(
        one[low] - _TOUCHING <= other[high] and other[low] - _TOUCHING <= one[high]
        for low, high in (("x0", "x1"), ("top", "bottom"))
    )
