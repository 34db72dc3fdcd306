"""The command line, as `blender -b --command evoloom` and as the `evoloom` script."""

import io
import sys
from collections.abc import Sequence

from ..evo_core.support.errors import EXPECTED, InputError, described


def main(arguments: Sequence[str]) -> int:
    """Exit status: 0 done, 2 bad input, 1 anything else."""
    from .parser import parser

    # Piped on Windows, output is in a code page that lacks most of the world's letters.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        options = parser().parse_args(arguments)
        options.run(options)
    except EXPECTED as error:
        print(f"evoloom: {described(error)}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except SystemExit as stop:  # After --help or --version.
        return 1 if stop.code else 0
    except KeyboardInterrupt:
        print("evoloom: stopped", file=sys.stderr)
        return 1
    return 0


def script() -> int:
    status = main(sys.argv[1:])
    if "bpy" in sys.modules:
        from ..blender_data import compat

        compat.leave(status)
    return status
