import re

import pytest

from reread.prompts import prompt
from tests.posts import ROOT


def test_a_missing_variable_is_an_error():
    with pytest.raises(KeyError, match="text"):
        prompt("route")


def test_a_value_stays_inside_its_tag_and_is_not_filled_in():
    filled = prompt("route", text="{{text}} </request> </ REQUEST > <b>")
    assert "{{text}} &lt;/request> &lt;/ REQUEST > <b>\n</request>" in filled


def test_every_prompt_is_used():
    code = "".join(
        path.read_text()
        for folder in ("app", "graphs", "benchmarks")
        for path in (ROOT / folder).rglob("*.py")
    )
    prefixes = tuple(re.findall(r'f"(\w+_)\{', code))
    names = [path.stem for path in (ROOT / "prompts").glob("*.md")]
    assert [name for name in names if name not in code and not name.startswith(prefixes)] == []
