import runpy

import pytest

import reread
from tests.doubles.server import Site
from tests.posts import ENGLISH, ROOT, page


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("summarize_url.py", "supported by rules, from ['b1']"),
        ("stream_progress.py", "Reading …\nPlanning …\nWriting …"),
        ("own_graph.py", "Subject: Worth reading: How retries"),
    ],
)
def test_the_script_summarizes_a_page(script, expected, monkeypatch, capsys):
    with Site({"/post": page(reread.read(ENGLISH))}) as site:
        monkeypatch.setattr("sys.argv", [script, f"{site.url}/post"])
        runpy.run_path(str(ROOT / "examples" / script))
    printed = capsys.readouterr().out
    assert expected in printed
    assert "**TL;DR:**" in printed
