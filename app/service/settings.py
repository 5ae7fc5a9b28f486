"""Settings from arguments, variables, `.env` and the user's config."""

import io
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from dotenv import dotenv_values
from pydantic import ValidationError

from reread.environment import CONFIG, DOTENV, PROCESS, Environment
from reread.graphs.runtime import Options
from reread.graphs.values import SettingError
from reread.service.config import SETTINGS, VARIABLES, config_variables, invalid, suggestion
from reread.sources.charsets import decode


def variable_sources() -> dict[str, Mapping[str, str | None]]:
    """Where variables come from. The first wins."""
    return {PROCESS: os.environ, DOTENV: _dotenv(Path(".env")), CONFIG: config_variables()}


def load_settings(defaults: Mapping[str, Any] | None = None, **given: Any) -> tuple[Options, Environment]:
    """Settings from the arguments, then from each of `variable_sources`, then a front end's `defaults`."""
    if unknown := sorted(given.keys() - SETTINGS):
        raise SettingError(f"Unknown setting {unknown[0]!r}. {suggestion(unknown[0])}")
    values = {name: value for name, value in given.items() if value is not None}
    if "command" in values:  # a program might pass on its own users' settings
        raise SettingError(
            "`command` is not an argument. Set REREAD_COMMAND, or use `reread config set command`."
        )
    labels, places, sources = dict[str, str](), dict[str, str](), variable_sources()
    for place, variables in sources.items():
        for variable, name in VARIABLES.items():
            if name in values or not (value := (variables.get(variable) or "").strip()):
                continue
            is_guarded = name == "command" or (name.endswith("base_url") and sources[CONFIG])
            is_from_folder = place == DOTENV or (
                place == PROCESS and is_guarded and _is_copied(variable, value)
            )
            if not (name == "command" and is_from_folder):
                values[name], places[name] = value, DOTENV if is_from_folder else place
                labels[name] = f"{name} in {CONFIG}" if place == CONFIG else variable
    values = {**(defaults or {}), **values}
    try:
        options = Options(**{name: values[name] for name in values.keys() & Options.model_fields})
        environment = Environment(**{name: values[name] for name in values.keys() & Environment.model_fields})
    except ValidationError as error:
        raise invalid(error, labels) from None
    return options, environment.found_in(places)


def _is_copied(variable: str, value: str) -> bool:
    """Editors and `load_dotenv()` copy this folder's `.env`, or one above it, into the process."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        with suppress(SettingError, OSError):
            if value == (_dotenv(folder / ".env").get(variable) or "").strip():
                return True
    return False


def _dotenv(path: Path) -> dict[str, str | None]:
    if not path.is_file():
        return {}
    try:
        data = path.read_bytes()
    except OSError as error:
        raise SettingError(f"Cannot read {path}: {error.strerror}.") from None
    return dotenv_values(stream=io.StringIO(decode(data)))
