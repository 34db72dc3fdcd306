"""What commands and their worker processes need of Blender.

It imports bpy only when a model is written, because that is most of a short command's time.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..evo_core.jobs import Job


def write_model(*arguments: Any) -> "Job[None]":
    from ..blender_data.actions import gltf

    return gltf.write_model(*arguments)


def main() -> None:
    from ..pipeline.batches import worker

    worker.serve(write_model)
