"""Evolife's `.evo` files: a name and a value on each line."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from ..support.errors import InputError, blame, require_choice
from ..support.files import PathLike
from . import parameters
from .presets import Setup, preset

SUFFIX = ".evo"
MAX_BYTES = 1024 * 1024
_MAX_LINE = 1000

# A path may come before the name, and may hold spaces.
_LINE = re.compile(
    r"""["']?(?:[^\t,;=]*[/\\](?=\w+["']?[\s,;=:]))?(?P<name>[a-z_]\w*)["']?"""
    r"""(?:(?P<separator>[\s,;=:]+)(?P<value>.*))?""",
    re.IGNORECASE,
)
_WRAPPING = "\"'\u201c\u201d\u2018\u2019, "
# Not before three digits, where it may mark thousands.
_DECIMAL_COMMA = re.compile(r"[-+]?[0-9]+,([0-9]{1,2}|[0-9]{4,})")


class EvoFile(NamedTuple):
    setup: Setup
    # Names in the file that do not affect its scenario.
    ignored: list[str]

    def summary(self) -> str:
        """Naming what was ignored lets a misspelled name be noticed."""
        unused = f". Not used: {', '.join(self.ignored)}" if self.ignored else ""
        return f"Read settings for {parameters.SCENARIOS[self.setup.scenario]}{unused}"


class _Entry(NamedTuple):
    line: int
    name: str
    value: str


def load(path: PathLike, overridden: Collection[str] = ()) -> EvoFile:
    """What a file lacks has its typical value, and so have the parameters that are `overridden`."""
    with blame(path):
        with Path(path).open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise InputError(f"a {SUFFIX} file may be at most {MAX_BYTES >> 20} MB")
        # Only comments have accents, in whatever encoding.
        return loads(content.decode("utf-8-sig", "replace"), overridden)


def loads(text: str, overridden: Collection[str] = ()) -> EvoFile:
    if "\0" in text:
        raise InputError("this is not UTF-8 text; save it again as UTF-8")
    entries = _entries(text)
    entries.pop("paramname", None)
    if "scenarioname" not in entries:
        raise InputError("no line gives the ScenarioName")
    line, _, given = entries.pop("scenarioname")
    with blame(f"line {line}"):
        scenario = given.lower().removeprefix("s_").removesuffix(".py")
        require_choice("scenario", scenario, tuple(parameters.SCENARIOS))
    setup, ignored = preset(scenario), []
    if "NumberOfGroups" in entries and "GroupMaxSize" in entries:
        ignored.append(entries.pop("GroupMaxSize").name)
    elif "GroupMaxSize" in entries:
        setup = setup.changed(NumberOfGroups=1)
    for name, (line, as_written, value) in entries.items():
        if name not in setup.values:
            ignored.append(as_written)
        elif name not in overridden and not (name == "RandomSeed" and re.fullmatch(r"-\d+", value)):
            with blame(f"line {line}"):
                setup = setup.changed(**{name: value})
    return EvoFile(setup, ignored)


def _entries(text: str) -> dict[str, _Entry]:
    """By a parameter's own name, or else in lower case. The last of each name counts."""
    entries = {}
    for number, line in enumerate(text.splitlines(), 1):
        line = line.partition("#")[0].strip().strip(",;").strip()[:_MAX_LINE]
        if found := _LINE.fullmatch(line):
            # A further column is a note.
            name, value = found["name"], re.split("[\t;]", found["value"] or "")[0].strip(_WRAPPING)
            if _DECIMAL_COMMA.fullmatch(value) and "," not in found["separator"]:
                value = value.replace(",", ".")
            entries[parameters.find(name) or name.lower()] = _Entry(number, name, value)
        elif names := [word for word in re.findall(r"\w+", line) if parameters.find(word)]:
            raise InputError(f"line {number}: write {names[0]}, a tab and its value")
    return entries
