"""Settings from arguments, variables and `.env`."""

import difflib
import io
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dotenv import dotenv_values
from pydantic import ValidationError

from reread.environment import Environment, variable_names
from reread.graphs.runtime import Options
from reread.graphs.values import SettingError
from reread.sources.charsets import decode


def variable_sources() -> dict[str, Mapping[str, str | None]]:
    """Where variables come from. The first wins."""
    return {"the environment": os.environ, ".env": _dotenv(Path(".env"))}


def load_settings(**given: Any) -> tuple[Options, Environment]:
    """Settings from the arguments, then the process's variables, then `.env`, then the defaults."""
    names = [*Options.model_fields, *Environment.model_fields]
    if unknown := sorted(given.keys() - names):
        close = " or ".join(difflib.get_close_matches(unknown[0], names, n=2, cutoff=0.65))
        hint = f"Did you mean {close}?" if close else f"The settings are: {', '.join(sorted(names))}."
        raise SettingError(f"Unknown setting {unknown[0]!r}. {hint}")
    values = {name: value for name, value in given.items() if value is not None}
    origins: dict[str, str] = {}
    for variables in variable_sources().values():
        for name in names:
            for variable in variable_names(name):
                if name not in values and (value := (variables.get(variable) or "").strip()):
                    values[name], origins[name] = value, variable
    try:
        return (
            Options(**{name: values[name] for name in values.keys() & Options.model_fields}),
            Environment(**{name: values[name] for name in values.keys() & Environment.model_fields}),
        )
    except ValidationError as error:
        problem = error.errors()[0]
        name, cause = str(problem["loc"][0]), problem["msg"].removeprefix("Value error, ")
        cause = cause.replace("Input should", "it should").partition(", unable to parse")[0]
        raise SettingError(f"Invalid {origins.get(name, name)}: {cause}.") from None


def _dotenv(path: Path) -> dict[str, str | None]:
    if not path.is_file():
        return {}
    try:
        data = path.read_bytes()
    except OSError as error:
        raise SettingError(f"Cannot read {path}: {error.strerror}.") from None
    return dotenv_values(stream=io.StringIO(decode(data)))
