"""For tests that install Evoloom somewhere else."""

import subprocess
import sysconfig
import venv
from pathlib import Path


def run(*command, **options):
    """Its output and its errors, together."""
    result = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=600, **options
    )
    assert result.returncode == 0, result.stdout
    return result.stdout


def environment_without(folder, *words):
    """A virtual environment that links to this one's packages, except some."""
    venv.create(folder, symlinks=True)
    (site,) = folder.glob("lib/*/site-packages")
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if not any(word in entry.name.lower() for word in (*words, "__pycache__")):
            (site / entry.name).symlink_to(entry)
    return folder / "bin" / "python"
