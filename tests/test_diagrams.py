import re
import runpy
from pathlib import Path

from reread import workflows

DIAGRAMS = runpy.run_path(str(Path(__file__).parent.parent / "docs" / "diagrams.py"))


def test_the_page_is_current():
    written = DIAGRAMS["PAGE"].read_text(encoding="utf-8")
    assert written == DIAGRAMS["page"](workflows.parent), "Run `python docs/diagrams.py`."


def test_every_public_and_nested_graph_is_drawn():
    page = DIAGRAMS["page"](workflows.parent)
    nested = set(re.findall(r'(\w+)"\]\]', page))
    assert "reflection" in nested
    assert set(re.findall(r"^## (\w+)", page, re.MULTILINE)) == {*workflows.__all__, *nested}
