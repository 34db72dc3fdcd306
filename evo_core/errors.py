"""The one exception that every interface shows as a single line."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Something that the user can put right. The message names it and the cause."""


@contextmanager
def blame(subject: object) -> Iterator[None]:
    """Put the name of a file or option before whatever goes wrong with it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{subject}: {error}") from None
    except OSError as error:
        raise InputError(f"{subject}: {error.strerror or error}") from None
