"""Write random genomes, or children of parents."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from functools import partial

from ..evo_core.jobs import Job, finish
from ..evo_core.support.errors import InputError
from ..evo_core.support.limits import MAX_ITEMS
from . import host
from .options import add_output, add_steering, read_output, read_steering, whole
from .progress import progress


def _shard(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,9})/([0-9]{1,9})", text.strip())
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise ArgumentTypeError(f"needs I/N with I from 1 to N, not {text!r}")
    return int(found[1]), int(found[2])


def _address(text: str) -> str:
    # Given less than a host and a port, Dask would guess them, or start a cluster of its own.
    if not re.fullmatch(r"(\w+://)?[^\s/:][^\s/]*:[0-9]{1,5}", text.strip()):
        raise ArgumentTypeError(f"needs an address such as tcp://host:8786, not {text!r}")
    return text.strip()


def describe(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--count", type=whole(1, MAX_ITEMS), default=15, metavar="N", help="default 15")
    add("--shard", type=_shard, default=(1, 1), metavar="I/N", help="do one part")
    add("--scheduler", type=_address, metavar="ADDR", help="make the items on this Dask cluster")
    add_output(command, 512)
    add_steering(command)


def _on_cluster(address: str) -> partial[Job[None]]:
    try:
        from ..pipeline.batches.dask_pool import on_cluster
    except ImportError:  # The zip lacks that module, and pip installs Dask only if asked.
        raise InputError(
            "--scheduler: needs Dask; install Evoloom with pip and its [dask] extra"
        ) from None
    return partial(on_cluster, host=host, address=address)


def run(options: Namespace) -> None:
    from ..pipeline.batches import process_pool
    from ..pipeline.batches.batch import Batch, run_batch

    here = partial(process_pool.on_every_core, host=host, threads=options.threads)
    there = here if options.scheduler is None else _on_cluster(options.scheduler)
    job = run_batch(
        Batch(*read_steering(options), options.seed, read_output(options)),
        options.out,
        options.count,
        (there, here),
        options.shard,
        options.overwrite,
        options.parents,
    )
    written = finish(job, progress("batch"))
    print(f"Wrote {written} of {options.count} items to {options.out}")
