"""The YAML or TOML at the start of a Markdown file."""

import re
from typing import Any

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(.*?)\n(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)


def split_front_matter(text: str) -> tuple[dict[str, Any], str]:
    """Its fields, by names in lower case, and the text after it."""
    found = _FRONT_MATTER.match(text[:20_000])
    # A rule may open a post too, and then no `name: value` follows it.
    if not found or not (pairs := re.findall(r"(?m)^([\w-]+) *[:=][ \t]*(.*)", found[2])):
        return {}, text
    if not (re.match(r"[\w#\"']", found[2]) or "title" in dict(pairs)):
        return {}, text
    import tomllib

    import yaml

    try:
        fields = dict(tomllib.loads(found[2]) if found[1] == "+++" else yaml.load(found[2], yaml.BaseLoader))
    except (yaml.YAMLError, ValueError, TypeError, RecursionError):
        # Most often an unquoted title with a colon in it.
        fields = {name: value.strip("\"' ") for name, value in pairs}
    return {str(name).lower(): value for name, value in fields.items()}, text[found.end() :]


def field(fields: dict[str, Any], *names: str) -> str:
    """The first of these that is filled in, as text."""
    value = next((fields[name] for name in names if fields.get(name)), "")
    values = value if isinstance(value, list) else [value]
    values = [each.get("name", "") if isinstance(each, dict) else each for each in values]
    return ", ".join(str(each) for each in values if not isinstance(each, list | dict))
