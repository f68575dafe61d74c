"""The web page's files, and the headers that keep a browser from doing more than showing them."""

from functools import cache
from pathlib import Path

from fastapi import APIRouter, HTTPException
from fastapi.responses import FileResponse

router = APIRouter(include_in_schema=False)

_STATIC = Path(__file__).parent / "static"
# Not from `mimetypes`, which on Windows may call a script plain text.
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "no-store",
}


@cache
def paths() -> frozenset[str]:
    files = (file.relative_to(_STATIC) for file in _STATIC.rglob("*") if file.suffix in _TYPES)
    return frozenset({"/", *(f"/static/{file.as_posix()}" for file in files)})


@router.api_route("/", methods=["GET", "HEAD"])
def index() -> FileResponse:
    return FileResponse(_STATIC / "index.html", media_type="text/html")


@router.get("/static/{name:path}")
def static(name: str) -> FileResponse:
    if f"/static/{name}" not in paths():
        raise HTTPException(404)
    return FileResponse(_STATIC / name, media_type=_TYPES[Path(name).suffix])
