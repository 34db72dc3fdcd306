"""What Evoloom refuses, before it allocates anything."""

from numbers import Integral

from .errors import InputError

MAX_FILE_BYTES = 16 * 1024 * 1024
MAX_NODES = 100_000
MAX_SIDE = 16_384
MAX_SAMPLES = 1024
MAX_THREADS = 1024
MAX_POPULATION = 60
MAX_ITEMS = 1_000_000
MAX_PHOTO_PIXELS = 200_000_000
MAX_SHAPES = 10_000
MAX_FRAMES = 10_000
MAX_FIT_SIDE = 1024
MAX_ISLANDS = 16
MIN_METERS, MAX_METERS, MAX_RELIEF_MM = 0.001, 1000.0, 100_000.0
MAX_FACES = 50_000_000
MAX_STOPS = 32  # What a Color Ramp holds.

Size = int | tuple[int, int]


def whole_number(value: object, name: str, low: int, high: int) -> int:
    if not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{name} must be a whole number from {low} to {high:,}, not {value!r}")
    return int(value)


def width_and_height(size: Size) -> tuple[int, int]:
    width, height = size if isinstance(size, tuple | list) and len(size) == 2 else (size, size)
    return whole_number(width, "size", 1, MAX_SIDE), whole_number(height, "size", 1, MAX_SIDE)
