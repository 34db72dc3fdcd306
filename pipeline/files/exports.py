"""Write a genome's picture and maps."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ...evo_core.catalog import presets
from ...evo_core.catalog.presets import Texture
from ...evo_core.formats import genome_file
from ...evo_core.geometry.model import Detail
from ...evo_core.jobs import Job, stage
from ...evo_core.kinds.base import Genome
from ...evo_core.kinds.model_kind import ModelKind
from ...evo_core.kinds.registry import get_kind
from ...evo_core.rendering.pictures import picture_job, sheet_of
from ...evo_core.support import png_text
from ...evo_core.support.arrays import Floats
from ...evo_core.support.files import prepare_folder
from ...evo_core.support.transaction import Transaction
from ...evo_core.surface import lighting, pbr, views
from . import image_files
from .image_files import ImageFile

# A map's strips, each as the job that computes it.
Strips = Iterable[Job[pbr.Maps]]
_PIXELS_PER_WRITE = 1 << 18


@dataclass(frozen=True)
class Output:
    """What is written for a genome."""

    size: tuple[int, int]
    samples: int | None = None
    # None is Blender's, less a base color that would only repeat the picture.
    preset: str | None = None
    template: str = presets.DEFAULT_TEMPLATE
    height_format: str = "png"
    # Of a model.
    detail: Detail = Detail()
    texture_size: int = 2048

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
        """A model's are in its GLB file, and lie beside it too only if a preset is asked for."""
        kind = get_kind(genome.kind)
        if not isinstance(kind, ModelKind):
            return self.textures(kind.map_names(genome), folder, name)
        sized = replace(self, size=(self.texture_size, self.texture_size))
        return sized.textures(kind.model_map_names, folder, name) if self.preset else {}

    def pictures(self, genome: Genome, folder: Path, name: str) -> dict[Path, str]:
        """Each one's view."""
        further = get_kind(genome.kind).exported_views
        return {folder / f"{name}.png": "picture"} | {
            folder / f"{name}_{each}.png": each for each in further
        }

    def models(self, genome: Genome, folder: Path, name: str) -> list[Path]:
        return [folder / f"{name}.glb"] * isinstance(get_kind(genome.kind), ModelKind)

    def paths(self, genome: Genome, folder: Path, name: str) -> list[Path]:
        return [
            path
            for each in (self.pictures, self.maps, self.models)
            for path in each(genome, folder, name)
        ]

    def write(
        self,
        genome: Genome,
        folder: Path,
        name: str,
        only: Collection[Path],
        transaction: Transaction,
        threads: int | None,
    ) -> Job[None]:
        """A model goes through bpy, so then this is for the main thread alone."""
        pictures = {
            path: each for path, each in self.pictures(genome, folder, name).items() if path in only
        }
        maps = {
            path: each for path, each in self.maps(genome, folder, name).items() if path in only
        }
        is_swatch = get_kind(genome.kind).is_swatch and views.is_lit_from_maps(
            *self.size, self.samples
        )
        work = []
        if maps and pictures and is_swatch:
            work.append(
                self._write_maps_and_swatch(
                    genome, maps, pictures.popitem()[0], transaction, threads
                )
            )
        elif maps:
            work.append(self._write_maps(genome, maps, transaction, threads))
        work += [
            write_picture(genome, path, self.size, self.samples, threads, transaction, view)
            for path, view in pictures.items()
        ]
        for path in self.models(genome, folder, name):
            if path in only:
                from ...blender_data.actions import (
                    models,
                )  # It imports bpy, which is most of a short command's time.

                work.append(
                    models.export(
                        genome, path, self.detail, self.texture_size, transaction, threads
                    )
                )
        with transaction:
            for at, each in enumerate(work):
                yield from stage(each, at / len(work), (at + 1) / len(work))

    def _write_maps_and_swatch(
        self,
        genome: Genome,
        files: Mapping[Path, Texture],
        path: Path,
        transaction: Transaction,
        threads: int | None,
    ) -> Job[None]:
        """The pattern is evaluated once for both."""
        (width, height), bands = self.size, iter(pbr.row_bands(*self.size))
        picture = np.empty((height, width, 4), np.float32)

        def shade(maps: pbr.Maps) -> None:
            rows = next(bands)
            picture[rows.start : rows.stop] = lighting.swatch(maps, rows, width, height)

        yield from stage(self._write_maps(genome, files, transaction, threads, shade), 0, 0.85)
        yield from stage(
            image_files.write_picture(path, picture, notes(genome), None, transaction), 0.85, 1
        )

    def _write_maps(
        self,
        genome: Genome,
        files: Mapping[Path, Texture],
        transaction: Transaction,
        threads: int | None,
        watch: Callable[[pbr.Maps], None] | None = None,
    ) -> Job[None]:
        kind, size = get_kind(genome.kind), self.size
        if isinstance(kind, ModelKind):
            size = (self.texture_size, self.texture_size)
            strips = kind.model_maps(genome, kind.model(genome, self.detail), size, threads)
        else:
            strips = pbr.strips(sheet_of(genome, size), self.samples, threads)
        return write_maps(strips, files, size, notes(genome), threads, watch, transaction)


def write_maps(
    strips: Strips,
    files: Mapping[Path, Texture],
    size: tuple[int, int],
    notes: Mapping[str, str],
    threads: int | None = None,
    watch: Callable[[pbr.Maps], None] | None = None,
    transaction: Transaction | None = None,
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
    with image_files.writing(described, size, threads, transaction) as write_rows:
        rows = 0
        for strip in strips:
            maps = yield from strip
            planes = [_channels(texture, maps) for texture in files.values()]
            height = len(maps["ao"])
            rows += height
            if watch:
                yield rows / size[1]
                watch(maps)
            for top in range(0, height, step := max(_PIXELS_PER_WRITE // size[0], 1)):
                yield rows / size[1]
                write_rows([[plane[top : top + step] for plane in each] for each in planes])
        yield 1.0
    yield 1.0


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
    transaction: Transaction | None = None,
    view: str = "picture",
    turn: float = 0.0,
    dpi: int | None = None,
) -> Job[None]:
    image_files.check_suffix(path)
    prepare_folder(path.parent)
    picture = yield from stage(picture_job(genome, size, samples, threads, view, turn), 0, 0.6)
    yield from stage(
        image_files.write_picture(path, picture, notes(genome), dpi, transaction), 0.6, 1
    )


def notes(genome: Genome) -> dict[str, str]:
    return {png_text.GENOME_KEY: genome_file.dumps(genome)}
