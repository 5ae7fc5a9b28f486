"""The user's own settings file, which holds in every folder."""

import difflib
import os
import re
import shlex
import tomllib
from pathlib import Path
from typing import Any

from platformdirs import user_config_path
from pydantic import SecretStr, ValidationError

from reread.environment import Environment, variable_names
from reread.files import replace_file
from reread.graphs.runtime import Options
from reread.graphs.text import storable
from reread.graphs.values import RereadError, SettingError
from reread.models.policy import without_secrets
from reread.models.providers import check_setting, could_be_key
from reread.sources.charsets import decode, decode_unicode

SETTINGS = [*Options.model_fields, *Environment.model_fields]
VARIABLES = {variable: name for name in SETTINGS for variable in variable_names(name)}
_VERSION = 1
_SPELLINGS = {spelling: name for variable, name in VARIABLES.items() for spelling in (name, variable.lower())}


class Config:
    """A TOML file that only its owner can read. A setting may be named as its variable is."""

    def __init__(self) -> None:
        self.path = user_config_path("reread", appauthor=False) / "config.toml"

    @staticmethod
    def setting(name: str) -> str:
        """The setting that `name` stands for."""
        if (wanted := _plain(name)) in _SPELLINGS:
            return _SPELLINGS[wanted]
        # Not repeated, since it may be a key that was typed in the wrong place.
        raise SettingError(f"There is no such setting. {suggestion(wanted)}")

    def get(self) -> dict[str, str]:
        """What the file sets, fit to be shown: without keys, and without the passwords in addresses."""
        return {name: _shown(name, value) for name, value in self._values().items()}

    def set(self, name: str, value: str | bytes) -> None:
        """Store a setting, or with an empty value remove it. The file's comments stay."""
        import tomlkit

        name, text = self.setting(name), self._text()
        value = (decode(value) if isinstance(value, bytes) else storable(value)).strip()
        spellings = [each for each in self._parsed(text) if _SPELLINGS.get(_plain(each)) == name]
        document = tomlkit.parse(text)
        document.setdefault("format_version", _VERSION)
        for spelling in spellings:
            if spelling != name or not value:
                del document[spelling]
        if value:
            document[name] = _checked(name, value)
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            replace_file(self.path, tomlkit.dumps(document).encode(), mode=0o600)
        except OSError as error:
            raise RereadError(f"Cannot write {self.path}: {error.strerror}.") from None

    def _values(self) -> dict[str, str]:
        values = {}
        for spelling, value in self._parsed(self._text()).items():
            if (name := _SPELLINGS.get(_plain(spelling))) is None or isinstance(value, dict):
                raise SettingError(
                    f"{self.path} has {spelling[:24]!r}, which is no setting. {suggestion(spelling)}"
                )
            join = shlex.join if name == "command" else ",".join
            text = join(map(str, value)) if isinstance(value, list) else str(value)
            values[name] = text.lower() if isinstance(value, bool) else text
        return values

    def _text(self) -> str:
        try:
            return decode_unicode(self.path.read_bytes(), str(self.path)) if os.path.isfile(self.path) else ""
        except OSError as error:
            raise SettingError(f"Cannot read {self.path}: {error.strerror}.") from None

    def _parsed(self, text: str) -> dict[str, Any]:
        try:
            fields = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            raise SettingError(
                f'{self.path} is not TOML: {error}. Write each line as name = "value".'
            ) from None
        if fields.pop("format_version", _VERSION) != _VERSION:
            raise SettingError(f"{self.path} is from a later release. Upgrade reread.")
        return fields


def config_variables() -> dict[str, str]:
    """The file's settings, keys included, under the names of their variables."""
    return {variable_names(name)[0]: value for name, value in Config()._values().items()}


def _shown(name: str, value: object) -> str:
    if name.endswith("_api_key"):
        return "(set, and never shown)"
    if name == "command":
        return re.sub(r"(?i)((?:key|token|secret|password)[= ]+)\S+", r"\1***", str(value))
    return without_secrets(str(value)) if name.endswith("_url") else str(value)


def suggestion(unknown: str) -> str:
    holding = [name for name in SETTINGS if name.endswith(f"_{unknown}")]
    close = " or ".join(holding or difflib.get_close_matches(unknown, SETTINGS, n=2, cutoff=0.65))
    return f"Did you mean {close}?" if close else f"The settings are: {', '.join(sorted(SETTINGS))}."


def invalid(error: ValidationError, labels: dict[str, str]) -> SettingError:
    """The first problem, without its value. `labels` says what to call each setting."""
    problem = error.errors()[0]
    name, cause = str(problem["loc"][0]), problem["msg"].removeprefix("Value error, ")
    cause = cause.replace("Input should", "it should").partition(", unable to parse")[0]
    return SettingError(f"Invalid {labels.get(name, name)}: {cause}.")


def _plain(spelling: str) -> str:
    return spelling.strip().lstrip("-").replace("-", "_").lower()


def _checked(name: str, text: str) -> object:
    """The value as TOML is to hold it."""
    if name.endswith("_api_key"):
        # Nobody can look at a stored key, so what came along when it was copied must not stay.
        text = re.sub(r"(?i)^(?:export )?\w+_API_KEY ?= ?", "", text).strip("\"'")
        if not could_be_key(text):
            raise SettingError("That holds a space or a character that no key has. Copy the key again.")
    check_setting(name, text)
    try:
        value = getattr(
            (Options if name in Options.model_fields else Environment).model_validate({name: text}), name
        )
    except ValidationError as error:
        raise invalid(error, {}) from None
    if isinstance(value, Path):
        return str(value.expanduser().absolute())  # so that it means the same in every folder
    return text if isinstance(value, SecretStr) else value
