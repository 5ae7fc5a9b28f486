"""The whole graph on a real model: whichever `reread summarize` would use. Run with `pytest -m live -s`."""

import pytest

import reread
from reread.graphs.summarizer.draft import length
from tests.posts import ENGLISH

pytestmark = pytest.mark.live


def test_a_real_model_writes_a_checked_summary():
    summary = reread.summarize(ENGLISH, words=150)
    print(summary.markdown, summary.usage)
    assert summary.usage.models, "Set GOOGLE_API_KEY, or REREAD_MODEL and REREAD_BASE_URL."
    assert not summary.shortfalls
    assert summary.tldr
    assert 60 <= length(summary.claims) <= 150
    assert any("model" in claim.checked_by for claim in summary.claims)
    assert all(claim.verdict != "unsupported" and claim.evidence for claim in summary.claims)
