"""The text in a picture, recognised on this machine by the `ocr` extra."""

import os
import threading
from functools import cache
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from typing import Any

from sennit.core.errors import UnreadableError
from sennit.core.types.sources import Block, Source
from sennit.readers.shared.decoding import normalize
from sennit.readers.shared.names import document
from sennit.readers.shared.options import ReadOptions

_MAX_PIXELS = 80_000_000
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")
_ENGINE = threading.Lock()


def read_image(data: bytes, source_id: str, options: ReadOptions) -> Source:
    if not options.ocr:
        raise UnreadableError("an image; to read its text, install sennit[ocr] and set ocr = true")
    require_ocr()
    from PIL import Image, ImageOps

    with Image.open(BytesIO(data), formats=_FORMATS) as image:
        if image.width * image.height > _MAX_PIXELS:
            raise UnreadableError(f"too large: over {_MAX_PIXELS:,} pixels")
        upright = ImageOps.exif_transpose(image).convert("RGBA")
    text = recognize(Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright))
    blocks = [Block(text, "media", media=source_id.rpartition("/")[2])] if text else []
    return document(source_id, blocks, options.zone)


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
