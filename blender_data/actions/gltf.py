"""Write a genome's model as a GLB file, through Blender's own exporter."""

import io
import tempfile
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import bpy

from ...evo_core.catalog.output import Output
from ...evo_core.jobs import Job
from ...evo_core.kinds.base import Genome
from ...evo_core.kinds.shapes.genome import Shapes
from ...evo_core.kinds.shapes.layers import layers_of
from ...evo_core.support.errors import InputError
from ...evo_core.support.files import prepare_folder
from ...evo_core.support.transaction import Transaction
from . import fit_layers, models


def write_model(
    genome: Genome, path: Path, output: Output, transaction: Transaction, threads: int | None
) -> Job[None]:
    """The open file is left as it was."""
    if isinstance(genome, Shapes):
        obj = fit_layers.make(genome, (yield from layers_of(genome)), 2.0, for_gltf=True)
    else:
        obj = yield from models.make(
            genome, output.detail, output.texture_size, threads, for_gltf=True
        )
    with models.temporarily(obj):
        _write([obj], path, transaction)


def _write(objects: Sequence[bpy.types.Object], path: Path, transaction: Transaction) -> None:
    """The objects need not be in any scene."""
    if "gltf" not in dir(bpy.ops.export_scene):
        raise InputError("GLB files need Blender's glTF 2.0 add-on; enable it in Preferences")
    prepare_folder(path.parent)
    scene = bpy.data.scenes.new("Evoloom")
    try:
        scene["evoloom_job"] = transaction.stamp
        for obj in objects:
            scene.collection.objects.link(obj)
        with (
            tempfile.TemporaryDirectory() as folder,
            # Its log level cannot be set.
            redirect_stdout(io.StringIO()),
            redirect_stderr(io.StringIO()),
            bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]),
        ):
            exported = Path(folder, "model.glb")  # The exporter insists on this suffix.
            bpy.ops.export_scene.gltf(
                filepath=str(exported),
                use_active_scene=True,
                export_extras=True,
                export_tangents=True,
                export_animations=False,
            )
            transaction.write(path, exported.read_bytes())
    except RuntimeError as error:  # The exporter reports its whole traceback.
        lines = [line for line in str(error).splitlines() if "Error" in line]
        raise InputError(f"{path}: {lines[-1] if lines else error}") from None
    finally:
        bpy.data.scenes.remove(scene)
