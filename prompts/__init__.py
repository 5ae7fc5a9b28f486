"""Every prompt, as a Jinja template that reads from top to bottom as the model sees it."""

import re
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jinja2 import Template


def prompt(name: str, block: str | None = None, /, **values: object) -> str:
    """Fill the template `name`, or one block of it. A missing variable is an error."""
    template = _template(name)
    render = template.blocks[block] if block else template.root_render_func
    return "".join(render(template.new_context(values))).strip()


@cache
def _template(name: str) -> "Template":
    """A prompt sets outside text apart between `<tag>` and `</tag>` lines, and no value can close one."""
    from jinja2 import Environment, StrictUndefined

    source = (Path(__file__).parent / f"{name}.jinja").read_text(encoding="utf-8")
    tags = "|".join(re.findall(r"(?m)^<(\w+)>$", source))

    def as_data(value: object) -> str:
        return re.sub(rf"(?i)<(?=\s*/?\s*(?:{tags})\s*>)", "&lt;", str(value)) if tags else str(value)

    return Environment(undefined=StrictUndefined, trim_blocks=True, finalize=as_data).from_string(source)
