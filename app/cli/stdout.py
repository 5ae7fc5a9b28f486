"""Standard output that ends any command in one line if it cannot be written."""

from __future__ import annotations

import io
import os
import sys
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


class _Guarded(io.FileIO):
    _has_failed = False

    def write(self, data: ReadableBuffer, /) -> int:
        if self._has_failed:  # Python tries what is left once more as it exits
            return memoryview(data).nbytes
        try:
            return super().write(data)
        except OSError as error:
            self._has_failed = True
            raise click.ClickException(
                f"Cannot write to standard output: {error.strerror}. Check the file or pipe that it goes to."
            ) from None


def guard_stdout() -> None:
    """A terminal keeps Python's own stream, which on Windows is no plain file."""
    if sys.stdout is None:  # it was closed, and Python would drop what is printed
        sys.stdout = _over(os.open(os.devnull, os.O_RDONLY))
    elif not sys.stdout.isatty():
        sys.stdout = _over(sys.stdout.fileno())


def _over(descriptor: int) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BufferedWriter(_Guarded(descriptor, "w", closefd=False)), encoding="utf-8")
