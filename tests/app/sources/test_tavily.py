import pytest

from reread.environment import Environment
from reread.graphs.runtime import Options
from reread.graphs.values import RereadError, WebResult
from reread.sources import read_source
from reread.sources.tavily import Tavily
from tests.doubles import tavily as double

URL = "https://blog.example/queues"


def test_search_clips_the_query_and_keeps_results_text():
    results = [
        {"title": "Bad", "url": "javascript:x()", "content": "No."},
        {"title": "Queues\x1b", "url": URL, "content": "It\ngrew."},
    ]
    with double.Tavily(results) as server:
        tavily = Tavily(Environment(tavily_base_url=server.url, tavily_api_key="tvly-test"))
        assert tavily.search("q" * 500, 2) == [WebResult(title="Queues", url=URL, text="It grew.")]
    assert server.queries == ["q" * 400]
    assert server.requests[0].headers["Authorization"] == "Bearer tvly-test"
    assert not tavily.keyless


def test_reading_via_tavily_says_so():
    with double.Tavily(pages={URL: "# Queues\n\nIt grew."}) as server:
        settings = Options(via="tavily"), Environment(tavily_base_url=server.url)
        article = read_source(URL, *settings, trusted=False)
        with pytest.raises(RereadError, match="could not read"):
            read_source(f"{URL}/gone", *settings, trusted=False)
    assert (article.title, article.url, article.blocks[0].text) == ("Queues", URL, "It grew.")
    assert "Tavily" in article.warnings[0]


@pytest.mark.parametrize(
    ("status", "key", "cause"),
    [
        (400, "key", "refused"),
        (401, "key", "rejected the key"),
        (401, None, "wants a key"),
        (429, None, "limit.*Set TAVILY_API_KEY"),
        (432, "key", "limit.*credits"),
        (500, "key", "HTTP 500"),
    ],
)
def test_failures_name_the_cause(status, key, cause):
    with double.Tavily(status=status) as server, pytest.raises(RereadError, match=cause):
        Tavily(Environment(tavily_base_url=server.url, tavily_api_key=key)).search("queues", 3)


def test_an_unreachable_service(closed_port):
    with pytest.raises(RereadError, match="could not be reached"):
        Tavily(Environment(tavily_base_url=closed_port)).search("queues", 3)
