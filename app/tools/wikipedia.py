"""Wikipedia through the MediaWiki API, with the paper's Search and Lookup."""

import re
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from typing import Annotated, Any
from urllib.parse import quote

import httpx
from langchain_core.tools import BaseTool, tool

from reread.environment import Environment
from reread.graphs.agent.calls import Observation
from reread.graphs.text import split_sentences
from reread.graphs.values import AgentStep, RereadError, Source
from reread.prompts import prompt
from reread.tools.lookup import next_match, unquoted
from reread.trust import ADD_ROOT, is_untrusted, system_trust

_OPENING_SENTENCES = 5
_SIMILAR_TITLES = 5
_LONGEST_WAIT = 30
_TURNS = threading.BoundedSemaphore(3)  # Wikimedia allows a client three requests at a time
_HEADING = re.compile(r"^==.*==$", re.MULTILINE)
# No title has these. The API would read "a|b" as two titles, and "C#" as "C".
_NOT_IN_TITLES = re.compile(r"[|#<>\[\]{}\x00-\x1f]")


@dataclass(frozen=True)
class Page:
    title: str
    url: str
    sentences: tuple[str, ...]

    def showing(self, text: str, label: str = "") -> Observation:
        source = Source(title=self.title, url=self.url, text=text)
        return Observation(text=f"{label} {text}".strip(), sources=[source])


class Wikipedia:
    def __init__(self, environment: Environment) -> None:
        self._url = environment.wikipedia_url
        contact = quote(environment.contact, safe=" @:/+.;,<>") or "no contact given"
        self._headers = {"User-Agent": f"reread/{version('reread')} ({contact})"}
        self.find = cache(self._find)

    def tools(self, language: str, steps: Sequence[AgentStep], suffix: str) -> list[BaseTool]:
        @tool(f"Search{suffix}")
        def search(title: Annotated[str, "The name of one person, place or thing."]) -> Observation:
            """Give the opening of the Wikipedia page with this title, or else similar titles."""
            found = self.find(language, unquoted(title))
            if isinstance(found, Page):
                return found.showing(" ".join(found.sentences[:_OPENING_SENTENCES]))
            similar = f"Similar: {'; '.join(found)}." if found else "No title is similar."
            return Observation(text=f"Could not find [{title}]. {similar}")

        @tool(f"Lookup{suffix}")
        def lookup(keyword: str) -> Observation:
            """Give the next sentence that contains the keyword, in the Wikipedia page last found."""
            opened = [n for n, step in enumerate(steps) if step.tool == search.name and step.sources]
            page = self.find(language, unquoted(steps[opened[-1]].input)) if opened else None
            if not isinstance(page, Page):
                return Observation(text=f"No page is open. Use {search.name} first.")
            label, position = next_match(keyword, page.sentences, steps[opened[-1] :], lookup.name)
            if position is None:
                return Observation(text=label)
            return page.showing(page.sentences[position], label)

        example = prompt("agent/example_wikipedia", search=search.name, lookup=lookup.name)
        search.metadata = {"example": example}
        return [search, lookup]

    def _find(self, language: str, title: str) -> Page | list[str]:
        """The page with this title, or else the titles of similar ones."""
        title = " ".join(title.split())[:250]
        if not title:
            return []
        if not _NOT_IN_TITLES.search(title) and (page := self._page(language, title)):
            return page
        hits = self._query(language, generator="search", gsrsearch=title, gsrlimit=_SIMILAR_TITLES + 1)
        titles = [hit["title"] for hit in sorted(hits, key=lambda hit: hit.get("index", 0))]
        # The API matches titles by case, and Wikipedia's own search box does not.
        similar = [each for each in titles if each.casefold() != title.casefold()]
        recased = (self._page(language, each) for each in titles if each not in (title, *similar))
        return next(filter(None, recased), None) or similar[:_SIMILAR_TITLES]

    def _page(self, language: str, title: str) -> Page | None:
        pages = self._query(
            language,
            titles=title,
            redirects=1,
            prop="extracts|pageprops|info",
            explaintext=1,
            ppprop="disambiguation",
            inprop="url",
        )
        page = pages[0] if pages else {}
        if not page.get("extract") or "disambiguation" in page.get("pageprops", {}):
            return None
        return Page(
            page["title"], page.get("fullurl", ""), split_sentences(_HEADING.sub("", page["extract"]))
        )

    def _query(self, language: str, **parameters: str | int) -> list[dict[str, Any]]:
        url = self._url.replace("{language}", language)
        parameters |= {"action": "query", "format": "json", "formatversion": 2}
        try:
            client = httpx.Client(
                headers=self._headers, timeout=20, follow_redirects=True, verify=system_trust()
            )
            with _TURNS, client:
                response = client.get(url, params=parameters)
                if (wait := _retry_after(response)) is not None:
                    time.sleep(wait)
                    response = client.get(url, params=parameters)
            if response.status_code in (403, 429):
                raise RereadError("Wikipedia is limiting requests. Set REREAD_CONTACT to your email address.")
            reply = response.raise_for_status().json()
            if "error" in reply:
                raise RereadError(f"Wikipedia refused the request: {reply['error'].get('info')}")
            return list(reply.get("query", {}).get("pages", []))
        except httpx.HTTPStatusError as error:
            raise RereadError(f"Wikipedia answered {error.response.status_code}. Try again later.") from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            remedy = ADD_ROOT if is_untrusted(error) else "Check the network and REREAD_WIKIPEDIA_URL."
            raise RereadError(f"Cannot reach Wikipedia. {remedy}") from None
        except (ValueError, AttributeError, TypeError):
            raise RereadError("That is not a MediaWiki API. Check REREAD_WIKIPEDIA_URL.") from None


def _retry_after(response: httpx.Response) -> int | None:
    """Seconds to wait before the one retry, if the server asks for a wait that is worth it."""
    if response.status_code not in (429, 503):
        return None
    asked = response.headers.get("Retry-After", "")
    wait = int(asked) if asked.isdecimal() else 5
    return wait if wait <= _LONGEST_WAIT else None
