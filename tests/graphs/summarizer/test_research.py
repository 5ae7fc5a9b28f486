import itertools

import pytest
from langgraph.graph import START, StateGraph

from reread.graphs.runtime import node
from reread.graphs.summarizer.research import Queries, research
from tests.doubles.critic import critic
from tests.doubles.scripted import Scripted
from tests.doubles.tavily import Tavily
from tests.runs import events, open_run

JITTER = "Jitter spreads retries over time."
RESULTS = [
    {"title": "Jitter", "url": "https://example.org/jitter", "content": f"Welcome. {JITTER}"},
    {
        "title": "Hedging",
        "url": "https://example.org/hedge",
        "content": "Hedging sends a second request early.",
    },
]


class State(Queries):
    background: list


graph = StateGraph(State).add_node("research", node(research)).add_edge(START, "research").compile()


def look_up(reply, calls=3, status=200, **settings):
    with Tavily(RESULTS, status=status) as tavily:
        model = Scripted(reply=reply) if reply else None
        run = open_run(model=model, tavily_base_url=tavily.url, **settings)
        state = graph.invoke({"queries": ["jitter"], "search_calls": calls}, context=run)
    assert events(run).shortfalls == []
    return [(found["url"], found["text"]) for found in state["background"]], run, tavily.queries


def test_each_finding_links_the_page_that_supports_it():
    finish = "Finish[Hedging sends a second request early. Jitter was invented in 1952.]"
    found, run, queries = look_up(
        ["SearchWeb[what is jitter]", finish], tavily_api_key="key", critic=critic()
    )
    assert found == [("https://example.org/hedge", "Hedging sends a second request early.")]
    assert (queries, events(run).warnings) == (["what is jitter"], [])


def test_a_finding_in_the_models_own_words_is_kept_only_if_the_critic_accepts_it():
    true, false = "Hedging issues a duplicate request before one is late.", "Jitter does not spread retries."
    script = ["SearchWeb[hedging]", f"Finish[{true} {false}]"]
    found, _, _ = look_up(script, critic=critic(lambda sentence, _: sentence == true, cites=["s2"]))
    assert found == [("https://example.org/hedge", true)]
    [(_, quoted)], _, _ = look_up(script, critic="offline")
    assert quoted not in (true, false)


@pytest.mark.parametrize("calls", [1, 3])
def test_out_of_calls_it_quotes_what_it_found(calls):
    numbers = itertools.count()
    found, run, _ = look_up(lambda _: f"SearchWeb[jitter {next(numbers)}]", calls, method="cot-sc")
    assert (found, events(run).usage.calls) == ([("https://example.org/jitter", JITTER)], calls)


@pytest.mark.parametrize(
    ("reply", "calls"), [(None, 3), ("unused", 0), ("Finish[I just know.]", 3), ("Search[Jitter]", 2)]
)
def test_without_a_search_by_the_model_the_queries_go_straight_out(reply, calls):
    found, run, queries = look_up(reply, calls)
    assert (found, queries) == ([("https://example.org/jitter", JITTER)], ["jitter"])
    assert events(run).usage.calls <= calls
    assert any("without a key" in warning for warning in events(run).warnings)


def test_results_that_the_model_finds_useless_are_left_out():
    assert look_up(["SearchWeb[jitter]", "Finish[NOT FOUND]"])[0] == []


@pytest.mark.parametrize("reply", [None, ["SearchWeb[jitter]", "Finish[Jitter is random.]"]])
def test_a_failed_search_is_a_warning(reply):
    found, run, _ = look_up(reply, status=401, tavily_api_key="wrong")
    assert found == []
    assert "TAVILY_API_KEY" in events(run).warnings[0]


def test_the_agent_is_drawn_inside_it():
    assert {"research:think", "research:act", "research:observe"} <= graph.get_graph(xray=True).nodes.keys()
