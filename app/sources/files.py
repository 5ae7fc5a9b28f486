"""Local files, standard input and the bundled examples."""

import os
import re
import sys
from pathlib import Path
from urllib.parse import urlsplit

from reread.graphs.values import RereadError
from reread.sources import limits

_EXAMPLES = ("examples/retries.md", "examples/cache-ko.md")


def exists(name: str) -> bool:
    return os.path.exists(name)  # Path.exists raises on a name that is too long


def is_example(name: str) -> bool:
    return name.strip().replace("\\", "/").removeprefix("./") in _EXAMPLES


def read_file(name: str, *, may_be_local: bool) -> tuple[bytes, str]:
    """The bytes of a file or of `-`, and its name without folders."""
    if is_example(name) and not (may_be_local and exists(name)):
        file = re.split(r"[/\\]", name.strip())[-1]
        package = Path(__file__).parents[1]
        # The folder is inside the package once installed, and beside it in a checkout.
        folder = package / "examples" if (package / "examples").is_dir() else package.parent / "examples"
        return (folder / file).read_bytes(), file
    if not may_be_local:
        raise RereadError(
            f"{name[:200]!r} is not a public web address, and only you can name a local file. "
            "Give an http or https address, or set REREAD_ALLOW_LOCAL=1."
        )
    if name == "-":
        if sys.stdin is None or sys.stdin.isatty():
            raise RereadError("Nothing is piped to standard input. Pipe a post in, or name a file.")
        return sys.stdin.buffer.read(limits.BYTES.most + 1), ""
    try:
        path = Path(name) if exists(name) else _as_pasted(name)
        if path.is_dir():
            raise IsADirectoryError  # Windows would say that permission is denied
        with path.open("rb") as stream:
            return stream.read(limits.BYTES.most + 1), path.name
    except IsADirectoryError:
        raise RereadError(f"{name!r} is a folder. Name the files in it.") from None
    except FileNotFoundError:
        raise RereadError(f"There is no file {name!r}. Check the path, or give a web address.") from None
    except (OSError, ValueError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise RereadError(f"Cannot read {name[:200]!r}: {cause}. Check the path and its rights.") from None


def _as_pasted(name: str) -> Path:
    name = name.strip().strip("\"'")
    if name.lower().startswith("file://"):
        from urllib.request import url2pathname

        name = url2pathname(urlsplit(name).path)
    return Path(name).expanduser()
