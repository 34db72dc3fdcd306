"""The options of each command. Parsing them imports nothing heavy."""

import argparse
import re
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from ..evo_core import VERSION
from ..evo_core.errors import InputError
from ..evo_core.kinds import KINDS
from ..evo_core.limits import MAX_ITEMS, MAX_SAMPLES, MAX_SIDE, MAX_THREADS
from ..evo_core.presets import DEFAULT_TEMPLATE, HEIGHT_FORMATS, PRESETS
from ..evo_core.steering import CLASSIC_SYMBOLS, MUTATION_TYPES, SYMBOLS, Steering

PROJECTIONS = {"auto": "AUTO", "uv": "UV", "triplanar": "BOX", "solid": "SOLID"}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message.removeprefix("argument "))


def _whole(low: int, high: int) -> Callable[[str], int]:
    def convert(text: str) -> int:
        if not re.fullmatch(r"\s*[0-9]{1,20}\s*", text) or not low <= int(text) <= high:
            raise argparse.ArgumentTypeError(
                f"needs a whole number from {low} to {high}, not {text!r}"
            )
        return int(text)

    return convert


def _fraction(text: str) -> float:
    if not re.fullmatch(r"\s*([0-9]+\.?[0-9]*|\.[0-9]+)\s*", text) or float(text) > 1:
        raise argparse.ArgumentTypeError(f"needs a number from 0 to 1, such as 0.5, not {text!r}")
    return float(text)


def _size(text: str) -> tuple[int, int]:
    sides = [_whole(1, MAX_SIDE)(side) for side in text.lower().split("x", 1)]
    return sides[0], sides[-1]


def _shard(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,9})/([0-9]{1,9})", text.strip())
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise argparse.ArgumentTypeError(f"needs I/N with I from 1 to N, not {text!r}")
    return int(found[1]), int(found[2])


def _path(text: str) -> Path:
    if not text.strip():
        raise argparse.ArgumentTypeError("needs a path")
    return Path(text)


def _add_output(command: argparse.ArgumentParser, size: int, samples: bool = True) -> None:
    add = command.add_argument
    add("--out", type=_path, required=True, metavar="DIR", help="the folder to write to")
    add("--size", type=_size, default=(size, size), metavar="PX", help=f"N or WxH (default {size})")
    if samples:
        add(
            "--samples",
            type=_whole(1, MAX_SAMPLES),
            metavar="N",
            help="per pixel (default: adaptive)",
        )
    add("--threads", type=_whole(1, MAX_THREADS), metavar="N", help="default: every core")
    add("--preset", type=str.lower, choices=list(PRESETS), help="how maps are packed")
    add(
        "--names",
        default=DEFAULT_TEMPLATE,
        metavar="TEMPLATE",
        help="of maps, as in T_{name}_{map}",
    )
    add(
        "--height",
        type=str.lower,
        choices=HEIGHT_FORMATS,
        default="png",
        help="the height map's format",
    )
    add("--overwrite", action="store_true", help="replace files that this job did not write")


def _add_steering(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("--kind", type=str.lower, choices=list(KINDS), help="needed unless --parents tells")
    add("--parents", type=_path, nargs="+", default=[], metavar="GENOME", help="one or two")
    add("--seed", type=_whole(0, 2**64 - 1), default=0, metavar="S", help="default 0")
    add("--family", type=str.lower, default=Steering.family, help="what random genomes are like")
    add("--lock", type=str.lower, nargs="+", action="extend", default=[], metavar="SECTION",
        help="sections that children keep")  # fmt: skip
    add("--variation", type=_fraction, default=Steering.variation, metavar="0..1",
        help="how different children look")  # fmt: skip
    add("--mutation-rate", type=_fraction, default=Steering.mutation_rate, metavar="0..1",
        help="the chance that a crossed child also mutates")  # fmt: skip
    add("--mutation-type", type=str.lower, choices=MUTATION_TYPES, default=Steering.mutation_type)
    add("--functions", type=str.lower, nargs="+", choices=list(SYMBOLS), metavar="NAME",
        default=list(CLASSIC_SYMBOLS), help=f"for Art, of: {' '.join(SYMBOLS)}")  # fmt: skip


def parser() -> argparse.ArgumentParser:
    root = _Parser("evoloom", description="Breed textures without a window.")
    root.add_argument("--version", action="version", version=VERSION)
    commands = root.add_subparsers(dest="command", required=True)

    batch = commands.add_parser("batch", help="write random genomes, or children of parents")
    batch.add_argument(
        "--count", type=_whole(1, MAX_ITEMS), default=15, metavar="N", help="default 15"
    )
    batch.add_argument("--shard", type=_shard, default=(1, 1), metavar="I/N", help="do one part")
    _add_output(batch, 512)
    _add_steering(batch)

    render = commands.add_parser("render", help="write one genome's picture and maps")
    render.add_argument(
        "genome", type=_path, help="a genome file, an Evoloom PNG or a .txt formula"
    )
    _add_output(render, 1024)

    bake = commands.add_parser("bake", help="bake a genome onto an object's UVs")
    bake.add_argument("genome", type=_path, help="as for render")
    bake.add_argument(
        "--blend", type=_path, metavar="FILE", help="default: the file that Blender opened"
    )
    bake.add_argument("--object", required=True, metavar="NAME")
    bake.add_argument(
        "--slot", type=_whole(1, 32767), metavar="N", help="default: the active material slot"
    )
    bake.add_argument("--projection", type=str.lower, choices=list(PROJECTIONS), default="auto")
    bake.add_argument("--padding", type=_whole(0, 256), metavar="PX", help="around each island")
    bake.add_argument("--save", type=_path, metavar="FILE", help="a copy, with the maps wired in")
    _add_output(bake, 2048, samples=False)
    return root
