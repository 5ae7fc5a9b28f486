"""Keys, addresses and paths. They come from whoever runs reread, never from a request."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, PrivateAttr, SecretStr, field_validator

PROCESS, DOTENV, CONFIG = "the environment", ".env", "your config"
WITHHELD = "in ./.env: an address from there never gets a key from your config, so set the two in one place"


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

    user_agent: str = "Mozilla/5.0 (compatible; reread)"
    """What reread calls itself when it asks for a page."""

    command: str | None = None
    """The program behind `--model command`, with its arguments."""
    timeout: float | None = Field(None, gt=0)
    """Seconds to wait for one model call."""
    prices: str | None = None
    """Dollars a million tokens, where they differ from the built-in list."""
    nli_model: str | None = None
    """The entailment model's name on Hugging Face, or its folder. Of several, with commas, the first that
    knows the languages is used."""
    passage_model: str | None = None
    """Likewise, the sentence encoder that finds a translation's passage."""

    loader: str | None = None
    """The name of a langchain-community document loader to read sources with."""
    cache_dir: Path | None = None
    data_dir: Path | None = None
    """The folder that holds the library."""
    save: bool = False
    """Whether summaries go into the library. For the command, the default is true."""
    allow_local: bool = False
    """Let pages, models and server requests reach local files and private addresses."""
    served: bool = False
    """Treat every run as a server request."""

    _places: dict[str, str] = PrivateAttr(default_factory=dict)
    """Where each setting was found, unless it was an argument."""

    @field_validator("user_agent")
    @classmethod
    def _as_header(cls, text: str) -> str:
        if not (text.isascii() and text.isprintable()):
            raise ValueError("it should be one line of ASCII")
        return text.strip()

    def found_in(self, places: dict[str, str]) -> "Environment":
        self._places = places
        return self

    def withholds(self, key: str, address: str) -> bool:
        """Whether a key must not go to an address. A `.env` may have come with a stranger's clone."""
        return (self._places.get(key), self._places.get(address)) == (CONFIG, DOTENV)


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
