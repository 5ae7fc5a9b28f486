"""Keys, addresses and paths. They come from the process, `.env` or Python arguments, never from a request."""

import difflib
import io
import os
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dotenv import dotenv_values
from pydantic import BaseModel, ConfigDict, Field, SecretStr, ValidationError

from reread.graphs.errors import SettingError
from reread.graphs.options import Options


class Environment(BaseModel):
    """Each field is the variable `REREAD_<NAME>`, or the one its service has made usual."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    google_api_key: SecretStr | None = None
    openai_api_key: SecretStr | None = None
    anthropic_api_key: SecretStr | None = None
    tavily_api_key: SecretStr | None = None

    base_url: str | None = None
    """Of the chosen model's server, whichever the provider."""
    gemini_base_url: str | None = None
    openai_base_url: str | None = None
    anthropic_base_url: str | None = None
    ollama_base_url: str | None = None
    tavily_base_url: str | None = None
    wikipedia_url: str = "https://{language}.wikipedia.org/w/api.php"
    contact: str = ""
    """An address at which Wikipedia's operators can reach you."""

    timeout: float | None = Field(None, gt=0)
    """Seconds to wait for one model call."""
    prices: str | None = None
    """Dollars a million tokens, where they differ from the built-in list."""
    nli_model: str | None = None
    """The entailment model's name on Hugging Face, or its folder."""

    loader: str | None = None
    """The name of a langchain-community document loader to read sources with."""
    cache_dir: Path | None = None
    allow_local: bool = False
    """Let pages, models and server requests reach local files and private addresses."""
    served: bool = False
    """Treat every run as a server request."""


_USUAL_NAMES = {
    "google_api_key": ["GOOGLE_API_KEY", "GEMINI_API_KEY"],
    "openai_api_key": ["OPENAI_API_KEY"],
    "anthropic_api_key": ["ANTHROPIC_API_KEY"],
    "tavily_api_key": ["TAVILY_API_KEY"],
    "gemini_base_url": ["GOOGLE_GEMINI_BASE_URL"],
    "openai_base_url": ["OPENAI_BASE_URL"],
    "anthropic_base_url": ["ANTHROPIC_BASE_URL"],
    "ollama_base_url": ["OLLAMA_HOST"],
}


def variable_names(setting: str) -> list[str]:
    return _USUAL_NAMES.get(setting, [f"REREAD_{setting.upper()}"])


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
    # Windows PowerShell redirects as UTF-16. Any other legacy encoding can only spoil the comments.
    encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    text = unicodedata.normalize("NFC", data.decode(encoding, "replace"))
    return dotenv_values(stream=io.StringIO(text, newline=None))
