"""Write a CPPN's looping walk, or its morph into another, as numbered pictures."""

from argparse import ArgumentParser, Namespace

from ..evo_core.jobs import finish
from ..evo_core.support.limits import MAX_FRAMES
from .options import add_pictures, add_seed, fraction, input_file, whole
from .progress import progress


def describe(command: ArgumentParser) -> None:
    add = command.add_argument
    add("genome", type=input_file, help="a CPPN, as for render")
    add("--to", type=input_file, metavar="GENOME", help="morph into this one instead of looping")
    add("--frames", type=whole(1, MAX_FRAMES), default=96, metavar="N", help="default 96")
    add("--reach", type=fraction, default=0.5, metavar="0..1", help="how far a loop strays")
    add_seed(command)
    add_pictures(command, 512)


def run(options: Namespace) -> None:
    from ..evo_core.formats import genome_file
    from ..pipeline.files import sequences

    sources = [each for each in (options.genome, options.to) if each]
    job = sequences.write(
        [genome_file.load(each) for each in sources],
        options.out / genome_file.stem(options.genome),
        options.frames,
        options.size,
        options.reach,
        options.seed,
        options.samples,
        options.threads,
        options.overwrite,
        sources,
    )
    print(f"{len(finish(job, progress('animate')))} frames are in {options.out}")
