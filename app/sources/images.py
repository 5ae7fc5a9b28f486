"""An article's figures as a saved note needs them: reachable from its folder, or copied beside it."""

import hashlib
import os
import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote, unquote

from reread.environment import Environment
from reread.files import create_file
from reread.graphs.text import destination
from reread.graphs.values import Article, Block, Image, RereadError, image_of
from reread.sources.fetch import fetch

_SIGNATURES = {
    "png": rb"\x89PNG",
    "jpg": rb"\xff\xd8\xff",
    "gif": rb"GIF8",
    "webp": rb"RIFF.{4}WEBP",
    "avif": rb".{4}ftypavi[fs]",
    "svg": rb"(?:\xef\xbb\xbf)?\s*(?:<[?!][^>]*>\s*)*<svg\b",
}
_ACTIVE_SVG = re.compile(
    rb"(?i)[<:]script|<!entity|javascript:|[\s\"'/]on\w+\s*=|[<:](?:iframe|embed|object)|href\s*=\s*.[^\"']*&"
)


def rebase_images(article: Article, home: Path, folder: Path) -> Article:
    """Point the figures of a file in `home` at the same files, as seen from `folder`."""

    def rebase(block: Block) -> Block:
        image = image_of(block)
        if not image or not os.path.isfile(file := home / unquote(image.address)):
            return block
        try:
            return _pointed(block, image, Path(os.path.relpath(file.resolve(), folder.resolve())).as_posix())
        except ValueError:  # on another drive
            return block

    return article.but(blocks=[*map(rebase, article.blocks)])


def save_images(
    article: Article, block_ids: Iterable[str], folder: Path, environment: Environment
) -> Article:
    """Save the figures among these blocks in `folder`, and point them there, as seen from its parent.

    A figure that cannot be saved keeps its address, and the article gains a warning.
    """
    wanted = set(block_ids)

    def save(block: Block) -> tuple[Block, str]:
        if block.id not in wanted or not (image := image_of(block)):
            return block, ""
        try:
            name = _save(image.address, article.url, folder, environment)
        except RereadError as error:
            cause = str(error).partition(". ")[0].rstrip(".")
            return block, f"Figure {block.id} was not saved, and keeps its address: {cause}."
        return _pointed(block, image, f"{folder.name}/{name}"), ""

    with ThreadPoolExecutor(4) as pool:
        saved = list(pool.map(save, article.blocks))
    warnings = [*article.warnings, *(warning for _, warning in saved if warning)]
    return article.but(blocks=[block for block, _ in saved], warnings=warnings)


def _pointed(block: Block, image: Image, path: str) -> Block:
    return block.but(markdown=image.before + quote(path) + image.after)


def fetch_image(address: str, page: str, environment: Environment) -> tuple[bytes, str]:
    """A picture that `page` names, and the suffix of its kind."""
    if not destination(address):
        raise RereadError("it is not on the web")
    headers = {"Accept": "image/*", **({"Referer": destination(page)} if page else {})}
    data = fetch(address, environment, origin=None if environment.served else page, headers=headers).data
    suffix = next((name for name, start in _SIGNATURES.items() if re.match(start, data[:2000], re.S)), None)
    if suffix is None:
        raise RereadError("the server sent something other than an image")
    if suffix == "svg" and _ACTIVE_SVG.search(data):
        raise RereadError("it is an SVG that may run scripts")
    return data, suffix


def _save(address: str, page: str, folder: Path, environment: Environment) -> str:
    data, suffix = fetch_image(address, page, environment)
    # Named after its content, so the page has no say in the name and saving again adds no copy.
    name = f"{hashlib.sha256(data).hexdigest()[:16]}.{suffix}"
    try:
        create_file(folder / name, data)  # one that is there stays: the user may have drawn on it
    except OSError as error:
        raise RereadError(f"cannot write to {folder} ({error.strerror})") from None
    return name
