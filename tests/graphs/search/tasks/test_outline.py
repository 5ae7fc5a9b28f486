from pathlib import Path

import pytest
from langgraph.graph import START, StateGraph

import reread
from reread.graphs.runtime import node, plain
from reread.graphs.search.tasks.outlining import quality
from reread.graphs.summarizer import summarizer
from reread.graphs.summarizer.planning import search_outlines
from reread.graphs.summarizer.state import SummarizerState
from reread.graphs.text import estimate_tokens
from reread.graphs.values.outline import Outline, Planned, own_sections
from tests.doubles.scripted import Scripted
from tests.doubles.thinker import candidates, thinker
from tests.runs import events, open_run

POST = Path(__file__).parents[4] / "examples/retries.md"
NODE = (
    StateGraph(SummarizerState).add_node(node(search_outlines)).add_edge(START, "search_outlines").compile()
)


@pytest.fixture
def article():
    return reread.read(POST)


@pytest.fixture
def good(article):
    sections = own_sections(article.body)
    return Outline(
        sections=[s.but(heading=s.heading or "Opening") for s in sections], words=200, language="en"
    )


@pytest.fixture
def poor(good):
    return good.but(sections=[Planned(heading="Things", start=s.start) for s in good.sections[:2]])


def searched(article, outline, model, **settings):
    run = open_run(model=model, **settings)
    state = NODE.invoke(plain({"article": article, "outline": outline}), context=run)
    return Outline.model_validate(state["outline"]), run


def proposing(outline, prefer=max):
    return thinker(lambda _: [{"sections": plain(outline.sections)}], prefer=prefer)


def test_each_measure_tells_a_poor_outline_from_a_good_one(article, good, poor):
    better, worse = quality(good, article), quality(poor, article)
    assert better.coverage > worse.coverage
    assert better.overlap < worse.overlap
    assert better.balance > worse.balance


def test_a_better_outline_replaces_the_plain_one(article, good, poor):
    best, run = searched(article, poor, proposing(good), strategy="direct", preset="paper")
    assert (best, events(run).warnings) == (good, [])
    assert events(run).usage.calls <= 4


def test_the_vote_cannot_rescue_a_poor_outline(article, good, poor):
    model = proposing(poor, prefer=lambda states: next(state for state in states if "Things" in state))
    assert searched(article, good, model)[0] == good


def test_the_vote_decides_between_sound_outlines(article, good):
    rival = good.but(sections=[good.sections[0].but(heading="Prelude"), *good.sections[1:]])
    model = proposing(rival, prefer=lambda states: next(state for state in states if "Prelude" in state))
    assert searched(article, good, model)[0] == rival


@pytest.mark.parametrize(
    "reply", ["No.", {"steps": [{"sections": [{"start": "b999", "heading": "", "point": ""}]}]}]
)
def test_a_failed_search_keeps_the_plain_plan_with_a_warning(article, good, reply):
    best, run = searched(article, good, Scripted(reply=reply))
    assert (best, events(run).shortfalls) == (good, [])
    assert "plain plan" in events(run).warnings[-1]


def test_a_source_can_be_outlined_within_a_small_context(good):
    model = proposing(good)
    solution = reread.solve("outline", str(POST), model=model, context_tokens=1500, words=200)
    assert good.sections[1].heading in solution.answer
    assert max(estimate_tokens(prompt) for prompt in model.prompts if not candidates(prompt)) < 1500


def test_the_search_shows_inside_the_summarizer():
    assert "search_outlines:evaluate" in summarizer.get_graph(xray=True).nodes
