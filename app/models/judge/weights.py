"""Where a model's files are, and fetching them from its publisher."""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from reread.graphs.values import RereadError
from reread.models.cache import cache_folder

_FOLDER = "judge-v1"  # the format's version is in the name, so that two releases can share a cache
_GRAPHS = ("onnx/model.onnx", "model.onnx")  # as publishers lay them out, and as an export does
_COMPANIONS = ("config.json", "tokenizer.json")
_MULTILINGUAL = re.compile("(?i)xnli|multilingual|mdeberta|xlm")
_MULTILINGUAL_VOCABULARY = 200_000


def graph_in(folder: Path) -> Path | None:
    return next((folder / name for name in _GRAPHS if os.path.isfile(folder / name)), None)


def entailment_label(labels: Mapping[Any, str] | None, model: object) -> int:
    """Its place among a classifier's outputs."""
    for place, label in (labels or {}).items():
        if label.lower() == "entailment":
            return int(place)
    raise RereadError(f"{model} has no entailment label. Set REREAD_NLI_MODEL to an NLI model.")


@dataclass(frozen=True)
class Weights:
    """A model by its name on Hugging Face, or its folder."""

    name: str
    cache: Path | None

    @property
    def own_folder(self) -> Path | None:
        folder = os.path.expanduser(self.name)  # noqa: PTH111 (pathlib raises on an unknown user)
        return Path(folder).resolve() if os.path.isdir(folder) else None

    @property
    def prepared(self) -> Path:
        """Where its prepared copy is kept. A folder's is of no use once the model in it has changed."""
        source = self.own_folder and graph_in(self.own_folder)
        identity = f"{source} {source.stat().st_size} {source.stat().st_mtime_ns}" if source else self.name
        label = re.sub(r"[^\w.-]", "-", (self.own_folder or Path(self.name)).name)[:60]
        return (
            cache_folder(self.cache)
            / _FOLDER
            / f"{label}-{hashlib.sha256(ascii(identity).encode()).hexdigest()[:8]}"
        )

    @property
    def folder_in_use(self) -> Path:
        return self.prepared if graph_in(self.prepared) else self.own_folder or self.prepared

    @property
    def onnx(self) -> Path | None:
        """None until there is one on this machine."""
        return graph_in(self.folder_in_use)

    def knows(self, *languages: str) -> bool:
        if set(languages) <= {"en"} or _MULTILINGUAL.search(self.name):
            return True
        with suppress(OSError, ValueError, KeyError):
            config = json.loads((self.folder_in_use / "config.json").read_bytes())
            return bool(config["vocab_size"] >= _MULTILINGUAL_VOCABULARY)
        return False

    def size(self) -> int:
        """The bytes that `prepare` would download, or copy from a folder."""
        if self.own_folder:
            return self._own_graph(self.own_folder).stat().st_size
        with self._failing():
            return sum(file.file_size for file in self._on_hub())

    def prepare(self, *, shows_progress: bool) -> None:
        """Keep a copy that loads in a third of the memory. An interrupted one is never taken for whole."""
        from filelock import FileLock

        from reread.models.judge.networks import save_mappable

        downloads, staged = (Path(f"{self.prepared}.{suffix}") for suffix in ("download", "staged"))
        with self._failing(), FileLock(f"{self.prepared}.lock"):
            if graph_in(self.prepared):
                return
            for file in [] if self.own_folder else self._on_hub():
                self._download(file.filename, local_dir=downloads, tqdm_class=_bar(shows_progress))
            source = self.own_folder or downloads
            staged.mkdir(exist_ok=True)
            try:
                for name in _COMPANIONS:
                    shutil.copyfile(source / name, staged / name)
                save_mappable(self._own_graph(source), staged)
                shutil.rmtree(self.prepared, ignore_errors=True)
                staged.rename(self.prepared)
            finally:
                for folder in (downloads, staged):
                    shutil.rmtree(folder, ignore_errors=True)

    def _on_hub(self) -> list[Any]:
        companions = [self._download(name, dry_run=True) for name in _COMPANIONS]
        from huggingface_hub.errors import HfHubHTTPError

        for name in _GRAPHS:
            try:
                return [*companions, self._download(name, dry_run=True)]
            except HfHubHTTPError as error:
                if error.response.status_code != 404:
                    raise
        raise self._no_onnx()

    def _download(self, file: str, **options: Any) -> Any:
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        from huggingface_hub import hf_hub_download

        return hf_hub_download(self.name, file, endpoint=os.getenv("HF_ENDPOINT") or None, **options)

    def _own_graph(self, folder: Path) -> Path:
        if graph := graph_in(folder):
            return graph
        raise self._no_onnx()

    def _no_onnx(self) -> RereadError:
        return RereadError(
            f"{self.name} has no model.onnx. Make one with `optimum-cli export onnx`, and name its folder in "
            "REREAD_NLI_MODEL or REREAD_PASSAGE_MODEL."
        )

    @contextmanager
    def _failing(self) -> Iterator[None]:
        try:
            yield
        except RereadError:
            raise
        except Exception as error:  # the hub's client, its HTTP library and the disk each have their own
            cause = str(error.__cause__ or error).strip().partition("\n")[0].rstrip(".")
            remedy = "the folder" if self.own_folder else "its name, the network"
            raise RereadError(f"Cannot get {self.name}: {cause}. Check {remedy} and the disk.") from None


def _bar(is_shown: bool) -> Any:
    from tqdm import tqdm

    return partial(tqdm, disable=not is_shown)
