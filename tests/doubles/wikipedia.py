"""The part of the MediaWiki API that reads and searches pages, in `formatversion=2`."""

from urllib.parse import parse_qsl, quote, urlsplit

from reread.graphs.text import Index
from tests.doubles.server import Server


class Wikipedia(Server):
    """Serves `{title: plain text}` at `.api`. A text that ends its first line with "may refer to:" is a
    disambiguation page. `faults` are `(body, status, headers)` replies to send first."""

    def __init__(self, pages, redirects=None, faults=()):
        super().__init__()
        self.pages, self.redirects, self.faults = pages, redirects or {}, list(faults)
        self.api = self.url + "/{language}/w/api.php"
        self._index = Index(f"{title} " * 3 + text for title, text in pages.items())

    def answer(self, request):
        if self.faults:
            return request.send(*self.faults.pop(0))
        address = urlsplit(request.path)
        asked = dict(parse_qsl(address.query))
        if [asked.get(name) for name in ("action", "format", "formatversion")] != ["query", "json", "2"]:
            return request.send({"error": {"code": "badvalue", "info": "Unrecognized value."}})
        if asked.get("generator") == "search":
            pages = self._search(asked["gsrsearch"], int(asked.get("gsrlimit", 10)))
        else:
            pages = [
                self._page(title, asked, address.path.split("/")[1]) for title in asked["titles"].split("|")
            ]
        return request.send({"batchcomplete": True, **({"query": {"pages": pages}} if pages else {})})

    def _search(self, query, limit):
        titles = list(self.pages)
        hits = [
            {"ns": 0, "title": titles[n], "index": i}
            for i, n in enumerate(self._index.search(query, limit), 1)
        ]
        return sorted(hits, key=lambda hit: hit["title"])  # the real order is not the ranking either

    def _page(self, title, asked, language):
        title = (title[:1].upper() + title[1:]).replace("_", " ")
        if "redirects" in asked:
            title = self.redirects.get(title, title)
        if title not in self.pages:
            return {"ns": 0, "title": title, "missing": True}
        page, text, wanted = {"ns": 0, "title": title}, self.pages[title], asked.get("prop", "").split("|")
        if "extracts" in wanted:
            page["extract"] = text if "explaintext" in asked else f"<p>{text}</p>"
        if "info" in wanted and asked.get("inprop") == "url":
            page["fullurl"] = (
                f"https://{language}.wikipedia.org/wiki/{quote(title.replace(' ', '_'), safe='(),')}"
            )
        if "pageprops" in wanted and text.partition("\n")[0].endswith("may refer to:"):
            page["pageprops"] = {"disambiguation": ""}
        return page
