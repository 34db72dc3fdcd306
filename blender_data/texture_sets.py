"""A genome's maps as packed images."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import bpy
import numpy as np

from ..evo_core import pbr, presets, rendering
from ..evo_core.color import decode_srgb
from ..evo_core.jobs import Job
from ..evo_core.kinds import get_kind
from ..evo_core.kinds.base import Genome
from . import exports, fingerprints, images


@dataclass
class TextureSet:
    # A map that is the same everywhere has no image.
    images: dict[str, bpy.types.Image]
    means: dict[str, list[float]]
    repeats: bool

    def rename(self, name: str) -> None:
        for map_name, image in self.images.items():
            image.name = f"{name} {map_name}"
            fingerprints.seal(image)

    def discard(self) -> None:
        for image in self.images.values():
            images.discard(image)


class _Survey:
    """Each map's range and mean, gathered strip by strip."""

    def __init__(self) -> None:
        self.ranges: dict[str, list[float]] = {}
        self.samples: dict[str, list[np.ndarray]] = {}

    def __call__(self, maps: pbr.Maps) -> None:
        for name, pixels in maps.items():
            self.ranges.setdefault(name, []).extend((float(pixels.min()), float(pixels.max())))
            self.samples.setdefault(name, []).append(np.atleast_3d(pixels)[::7, ::7].copy())

    def is_even(self, name: str) -> bool:
        return max(self.ranges[name]) - min(self.ranges[name]) < 1 / 510

    def mean(self, name: str) -> list[float]:
        values = np.concatenate(self.samples[name])
        linear = decode_srgb(values) if name in pbr.COLOR_MAPS else values
        return [float(each) for each in linear.mean(axis=(0, 1))]


def make(genome: Genome, size: int, name: str) -> Job[TextureSet]:
    """Blender's data changes only after the last step."""
    sheet, survey = rendering.sheet_of(genome, size), _Survey()
    textures = presets.textures("blender", get_kind(genome.kind).map_names(genome))
    with tempfile.TemporaryDirectory() as folder:
        files = {
            Path(folder, f"{presets.safe_name(name)} {each.name}.png"): each for each in textures
        }
        strips = pbr.strips(sheet, None, None)
        yield from exports.write_maps(
            strips, files, (size, size), exports.notes(genome), watch=survey
        )
        packed = {
            texture.name: images.pack(path, not texture.is_color)
            for path, texture in files.items()
            if texture.name == "basecolor" or not survey.is_even(texture.name)
        }
    return TextureSet(packed, {each: survey.mean(each) for each in survey.ranges}, sheet.repeats)
