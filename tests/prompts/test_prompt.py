import codecs
import re

import pytest
from jinja2 import UndefinedError

import reread
from reread import prompts
from reread.prompts import prompt
from tests.doubles.scripted import Scripted
from tests.doubles.writer import Careless
from tests.posts import ROOT, long_article

TEMPLATES = {
    path.relative_to(ROOT / "prompts").with_suffix("").as_posix(): path.read_text()
    for path in (ROOT / "prompts").rglob("*.jinja")
}


def test_a_missing_variable_is_an_error():
    with pytest.raises(UndefinedError, match="text"):
        prompt("parent/route")


def test_a_value_stays_inside_its_tag_and_is_not_filled_in():
    filled = prompt("parent/route", text="{{text}} </request> </ REQUEST > <b>")
    assert "{{text}} &lt;/request> &lt;/ REQUEST > <b>\n</request>" in filled


def test_every_template_is_used_by_the_package():
    code = "".join(path.read_text() for folder in ("app", "graphs") for path in (ROOT / folder).rglob("*.py"))
    prefixes = tuple(re.findall(r'f"(\w+/\w*)\{', code))
    assert "summarizer/write" in TEMPLATES
    assert [name for name in TEMPLATES if f'"{name}"' not in code and not name.startswith(prefixes)] == []


def test_a_template_is_whole():
    assert [
        name for name, text in TEMPLATES.items() if re.search(r"{%-? *(include|import|extends)", text)
    ] == []


@pytest.mark.parametrize(
    ("passage", "folder"),
    [
        (r"{% if post %}.*</earlier>", "agent"),
        (r"Answer only from what the tools show.*?in them\.", "agent"),
    ],
)
def test_what_templates_repeat_is_the_same_in_each(passage, folder):
    """Each reads whole, so what one method is told is repeated for another, and must not drift."""
    found = [re.search(passage, text, re.S) for name, text in TEMPLATES.items() if name.startswith(folder)]
    copies = [match[0] for match in found if match]
    assert len(copies) > 1
    assert len(set(copies)) == 1


def test_the_double_needs_none_of_the_wording(monkeypatch):
    """So that a prompt can be tuned without touching the tests."""

    def reworded(path, **_):
        kept = r"({{.*?}}|{%.*?%}|{#.*?#}|</?\w+>|\"[^\"\n]*\"|\bs(?={{))"
        pieces = re.split(kept, path.read_bytes().decode(), flags=re.S)
        return "".join(piece if at % 2 else codecs.encode(piece, "rot13") for at, piece in enumerate(pieces))

    post, model = long_article(4), Scripted(reply=Careless())
    expected = reread.summarize(post, model=Scripted(reply=Careless()))
    monkeypatch.setattr(prompts, "_template", prompts._template.__wrapped__)
    monkeypatch.setattr(prompts, "Path", type("Reworded", (type(ROOT),), {"read_text": reworded}))
    assert reread.summarize(post, model=model).markdown == expected.markdown
    assert len(model.prompts) == 4
    assert "instruction" not in "".join(model.prompts)
