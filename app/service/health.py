"""What is in effect and whether it works, for `reread doctor`."""

import difflib
import os
import platform
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from importlib import metadata
from typing import Literal

from reread.environment import DOTENV, Environment, variable_names
from reread.graphs.runtime import Journal, Options
from reread.graphs.values import CallFailed, Record, RereadError
from reread.models import Gateway, open_critic, open_gateway
from reread.models.cache import MAX_BYTES, Cache
from reread.models.endpoint import Endpoint
from reread.models.faults import Cause
from reread.models.judge import NOT_INSTALLED, LocalJudge, is_installed, open_judge, weights_of
from reread.models.judge.weights import Weights, graph_in
from reread.models.limits import Budget, Limiter
from reread.models.policy import without_secrets
from reread.prompts import prompt
from reread.service.config import VARIABLES, Config
from reread.service.settings import variable_sources
from reread.sources.tavily import Tavily
from reread.tools.wikipedia import Wikipedia


class HealthCheck(Record):
    name: str
    ok: bool
    detail: str


class CacheFacts(Record):
    format_version: Literal[1] = 1
    path: str
    bytes: int
    replies: dict[str, int]
    """How many of each model's."""
    most_bytes: int = MAX_BYTES


def examine(
    options: Options, environment: Environment, *, live: bool, download: bool
) -> Iterator[HealthCheck]:
    yield _check(
        "version", lambda: f"reread {metadata.version('reread')}, Python {platform.python_version()}"
    )
    yield (writer := _check("writer", lambda: _writer(open_gateway(options, environment))))
    gateway = open_gateway(options, environment) if writer.ok else None
    endpoints = list(gateway.endpoints) if gateway else []
    if (options.critic or "").strip():
        yield (named := _check("critic", lambda: _critic(open_critic(options, environment, gateway))))
        if named.ok and (critic := open_critic(options, environment, gateway)):
            endpoints += critic.endpoints
    if download:
        yield from _downloads(environment)
    yield _check("judge", lambda: _judge(options, environment, tries=live or download))
    yield _check("keys", lambda: _keys(environment))
    yield _check("settings", lambda: _settings(options, environment))
    if os.path.isfile((config := Config()).path):
        yield _check("config", lambda: _config(config))
    yield _check("extras", _extras)
    yield _check("cache", lambda: _cache(Cache(environment.cache_dir)) if options.cache else "off")
    if not live:
        return
    distinct = {endpoint.name: endpoint for endpoint in endpoints}.values()
    calls: list[Callable[[], str]] = [partial(_call_model, endpoint) for endpoint in distinct]
    if environment.tavily_api_key:
        calls.append(lambda: _call_tavily(environment))
    if environment.model_fields_set & {"wikipedia_url", "contact"}:
        calls.append(lambda: _call_wikipedia(environment))
    for call in calls or [lambda: "no service to call"]:
        yield _check("live", call)


def _check(name: str, describe: Callable[[], str]) -> HealthCheck:
    try:
        return HealthCheck(name=name, ok=True, detail=describe())
    except RereadError as error:
        return HealthCheck(name=name, ok=False, detail=str(error))


def _writer(gateway: Gateway | None) -> str:
    if gateway is None:
        return (
            "offline, which quotes the post. For a written summary, set GOOGLE_API_KEY "
            "(`reread config set google_api_key` keeps it) or use --model."
        )
    tools = "native tool calls" if gateway.calls_tools else "tool calls as text"
    return f"{', then '.join(gateway.names)} ({gateway.context_tokens:,}-token context, {tools})"


def _critic(gateway: Gateway | None) -> str:
    if gateway is None:
        return "offline: no model judges the sentences."
    return f"{', then '.join(gateway.names)} ({gateway.context_tokens:,}-token context)"


def _downloads(environment: Environment) -> Iterator[HealthCheck]:
    """Each model's size is told before it is fetched, and one that fails does not hold up the others."""
    if not is_installed():
        yield HealthCheck(name="download", ok=False, detail=NOT_INSTALLED)
        return
    classifiers, finder = weights_of(environment)
    for weights in (one for one in [*classifiers, finder] if not graph_in(one.prepared)):
        yield (sized := _check("download", partial(_size, weights)))
        if sized.ok:
            yield _check("download", partial(_prepare, weights))


def _size(weights: Weights) -> str:
    return (
        f"{'copying' if weights.own_folder else 'fetching'} {weights.name} ({weights.size() / 1e6:,.0f} MB)"
    )


def _prepare(weights: Weights) -> str:
    weights.prepare(shows_progress=True)
    return f"kept in {weights.prepared}"


def _judge(options: Options, environment: Environment, *, tries: bool) -> str:
    if options.judge == "rules":
        return "off"
    open_judge(options, environment)
    classifiers, finder = weights_of(environment)
    ready = {one.name: one for one in [*classifiers, finder] if one.onnx and is_installed()}
    for weights in ready.values() if tries else ():
        judge = LocalJudge([weights], finder, is_required=True)
        if weights is finder:
            judge.nearest("It works.", ["It works."])
        else:
            judge.ruling("It works.", ["It works."])
    if not (absent := [one.name for one in [*classifiers, finder] if one.name not in ready]):
        return ", ".join(ready)
    remedy = "Run `reread doctor --download`." if is_installed() else NOT_INSTALLED
    if ready or environment.nli_model:
        return f"{', '.join(ready) or 'none'}; not ready: {', '.join(absent)}. {remedy}"
    return f"none yet. {remedy}"


def _keys(environment: Environment) -> str:
    found, unset, sources = [], [], variable_sources()
    for setting in (name for name in Environment.model_fields if name.endswith("_api_key")):
        names = variable_names(setting)
        if getattr(environment, setting) is None:
            unset.append(names[0])
        found += [
            f"{name} from {place}"
            for place, variables in sources.items()
            for name in names
            if (variables.get(name) or "").strip()
        ][:1]
    return f"{', '.join(found) or 'none'}{'; not set: ' * bool(unset)}{', '.join(unset)}"


def _settings(options: Options, environment: Environment) -> str:
    """Those that differ from the defaults. A misspelt variable would otherwise be ignored in silence."""
    sources = variable_sources()
    if sources[DOTENV].get("REREAD_COMMAND"):
        raise RereadError("REREAD_COMMAND is never taken from .env. Move it: `reread config set command`.")
    for name in (name for variables in sources.values() for name in variables):
        if name.startswith("REREAD_") and name not in VARIABLES:
            meant = {setting: variable for variable, setting in reversed(VARIABLES.items())}
            if close := difflib.get_close_matches(name.removeprefix("REREAD_").lower(), meant, 1, 0.75):
                raise RereadError(f"{name} is not a setting. Did you mean {meant[close[0]]}?")
    chosen = options.model_dump(exclude_defaults=True) | environment.model_dump(exclude_defaults=True)
    if environment.command:  # people paste this report, and its arguments may hold a key
        chosen["command"] = environment.command.split()[0]
    listed = (f"{name}={without_secrets(str(value))}" for name, value in chosen.items() if "_key" not in name)
    return ", ".join(listed) or "the defaults"


def _config(config: Config) -> str:
    has_key = any(name.endswith("_api_key") for name in config.get())
    if has_key and os.name != "nt" and config.path.stat().st_mode & 0o077:
        raise RereadError(f"Others can read the key in {config.path}. Run chmod 600 on it.")
    return str(config.path)


def _extras() -> str:
    is_installed: dict[str, bool] = defaultdict(lambda: True)
    for requirement in metadata.requires("reread") or []:
        match = re.fullmatch(r"([\w.-]+).*extra == ['\"](\w+)['\"]", requirement)
        if match and match[2] not in ("test", "lint"):
            is_installed[match[2]] &= any(metadata.distributions(name=match[1]))
    present = ", ".join(extra for extra, is_there in is_installed.items() if is_there)
    absent = ", ".join(extra for extra, is_there in is_installed.items() if not is_there)
    return f"{present or 'none'}{'; not installed: ' * bool(absent)}{absent}"


def _cache(cache: Cache) -> str:
    cache.check()
    return f"{cache.path} (replies: {sum(cache.counts().values()):,})"


def _call_model(endpoint: Endpoint) -> str:
    gateway, journal = Gateway([endpoint], Limiter(1, None), Budget(1, None), None, None), Journal()
    took_level = Cause.THINKING not in endpoint.refused
    with journal.recording():
        try:
            gateway.text(prompt("gateway", "doctor"), limit=1000)
        except CallFailed as failure:
            if took_level and Cause.THINKING in endpoint.refused:  # a run would go on without it too
                return f"{_call_model(endpoint)}, and takes no thinking level"
            raise RereadError(journal.account().failure or str(failure)) from None
        return f"{endpoint.name} answered in {journal.account().usage.seconds:.1f} s"


def _call_tavily(environment: Environment) -> str:
    Tavily(environment).search("LangGraph", 1)
    return "Tavily answered"


def _call_wikipedia(environment: Environment) -> str:
    Wikipedia(environment).find("en", "Wikipedia")
    return "Wikipedia answered"
