"""From `--model` to endpoints: each model's provider, address and key."""

import re
from collections.abc import Collection
from importlib.util import find_spec
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from pydantic import SecretStr

from reread.environment import WITHHELD, Environment, variable_names
from reread.graphs.runtime import Options
from reread.graphs.values import SettingError
from reread.models.clients import client_for
from reread.models.endpoint import Endpoint
from reread.models.faults import ModelUnavailable

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

_DEFAULT_MODELS = ("gemini-3.8-flash", "gemini-3.5-flash-lite")
_HOMES = {
    "gemini": "https://generativelanguage.googleapis.com",
    "openai": "https://api.openai.com/v1",
    "anthropic": "https://api.anthropic.com",
    "ollama": "http://127.0.0.1:11434",
}
_KEY_VARIABLES = {"gemini": "GOOGLE_API_KEY", "openai": "OPENAI_API_KEY", "anthropic": "ANTHROPIC_API_KEY"}
_LLM_TYPES = {"chat-google-generative-ai": "gemini", "openai-chat": "openai", "anthropic-chat": "anthropic"}


def choose_endpoints(options: Options, environment: Environment) -> list[Endpoint]:
    """The models to try, in order. None for the offline writer."""
    choice = (options.model or "").strip()
    if not choice and environment.base_url and not environment.google_api_key:
        raise SettingError("--base-url needs the name of that server's model: add --model openai:NAME.")
    if choice == "offline" or not (choice or environment.google_api_key):
        return []
    models = _models(choice or "gemini", "--model")
    if environment.base_url and len({provider for provider, _ in models} - {"command"}) > 1:
        raise SettingError(
            "--base-url is ambiguous with several providers. Set OPENAI_BASE_URL or its like instead."
        )
    return [_endpoint(provider, model, options, environment, "--model") for provider, model in models]


def critic_endpoints(options: Options, environment: Environment, writers: Collection[str]) -> list[Endpoint]:
    """The critics to try, in order. `writers` are the writer's providers, to which `--base-url` belongs."""
    choice, endpoints = (options.critic or "").strip(), []
    for provider, model in [] if choice == "offline" else _models(choice, "--critic"):
        # Whoever gives an address and only a critic may not want the post to go to the usual one.
        if environment.base_url and not writers and not getattr(environment, f"{provider}_base_url", True):
            raise SettingError(
                f"--base-url is only for the writer. For --critic, set {_url_variable(provider)}."
            )
        own = environment if provider in writers else environment.model_copy(update={"base_url": None})
        endpoints.append(_endpoint(provider, model, options, own, "--critic"))
        if provider not in ("gemini", "command") and not find_spec(f"langchain_{provider}"):
            endpoints[-1].client()  # names the missing extra now, and not once the draft is paid for
    return endpoints


def own_endpoint(
    chat_model: "BaseChatModel", options: Options, environment: Environment, flag: str = "--model"
) -> Endpoint:
    """A chat model that the caller built. It thinks as it was built to."""
    if not hasattr(chat_model, "invoke"):
        raise SettingError(
            f"{flag.lstrip('-')} must be a name or a LangChain chat model, not {type(chat_model).__name__}."
        )
    names = (getattr(chat_model, field, None) for field in ("model_name", "model", "model_id"))
    secrets = (value for value in vars(chat_model).values() if isinstance(value, SecretStr))
    # A wrapper, such as `with_fallbacks`, passes on the type of its first model and may hide others.
    kind = chat_model._llm_type if hasattr(type(chat_model), "_llm_type") else ""
    streaming = chat_model
    if kind == "openai-chat" and getattr(chat_model, "stream_usage", False) is None:
        streaming = chat_model.model_copy(update={"stream_usage": True})  # or its streams report no usage
    return Endpoint(
        name=next((name for name in names if name and isinstance(name, str)), type(chat_model).__name__),
        provider=_LLM_TYPES.get(kind, "other"),
        client=lambda streams=False: streaming if streams else chat_model,
        url=getattr(chat_model, "openai_api_base", None) or "",
        key=next(secrets, None),
        context=options.context_tokens or getattr(chat_model, "num_ctx", None),
        timeout=environment.timeout,
        flag=flag,
    )


def could_be_key(text: str) -> bool:
    return bool(re.fullmatch(r"[!-~]+", text))


def check_setting(name: str, value: str) -> None:
    """Raise `SettingError` for a model or an address that no run could use."""
    if name in ("model", "critic") and value != "offline":
        _models(value, name)
    elif name.endswith("base_url"):
        _address(value, name.partition("_")[0], name)


def _models(choice: str, flag: str) -> list[tuple[str, str]]:
    return list(dict.fromkeys(model for name in choice.split(",") for model in _parse(name.strip(), flag)))


def _parse(name: str, flag: str) -> list[tuple[str, str]]:
    name = re.sub("^models/(?=gemini-)", "", name)  # as Google's own lists write it
    if name == "command":
        return [(name, "")]
    if name == "gemini":
        return [("gemini", model) for model in _DEFAULT_MODELS]
    provider, _, model = (f"gemini:{name}" if name.startswith("gemini-") else name).partition(":")
    if provider in ("google", "google_genai"):  # LangChain's name for it
        provider = "gemini"
    # A request may choose the name, and Gemini's goes into the path of an address.
    is_valid = re.fullmatch(r"\w[\w.-]*" if provider == "gemini" else r"[!-~]+", model, re.ASCII)
    if provider not in _HOMES or not is_valid or (provider == "gemini" and ".." in model):
        raise SettingError(
            f"Unknown model {name!r} in {flag}. Use offline alone, command, or PROVIDER:NAME with one of "
            f"{', '.join(_HOMES)}, such as gemini:{_DEFAULT_MODELS[0]}."
        )
    return [(provider, model)]


def _endpoint(provider: str, model: str, options: Options, environment: Environment, flag: str) -> Endpoint:
    if provider == "command":
        return _program(options, environment, flag)
    variable = _KEY_VARIABLES.get(provider, "")
    setting = "base_url" if environment.base_url else f"{provider}_base_url"
    is_withheld = environment.withholds(variable.lower(), setting)
    key = getattr(environment, variable.lower()) if variable and not is_withheld else None
    name = model if provider == "gemini" and model.startswith("gemini-") else f"{provider}:{model}"
    is_critic = flag == "--critic"
    subject = f"{flag} {name}" if is_critic else name
    url = _address(
        getattr(environment, setting) or _HOMES[provider], provider, subject if is_critic else provider
    )
    key_source = " or ".join(variable_names(variable.lower())) if variable else ""
    if is_withheld:
        key_source = f"{variable_names(setting)[0]} {WITHHELD}"
    if variable and not key and (provider == "gemini" or url == _HOMES[provider]):
        if is_withheld:
            raise ModelUnavailable(f"{subject} needs a key. Check {key_source}.")
        raise ModelUnavailable(
            f"{subject} needs a key. Set {variable}, run `reread config set {variable.lower()}`, "
            f"or use {flag} offline."
        )
    if key and not could_be_key(key.get_secret_value()):
        raise ModelUnavailable(
            f"{variable} holds a character that no key has. Copy the key again for {subject}."
        )

    def client(streams: bool = False) -> "BaseChatModel":
        try:
            return client_for(provider, model, url, key, streams)
        except ImportError:
            if provider == "gemini":  # not an extra, so the installation is broken
                raise
            raise ModelUnavailable(
                f"{subject} needs the extra reread[{provider}]. Add it with: pip install langchain-{provider}"
            ) from None

    return Endpoint(
        name=name,
        provider=provider,
        client=client,
        url="" if url == _HOMES["openai"] else url,
        key=key,
        key_variable=key_source,
        successor=_DEFAULT_MODELS[0] if provider == "gemini" and model not in _DEFAULT_MODELS else "",
        context=options.context_tokens,
        timeout=environment.timeout,
        thinking=options.thinking,
        flag=flag,
        address_setting=_url_variable(provider) if is_critic and not environment.base_url else "--base-url",
    )


def _program(options: Options, environment: Environment, flag: str) -> Endpoint:
    from reread.models.command import ChatCommand, command_line

    if not environment.command:
        raise ModelUnavailable(
            f"{flag} command needs a program. Run `reread config set command 'PROGRAM ARGUMENTS'`, or set "
            "REREAD_COMMAND in your shell. One that stands in ./.env is never used."
        )
    model = ChatCommand(words=command_line(environment.command))
    return Endpoint(
        name="command",
        provider="other",
        client=lambda streams=False: model,
        program=environment.command,
        context=options.context_tokens,
        timeout=environment.timeout,
        flag=flag,
        address_setting="REREAD_COMMAND",
    )


def _url_variable(provider: str) -> str:
    return variable_names(f"{provider}_base_url")[0]


def _address(url: str, provider: str, subject: str) -> str:
    try:
        if provider == "ollama" and "://" not in url:  # OLLAMA_HOST is often a bare host
            url = f"http://{url}" if urlsplit(f"//{url}").port else f"http://{url}:11434"
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid:
        raise SettingError(f"The base URL for {subject} must be an address such as http://localhost:8080/v1.")
    return url.rstrip("/")
