"""A file's stamp: the signature of the job that wrote it, and a checksum of everything else in it.

The signature alone would not do, because paint programs keep it when they save.
"""

import hashlib
import json
import zlib
from pathlib import Path
from typing import BinaryIO

from . import png_text
from .files import patiently
from .version import VERSION

_DIGITS = 16
# Every format has its stamp within this many bytes of its start.
_HEAD = 4096
_PNG_CHUNK = b"tEXt" + png_text.JOB_KEY.encode() + b"\0"


def signature_of(*description: object) -> str:
    """The same for any two jobs that write the same files."""
    text = json.dumps([VERSION, *description], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def blank(signature: str) -> str:
    """What a writer puts in the file, for `seal` to fill in."""
    return f"{signature}-{'0' * _DIGITS}"


def seal(path: Path, signature: str) -> None:
    """Fill in the checksum, if the format has a place for a stamp."""
    with path.open("r+b") as file:
        if found := _checksum(file, signature):
            start, checksum = found
            file.seek(start)
            file.write(checksum)


def names(signature: str, path: Path) -> bool:
    """Whether the job wrote the file, which may have been changed since. It reads little."""
    try:
        with patiently(lambda: path.open("rb")) as file:
            return f"{signature}-".encode() in file.read(_HEAD)
    except OSError:
        return False


def is_intact(signature: str, path: Path) -> bool:
    """Whether the file is exactly as the job wrote it."""
    try:
        with patiently(lambda: path.open("rb")) as file:
            if found := _checksum(file, signature):
                start, checksum = found
                file.seek(start)
                return file.read(len(checksum)) == checksum
    except OSError:
        pass
    return False


def _checksum(file: BinaryIO, signature: str) -> tuple[int, bytes] | None:
    """Where the checksum belongs, and the bytes that belong there."""
    prefix = f"{signature}-".encode()
    before, found, _ = file.read(_HEAD).partition(prefix)
    if not found:
        return None
    # In a PNG the stamp ends a chunk, so that chunk's own CRC follows it.
    start, has_crc = len(before + prefix), before.endswith(_PNG_CHUNK)
    digest = hashlib.sha256(before)
    file.seek(start + _DIGITS + (4 if has_crc else 0))
    while block := file.read(1 << 20):
        digest.update(block)
    checksum = digest.hexdigest()[:_DIGITS].encode()
    if has_crc:
        checksum += zlib.crc32(_PNG_CHUNK + prefix + checksum).to_bytes(4)
    return start, checksum
