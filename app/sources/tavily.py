"""Tavily's search and extract. Its client is imported by the first call."""

from typing import Any

from reread.environment import WITHHELD, Environment
from reread.graphs.text import one_line
from reread.graphs.values import Article, RereadError, WebResult
from reread.graphs.values.article import PREVIEW
from reread.graphs.values.errors import Remediable
from reread.sources.addresses import absolute
from reread.trust import ADD_ROOT, is_untrusted, system_trust

_QUERY_CHARACTERS = 400
_MOST_RESULTS = 20
_TIMEOUT = 30


class Tavily:
    """Every failure is a `RereadError`. One instance serves any number of threads."""

    def __init__(self, environment: Environment) -> None:
        self._environment = environment

    @property
    def keyless(self) -> bool:
        """Without a key, requests still go out, under a low shared limit."""
        return not self._environment.tavily_api_key

    def search(self, query: str, limit: int) -> list[WebResult]:
        if not (query := _line(query)[:_QUERY_CHARACTERS]):
            return []
        results = self._call("search", query=query, max_results=min(limit, _MOST_RESULTS))
        findings = [
            WebResult(title=_line(result.get("title")) or url, url=url, text=_line(result.get("content")))
            for result in results
            if (url := absolute(_line(result.get("url")), ""))
        ]
        return findings[:limit]

    def extract(self, url: str) -> Article:
        """The page at `url`, as Tavily's servers fetch and read it."""
        from reread.sources.markdown import read_markdown
        from reread.sources.page.interstitials import recognize
        from reread.sources.page.paywalls import before_notice

        results = self._call("extract", urls=[url], format="markdown")
        if not results or not (text := str(results[0].get("raw_content") or "")).strip():
            raise Remediable("Tavily could not read the page", "Save it from your browser and read the file.")
        extraction = read_markdown(text, url)
        extraction.title = _line(results[0].get("title")) or extraction.title
        if wall := recognize(None, extraction):
            raise Remediable(f"{wall.cause}, to Tavily too", "Save it from your browser and read the file.")
        if (shown := before_notice(extraction.blocks)) != extraction.blocks:
            extraction.blocks = shown
            extraction.warnings.append(PREVIEW)
        extraction.warnings.append("Read through Tavily's extract, so the text is Tavily's copy of the page.")
        return extraction.finish(url=url)

    def _call(self, method: str, **arguments: Any) -> list[dict[str, Any]]:
        from tavily import TavilyClient, errors

        if self._environment.withholds("tavily_api_key", "tavily_base_url"):
            raise RereadError(f"Tavily was not called. Check REREAD_TAVILY_BASE_URL {WITHHELD}.")
        key, adapter = self._environment.tavily_api_key, _trusting_adapter()
        base_url = (self._environment.tavily_base_url or "").rstrip("/")
        try:
            with TavilyClient(key.get_secret_value() if key else "", api_base_url=base_url) as client:
                client.session.mount("https://", adapter)
                results = getattr(client, method)(timeout=_TIMEOUT, **arguments)["results"]
                return [dict(result) for result in results]
        except errors.InvalidAPIKeyError:
            problem = "wants a key. Set" if self.keyless else "rejected the key. Check"
            cause = f"Tavily {problem} TAVILY_API_KEY."
        except (errors.UsageLimitExceededError, errors.ForbiddenError):
            remedy = "Set TAVILY_API_KEY" if self.keyless else "Check your plan's credits"
            cause = f"Tavily's usage limit is reached. {remedy}, or try again later."
        except errors.BadRequestError as error:
            cause = f"Tavily refused the request: {_line(error)[:200].rstrip('.')}. Check what was asked."
        except errors.TimeoutError:
            cause = f"Tavily did not answer in {_TIMEOUT} seconds. Try again later."
        except (OSError, ValueError, TypeError, AttributeError) as error:  # requests raises OSErrors
            status = getattr(getattr(error, "response", None), "status_code", None)
            problem = f"failed (HTTP {status})" if status else "could not be reached or gave no valid reply"
            remedy = ADD_ROOT if is_untrusted(error) else "Check the network, or try again later."
            cause = f"Tavily {problem}. {remedy}"
        raise RereadError(cause)


def _trusting_adapter() -> Any:
    """requests, which Tavily's client uses, would trust only its own list of roots."""
    from requests.adapters import HTTPAdapter

    trust = system_trust()

    class Adapter(HTTPAdapter):
        def build_connection_pool_key_attributes(self, *arguments: Any, **keywords: Any) -> Any:
            host, pool = super().build_connection_pool_key_attributes(*arguments, **keywords)
            return host, {**pool, "ssl_context": trust}

    return Adapter()


def _line(value: object) -> str:
    return one_line(str(value or ""))
