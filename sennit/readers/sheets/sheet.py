"""What the loader of each format fills in. Rows and columns count from 0."""

from dataclasses import dataclass, field

from sennit.core.errors import UnreadableError
from sennit.readers.shared.inline import settle
from sennit.readers.shared.tables.cells import Area, Row, cell

MAX_CELLS = 2_000_000
_MAX_CHARS = 100_000_000


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str
    rows: dict[int, Row] = field(default_factory=dict)
    merged: list[Area] = field(default_factory=list)


class Workbook:
    """A file can repeat a cell or a shared text at no cost, so what it comes to is counted."""

    def __init__(self) -> None:
        self.sheets: list[Sheet] = []
        self._cells = self._chars = 0

    def add_sheet(self, name: str) -> Sheet:
        self.sheets.append(Sheet(name))
        return self.sheets[-1]

    def put(self, row: int, column: int, text: str, *, bold: bool) -> None:
        self.spend(1, len(text))
        if (found := cell(settle(text), stressed=bold)).text:
            self.sheets[-1].rows.setdefault(row, {})[column] = found

    def spend(self, cells: int, chars: int = 0) -> None:
        self._cells, self._chars = self._cells + cells, self._chars + chars
        self.check(0)

    def check(self, coming: int) -> None:
        if self._cells + coming > MAX_CELLS or self._chars > _MAX_CHARS:
            raise UnreadableError(
                f"over {MAX_CELLS:,} cells or {_MAX_CHARS:,} characters; split it"
            )
