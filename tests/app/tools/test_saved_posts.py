"""Questions to the saved posts."""

import pytest
from click.testing import CliRunner
from langchain_core.documents import Document

import reread
from reread import workflows
from reread.cli.ask import command
from reread.graphs.values import RereadError
from reread.service.services import Services
from tests.doubles.scripted import Scripted
from tests.doubles.wikipedia import Wikipedia
from tests.runs import open_run

POSTS = {
    "Ferries": "The Puffin is the oldest ferry on the lake. It was built by the Halden shipyard.",
    "Shipyards": "The Halden shipyard closed in 1987. Its cranes still stand by the river.",
    "섬 버스": "섬의 버스는 한 시간마다 출발합니다. 자전거는 버스에 실을 수 없습니다.",
}


def document(title, text):
    return Document(text, metadata={"title": title, "source": f"https://example.org/{len(title)}"})


@pytest.fixture
def saved():
    for post in POSTS.items():
        article = reread.read(document(*post))
        Services().library.save(reread.Summary(article=article, language="en", tldr=[], sections=[]))


def test_two_hops_take_three_calls_and_reach_nothing_else(saved):
    text = "The Puffin was built by the Halden shipyard. The Halden shipyard closed in 1987."
    model = Scripted(reply=["Search[oldest ferry]", "Search[Halden closed]", f"Finish[{text}]"])
    with Wikipedia({}) as wiki:
        answer = reread.ask("When?", library=True, model=model, critic="offline", wikipedia_url=wiki.api)
    assert [claim.evidence for claim in answer.claims] == [["lib1b1"], ["lib2b1"]]
    assert "1987. (*Shipyards* [↗](https://example.org/9#:~:text=The%20Halden" in answer.markdown
    assert (answer.usage.calls, answer.shortfalls, wiki.requests) == (3, [], [])
    assert "Wikipedia" not in model.prompts[0]


def test_a_named_post_is_searched_with_the_library_and_shown_once(saved):
    model = Scripted(reply=["Search[Halden shipyard]", "Read[lib3]", "Read[lib9b1]", "Finish[NOT FOUND]"])
    steps = reread.ask("Why?", document("Ferries", POSTS["Ferries"]), library=True, model=model).steps
    assert [step.sources for step in steps[:2]] == [["p1b1", "lib2b1"], ["lib3b0", "lib3b1"]]
    assert steps[2].failed


@pytest.mark.parametrize(
    ("question", "status", "expected"),
    [
        ("When did the shipyard close?", 0, "- Saved post 2: [Shipyards]"),
        ("버스에 자전거를 실을 수 있나요?", 0, "- 저장한 글 3: [섬 버스]"),
        ("Which fish live in the lake?", 3, "Not found"),
    ],
)
def test_without_a_model(saved, question, status, expected):
    result = CliRunner().invoke(command, [question, "--library"])
    assert result.exit_code == status
    assert expected in result.stdout


def test_an_empty_library_is_an_error_of_questions_alone():
    with pytest.raises(RereadError, match="library is empty"):
        reread.ask("Why?", library=True)
    assert reread.summarize(document("Ferries", POSTS["Ferries"]), library=True).claims


def test_a_request_may_read_the_library_only_where_local_files_are_allowed(saved, monkeypatch):
    with pytest.raises(RereadError, match="REREAD_ALLOW_LOCAL"):
        open_run(library=True, is_request=True).tools.tools("Why?", {}, [])
    monkeypatch.setenv("REREAD_SERVED", "1")
    request = {"question": "When did the shipyard close?"}
    with pytest.raises(RereadError, match="REREAD_ALLOW_LOCAL"):
        workflows.agent.invoke(request, context={"library": True})
    monkeypatch.setenv("REREAD_ALLOW_LOCAL", "1")
    assert "1987" in workflows.agent.invoke(request, context={"library": True})["final_doc"]
