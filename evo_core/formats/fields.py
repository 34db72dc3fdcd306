"""Take checked values out of parsed JSON."""

from typing import Any, TypeVar

from ..errors import InputError
from ..limits import MAX_STOPS
from ..steering import Palette

Expected = TypeVar("Expected")

_TYPE_NAMES: dict[type, str] = {
    dict: "an object",
    list: "a list",
    str: "text",
    bool: "true or false",
    int: "a whole number",
}


def typed(value: object, name: str, expected: type[Expected]) -> Expected:
    if value is None:
        raise InputError(f"'{name}' is missing")
    if not isinstance(value, expected) or type(value) is not expected:
        raise InputError(f"'{name}' must be {_TYPE_NAMES[expected]}")
    return value


def field(data: dict[str, Any], name: str, expected: type[Expected]) -> Expected:
    return typed(data.get(name), name, expected)


def number(value: object, name: str, low: float, high: float) -> float:
    if not isinstance(value, int | float) or isinstance(value, bool) or not low <= value <= high:
        raise InputError(f"'{name}' must be a number from {low:g} to {high:g}")
    return float(value)


def numbers(data: dict[str, Any], name: str, count: int, low: float, high: float) -> list[float]:
    values = field(data, name, list)
    if len(values) != count:
        raise InputError(f"'{name}' must be {count} numbers")
    return [number(value, name, low, high) for value in values]


def palette(value: object) -> Palette:
    rows = typed(value, "palette", list)
    if not 1 <= len(rows) <= MAX_STOPS:
        raise InputError(f"a palette has 1 to {MAX_STOPS} stops, not {len(rows)}")
    stops = []
    for row in rows:
        if len(typed(row, "palette stop", list)) != 4:
            raise InputError("a palette stop is a position, red, green and blue")
        position, red, green, blue = (number(each, "palette stop", 0, 1) for each in row)
        stops.append((position, red, green, blue))
    return tuple(sorted(stops, key=lambda stop: stop[0]))
