"""A file is Evoloom's only while it is what Evoloom wrote, and a set of files changes as one."""

import os
import re
import shlex
import struct
import tempfile
import zlib
from contextlib import contextmanager, suppress
from pathlib import Path

import bpy
import numpy as np
import pytest
from helpers import ops, pick, read_image, refusal, reopen, snapshot

from evoloom import cli
from evoloom.blender_data import fingerprints
from evoloom.cli import host
from evoloom.evo_core import InputError, random_genome, save
from evoloom.evo_core.catalog.output import Output
from evoloom.evo_core.jobs import finish
from evoloom.evo_core.steering import Steering
from evoloom.evo_core.support import stamps
from evoloom.evo_core.support.files import prepare_folder
from evoloom.evo_core.support.transaction import Transaction
from evoloom.pipeline.batches import process_pool
from evoloom.pipeline.batches.batch import Batch, run_batch


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def run(line):
    return cli.main(shlex.split(line))


def chunks(path):
    """Each chunk's type, once its CRC has been checked."""
    content, at, found = path.read_bytes(), 8, []
    while at < len(content):
        (length,) = struct.unpack_from(">I", content, at)
        chunk = content[at + 4 : at + 8 + length]
        assert content[at + 8 + length : at + 12 + length] == zlib.crc32(chunk).to_bytes(4)
        found.append(chunk[:4].decode())
        at += 12 + length
    return found


COMMANDS = [
    "batch --kind ship --count 1 --size 8 --texture 8 --triangles 2000 --out o",
    "render material.json --size 8 --height exr --out o",
    "animate cppn.json --frames 2 --size 8 --out o",
    "evolve --kind art --objective explore --generations 1 --count 1 --size 8 --out o",
    "lab sumbits --years 2 --out o",
    "fit photo/cppn.png --shapes 2 --out o/a.png --out o/a.svg --out o/a.json --out o/a.glb",
    "bake material.json --blend a.blend --object Cube --size 8 --preset gltf --out o",
]


@pytest.mark.parametrize("line", COMMANDS, ids=lambda line: line.split()[0])
def test_no_command_takes_a_changed_file_for_its_own(scene, folder, capsys, line):
    for kind in ("material", "cppn"):
        save(random_genome(kind, 0), f"{kind}.json")
    run("render cppn.json --size 16 --out photo")
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "a.blend"))
    assert run(line) == 0
    written = snapshot(folder / "o")
    assert run(line) == 0 and snapshot(folder / "o") == written
    for name, content in written.items():
        (folder / "o" / name).write_bytes(content + b" ")
        assert run(line) == 2 and name in capsys.readouterr().err
        assert snapshot(folder / "o") == written | {name: content + b" "}
        (folder / "o" / name).write_bytes(content)
    (folder / "o" / name).write_bytes(content + b" ")
    assert run(f"{line} --overwrite") == 0 and snapshot(folder / "o") == written


def test_a_change_to_any_byte_breaks_the_stamp(folder):
    save(random_genome("art", 0), "a.json")
    run("render a.json --size 4 --out .")
    path, content = folder / "a.png", (folder / "a.png").read_bytes()
    job = content.partition(b"evoloom_job\0")[2][:16].decode()
    assert stamps.is_intact(job, path) and "tEXt" in chunks(path)
    for at in [*range(300), *range(300, len(content), 37), len(content) - 1]:
        path.write_bytes(content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :])
        assert not stamps.is_intact(job, path), at


def test_files_hold_no_date_and_data_is_not_tagged_as_color(material_scene, folder):
    ops.export_maps(directory=str(folder), name="a", size=8, height_format="exr")
    for suffix in ("exr", "tif"):
        ops.export_picture(filepath=str(folder / f"b.{suffix}"), width=8, height=8)
    for path in (folder / "a_height.exr", folder / "b.exr", folder / "b.tif"):
        assert not re.search(rb"20\d\d:\d\d:\d\d", path.read_bytes()), path
    assert b"chromaticities" in (folder / "b.exr").read_bytes()
    tagged = {
        path.stem for path in folder.glob("*.png") if {"sRGB", "gAMA", "cICP"} & set(chunks(path))
    }
    assert tagged == {"a_basecolor", "a_emission"}


def base_color(obj, slot=0):
    return obj.material_slots[slot].material.node_tree.nodes["basecolor"].image


def pixels_by_slot():
    found = {}
    for obj in bpy.data.objects:
        for slot in range(len(obj.material_slots)):
            found[obj.name, slot] = base_color(obj, slot).pixels[:]
    return found


def bake_two_slots(**options):
    cube = bpy.context.object
    cube.data.materials.append(None)
    cube.data.polygons[0].material_index = 1
    for cube.active_material_index in (0, 1):
        ops.randomize(seed=cube.active_material_index)
        ops.bake(size=16, **options)


@pytest.mark.parametrize("packed", [True, False])
def test_two_slots_keep_their_own_maps(scene, folder, packed):
    bake_two_slots(**{} if packed else {"directory": str(folder), "overwrite": True})
    before = pixels_by_slot()
    assert before["Cube", 0] != before["Cube", 1]
    reopen(folder)
    bpy.ops.file.unpack_all()
    reopen(folder)
    assert pixels_by_slot() == before


MAKERS = {
    "bake": lambda number: ops.bake(size=16),
    "bake to a folder": lambda number: ops.bake(size=16, directory="//maps", overwrite=True),
    "apply at another size": lambda number: (ops.back(), ops.apply(size=16 + number)),
}


@pytest.mark.parametrize("maker", MAKERS)
def test_two_files_in_one_folder_keep_their_own_maps(addon, folder, maker):
    before = {}
    for number, name in enumerate(("a.blend", "b.blend")):
        bpy.ops.wm.read_homefile(use_factory_startup=True)
        bpy.ops.wm.save_as_mainfile(filepath=str(folder / name))
        ops.randomize(seed=number)
        MAKERS[maker](number)
        before[name] = pixels_by_slot()
        bpy.ops.file.unpack_all()
        bpy.ops.wm.save_mainfile()
    for name, pixels in before.items():
        bpy.ops.wm.open_mainfile(filepath=str(folder / name))
        assert pixels_by_slot() == pixels


def test_overwriting_replaces_the_objects_own_maps_and_not_its_duplicates(scene, folder):
    options = {"size": 16, "directory": str(folder / "maps"), "overwrite": True}
    ops.bake(**options)
    reopen(folder)
    pick(1)
    ops.bake(**options)
    assert set(snapshot(folder / "maps")) == {"Cube_basecolor.png"}
    cube, baked = bpy.context.object, snapshot(folder / "maps")
    duplicate = cube.copy()
    duplicate.data = cube.data.copy()
    bpy.context.collection.objects.link(duplicate)
    duplicate.select_set(False)
    for index in (2, 3):
        pick(index)
        ops.bake(**options)
    assert set(snapshot(folder / "maps")) == {"Cube_basecolor.png", "saved_Cube_basecolor.png"}
    assert baked.items() < snapshot(folder / "maps").items()


def test_a_map_that_was_painted_and_saved_is_kept_with_its_material(scene, folder):
    ops.bake(size=16, directory=str(folder))
    material, image = bpy.context.object.active_material, base_color(bpy.context.object)
    image.pixels[:4] = (1, 0, 1, 1)
    with bpy.context.temp_override(edit_image=image):
        bpy.ops.image.save()
    painted = snapshot(folder)
    assert "Cube_basecolor.png" in refusal(ops.bake, size=16, directory=str(folder))
    assert snapshot(folder) == painted
    ops.apply(size=16)
    assert material.use_fake_user


@pytest.mark.skipif(os.name == "nt", reason="makes a symbolic link")
@pytest.mark.parametrize("tiles", [1, 2])
def test_a_project_baked_to_a_relative_folder_can_move(scene, folder, tiles):
    (folder / "here").mkdir()
    (folder / "link").symlink_to(folder / "here")
    for corner in bpy.context.object.data.uv_layers[0].uv[:4]:
        corner.vector.x += tiles - 1
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "link/a.blend"))
    ops.bake(size=16, directory="//maps")
    assert base_color(bpy.context.object).filepath.startswith("//maps/Cube_basecolor.")
    bpy.ops.wm.save_mainfile()
    bpy.ops.wm.open_mainfile(filepath=str((folder / "here").rename(folder / "there") / "a.blend"))
    assert base_color(bpy.context.object).size[0] == 16
    assert fingerprints.is_untouched(bpy.context.object.active_material)


def alone(batch, tasks, count):
    return process_pool.on_every_core(batch, tasks, count, host=host, threads=1)


def batch_job(seed, path, **options):
    batch = Batch("art", (), Steering(), seed, Output((8, 8)))
    return run_batch(batch, path, 4, (alone, alone), **options)


@pytest.mark.parametrize("overwrite", [False, True])
@pytest.mark.parametrize("lead", [1, 3])
def test_of_two_batches_in_one_folder_at_most_one_succeeds(folder, overwrite, lead):
    """The second looks at the empty folder, and writes only after the first has begun."""
    first = batch_job(0, folder / "a", overwrite=overwrite)

    def late(batch, tasks, count):
        tasks = list(tasks)
        for _ in range(lead if count == 4 else 0):
            next(first)
        return alone(batch, iter(tasks), count)

    other = Batch("art", (), Steering(), 1, Output((8, 8)))
    succeeded = []
    for seed, job in (
        (1, run_batch(other, folder / "a", 4, (late, alone), overwrite=overwrite)),
        (0, first),
    ):
        with suppress(InputError):
            finish(job)
            succeeded.append(seed)
    assert len(succeeded) <= 1 if overwrite else succeeded == [0]
    if not overwrite:
        finish(batch_job(0, folder / "b"))
        assert snapshot(folder / "a") == snapshot(folder / "b")


def test_a_shard_notices_another_jobs_shard(folder):
    finish(batch_job(0, folder, shard=(1, 2)))
    with pytest.raises(InputError, match="not from this job"):
        finish(batch_job(1, folder, shard=(2, 2)))


@contextmanager
def held_open(path, monkeypatch):
    """Windows then refuses to rename or replace it. Elsewhere, that refusal is staged."""
    replace = Path.replace

    def refusing(source, target):
        if path in (source, target):
            raise PermissionError(13, "in use")
        return replace(source, target)

    with monkeypatch.context() as patch, path.open("rb"):
        if os.name != "nt":
            patch.setattr(Path, "replace", refusing)
        yield


@pytest.mark.parametrize("held", ["normal", "height", "orm"])
@pytest.mark.parametrize("operator", ["export_maps", "bake"])
def test_a_map_that_is_held_open_leaves_the_set_as_it_was(
    material_scene, folder, monkeypatch, operator, held
):
    options = {"directory": str(folder), "size": 8, "preset": "gltf", "overwrite": True}
    options |= {"name": "Cube"} if operator == "export_maps" else {}
    getattr(ops, operator)(**options)
    (folder / "Cube_basecolor.png").unlink()
    before, worn = snapshot(folder), bpy.context.object.active_material
    pick(1)
    with held_open(folder / f"Cube_{held}.png", monkeypatch):
        assert "open in another program" in refusal(getattr(ops, operator), **options)
    assert snapshot(folder) == before and bpy.context.object.active_material == worn


def test_a_file_that_appears_during_the_work_is_not_replaced(folder):
    with pytest.raises(InputError, match="not from this job"), Transaction("job", False) as files:
        for name in "ab":
            files.write(folder / name, "ours")
        (folder / "b").write_text("the artist's")
    assert snapshot(folder) == {"b": b"the artist's"}


def test_a_drive_without_hard_links_works(folder, monkeypatch):
    def refusing(*_):
        raise PermissionError(1, "Operation not permitted")

    monkeypatch.setattr(Path, "hardlink_to", refusing)
    Transaction(overwrite=False).write(folder / "a", "first")
    with pytest.raises(InputError, match="exists"):
        Transaction(overwrite=False).write(folder / "a", "second")
    assert snapshot(folder) == {"a": b"first"}


def test_tempfile_never_works_in_the_artists_folder(material_scene, folder, monkeypatch):
    """On Windows it hangs where it has no permission, and what it makes is for its owner alone."""
    asked, sanitize = [], tempfile._sanitize_params

    def noting(prefix, suffix, place):
        asked.append(place)
        return sanitize(prefix, suffix, place)

    monkeypatch.setattr(tempfile, "_sanitize_params", noting)
    prepare_folder(folder / "maps")
    ops.bake(size=8, directory=str(folder / "maps"))
    ops.save_asset(size=8, directory=str(folder / "maps"))
    assert set(asked) == {None}
    assert read_image(folder / "maps/Cube_basecolor.png").shape == (8, 8, 3)
    assert np.unique([path.stat().st_mode for path in (folder / "maps").iterdir()]).size == 1
