"""A finished picture with its words: what a notebook saves, and what shows where no kernel is running."""

import base64
import io
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib as mpl
from PIL import Image, ImageDraw, ImageFont

from lecturekit import style
from lecturekit.figures.panel import DPI

SCREEN_DPI = 96
_FONT_PIXELS, _LINE_PIXELS, _MARGIN_PIXELS = 22, 31, 14


def screen_size(image: Image.Image) -> tuple[int, int]:
    return round(image.width * SCREEN_DPI / DPI), round(image.height * SCREEN_DPI / DPI)


def jpeg(image: Image.Image) -> bytes:
    """Several times quicker to encode than PNG. Without chroma subsampling, thin coloured lines stay sharp."""
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=88, subsampling=0)
    return buffer.getvalue()


@dataclass(frozen=True, repr=False)
class Picture:
    image: Image.Image
    description: str
    settings: str = ""
    readout: str = ""

    def captioned(self) -> Image.Image:
        """The image with the controls' settings and the readout written under it."""
        letters = int((self.image.width - 2 * _MARGIN_PIXELS) / (0.54 * _FONT_PIXELS))
        lines = [
            (line, color)
            for text, color in ((self.settings, style.GREY), (self.readout, style.INK))
            for paragraph in text.splitlines()
            for line in textwrap.wrap(paragraph, letters)
        ]
        footer = len(lines) * _LINE_PIXELS + _MARGIN_PIXELS * bool(lines)
        page = Image.new("RGB", (self.image.width, self.image.height + footer), "white")
        page.paste(self.image)
        font = ImageFont.truetype(Path(mpl.get_data_path(), "fonts/ttf/DejaVuSans.ttf"), _FONT_PIXELS)
        for row, (line, color) in enumerate(lines):
            ImageDraw.Draw(page).text(
                (_MARGIN_PIXELS, self.image.height + row * _LINE_PIXELS), line, color, font
            )
        return page

    def save(self, path: str | Path) -> None:
        self.captioned().save(path)

    def __repr__(self) -> str:
        return "\n".join(filter(None, [f"Figure: {self.description}", self.settings, self.readout]))

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        page, buffer = self.captioned(), io.BytesIO()
        page.save(buffer, "PNG", compress_level=3)
        data = {"image/png": base64.b64encode(buffer.getvalue()).decode(), "text/plain": repr(self)}
        return data, {"image/png": {"width": screen_size(page)[0], "alt": self.description}}
