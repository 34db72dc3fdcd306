"""One function for each command."""

import sys
from argparse import Namespace
from collections.abc import Callable
from dataclasses import asdict

from ..blender_data import batches, exports
from ..evo_core.errors import InputError
from ..evo_core.formats import genome_file, ownership
from ..evo_core.jobs import finish
from ..evo_core.steering import Steering
from .arguments import PROJECTIONS


def batch(options: Namespace) -> None:
    if len(options.parents) > 2:
        raise InputError(f"--parents: takes one or two genomes, not {len(options.parents)}")
    parents = tuple(genome_file.load(path) for path in options.parents)
    kind = options.kind or (parents[0].kind if parents else None)
    if kind is None:
        raise InputError("--kind: say what to breed, or give --parents")
    for path, parent in zip(options.parents, parents, strict=True):
        if parent.kind != kind:
            raise InputError(f"{path}: this genome's kind is {parent.kind}, not {kind}")
    steering = Steering(
        mutation_rate=options.mutation_rate,
        variation=options.variation,
        family=options.family,
        locks=options.lock,
        mutation_type=options.mutation_type,
        functions=options.functions,
    )
    job = batches.run(
        batches.Batch(kind, parents, steering, options.seed, _output(options), options.out),
        options.count,
        options.shard,
        options.threads,
        options.overwrite,
        options.parents,
    )
    written = finish(job, _progress("batch"))
    print(f"Wrote {written} of {options.count} items to {options.out}")


def render(options: Namespace) -> None:
    genome, stem = genome_file.load(options.genome), genome_file.stem(options.genome)
    output = _output(options)
    job = ownership.job_id("render", genome_file.dumps(genome), asdict(output))
    paths = output.paths(genome, options.out, stem)
    missing = ownership.still_to_write(paths, job, options.overwrite, [options.genome])
    finish(
        output.write(genome, options.out, stem, missing, job, options.threads), _progress("render")
    )
    for path in paths:
        print(f"{'Wrote' if path in missing else 'Already there:'} {path}")


def bake(options: Namespace) -> None:
    from ..blender_data import bakes, blend_files

    genome, source = genome_file.load(options.genome), blend_files.open_file(options.blend)
    obj = blend_files.find_object(options.object)
    if options.slot:
        if options.slot > max(len(obj.material_slots), 1):
            raise InputError(f"--slot: {obj.name} has no slot {options.slot}")
        obj.active_material_index = options.slot - 1
    if options.save:
        blend_files.check_destination(options.save, source, options.overwrite)
    output = exports.Output(
        options.size, None, options.preset or "blender", options.names, options.height
    )
    settings = bakes.Settings(
        output, options.padding, options.out, options.overwrite, options.threads, (options.genome,)
    )
    places = bakes.placed(genome, [obj], PROJECTIONS[options.projection])
    remarks = finish(bakes.to_images(genome, places, settings), _progress("bake"))
    if options.save:
        blend_files.save_copy(options.save)
    elif remarks:
        remarks += ", which is lost without --save"
    print(f"Baked {options.object} to {options.out}{remarks}")


def _output(options: Namespace) -> exports.Output:
    return exports.Output(
        options.size, options.samples, options.preset, options.names, options.height
    )


def _progress(label: str) -> Callable[[float], None]:
    """Every percent on one line in a terminal; a line for every tenth in a log."""
    in_terminal = sys.stdout.isatty()
    shown = 0

    def show(done: float) -> None:
        nonlocal shown
        percent = round(done * 100)
        if percent // (1 if in_terminal else 10) > shown // (1 if in_terminal else 10):
            shown = percent
            print(f"{label} {percent:3}%", end="\r" if in_terminal else "\n", flush=True)

    return show
