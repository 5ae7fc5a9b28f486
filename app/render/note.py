"""A summary as a note: properties that Obsidian and static sites read, and then the text."""

import datetime
import json
import os
import re
from typing import Any

from reread.graphs.text import destination
from reread.graphs.values import Article, SettingError, Summary
from reread.render.summary import partial_notices
from reread.render.text import escape

_MOST_TAGS = 8
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.*?)^---[ \t]*$\n*", re.DOTALL | re.MULTILINE)
_SLOT = re.compile(r"reread-value-(\d+)-")


class NoteTemplate:
    """A note's layout, in sandboxed Jinja. It sees text, lists and a date, and no object of reread's."""

    def __init__(self, path: str | os.PathLike[str], text: str) -> None:
        self._name = os.fspath(path)
        found = _FRONT_MATTER.match(text)
        self._front, body = (found[1], text[found.end() :]) if found else ("", text)
        self._body = body if body.strip() else "{{ summary }}"
        # A mistake should surface before anything is paid for.
        post = Article(
            title="A post", url="https://blog.example/", author="Name", date="2026-01-01", blocks=[]
        )
        render_note(Summary(article=post, language="en", tldr=[], sections=[]), datetime.date.today(), self)

    def front(self, values: dict[str, Any]) -> dict[Any, Any]:
        """Values go in after the YAML is read, so that a colon or a quote in a title is only text."""
        import yaml

        class Loader(yaml.SafeLoader):
            """YAML 1.1 would make numbers of 12:30 and 01234, and a boolean of "no". Obsidian does not."""

        for kind in ("int", "float", "bool"):
            Loader.add_constructor(f"tag:yaml.org,2002:{kind}", lambda _, node: _as_typed(node.value))
        held: list[Any] = []

        def hold(value: Any) -> str:
            str(value)  # raises if it is undefined
            held.append(value)
            return f"reread-value-{len(held) - 1}-"

        def filled(node: Any) -> Any:
            if isinstance(node, dict):
                return {filled(name): filled(value) for name, value in node.items()}
            if isinstance(node, list):
                items = map(filled, node)  # a property is a flat list, so `[{{ tags }}, mine]` adds a tag
                return [each for item in items for each in (item if isinstance(item, list) else [item])]
            if isinstance(node, str) and (whole := _SLOT.fullmatch(node)):
                return held[int(whole[1])]
            return _SLOT.sub(lambda slot: str(held[int(slot[1])]), node) if isinstance(node, str) else node

        try:
            fields = filled(yaml.load(self._render(self._front, values, hold), Loader) or {})
            return dict(yaml.safe_load(yaml.safe_dump(fields, sort_keys=False)).items())
        except (yaml.YAMLError, AttributeError, TypeError):
            raise SettingError(f"The front matter of {self._name} must be YAML, as in name: value.") from None

    def body(self, values: dict[str, Any]) -> str:
        return self._render(self._body, values, None)

    def _render(self, text: str, values: dict[str, Any], finalize: Any) -> str:
        from jinja2 import StrictUndefined, UndefinedError
        from jinja2.sandbox import ImmutableSandboxedEnvironment

        jinja = ImmutableSandboxedEnvironment(
            undefined=StrictUndefined, finalize=finalize, trim_blocks=True, keep_trailing_newline=True
        )
        try:
            return jinja.from_string(text).render(values)
        except Exception as error:  # a template may raise anything
            hint = f"It can use: {', '.join(values)}." if isinstance(error, UndefinedError) else "Mend it."
            raise SettingError(
                f"The template {self._name} failed: {str(error).rstrip('.')}. {hint}"
            ) from None


def render_note(summary: Summary, saved: datetime.date, template: NoteTemplate | None = None) -> str:
    import yaml

    article, writer = summary.article, ", ".join(summary.writers) or "offline"
    facts: dict[str, Any] = {
        "title": article.title,
        "source": article.url or article.file,
        "author": article.author,
        "date": article.date,
        "saved": saved,
        "tags": _tags(article),
        "language": summary.language,
        "model": writer,
    }
    fields, body = {**facts, "written_by": writer}, summary.markdown
    if template:
        tldr = " ".join(claim.text for claim in summary.tldr)
        fields |= template.front({**facts, "url": article.url, "tldr": tldr, "summary": body})
        texts = {name: escape(facts[name]) for name in ("title", "source", "author")}
        body = template.body(
            facts | texts | {"url": destination(article.url), "tldr": escape(tldr), "summary": body}
        )
        # A template may leave out the summary, but not that it is of part of the post.
        notices = partial_notices(article.warnings, summary.language)
        body = "\n\n".join([*(notice for notice in notices if notice not in body), body])
    fields["reread_format"] = summary.format_version
    known = {name: value for name, value in fields.items() if value not in ("", None)}
    return f"---\n{yaml.safe_dump(known, allow_unicode=True, sort_keys=False, width=10_000)}---\n\n{body}"


def _as_typed(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text


def _tags(article: Article) -> list[str]:
    """Obsidian's have no spaces or punctuation, and are more than a number."""
    own = ("-".join(re.findall(r"\w+", tag.casefold())) for tag in article.tags)
    usable = (tag for tag in own if 1 < len(tag) <= 40 and not tag.isdecimal())
    return list(dict.fromkeys(["reread", *usable]))[: 1 + _MOST_TAGS]
