"""The local judge: entailment models, and a model that finds a translation's passage.

Their libraries are imported only when a sentence is judged.
"""

import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from typing import TYPE_CHECKING

from reread.environment import Environment
from reread.graphs.runtime import Options, Ruling, report_stage, report_warning
from reread.graphs.values import RereadError
from reread.models.judge.weights import Weights

if TYPE_CHECKING:
    from reread.models.judge.networks import Entails

# The first that knows the languages is used. On English the first is much the better.
NLI_MODELS = (
    "MoritzLaurer/deberta-v3-base-zeroshot-v2.0,MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
)
PASSAGE_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
NOT_INSTALLED = (
    "The local judge needs the extra reread[nli]: pip install onnxruntime tokenizers huggingface-hub"
)

ENTAILED = 0.75
"""The least probability that passes."""
REFUTED = 0.005
"""Under this, even a critic's approval leaves a doubt."""


def open_judge(options: Options, environment: Environment) -> "LocalJudge | None":
    """Under `auto` it has only the models that are ready. Under `nli` it fetches those that it needs."""
    classifiers, finder = weights_of(environment)
    if options.judge == "nli":
        if not (is_installed() or _has_pytorch()):
            raise RereadError(NOT_INSTALLED)
        return LocalJudge(classifiers, finder, is_required=True)
    ready = [one for one in classifiers if one.onnx and is_installed()]
    # Whoever names a model should hear that it was skipped.
    return LocalJudge(ready, finder) if options.judge == "auto" and (ready or environment.nli_model) else None


def weights_of(environment: Environment) -> tuple[list[Weights], Weights]:
    names = environment.nli_model or NLI_MODELS
    listed = [names] if os.path.isdir(names) else filter(None, map(str.strip, names.split(",")))
    finder = Weights(environment.passage_model or PASSAGE_MODEL, environment.cache_dir)
    return [Weights(name, environment.cache_dir) for name in listed], finder


def is_installed() -> bool:
    return all(map(find_spec, ["onnxruntime", "tokenizers", "huggingface_hub"]))


def _has_pytorch() -> bool:
    return all(map(find_spec, ["torch", "transformers"]))


class LocalJudge:
    def __init__(self, classifiers: Sequence[Weights], finder: Weights, *, is_required: bool = False) -> None:
        self._classifiers, self._finder, self._is_required = classifiers, finder, is_required
        self._failures: dict[Weights, RereadError] = {}
        self._is_broken = False
        self._lock = threading.Lock()  # so that parts written at once load a model once

    def knows(self, *languages: str) -> bool:
        return any(one.knows(*languages) for one in self._classifiers)

    def ruling(self, sentence: str, premises: Iterable[str], *languages: str) -> Ruling | None:
        if not self._is_broken:
            with self._unless_broken():
                entails, best = self.classifier(*languages), 0.0
                for premise in premises:
                    if (best := max(best, entails(premise, sentence))) >= ENTAILED:
                        return "entailed"
                return "refuted" if best < REFUTED else "not_entailed"
        return None

    def nearest(self, text: str, passages: Sequence[str]) -> list[int]:
        with self._lock, self._unless_broken():
            if not self._is_ready(self._finder):
                report_warning(
                    f"Passages were found by shared words, since {self._finder.name} is not ready."
                )
            elif not self._is_broken:
                from reread.models.judge.networks import finder

                return finder(self._finder.folder_in_use)(text, passages)
        return []

    @contextmanager
    def _unless_broken(self) -> Iterator[None]:
        """A run that did not insist on the judge goes on without it."""
        try:
            yield
        except RereadError as failure:
            if self._is_required:
                raise
            self._is_broken = True
            report_warning(f"The entailment model was skipped. {failure}")

    def classifier(self, *languages: str) -> "Entails":
        weights = next(one for one in self._classifiers if one.knows(*languages))
        with self._lock:
            if self._is_ready(weights):
                from reread.models.judge.networks import classifier

                return classifier(weights.folder_in_use)
            if not _has_pytorch():
                raise self._failures[weights]
            from reread.models.judge.pytorch import classifier as in_pytorch

            return in_pytorch(weights.name)

    def _is_ready(self, weights: Weights) -> bool:
        if self._is_required and is_installed() and not (weights.onnx or weights in self._failures):
            try:
                report_stage("check", f"Downloading {weights.name} ({weights.size() / 1e6:,.0f} MB), once")
                weights.prepare(shows_progress=False)
            except RereadError as failure:
                self._failures[weights] = failure
        return is_installed() and bool(weights.onnx)
