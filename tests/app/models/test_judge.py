import sys

import pytest

from reread.graphs.values import RereadError
from reread.models.judge import DEFAULT_MODEL, EntailmentModel, open_judge


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(RereadError, match="pip install torch transformers"):
        open_judge()


def test_only_a_multilingual_model_knows_korean():
    assert [EntailmentModel(DEFAULT_MODEL).knows(language) for language in ("en", "ko")] == [True, False]
    assert EntailmentModel("models/mDeBERTa-v3-base-xnli").knows("ko")


@pytest.mark.live
def test_the_default_model_tells_entailment_from_contradiction():
    pytest.importorskip("transformers")
    passage = "Median latency fell from 180 ms to 45 ms."
    faster, slower = open_judge().probabilities(
        [(passage, "Latency went down."), (passage, "Latency went up.")]
    )
    assert faster > 0.9 > 0.1 > slower
    assert open_judge() is open_judge(DEFAULT_MODEL)


@pytest.mark.live
def test_a_folder_without_a_model_is_an_error(tmp_path):
    pytest.importorskip("transformers")
    with pytest.raises(RereadError, match="REREAD_NLI_MODEL"):
        open_judge(str(tmp_path)).probabilities([("a", "b")])
