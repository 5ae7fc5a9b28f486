"""The local entailment model behind `--judge nli`. PyTorch is imported only when a sentence is judged."""

import threading
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from typing import Any

from reread.graphs.runtime import Entailment
from reread.graphs.values import RereadError

DEFAULT_MODEL = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
_MULTILINGUAL = ("xnli", "multilingual", "mdeberta", "xlm")
_MOST_TOKENS = 512
_BATCH = 8


def open_judge(name: str | None = None) -> "EntailmentModel":
    """The entailment model with that name on Hugging Face, or in that folder. A process loads each once."""
    if not (find_spec("torch") and find_spec("transformers")):
        raise RereadError(
            "The entailment model needs the extra reread[nli]. Add it with: pip install torch transformers"
        )
    return _shared(name or DEFAULT_MODEL)


class EntailmentModel:
    likely = 0.35
    """The least probability that passes. The default model gives many good paraphrases under a half."""
    sure = 0.97

    def __init__(self, name: str) -> None:
        self._name = name
        self._lock = threading.Lock()  # a tokenizer keeps state between calls
        self._loaded: tuple[Any, Any, int] | None = None

    def knows(self, *languages: str) -> bool:
        return set(languages) <= {"en"} or any(mark in self._name.lower() for mark in _MULTILINGUAL)

    def entails(self, pairs: Sequence[tuple[str, str]]) -> list[Entailment]:
        chances = self.probabilities(pairs)
        return ["no" if one < self.likely else "likely" if one < self.sure else "sure" for one in chances]

    def probabilities(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        import torch  # type: ignore[import-not-found, unused-ignore]

        found: dict[tuple[str, str], float] = {}
        by_length = sorted(set(pairs), key=lambda pair: (len("".join(pair)), pair))  # less padding
        with self._lock, torch.inference_mode():
            tokenizer, model, label = self._loaded = self._loaded or self._load()
            for batch in (by_length[at : at + _BATCH] for at in range(0, len(by_length), _BATCH)):
                encoded = tokenizer(
                    batch, padding=True, truncation=True, max_length=_MOST_TOKENS, return_tensors="pt"
                )
                found.update(zip(batch, model(**encoded).logits.softmax(-1)[:, label].tolist(), strict=True))
        return [found[pair] for pair in pairs]

    def _load(self) -> tuple[Any, Any, int]:
        import transformers  # type: ignore[import-not-found, unused-ignore]

        transformers.logging.disable_progress_bar()
        try:
            tokenizer = transformers.AutoTokenizer.from_pretrained(self._name)
            # Half precision, in which some are stored, is many times slower on a CPU.
            model = transformers.AutoModelForSequenceClassification.from_pretrained(
                self._name, dtype="float32"
            )
        except (OSError, ValueError) as error:
            cause = str(error).strip().partition("\n")[0].rstrip(".")
            raise RereadError(
                f"Cannot load the entailment model {self._name}: {cause}. "
                "Check the network and REREAD_NLI_MODEL."
            ) from None
        labels = {label.lower(): index for index, label in model.config.id2label.items()}
        if "entailment" not in labels:
            raise RereadError(f"{self._name} has no entailment label. Set REREAD_NLI_MODEL to an NLI model.")
        return tokenizer, model.eval(), labels["entailment"]


_shared = cache(EntailmentModel)
