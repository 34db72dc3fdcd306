"""Write one genome's picture, and its maps or mesh."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from ..evo_core.jobs import finish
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
    from ..evo_core.support import ownership
    from ..evo_core.support.transaction import Transaction

    genome, stem = genome_file.load(options.genome), genome_file.stem(options.genome)
    output = read_output(options)
    job = ownership.job_id("render", genome_file.dumps(genome), asdict(output))
    paths = output.paths(genome, options.out, stem)
    missing = ownership.still_to_write(paths, job, options.overwrite, [options.genome])
    finish(
        output.write(
            genome, options.out, stem, missing, Transaction(job, options.overwrite), options.threads
        ),
        progress("render"),
    )
    for each in paths:
        print(f"{'Wrote' if each in missing else 'Already there:'} {each}")
