"""Tavily's search and extract endpoints, on loopback."""

from tests.doubles.server import Server


class Tavily(Server):
    """Use `server.url` as `tavily_base_url`.

    `results` is a list of `{"title", "url", "content"}`, or a function from a query to one. `pages` maps an
    address to its Markdown. Any `status` but 200 fails every request the way the service does.
    """

    def __init__(self, results=(), pages=None, status=200):
        super().__init__()
        self.results, self.pages, self.status = results, pages or {}, status

    @property
    def queries(self):
        return [request.json()["query"] for request in self.requests if request.path == "/search"]

    def answer(self, request):
        asked = request.json()
        if self.status == 429 and request.headers.get("X-Tavily-Access-Mode") == "keyless":
            request.send({"error": {"code": "rate_limited", "message": "Keyless limit reached."}}, 429)
        elif self.status != 200:
            request.send({"detail": {"error": "The request failed."}}, self.status)
        elif request.path == "/search":
            found = self.results(asked["query"]) if callable(self.results) else self.results
            results = [{"score": 0.9, **result} for result in found][: asked.get("max_results", 5)]
            request.send({"query": asked["query"], "results": results})
        elif request.path == "/extract":
            urls = asked["urls"]
            read = [{"url": url, "raw_content": self.pages[url]} for url in urls if url in self.pages]
            failed = [{"url": url, "error": "Failed to fetch url"} for url in urls if url not in self.pages]
            request.send({"results": read, "failed_results": failed})
        else:
            request.send({"detail": {"error": "Not found"}}, 404)
