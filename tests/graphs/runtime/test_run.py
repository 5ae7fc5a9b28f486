from dataclasses import FrozenInstanceError

import pytest
from langgraph.checkpoint.memory import InMemorySaver

import reread
from reread import workflows
from tests.doubles.scripted import Scripted
from tests.doubles.writer import Faithful
from tests.posts import ENGLISH, article, prose
from tests.runs import open_run


def test_a_run_is_frozen_and_a_nested_one_leaves_it_as_it_was():
    run = open_run(model=Scripted(reply=""), words=50)
    with pytest.raises(FrozenInstanceError):
        run.subject = "A post"
    inner = run.nested({"depth": "quick"}, subject="A post")
    assert (inner.options.words, inner.options.depth, run.options.depth) == (50, "quick", "standard")
    assert (inner.model, inner.journal) == (run.model, run.journal)


def test_a_digest_keeps_a_language_that_no_request_could_name():
    posts = [article(prose(12, seed), title=f"Post {seed}", language="cs") for seed in (1, 2)]
    arrangement = {"same": [], "conflicts": [], "themes": []}
    model = Scripted(reply=lambda prompt: arrangement if "<sentences>" in prompt else Faithful()(prompt))
    digest = reread.digest(posts, model=model)
    assert (digest.language, digest.shortfalls) == ("cs", [])


@pytest.mark.parametrize("name", workflows.__all__)
def test_a_form_offers_none_of_the_facts(name):
    assert (
        not {"ledger", "asked_language"}
        & getattr(workflows, name).get_input_jsonschema()["properties"].keys()
    )


def test_a_request_cannot_bring_facts_of_its_own():
    entry = {"journal": "x", "seconds": 1, "event": {"kind": "warning", "message": "Made up."}}
    request = {"url": ENGLISH, "ledger": {"x": entry}, "asked_language": "ko"}
    summary = workflows.summarizer.invoke(request)["summary"]
    assert (summary["warnings"], summary["language"]) == ([], "en")


def test_the_next_request_on_a_thread_has_a_budget_of_its_own():
    graph, thread = workflows.parent.builder.compile(InMemorySaver()), {"configurable": {"thread_id": "1"}}
    context = {"model": Scripted(reply=Faithful()), "depth": "quick", "max_calls": 1}
    for _ in range(2):
        summary = graph.invoke({"url": ENGLISH}, thread, context=context)["summary"]
        assert (summary["usage"]["calls"], summary["shortfalls"]) == (1, [])
