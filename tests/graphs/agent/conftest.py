import pytest

from reread.graphs.agent import agent
from reread.graphs.values import Answer, Article, Block
from tests.doubles.scripted import Scripted
from tests.doubles.wikipedia import Wikipedia
from tests.runs import open_run


@pytest.fixture
def post():
    texts = [
        "The ferry leaves the harbour at 7 each morning. The crossing takes 40 minutes.",
        "Bicycles travel free on the ferry. Dogs must stay on the lower deck.",
        "In winter the harbour freezes, and a hovercraft takes over.",
    ]
    blocks = [
        Block(id=f"b{n}", kind="paragraph", text=text, markdown=text) for n, text in enumerate(texts, 1)
    ]
    return Article(title="The island ferry", url="https://example.org/ferry", blocks=blocks)


@pytest.fixture
def wiki(monkeypatch):
    pages = {
        "Danube": "The Danube flows into the Black Sea. It is a river. Barges use it. Barges are slow.",
        "Black Sea": "The Black Sea is 2,212 metres deep.",
    }
    with Wikipedia(pages) as server:
        monkeypatch.setenv("REREAD_WIKIPEDIA_URL", server.api)
        yield server


@pytest.fixture
def ask():
    """Run the agent on a model, or on a script for one. There is no critic unless one is named."""

    def run(model, question="Where does the Danube end?", article=None, **settings):
        model = model if isinstance(model, Scripted) else Scripted(reply=model)
        request = {"question": question, "article": article}
        state = agent.invoke(
            request, context=open_run(model=model, cache=False, **{"critic": "offline", **settings})
        )
        return Answer.model_validate(state["answer"])

    return run
