"""Plots and films, which display themselves in a notebook."""

import base64
import os
from dataclasses import dataclass, field
from pathlib import Path


def _data_address(kind: str, contents: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(contents).decode()}"


@dataclass(frozen=True)
class Picture:
    """The contents of a PNG file."""

    png: bytes = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_bytes(self.png)

    def _repr_png_(self) -> bytes:
        return self.png

    def _repr_html_(self) -> str:
        return f'<img src="{_data_address("image/png", self.png)}" style="max-width: 100%">'


@dataclass(frozen=True)
class Film:
    """The contents of a video file, whose `format` is "mp4", "webm" or "gif"."""

    contents: bytes = field(repr=False)
    format: str

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_bytes(self.contents)

    def _repr_html_(self) -> str:
        if self.format == "gif":
            return f'<img src="{_data_address("image/gif", self.contents)}">'
        source = _data_address(f"video/{self.format}", self.contents)
        return f'<video src="{source}" controls loop muted style="max-width: 100%"></video>'
