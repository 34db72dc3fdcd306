"""Past each limit, input is refused before anything large is allocated."""

import json
import os
import struct
import subprocess
import sys
import zipfile
import zlib

import pytest

from evoloom.evo_core import parse_formula, random_genome
from evoloom.evo_core.formats import genome_file

# The address space that the process may add after its imports.
CAPPED = """
import contextlib, io, json, resource, sys, psutil, bpy
from evoloom import cli
from evoloom.pipeline.batches import batch
from evoloom.pipeline.files import bundled
from evoloom.evo_core import api
bundled.open_image_io()
resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + (600 << 20), -1))
results = []
for line in sys.argv[1:]:
    with contextlib.redirect_stderr(io.StringIO()) as said:
        results.append([cli.main(line.split()), said.getvalue()])
print(json.dumps(results), flush=True)
__import__("os")._exit(0)
"""


def png(width, height, **texts):
    chunks = [(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))]
    chunks += [(b"zTXt", key.encode() + b"\0\0" + packed) for key, packed in texts.items()]
    chunks += [(b"IDAT", zlib.compress(bytes(1000))), (b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + tag + data + struct.pack(">I", zlib.crc32(tag + data))
        for tag, data in chunks
    )


def a_gigabyte_of_spaces():
    packer = zlib.compressobj()
    block = packer.compress(b" " * 2**20) + packer.flush(zlib.Z_FULL_FLUSH)
    return block + block[2:] * 1023


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_each_limit_is_refused_under_a_memory_cap(tmp_path):
    art = genome_file.dumps(parse_formula("x"))
    cppn = json.loads(genome_file.dumps(random_genome("cppn", 0, family="neat")))
    cppn["genome"]["network"]["links"] = [[0, 11, 1, True]] * 100_001
    files = {
        "small.json": art.encode(),
        "sparse.json": b"",
        "tree.json": art.replace('"x"', '"abs",' * 100_000 + '"x"').encode(),
        "formula.txt": b"x+" * 4_000_000 + b"x",
        "network.json": json.dumps(cppn).encode(),
        "nodes.xml": b"<genome><nodes>" + b"<node/>" * 100_001 + b"</nodes></genome>",
        "packed.png": png(1, 1, evoloom_genome=a_gigabyte_of_spaces()),
        "vast.png": png(20_000, 10_001),
        "tiny.png": png(8, 8),
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    os.truncate(tmp_path / "sparse.json", 8 << 30)
    with zipfile.ZipFile(tmp_path / "member.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a", b" " * (17 << 20))
    causes = {
        "render sparse.json --out o": "16 MB",
        "render packed.png --out o": "16 MB",
        "render member.zip --out o": "16 MB",
        "render tree.json --out o": "100,000",
        "render formula.txt --out o": "100,000",
        "render network.json --out o": "100,000",
        "render nodes.xml --out o": "100,000",
        "render small.json --size 16385 --out o": "16384",
        "batch --kind art --count 1000001 --out o": "1000000",
        "fit vast.png --shapes 1 --out o.png": "200 megapixels",
        "evolve --kind material --objective match --target vast.png --out o": "200 megapixels",
        "fit tiny.png --shapes 10001 --out o.png": "10000",
    }
    output = subprocess.check_output(
        [sys.executable, "-c", CAPPED, *causes], cwd=tmp_path, timeout=120
    )
    results = json.loads(output.splitlines()[-1])
    for (line, cause), (status, message) in zip(causes.items(), results, strict=True):
        assert status == 2 and cause in message and message.count("\n") == 1, (line, message)
    assert not list(tmp_path.glob("o*"))
