"""What is written for a genome: sizes, formats and how fine a model is."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from ..support.limits import DEFAULT_TRIANGLES, MAX_TRIANGLES, MIN_TRIANGLES, whole_number
from . import presets
from .presets import Texture


@dataclass(frozen=True)
class Detail:
    triangles: int = DEFAULT_TRIANGLES
    # The least that still shows what it is, for scattering or for the distance.
    low_poly: bool = False

    def __post_init__(self) -> None:
        whole_number(self.triangles, "triangles", MIN_TRIANGLES, MAX_TRIANGLES)


@dataclass(frozen=True)
class Output:
    size: tuple[int, int]
    samples: int | None = None
    # Without one, it is Blender's, less any maps that would only repeat the picture or model.
    preset: str | None = None
    template: str = presets.DEFAULT_TEMPLATE
    height_format: str = "png"
    # These two are for a model.
    detail: Detail = Detail()
    texture_size: int = 2048

    def textures(
        self, map_names: Collection[str], size: tuple[int, int], folder: Path, name: str
    ) -> dict[Path, Texture]:
        """The files that hold these maps."""
        files = {}
        for texture in presets.textures(self.preset or "blender", map_names):
            suffix = self.height_format if texture.name == "height" else "png"
            stem = presets.file_stem(self.template, name, texture.name, size)
            files[folder / f"{stem}.{suffix}"] = texture
        return files
