"""The export file: JSON lines between a header and a checksum. `docs/upkeep.md` describes it."""

import gzip
import hashlib
import json
import os
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import Any

from sennit.core.errors import NotFoundError, SennitError

VERSION = 1
MAX_LINE_BYTES = 2**29
_HEADER = "sennit_export"
_GZIP = b"\x1f\x8b"

Line = dict[str, Any]


def write(path: Path, lines: Iterable[Line]) -> None:
    """The file appears whole or not at all, and only its owner may read it."""
    try:
        handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
        try:
            with open(handle, "wb") as file:  # noqa: PTH123
                packed = path.suffix == ".gz"
                with gzip.GzipFile("", "wb", 6, file, 0) if packed else nullcontext(file) as stream:
                    checksum = hashlib.sha256()
                    for data in map(_encode, chain([{_HEADER: VERSION}], lines)):
                        checksum.update(data)
                        stream.write(data)
                    stream.write(_encode({"sha256": checksum.hexdigest()}))
                file.flush()
                os.fsync(handle)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise SennitError(f"cannot write {path} ({error.strerror}): choose another place") from None


def read(path: Path) -> Iterator[Line]:
    """Damage may show only at the end, so keep nothing until the last line has been read."""
    lines, checksum = _raw_lines(path), hashlib.sha256()
    for number, data in enumerate(lines, 1):
        line = _decode(data)
        if number == 1:
            _check_header(path, line)
        elif line is None:
            raise damaged(path, f"line {number} is not a JSON object")
        elif "sha256" in line:
            if line["sha256"] != checksum.hexdigest() or any(rest.strip() for rest in lines):
                raise damaged(path, "its checksum does not match")
            return
        else:
            yield line
        checksum.update(data)
    raise damaged(path, "it is cut short")


def damaged(path: Path, why: str) -> SennitError:
    return SennitError(f"{path} is damaged ({why}): export it again. Nothing was imported")


def _check_header(path: Path, line: Line | None) -> None:
    version = (line or {}).get(_HEADER)
    if not isinstance(version, int):
        raise SennitError(f"{path} is not an export: for records and notes, use `sennit index`")
    if version > VERSION:
        raise SennitError(
            f"{path} has export format {version}, and this version of Sennit reads up to "
            f"{VERSION}: upgrade Sennit. Nothing was imported"
        )


def _raw_lines(path: Path) -> Iterator[bytes]:
    try:
        with path.open("rb") as file:
            packed = file.peek(len(_GZIP)).startswith(_GZIP)
            stream = gzip.GzipFile(fileobj=file) if packed else file
            while data := stream.readline(MAX_LINE_BYTES):
                yield data
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise damaged(path, str(error)) from None
    except FileNotFoundError:
        raise NotFoundError(f"{path} does not exist: check the path") from None
    except OSError as error:
        raise SennitError(f"cannot read {path} ({error.strerror}): check the path") from None


def _encode(line: Line) -> bytes:
    return json.dumps(line, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"


def _decode(data: bytes) -> Line | None:
    try:
        line = json.loads(data)
    except (ValueError, RecursionError):
        return None
    return line if isinstance(line, dict) else None
