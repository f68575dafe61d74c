"""Turning results into JSON values, data frames and notebook tables."""

import html
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Any

from pydantic_core import to_jsonable_python

from sennit.core.errors import SennitError


class Plain:
    """A dataclass that users receive."""

    __slots__ = ()

    def to_dict(self) -> dict[str, Any]:
        """JSON values only: what `--json` prints."""
        plain: dict[str, Any] = to_jsonable_python(self)
        return plain

    def _repr_html_(self) -> str:
        return html_table(("", type(self).__name__), self.to_dict().items())


def frame(rows: Sequence[dict[str, Any]]) -> Any:
    try:
        return import_module("pandas").DataFrame(rows)
    except ImportError:
        raise SennitError("data frames need pandas: pip install pandas") from None


def html_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def row(tag: str, cells: Sequence[object]) -> str:
        style = "text-align:left;vertical-align:top;white-space:pre-wrap"
        inner = "".join(f'<{tag} style="{style}">{html.escape(str(c))}</{tag}>' for c in cells)
        return f"<tr>{inner}</tr>"

    body = "".join(row("td", cells) for cells in rows)
    # These classes stop Jupyter from reading dollar signs in the text as mathematics.
    return f'<table class="tex2jax_ignore mathjax_ignore">{row("th", header)}{body}</table>'
