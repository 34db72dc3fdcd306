"""Put back what Blender has dropped from the bundled wheels.

Windows cannot delete a loaded DLL. When the add-on is disabled, Blender therefore notes that DLL's
folder for deletion at the next start, and deletes it then even if the add-on is enabled again.
It does not notice the loss, and installing again does not undo it.
"""

import importlib
import sys
from functools import cache
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import bpy

from ..evo_core.errors import InputError
from ..evo_core.formats.transaction import Transaction

_BUNDLED = Path(__file__).parents[1] / "wheels"


def repair() -> None:
    """With nothing lost, it only lists some folders."""
    major, minor = sys.version_info[:2]
    extensions = Path(bpy.utils.user_resource("EXTENSIONS"))
    site = extensions / ".local" / "lib" / f"python{major}.{minor}" / "site-packages"
    try:
        wheels = _BUNDLED.glob(f"*-cp{major}{minor}-*.whl")
        restored = sum(
            _unpack_missing(each, site) for each in wheels if not _is_replaced(each, site)
        )
    except (OSError, BadZipFile, InputError) as error:
        # What is missing may never be needed, so the add-on is enabled all the same.
        print(f"Evoloom could not restore numba's files: {error}")
        return
    if restored:
        _forget_failed_import()


def _is_replaced(wheel: Path, site: Path) -> bool:
    """Where two extensions bundle one package, Blender unpacks only the newer version."""
    package, version = wheel.name.split("-")[:2]
    versions = {record.parent.name for record in site.glob(f"{package}-*.dist-info/RECORD")}
    return bool(versions) and f"{package}-{version}.dist-info" not in versions


def _unpack_missing(wheel: Path, site: Path) -> int:
    """Returns the number of files."""

    @cache
    def names_in(folder: str) -> set[str]:
        return {path.name for path in (site / folder).glob("*")}

    def is_missing(member: str) -> bool:
        folder, _, name = member.rpartition("/")
        return bool(name) and name not in names_in(folder)

    with ZipFile(wheel) as archive:
        missing = list(filter(is_missing, archive.namelist()))
        for member in missing:
            (site / member).parent.mkdir(parents=True, exist_ok=True)
            # Another Blender may be starting, and must not load half a file.
            Transaction().write(site / member, archive.read(member))
    return len(missing)


def _forget_failed_import() -> None:
    """llvmlite looks for its DLLs only once, so what a failed import left would fail again."""
    importlib.invalidate_caches()
    if "numba" not in sys.modules:
        for name in list(sys.modules):
            if name.partition(".")[0] in ("numba", "llvmlite"):
                del sys.modules[name]
