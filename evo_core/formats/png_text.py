"""Read the text chunks of a PNG file, without touching its pixels."""

import os
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from ..errors import InputError
from ..limits import MAX_FILE_BYTES

SIGNATURE = b"\x89PNG\r\n\x1a\n"
GENOME_KEY = "evoloom_genome"
JOB_KEY = "evoloom_job"


def chunks(path: Path) -> Iterator[tuple[bytes, int, BinaryIO]]:
    """Each chunk's tag and length, and the file, placed at that chunk's data."""
    with path.open("rb") as file:
        if file.read(len(SIGNATURE)) != SIGNATURE:
            raise InputError("this is not a PNG file")
        while len(header := file.read(8)) == 8:
            length, tag = struct.unpack(">I4s", header)
            if tag == b"IEND":
                return
            after = file.tell() + length + 4
            yield tag, length, file
            file.seek(after, os.SEEK_SET)
    raise InputError("the PNG file is cut short")


def read_text(path: Path, key: str) -> bytes | None:
    prefix = key.encode() + b"\0"
    for tag, length, file in chunks(path):
        if tag in (b"tEXt", b"zTXt") and file.read(len(prefix)).lower() == prefix:
            text = file.read(max(min(length - len(prefix), MAX_FILE_BYTES + 1), 0))
            return text if tag == b"tEXt" else _inflate(text[1:])
    return None


def is_whole(path: Path) -> bool:
    try:
        return read_text(path, "") is None
    except InputError:
        return False


def _inflate(packed: bytes) -> bytes:
    try:
        return zlib.decompressobj().decompress(packed, MAX_FILE_BYTES + 1)
    except zlib.error:
        raise InputError("the PNG file's text is damaged") from None
