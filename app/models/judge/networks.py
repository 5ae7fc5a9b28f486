"""Running the models on ONNX Runtime. A process loads each once, and remembers its latest results."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # read on import; by default it reports to its maker

import numpy as np
import onnxruntime
from tokenizers import Tokenizer, Truncation

from reread.graphs.values import RereadError
from reread.models.judge.weights import entailment_label, graph_in

Entails = Callable[[str, str], float]
"""From a premise and a sentence to the probability that the sentence follows."""

_REMEMBERED = 8192


@cache
def classifier(folder: Path) -> Entails:
    run = _network(folder, most_tokens=512)
    with _failing(folder):
        label = entailment_label(json.loads((folder / "config.json").read_bytes()).get("id2label"), folder)

    @lru_cache(_REMEMBERED)
    def entails(premise: str, sentence: str) -> float:
        logits = run((premise, sentence))
        odds = np.exp(logits - logits.max())
        return float(odds[label] / odds.sum())

    return entails


@cache
def finder(folder: Path) -> Callable[[str, Sequence[str]], list[int]]:
    run = _network(folder, most_tokens=128)

    @lru_cache(_REMEMBERED)
    def meaning(text: str) -> Any:
        mean = np.atleast_2d(run(text)).mean(axis=0)  # of the tokens', unless the model pools them itself
        return mean / np.linalg.norm(mean)

    def ranked(text: str, passages: Sequence[str]) -> list[int]:
        return sorted(range(len(passages)), key=lambda at: -float(meaning(text) @ meaning(passages[at])))

    return ranked


def save_mappable(graph: Path, folder: Path) -> None:
    """With the weights in a file of their own, which is mapped into memory rather than read and copied."""
    options = _options()
    # Further optimizations would tie the copy to this processor.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(folder / "model.onnx")
    options.add_session_config_entry("session.optimized_model_external_initializers_file_name", "weights.bin")
    options.add_session_config_entry("session.disable_prepacking", "1")
    onnxruntime.InferenceSession(str(graph), options, providers=["CPUExecutionProvider"])


def _network(folder: Path, most_tokens: int) -> Callable[[str | tuple[str, str]], Any]:
    """One text or pair at a time: on a CPU a batch is no faster, and its padding costs."""
    with _failing(folder):
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        session = onnxruntime.InferenceSession(str(graph_in(folder)), _options(), ["CPUExecutionProvider"])

    def run(text: str | tuple[str, str]) -> Any:
        with _failing(folder):
            # A post's own "[SEP]" is only text.
            tokens = tokenizer.encode(
                text, encode_special_tokens=True, padding=None, truncation=Truncation(most_tokens)
            )
            known = {
                "input_ids": tokens.ids,
                "attention_mask": tokens.attention_mask,
                "token_type_ids": tokens.type_ids,
            }
            feed = {one.name: np.array([known[one.name]], np.int64) for one in session.get_inputs()}
            return session.run(None, feed)[0][0]

    return run


def _options() -> Any:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4  # its errors are raised too
    # Two models take turns, and the threads of one would keep the cores busy while it waits.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.enable_cpu_mem_arena = False  # it would keep what the longest text took
    return options


@contextmanager
def _failing(folder: Path) -> Iterator[None]:
    try:
        yield
    except RereadError:
        raise
    except Exception as error:  # neither library's errors have a narrower class in common
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise RereadError(
            f"Cannot run the model in {folder}: {cause}. Use --judge rules, or delete it and get it again."
        ) from None
