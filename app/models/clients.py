"""Each provider's LangChain client. Its library is imported when it is first built."""

import logging
import threading
from functools import lru_cache
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from pydantic import SecretStr

from reread.trust import system_trust

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

_building = threading.Lock()

# These log what the gateway reports anyway, and with no handler Python would print it.
for _name in ("langchain_google_genai", "google_genai"):
    logging.getLogger(_name).addHandler(logging.NullHandler())


def client_for(provider: str, model: str, url: str, key: SecretStr | None, streams: bool) -> "BaseChatModel":
    with _building:
        return _client(provider, model, url, key, streams)


@lru_cache(maxsize=16)
def _client(provider: str, model: str, url: str, key: SecretStr | None, streams: bool) -> "BaseChatModel":
    """A client that leaves retrying to the gateway, so that attempts do not multiply."""
    if streams:  # a copy shares the connections, and Gemini's client takes 0.14 s to build
        return _client(provider, model, url, key, False).model_copy(update={"disable_streaming": False})
    settings: dict[str, Any] = {"model": model, "base_url": url, "disable_streaming": True}
    trust = system_trust()  # the hosted providers' clients build the same, but cannot say why it fails
    # A company's proxy cannot reach this machine, and should not get its prompts.
    is_here = urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1", "0.0.0.0")
    if provider == "ollama":
        from langchain_ollama import ChatOllama

        connection = {"timeout": 3600, "verify": trust, "trust_env": not is_here}
        return ChatOllama(**settings, client_kwargs=connection)
    settings["api_key"] = key or SecretStr("none")  # the clients insist on one, and local servers ignore it
    if provider == "openai":
        from langchain_openai import ChatOpenAI
        from openai import DefaultHttpxClient

        if is_here:
            settings["http_client"] = DefaultHttpxClient(verify=trust, trust_env=False)
        return ChatOpenAI(**settings, max_retries=0, stream_usage=True)
    if provider == "anthropic":
        from langchain_anthropic import ChatAnthropic

        return ChatAnthropic(**settings, max_retries=0)
    from reread.models.gemini import ChatGemini

    gemini = ChatGemini(**settings, retries=1, vertexai=False, use_interactions_api=False)
    if gemini.client and gemini.client.vertexai:
        # LangChain does not pass `vertexai=False` on, so GOOGLE_GENAI_USE_VERTEXAI has won.
        from google.genai import Client

        gemini.client = Client(
            vertexai=False,
            api_key=settings["api_key"].get_secret_value(),
            http_options={"base_url": url, "api_version": "v1beta"},
        )
    # Google's guide to 3.8 says that a candidate count is an error, and that sampling is fixed.
    return gemini.model_copy(update={"n": None, "temperature": None})
