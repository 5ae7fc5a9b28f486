import datetime
from pathlib import Path

import pytest

import reread
from tests.app.cli.test_output import run
from tests.app.library.test_notes import edit, properties
from tests.doubles.gemini import Gemini
from tests.posts import ENGLISH, KOREAN, long_article

TEMPLATE = """---
aliases: [{{ title }}, "Read: {{ title }}"]
link: {{ url }}
created: {{ saved }}
tags:
{% for tag in tags %}
  - reading/{{ tag }}
{% endfor %}
language:
status: unread
---
{{ title }} ({{ saved.year }}): {{ tldr }}

{{ summary }}
## 내 생각
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_template_adds_properties_and_a_title_stays_text(encoding):
    title = 'A: "b", [c](d) <e> {{ 7 * 7 }} #f'
    summary = reread.summarize(long_article(2).but(title=title, url="https://blog.example/p?a=1#b"))
    Path("note.jinja").write_bytes(TEMPLATE.replace("\n", "\r\n").encode(encoding))
    path, _ = reread.save(summary, "notes/", template="note.jinja")
    found, text = properties(path), path.read_text(encoding="utf-8")
    assert found["aliases"] == [title, f"Read: {title}"]
    assert (found["link"], found["created"]) == (summary.article.url, datetime.date.today())
    assert (found["tags"], found["status"], "language" in found) == (["reading/reread"], "unread", False)
    assert r'A: "b", \[c\](d) \<e> {{ 7 * 7 }}'.replace("*", r"\*") in text
    assert text.endswith(f"{summary.markdown}\n## 내 생각\n")
    assert "*id" not in text  # Obsidian does not follow YAML's aliases
    assert not reread.save(summary, "notes/", template="note.jinja").kept
    edit(path)
    assert reread.save(summary, "notes/", template="note.jinja").kept


@pytest.mark.parametrize("sources", [[ENGLISH], [ENGLISH, KOREAN]])
@pytest.mark.parametrize(
    ("template", "words"),
    [
        ("{{ titel }}", "'titel' is undefined. It can use: title"),
        ("---\na: {{ titel }}\n---\n", "'titel' is undefined"),
        ("내 생각", "Save it as UTF-8"),
        ("{% if title %}", "end of template"),
        ("{{ title.__class__.__mro__ }}", "unsafe"),
        ("{% include '.env' %}", "no loader"),
        ("---\n- a list\n---\n", "must be YAML"),
        ("---\na: !!python/name:os.getcwd\n---\n", "must be YAML"),
    ],
)
def test_a_mistake_in_it_is_named_before_any_call(sources, template, words):
    Path("note.jinja").write_text(template, encoding="cp949")
    with Gemini("unused") as gemini:
        result = run("summarize", *sources, "-o", "notes/", "--template", "note.jinja", env=gemini.variables)
    assert (result.exit_code, gemini.calls, words in result.stderr) == (2, 0, True)


def test_properties_are_as_they_were_typed():
    Path("note.jinja").write_text("---\ntags: [{{ tags }}, mine]\nown: [12:30, 01234, no, 5, false]\n---\n")
    found = properties(reread.save(reread.summarize(KOREAN), "a.md", template="note.jinja").path)
    assert reread.summarize(KOREAN).tldr[0].text[:10] in Path("a.md").read_text(encoding="utf-8")
    assert (found["tags"], found["own"]) == (["reread", "mine"], ["12:30", "01234", "no", 5, False])
