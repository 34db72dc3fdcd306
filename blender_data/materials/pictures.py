"""A genome's picture as a packed image, or as a preview."""

import tempfile
from pathlib import Path

import bpy

from ...evo_core.jobs import Job
from ...evo_core.kinds.base import Genome
from ...evo_core.rendering.pictures import to_bytes
from ...evo_core.support.arrays import Floats
from ...pipeline.files import exports
from . import images


def packed(
    genome: Genome, size: tuple[int, int], view: str = "picture", turn: float = 0.0
) -> Job[bpy.types.Image]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"{genome.kind}.png")
        yield from exports.write_picture(genome, path, size, view=view, turn=turn)
        return images.load(path, is_data=False)


def fill_preview(preview: bpy.types.ImagePreview, picture: Floats) -> None:
    if picture[..., 3].min() < 1:  # Blender draws previews as premultiplied.
        picture = picture.copy()
        picture[..., :3] *= picture[..., 3:]
    preview.image_size = picture.shape[1::-1]
    preview.image_pixels.foreach_set(to_bytes(picture[::-1]).view("int32").ravel())
