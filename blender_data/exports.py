"""Write a genome's picture and maps."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..evo_core import pbr, presets, rendering
from ..evo_core.arrays import Floats
from ..evo_core.formats import genome_file, png_text
from ..evo_core.formats.files import prepare_folder
from ..evo_core.jobs import Job, stage
from ..evo_core.kinds import get_kind
from ..evo_core.kinds.base import Genome
from ..evo_core.presets import Texture
from . import image_files
from .image_files import ImageFile

# A map's strips, each as the job that computes it.
Strips = Iterable[Job[pbr.Maps]]


@dataclass(frozen=True)
class Output:
    """What is written for a genome."""

    size: tuple[int, int]
    samples: int | None = None
    # None is Blender's, less a base color that would only repeat the picture.
    preset: str | None = None
    template: str = presets.DEFAULT_TEMPLATE
    height_format: str = "png"

    def textures(self, map_names: Collection[str], folder: Path, name: str) -> dict[Path, Texture]:
        if self.preset is None and len(map_names) == 1:
            return {}
        files = {}
        for texture in presets.textures(self.preset or "blender", map_names):
            suffix = self.height_format if texture.name == "height" else "png"
            stem = presets.file_stem(self.template, name, texture.name, self.size)
            files[folder / f"{stem}.{suffix}"] = texture
        return files

    def maps(self, genome: Genome, folder: Path, name: str) -> dict[Path, Texture]:
        return self.textures(get_kind(genome.kind).map_names(genome), folder, name)

    def paths(self, genome: Genome, folder: Path, name: str) -> list[Path]:
        return [folder / f"{name}.png", *self.maps(genome, folder, name)]

    def write(
        self,
        genome: Genome,
        folder: Path,
        name: str,
        only: Collection[Path],
        job: str,
        threads: int | None,
    ) -> Job[None]:
        maps = {
            path: each for path, each in self.maps(genome, folder, name).items() if path in only
        }
        split, picture = 0.7 if maps else 0.0, folder / f"{name}.png"
        if maps:
            strips = pbr.strips(rendering.sheet_of(genome, self.size), self.samples, threads)
            yield from stage(
                write_maps(strips, maps, self.size, notes(genome, job), threads), 0, split
            )
        if picture in only:
            yield from stage(
                write_picture(genome, picture, self.size, self.samples, threads, job), split, 1
            )


def write_maps(
    strips: Strips,
    files: Mapping[Path, Texture],
    size: tuple[int, int],
    notes: Mapping[str, str],
    threads: int | None = None,
    watch: Callable[[pbr.Maps], None] | None = None,
) -> Job[None]:
    """A strip at a time, so that no whole map is ever in memory."""
    prepare_folder(next(iter(files)).parent)
    described = [
        ImageFile(
            path,
            len(texture.channels),
            not texture.is_color,
            16 if texture.name == "height" else 8,
            notes,
        )
        for path, texture in files.items()
    ]
    with image_files.writing(described, size, threads) as write_rows:
        for strip in strips:
            maps = yield from strip
            if watch:
                watch(maps)
            write_rows([_channels(texture, maps) for texture in files.values()])


def _channels(texture: Texture, maps: pbr.Maps) -> list[Floats]:
    def plane(source: presets.Source | None) -> Floats:
        if source is None:
            return np.ones_like(maps["ao"])
        values = np.atleast_3d(maps[source.map])[..., source.channel]
        return 1 - values if source.inverted else values

    return [plane(source) for source in texture.channels]


def write_picture(
    genome: Genome,
    path: Path,
    size: tuple[int, int],
    samples: int | None = None,
    threads: int | None = None,
    job: str = "",
    view: str = "picture",
) -> Job[None]:
    image_files.check_suffix(path)
    prepare_folder(path.parent)
    picture = yield from stage(rendering.picture_job(genome, size, samples, threads, view), 0, 0.6)
    yield from stage(image_files.write_picture(path, picture, notes(genome, job)), 0.6, 1)


def notes(genome: Genome, job: str = "") -> dict[str, str]:
    return ({png_text.JOB_KEY: job} if job else {}) | {
        png_text.GENOME_KEY: genome_file.dumps(genome)
    }
