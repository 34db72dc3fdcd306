"""Write one genome's picture, and its maps or mesh."""

from argparse import ArgumentParser, Namespace

from ..evo_core.jobs import finish
from .host import write_model
from .options import add_output, input_file, read_output
from .progress import progress


def describe(command: ArgumentParser) -> None:
    command.add_argument(
        "genome",
        type=input_file,
        help="a genome file, an Evoloom PNG, a .txt formula or a Picbreeder file",
    )
    add_output(command, 1024)


def run(options: Namespace) -> None:
    from ..evo_core.formats import genome_file
    from ..pipeline.files.exports import Export

    genome, stem = genome_file.load(options.genome), genome_file.stem(options.genome)
    export = Export(genome, read_output(options), options.out, stem)
    job = export.run(
        export.paths, options.overwrite, write_model, options.threads, [options.genome]
    )
    written = finish(job, progress("render"))
    for path in export.paths:
        print(f"{'Wrote' if path in written else 'Already there:'} {path}")
