"""Write an animation as numbered pictures."""

from collections.abc import Collection, Sequence
from pathlib import Path

from ..evo_core import animation
from ..evo_core.formats import genome_file, ownership
from ..evo_core.formats.files import prepare_folder
from ..evo_core.formats.transaction import Transaction
from ..evo_core.jobs import Job, finish, map_in_steps, stage
from ..evo_core.kinds.base import Genome
from . import bundled, image_files

# Up to this many pixels, a frame is short enough to be one step on one thread.
_SMALL = 512 * 512


def write(
    genomes: Sequence[Genome],
    stem: Path,
    frames: int,
    size: tuple[int, int],
    reach: float = 1.0,
    seed: int = 0,
    samples: int | None = None,
    threads: int | None = None,
    overwrite: bool = False,
    inputs: Collection[Path] = (),
) -> Job[list[Path]]:
    """One genome loops; the first of two morphs into the second. Frames count from 1."""
    is_loop = len(genomes) == 1
    scene = animation.walk(genomes[0], reach, seed) if is_loop else animation.morph(*genomes)
    job = ownership.job_id(
        "animate", *map(genome_file.dumps, genomes), frames, size, reach, seed, samples
    )
    paths = [stem.with_name(f"{stem.name}_{number + 1:04}.png") for number in range(frames)]
    missing = ownership.still_to_write(paths, job, overwrite, inputs)
    bundled.open_image_io()
    prepare_folder(stem.parent)

    def frame(number: int, threads: int | None) -> Job[None]:
        time = number / (frames if is_loop else max(frames - 1, 1))
        pixels = yield from stage(animation.picture(scene, time, size, samples, threads), 0, 0.6)
        yield from stage(
            image_files.write_picture(paths[number], pixels, {}, None, Transaction(job, overwrite)),
            0.6,
            1,
        )

    numbers = [number for number, path in enumerate(paths) if path in missing]
    if size[0] * size[1] <= _SMALL:
        yield from map_in_steps(lambda number: finish(frame(number, 1)), numbers, threads)
    else:
        for at, number in enumerate(numbers):
            yield from stage(frame(number, threads), at / len(numbers), (at + 1) / len(numbers))
    return paths
