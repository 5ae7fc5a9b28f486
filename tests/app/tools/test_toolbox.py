"""The tools, used through the loop as a model uses them."""

import runpy
from pathlib import Path

import pytest
from langchain_core.messages import AIMessage
from langchain_core.tools import tool

import reread
from reread.graphs.values import SettingError
from tests.doubles.gemini import Gemini
from tests.doubles.scripted import Scripted
from tests.doubles.server import Site
from tests.doubles.tavily import Tavily
from tests.doubles.wikipedia import Wikipedia
from tests.runs import open_run

EXAMPLES = Path(__file__).parents[3] / "examples"
POST = EXAMPLES / "retries.md"
PAGES = {
    "Lake Ohrid": "Deep. Old. It has trout. It has eels. It is clear.\n\n== Trout ==\nTrout are rare.",
    "Ohrid": "Ohrid may refer to:\nLake Ohrid",
    "Ohrid trout": "A fish.",
    "한강": "한강은 서울을 지나는 강이다.",
}


def observations(*actions, question="What is there?", source=None, **settings):
    model = Scripted(reply=[f"Action: {action}" for action in (*actions, "Finish[NOT FOUND]")])
    answer = reread.ask(question, source, model=model, max_steps=20, **settings)
    return [step.observation for step in answer.steps[:-1]]


@pytest.fixture
def wiki(monkeypatch):
    with Wikipedia(PAGES, redirects={"Ohridsko": "Lake Ohrid"}) as server:
        monkeypatch.setenv("REREAD_WIKIPEDIA_URL", server.api)
        yield server


@pytest.mark.parametrize("title", ["Lake Ohrid", '"Lake Ohrid"', "lake ohrid", "Ohridsko"])
def test_search_gives_the_first_five_sentences(wiki, title):
    assert observations(f"Search[{title}]") == ["Deep. Old. It has trout. It has eels. It is clear."]


def test_search_gives_similar_titles_for_a_missing_or_ambiguous_one(wiki):
    assert observations("Search[trout]", "Search[Ohrid]", "Search[Ohrid trout|x]", "Search[zzz]") == [
        "Could not find [trout]. Similar: Ohrid trout; Lake Ohrid.",
        "Could not find [Ohrid]. Similar: Ohrid trout; Lake Ohrid.",
        "Could not find [Ohrid trout|x]. Similar: Ohrid trout; Lake Ohrid; Ohrid.",
        "Could not find [zzz]. No title is similar.",
    ]


def test_lookup_walks_through_the_page_last_found(wiki):
    lookup = "Lookup[TROUT]"
    seen = observations(
        lookup, "Search[Lake Ohrid]", lookup, "Search[zzz]", lookup, lookup, "Search[Ohrid trout]", lookup
    )
    assert [seen[n] for n in (0, 2, 4, 5, 7)] == [
        "No page is open. Use Search first.",
        "(Result 1 / 2) It has trout.",
        "(Result 2 / 2) Trout are rare.",
        "No more results.",
        "No results.",
    ]


def test_wikipedia_is_asked_in_the_questions_language_and_told_who_asks(wiki):
    assert observations("검색[한강]", question="한강은 어디를 지나나요?", contact="me@example.org") == [
        PAGES["한강"]
    ]
    assert wiki.requests[0].path.startswith("/ko/")
    assert "me@example.org" in wiki.requests[0].headers["User-Agent"]


@pytest.mark.parametrize(
    ("fault", "expected"),
    [
        (("<html>Slow down", 429, {"Retry-After": 0}), "A fish."),
        (("<html>Slow down", 429, {"Retry-After": 3600}), "REREAD_CONTACT"),
        (({"error": {"info": "Search is too busy."}}, 200), "too busy"),
        (("<html>Log in", 200), "not a MediaWiki API"),
        (({"query": {"pages": [7]}}, 200), "failed"),
        (("Oops", 500), "500"),
    ],
)
def test_wikipedias_faults_are_observations(wiki, fault, expected):
    wiki.faults.append(fault)
    assert expected in observations("Search[Ohrid trout]")[0]


def test_the_post_can_be_searched_read_and_looked_through():
    heading = next(block for block in reread.read(POST).blocks if block.text == "The shop")
    found, section, missing, first, second = observations(
        "Search[idempotency]",
        f"Read[{heading.id}]",
        "Read[b999]",
        "Lookup[jitter]",
        "Lookup[jitter]",
        source=POST,
    )
    assert "remembers each key for 24 hours" in found
    assert "three services in a row" in section
    assert "What went wrong" not in section
    assert "no such block" in missing
    assert (first[:9], second[:9]) == ("(Result 1", "(Result 2")


def test_with_a_source_and_no_web_no_tool_leaves_the_machine(wiki):
    with Tavily() as tavily, Site({}) as site:
        actions = [
            "Search[Lake Ohrid]",
            "SearchWikipedia[Lake Ohrid]",
            "SearchWeb[lake]",
            f"ReadPage[{site.url}]",
        ]
        seen = observations(*actions, source=POST, tavily_base_url=tavily.url, allow_local=True)
    assert all("no tool called" in each for each in seen[1:])
    assert wiki.requests + tavily.requests + site.requests == []


def test_web_adds_wikipedia_search_and_pages_to_a_source(wiki):
    filler = "".join(
        f"<p>Paragraph {n} is about the weather, which was mild all through that week.</p>" for n in range(40)
    )
    page = f"<title>Eels</title><body><article>{filler}<p>Eels swim to the Sargasso Sea.</p></article>"
    with (
        Site({"/eels": page}) as site,
        Tavily([{"title": "Eels", "url": site.url, "content": "On eels."}]) as tavily,
    ):
        actions = ["SearchWikipedia[Ohrid trout]", "SearchWeb[eels]", f"ReadPage[{site.url}/eels sargasso]"]
        seen = observations(*actions, source=POST, web=True, tavily_base_url=tavily.url, allow_local=True)
    assert seen[:2] == ["A fish.", f"Eels ({site.url}): On eels."]
    assert "Eels swim to the Sargasso Sea." in seen[2]
    assert "Paragraph 20" not in seen[2]


def test_an_address_from_the_model_reaches_nothing_local(tmp_path):
    (notes := tmp_path / "notes.md").write_text("The private notes say that the door code is 4711.")
    with Site({"/": "<p>Private.</p>"}) as site:
        seen = observations(
            *(f"ReadPage[{target}]" for target in (site.url, notes, notes.as_uri(), "-")), web=True
        )
    assert all(each.startswith("ReadPage failed") for each in seen)
    assert site.requests == []


@tool
def search(query: str) -> str:
    """Search our own files."""
    return "Ours."


def test_a_users_tool_keeps_its_name(wiki):
    assert observations("search[x]", "SearchWikipedia[Ohrid trout]", tools=[search]) == ["Ours.", "A fish."]


@pytest.mark.parametrize("tools", [[len], search, [search, search]])
def test_wrong_tools_are_refused(tools):
    with pytest.raises(SettingError):
        open_run(tools=tools)


def test_the_own_tool_example(monkeypatch, capsys):
    call = AIMessage(
        "", tool_calls=[{"name": "service_settings", "args": {"service": "checkout"}, "id": "1"}]
    )
    with Gemini([call, "The checkout service makes 5 retries."]) as gemini:
        for name, value in gemini.variables.items():
            monkeypatch.setenv(name, value)
        runpy.run_path(str(EXAMPLES / "own_tool.py"))
    assert "5 retries, 2 seconds apart" in gemini.prompts[1]
    assert "1. service_settings[checkout]" in capsys.readouterr().out
