"""Writing a file so that a crash at any moment leaves the old one or the new one, whole."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def replace_file(path: Path, data: bytes, mode: int | None = None, expected: bytes | None = None) -> bool:
    """False if the file no longer holds what is `expected`. Without a `mode` it keeps its own."""
    target = path.resolve()
    if mode is None and target.exists():
        mode = target.stat().st_mode
    with _staged(target, data, mode) as staged:
        if expected is not None and not (target.exists() and target.read_bytes() == expected):
            return False
        staged.replace(target)
    return True


def create_file(path: Path, data: bytes, mode: int | None = None) -> bool:
    """False if the name is taken, be it by another process a moment ago."""
    with _staged(path, data, mode) as staged:
        try:
            os.link(staged, path)
        except OSError:  # also on a drive that has no hard links
            if os.path.lexists(path):
                return False
            staged.rename(path)
    return True


@contextmanager
def _staged(target: Path, data: bytes, mode: int | None) -> Iterator[Path]:
    target.parent.mkdir(parents=True, exist_ok=True)
    staged = target.with_name(f".reread-{os.urandom(6).hex()}.tmp")
    try:
        staged.touch(0o666 if mode is None else 0o600, exist_ok=False)
        with staged.open("wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if mode is not None:
            staged.chmod(mode)
        yield staged
    finally:
        staged.unlink(missing_ok=True)
