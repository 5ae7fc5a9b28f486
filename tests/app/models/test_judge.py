"""The judge's real libraries, on tiny models that count words. Nothing here shows quality."""

import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

import reread
from reread.cli import cli
from reread.models.judge import NLI_MODELS, PASSAGE_MODEL
from tests import posts
from tests.doubles.hub import Hub

np, onnx, tokenizers = (pytest.importorskip(name) for name in ("numpy", "onnx", "tokenizers"))

POST = posts.article("The ferry sails at dawn.", "Dogs stay on the lower deck of the boat.")
TRUE, FALSE = "Dogs remain on the lower deck.", "Dogs hardly use the lower deck."
KOREAN_TRUE, KOREAN_FALSE = "개는 아래 갑판에 머문다.", "개는 절대 아래 갑판에 없다."
ENGLISH_MODEL, MULTILINGUAL_MODEL = NLI_MODELS.split(",")


def tiny(folder, vectors, labels=None):
    """An encoder that gives each known word its vector, or with `labels` a classifier that adds them up."""
    folder.mkdir()
    tokenizer = tokenizers.Tokenizer(
        tokenizers.models.WordLevel({word: at for at, word in enumerate(vectors)}, "?")
    )
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))
    (folder / "config.json").write_text(json.dumps({"id2label": dict(enumerate(labels or []))}))
    table = np.zeros((600, 2), np.float32)  # large enough to be kept in a file of its own
    table[: len(vectors)] = list(vectors.values())
    total = "out = ReduceSum<axes = [1], keepdims = 0>(each)" if labels else "out = Identity(each)"
    shape = "1, 2" if labels else "1, N, 2"
    model = onnx.parser.parse_model(
        f"""<ir_version: 8, opset_import: ["" : 12]>
        tiny (int64[1, N] input_ids, int64[1, N] attention_mask) => (float[{shape}] out)
        {{ each = Gather(table, input_ids) \n {total} }}"""
    )
    model.graph.initializer.append(onnx.numpy_helper.from_array(table, "table"))
    onnx.save(model, folder / "model.onnx")
    return folder


@pytest.fixture
def models(tmp_path):
    return {
        ENGLISH_MODEL: tiny(tmp_path / "en", {"?": [1, 0], "hardly": [0, 99]}, ["ENTAILMENT", "other"]),
        MULTILINGUAL_MODEL: tiny(tmp_path / "many", {"?": [0, 1], "절대": [99, 0]}, ["other", "entailment"]),
        PASSAGE_MODEL: tiny(tmp_path / "finder", {"?": [0.1, 0], "Dogs": [0, 9], "개는": [0, 9]}),
    }


@pytest.fixture
def hub(models, monkeypatch):
    with Hub(models) as server:
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        yield server


def verdicts(*sentences, **settings):
    report = reread.check(" ".join(sentences), POST, **settings)
    return [(claim.verdict, claim.checked_by[-1]) for claim in report.claims]


def doctor(*flags):
    return CliRunner().invoke(cli, ["doctor", *flags])


JUDGED = [("supported", "nli"), ("doubtful", "nli")]


def test_nothing_is_downloaded_until_it_is_asked_for_and_then_the_judge_is_used(hub):
    assert {layer for _, layer in verdicts(TRUE, FALSE)} == {"rules"}
    assert "doctor --download" in doctor().output
    assert hub.requests == []

    fetched = doctor("--download")
    assert fetched.exit_code == 0, fetched.output
    assert f"fetching {ENGLISH_MODEL} (0 MB)" in fetched.stdout
    assert "100%" in fetched.stderr
    hub.requests.clear()
    assert verdicts(TRUE, FALSE) == verdicts(KOREAN_TRUE, KOREAN_FALSE) == JUDGED
    assert reread.check(KOREAN_TRUE, POST).claims[0].evidence == ["b2"]
    assert {layer for _, layer in verdicts(TRUE, FALSE, judge="rules")} == {"rules"}
    assert (doctor("--download").exit_code, hub.requests) == (0, [])


def test_nli_fetches_only_what_it_needs_and_says_so(hub):
    events = []
    assert verdicts(TRUE, FALSE, judge="nli", on_event=events.append) == JUDGED
    assert all(ENGLISH_MODEL in path for path in hub.downloads)
    assert any(ENGLISH_MODEL in event.message for event in events if event.kind == "stage")
    assert "skipped" in reread.check(KOREAN_TRUE, POST).warnings[0]


@pytest.mark.parametrize("judge", ["auto", "nli"])
def test_named_folders_are_used_as_they_are(models, judge):
    named = {"nli_model": str(models[ENGLISH_MODEL]), "judge": judge}
    assert verdicts(TRUE, FALSE, **named) == JUDGED
    assert "skipped" in reread.check(KOREAN_TRUE, POST, **named).warnings[0]


def test_a_large_vocabulary_marks_a_multilingual_folder_and_a_missing_finder_is_named(models):
    config = models[MULTILINGUAL_MODEL] / "config.json"
    config.write_text(json.dumps({**json.loads(config.read_text()), "vocab_size": 251_000}))
    named = {"nli_model": f"{models[ENGLISH_MODEL]}, {config.parent}"}
    assert verdicts(KOREAN_TRUE, KOREAN_FALSE, **named, passage_model=str(models[PASSAGE_MODEL])) == JUDGED
    assert PASSAGE_MODEL in reread.check(KOREAN_TRUE, POST, **named).warnings[0]


def test_a_folders_prepared_copy_gives_way_when_its_model_changes(models, tmp_path):
    named = {"nli_model": str(models[ENGLISH_MODEL]), "passage_model": str(models[PASSAGE_MODEL])}
    assert all(check.ok for check in reread.doctor(download=True, **named))
    assert verdicts(TRUE, FALSE, **named) == JUDGED
    other = tiny(tmp_path / "other", {"?": [0, 1]}, ["entailment", "other"])
    (models[ENGLISH_MODEL] / "model.onnx").write_bytes((other / "model.onnx").read_bytes())
    assert verdicts(TRUE, **named) == [("doubtful", "nli")]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda file: file.unlink(), "no model.onnx"),
        (lambda file: file.write_bytes(b"<html>Log in</html>"), "Cannot get"),
    ],
)
def test_a_failed_download_is_named_and_can_be_tried_again(hub, models, spoil, cause):
    file = models[ENGLISH_MODEL] / "model.onnx"
    whole = file.read_bytes()
    spoil(file)
    failed = doctor("--download")
    assert (failed.exit_code, cause in failed.stdout) == (1, True)
    assert f"not ready: {ENGLISH_MODEL}." in failed.stdout
    file.write_bytes(whole)
    assert doctor("--download").exit_code == 0
    assert verdicts(TRUE, FALSE) == JUDGED


def test_a_named_model_that_is_not_there_is_never_passed_over_in_silence(hub, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    assert "skipped" in reread.check(TRUE, POST, nli_model="no/such").warnings[0]
    assert any("not ready: no/such" in check.detail for check in reread.doctor(nli_model="no/such"))
    with pytest.raises(reread.RereadError, match="Cannot get no/such"):
        reread.check(TRUE, POST, nli_model="no/such", judge="nli")


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("model.onnx", "oops", "Cannot run"),
        ("tokenizer.json", "{", "Cannot run"),
        ("config.json", "{}", "label"),
    ],
)
def test_a_broken_folder_is_named_and_ends_only_a_run_that_insists_on_the_judge(models, file, text, cause):
    (models[ENGLISH_MODEL] / file).write_text(text)
    named = {"nli_model": str(models[ENGLISH_MODEL])}
    with pytest.raises(reread.RereadError, match=cause):
        reread.check(TRUE, POST, judge="nli", **named)
    report = reread.check(TRUE, POST, **named)
    assert (report.claims[0].checked_by, cause in report.warnings[0]) == (["rules"], True)
    assert "judge" in [check.name for check in reread.doctor(live=True, **named) if not check.ok]


def test_the_missing_extra_is_named(monkeypatch):
    for module in ("onnxruntime", "torch"):
        monkeypatch.setitem(sys.modules, module, None)
    assert verdicts(TRUE)[0][1] == "rules"
    assert "reread[nli]" in doctor("--download").stdout
    with pytest.raises(reread.RereadError, match=r"reread\[nli\]"):
        reread.check(TRUE, POST, judge="nli")


def test_the_runtime_is_loaded_only_to_judge_and_with_its_telemetry_off(models):
    script = f"""
import os, sys, reread
from langchain_core.documents import Document
for settings in ({{}}, {{"nli_model": {str(models[ENGLISH_MODEL])!r}}}):
    reread.check({TRUE!r}, Document("Dogs stay on the lower deck of the boat."), **settings)
    print("onnxruntime" in sys.modules, "torch" in sys.modules)
print(os.environ["ORT_DISABLE_TELEMETRY"])
"""
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert ran.stdout.split() == ["False", "False", "True", "False", "1"], ran.stderr


@pytest.mark.live
def test_the_default_models_notice_a_negation_in_either_language():
    said = ["Dogs must remain below.", "Dogs are not kept on the lower deck."]
    assert verdicts(*said, judge="nli") == JUDGED
    said = ["개는 배의 아래 갑판에 머문다.", "개는 배의 아래 갑판에 머물지 않는다."]
    assert verdicts(*said, judge="nli") == JUDGED
