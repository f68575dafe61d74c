"""Pictures: their text, recognised on this machine by the `ocr` extra, and their pixels."""

import os
import threading
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from typing import Any

from sennit.core.errors import ModelError, UnreadableError
from sennit.core.types.sources import Block, Source
from sennit.readers.shared.decoding import normalize
from sennit.readers.shared.names import document
from sennit.readers.shared.options import ReadOptions
from sennit.readers.shared.unread import name_only

_MAX_PIXELS = 80_000_000
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")
_ENGINE = threading.Lock()


def read_image(data: bytes, source_id: str, options: ReadOptions) -> Source:
    if not (options.ocr or options.pictures):
        raise UnreadableError(
            "an image; to read its text, install sennit[ocr] and set ocr = true; "
            "to find it by what it shows, set picture_embedder"
        )
    name = source_id.rpartition("/")[2]
    if options.ocr:
        require_ocr()
        if text := recognize(_as_shown(data)):
            return document(source_id, [Block(text, "media", media=name)], options.zone)
    return replace(name_only(source_id, options.zone), blocks=(Block(name, "media", media=name),))


def as_jpeg(data: bytes, longest_side: int) -> bytes:
    """Small, upright, and without the place and camera that a photo records."""
    try:
        image = _as_shown(data, longest_side)
    except UnreadableError:
        raise
    except ImportError:
        raise ModelError("Pictures need Pillow. Run: pip install pillow") from None
    except Exception as error:  # On damaged files, decoders raise errors of every type.
        raise UnreadableError(f"damaged, or not an image ({type(error).__name__})") from error
    image.convert("RGB").save(jpeg := BytesIO(), "JPEG", quality=90)
    return jpeg.getvalue()


def _as_shown(data: bytes, longest_side: int | None = None) -> Any:
    """A Pillow image, on white where it is transparent."""
    from PIL import Image, ImageOps

    with Image.open(BytesIO(data), formats=_FORMATS) as image:
        if image.width * image.height > _MAX_PIXELS:
            raise UnreadableError(f"too large: over {_MAX_PIXELS:,} pixels")
        if longest_side:
            image.thumbnail((longest_side, longest_side))
        upright = ImageOps.exif_transpose(image).convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright)


def recognize(image: Any) -> str:
    """The lines of text in a Pillow image."""
    with _ENGINE:
        result = _engine()(image.convert("RGB"))
    return normalize("\n".join(getattr(result, "txts", None) or ()))


def require_ocr() -> None:
    if find_spec("rapidocr") is None:
        raise UnreadableError("OCR needs its extra: pip install 'sennit[ocr]'")


@cache
def _engine() -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime
    import rapidocr

    onnxruntime.disable_telemetry_events()
    # Left to choose, RapidOCR downloads a model whenever it prefers one that it does not ship.
    shipped = Path(rapidocr.__file__).parent / "models"
    paths = {
        f"{stage}.model_path": str(max(shipped.glob(f"*_{stage.lower()}_*.onnx")))
        for stage in ("Det", "Cls", "Rec")
    }
    return rapidocr.RapidOCR(params={"Global.log_level": "critical", **paths})
