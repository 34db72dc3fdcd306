"""Breed a grid, apply the winner to a model, and write a sheet, a render and a .blend file."""

import argparse
import sys
from pathlib import Path

import bpy
import studio

import evoloom
from evoloom import cli
from evoloom.blender_data import compat


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, help="default: a new folder in out/")
    parser.add_argument("--size", type=int, default=720, help="of the render, in pixels")
    options = parser.parse_args()
    unused = (Path("out", f"demo-{number}") for number in range(1, sys.maxsize))
    out = (options.out or next(path for path in unused if not path.exists())).resolve()
    if (out / "model.blend").exists() or (out / "model.png").exists():
        sys.exit(f"{out} already holds a demo")

    batch = ["batch", "--kind", "material", "--count", "15", "--size", "256"]
    if status := cli.main([*batch, "--out", str(out / "batch")]):
        sys.exit(status)

    evoloom.register()
    try:
        studio.set_up(options.size, options.size)
        studio.add_suzanne()
        bpy.ops.evoloom.select(index=0)
        bpy.ops.evoloom.select(index=1)
        bpy.ops.evoloom.mate(seed=1)
        bpy.ops.evoloom.select(index=2)
        bpy.ops.evoloom.apply(size=1024)
        bpy.ops.wm.save_as_mainfile(filepath=str(out / "model.blend"))
        studio.render(out / "model.png")
    finally:
        evoloom.unregister()
    print(f"See batch/sheet.png, model.png and model.blend in {out}")
    compat.leave(0)


if __name__ == "__main__":
    main()
