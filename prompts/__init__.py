"""One Markdown file a prompt, with `{{name}}` where a value goes."""

import re
from functools import cache
from pathlib import Path

_VARIABLE = re.compile(r"\{\{(\w+)\}\}")
_TAG = re.compile(r"^<(\w+)>$", re.MULTILINE)


@cache
def _template(name: str) -> str:
    return Path(__file__).with_name(f"{name}.md").read_text(encoding="utf-8")


def prompt(name: str, /, **values: object) -> str:
    """Fill the prompt `name`. A missing variable is an error.

    A prompt sets outside text apart between `<tag>` and `</tag>` lines. Values can neither close such a
    tag nor have variables of their own filled, so a page cannot pass for the instructions around it.
    """
    template = _template(name)
    if missing := set(_VARIABLE.findall(template)) - values.keys():
        raise KeyError(f"The prompt {name!r} needs {', '.join(sorted(missing))}")
    tags = "|".join(_TAG.findall(template))

    def fill(variable: re.Match[str]) -> str:
        value = str(values[variable[1]])
        return re.sub(rf"(?i)<(?=\s*/?\s*(?:{tags})\s*>)", "&lt;", value) if tags else value

    return _VARIABLE.sub(fill, template).strip()
