"""For `--judge nli` with a model that has no ONNX file, where PyTorch happens to be installed."""

import threading
from collections.abc import Callable
from functools import cache

import torch
import transformers

from reread.graphs.values import RereadError
from reread.models.judge.weights import entailment_label


@cache
def classifier(name: str) -> Callable[[str, str], float]:
    transformers.logging.disable_progress_bar()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        # Half precision, in which some are stored, is many times slower on a CPU.
        model = transformers.AutoModelForSequenceClassification.from_pretrained(name, dtype="float32").eval()
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise RereadError(f"Cannot load {name}: {cause}. Check the network and REREAD_NLI_MODEL.") from None
    label, lock = entailment_label(model.config.id2label, name), threading.Lock()

    def entails(premise: str, sentence: str) -> float:
        with lock, torch.inference_mode():  # a tokenizer keeps state between calls
            tokens = tokenizer(premise, sentence, truncation=True, max_length=512, return_tensors="pt")
            return float(model(**tokens).logits.softmax(-1)[0, label])

    return entails
