"""Graph of Thoughts (Besta et al., 2023): solve the parts, then merge them in a tree.

split ── generate ── score ── keep best ─┬─ one thought left ── done
                       ▲                 ├─ refine ────┐
                       │                 └─ aggregate ─┤
                       └───────────────────────────────┘

The run's `job` is the `Operations`. Each gets `samples` attempts, and each merge `max_revision` refinements.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal, Protocol, cast

from langgraph.graph import START, StateGraph
from typing_extensions import TypedDict

from reread.graphs.runtime import Calls, Facts, Run, edge, node, report_stage
from reread.graphs.values import Thought, lineage, ranked, updated

Work = Sequence[tuple[list[Thought], Callable[[int], str]]]
"""Parents, each with the call that makes a state from them, given the number of a sample."""


class Operations(Protocol):
    """A job for the engine. A state is text in the job's own notation. Calls with a `sample` may fail."""

    def generate(self, part: str, sample: int) -> str:
        """Solve one part."""

    def aggregate(self, states: Sequence[str], sample: int) -> str:
        """Merge several states into one."""

    def refine(self, state: str, merged: Sequence[str], sample: int) -> str:
        """Improve a state that was made from the states `merged`."""

    def join(self, states: Sequence[str]) -> str:
        """Merge without a model, for when every `aggregate` fails."""

    def score(self, state: str, parts: Sequence[str]) -> float:
        """How well a state accounts for the original `parts`, from 0 to 1."""

    def fits(self, states: Sequence[str]) -> bool:
        """Whether one call can merge this many. Two are merged whatever it says."""


class EngineInput(Facts):
    parts: list[str]


class EngineOutput(TypedDict, total=False):
    thoughts: list[Thought]
    winners: list[int]
    """The best thought for each set of parts merged so far. At the end there is one."""


class EngineUpdate(EngineOutput, total=False):
    refinable: int
    """The first thought of the latest merges."""
    rounds_left: int


class EngineState(EngineInput, EngineUpdate):
    """The input, and all that the nodes write."""


def split(state: EngineState, run: Run) -> EngineUpdate:
    thoughts = [Thought(id=n, text=f"part {n + 1}", state=part) for n, part in enumerate(state["parts"])]
    return {"thoughts": thoughts, "winners": [], "refinable": len(thoughts), "rounds_left": 0}


def generate(state: EngineState, run: Run) -> EngineUpdate:
    thoughts = state["thoughts"]
    work = [([part], partial(_operations(run).generate, part.state)) for part in thoughts]
    return {"thoughts": _grown(run, thoughts, "generate", work)}


def score(state: EngineState, run: Run) -> EngineUpdate:
    thoughts, operations = state["thoughts"], _operations(run)
    scored = []
    for thought in (thought for thought in thoughts if thought.status == "open"):
        parts = [thoughts[n].state for n in _parts(thoughts, thought)]
        scored.append(thought.but(score=operations.score(thought.state, parts)))
    return {"thoughts": updated(thoughts, scored)}


def keep_best(state: EngineState, run: Run) -> EngineUpdate:
    """Thoughts about the same parts compete. The earlier winner is among them, so no score ever falls."""
    thoughts = state["thoughts"]
    new = [thought for thought in thoughts if thought.status == "open"]
    merged = {parent for thought in new if len(thought.parents) > 1 for parent in thought.parents}
    contests = defaultdict(list)
    for thought in [*(thoughts[n] for n in state["winners"] if n not in merged), *new]:
        contests[_parts(thoughts, thought)].append(thought)
    winners = [ranked(contests[parts])[0].id for parts in sorted(contests)]
    decided = [t.but(status="kept" if t.id in winners or not t.parents else "outranked") for t in new]
    return {"thoughts": updated(thoughts, decided), "winners": winners}


def go_on(state: EngineState, run: Run) -> Literal["refine", "aggregate", "__end__"]:
    if state["rounds_left"] and _imperfect(state):
        return "refine"
    return "aggregate" if len(state["winners"]) > 1 else "__end__"


def aggregate(state: EngineState, run: Run) -> EngineUpdate:
    """Merge neighbours, as many at a time as fit. One that is left over waits for the next level."""
    thoughts, operations = state["thoughts"], _operations(run)
    report_stage("merge", f"Merging {len(state['winners'])} parts")
    groups: list[list[Thought]] = [[]]
    for winner in (thoughts[n] for n in state["winners"]):
        if len(groups[-1]) > 1 and not operations.fits(_states([*groups[-1], winner])):
            groups.append([])
        groups[-1].append(winner)
    groups = [group for group in groups if len(group) > 1]
    work = [(group, partial(operations.aggregate, _states(group))) for group in groups]
    grown = _grown(run, thoughts, "aggregate", work)
    for group in groups:
        parents = [thought.id for thought in group]
        if all(thought.parents != parents for thought in grown):
            joined = operations.join(_states(group))
            grown.append(Thought(id=len(grown), parents=parents, text="join", state=joined))
    return {"thoughts": grown, "refinable": len(thoughts), "rounds_left": run.options.max_revision}


def refine(state: EngineState, run: Run) -> EngineUpdate:
    thoughts, work = state["thoughts"], []
    report_stage("merge", "Refining")
    for winner in _imperfect(state):
        last_merge = [thought for thought in lineage(thoughts, winner.id) if len(thought.parents) > 1][-1]
        merged = [thoughts[parent].state for parent in last_merge.parents]
        work.append(([winner], partial(_operations(run).refine, winner.state, merged)))
    # A later round may ask about the same winner, and must not get the same cached replies.
    asked = (run.options.max_revision - state["rounds_left"]) * (run.options.samples or 1)
    return {"thoughts": _grown(run, thoughts, "refine", work, asked), "rounds_left": state["rounds_left"] - 1}


def _grown(
    run: Run, thoughts: list[Thought], operation: str, work: Work, first_sample: int = 0
) -> list[Thought]:
    """Sample each operation on its parents. A result that changes nothing is not a new thought."""
    samples, grown = run.options.samples or 1, list(thoughts)
    calls = [partial(call, first_sample + n) for _, call in work for n in range(samples)]
    results = iter(Calls(run).all(calls))
    for parents, _ in work:
        for state in dict.fromkeys([next(results) for _ in range(samples)]):
            if state is not None and [state] != _states(parents):
                grown.append(
                    Thought(id=len(grown), parents=[p.id for p in parents], text=operation, state=state)
                )
    return grown


def _imperfect(state: EngineState) -> list[Thought]:
    latest = [state["thoughts"][n] for n in state["winners"] if n >= state["refinable"]]
    return [thought for thought in latest if thought.score != 1]


def _parts(thoughts: list[Thought], thought: Thought) -> tuple[int, ...]:
    return tuple(ancestor.id for ancestor in lineage(thoughts, thought.id) if not ancestor.parents)


def _operations(run: Run) -> Operations:
    return cast(Operations, run.job)


def _states(thoughts: Sequence[Thought]) -> list[str]:
    return [thought.state for thought in thoughts]


engine = (
    StateGraph(EngineState, Run, input_schema=EngineInput, output_schema=EngineOutput)
    .add_node(node(split))
    .add_node(node(generate))
    .add_node(node(score))
    .add_node(node(keep_best))
    .add_node(node(aggregate))
    .add_node(node(refine))
    .add_edge(START, "split")
    .add_edge("split", "generate")
    .add_edge("generate", "score")
    .add_edge("score", "keep_best")
    .add_conditional_edges("keep_best", edge(go_on))
    .add_edge("aggregate", "score")
    .add_edge("refine", "score")
    .compile(name="graph_of_thoughts")
)
