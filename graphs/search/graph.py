"""Tree of Thoughts (Yao et al., 2023).

pose ─┬─ generate ── evaluate ── select ─┬─ [write up] ── conclude
      │     ▲                            │                   ▲
      │     └────────────────────────────┘                   │
      └─ answer (a baseline, with no search) ────────────────┘
"""

from random import Random
from typing import Literal

from langgraph.graph import START, StateGraph

from reread.graphs.runtime import Run, edge, node, report_stage
from reread.graphs.search import evaluation, generation
from reread.graphs.search.backtracking import second_chance
from reread.graphs.search.inquiry import Inquiry
from reread.graphs.search.state import SearchInput, SearchOutput, SearchState, SearchUpdate
from reread.graphs.search.tasks import TASKS, Preset, Task
from reread.graphs.values import RereadError, SettingError, Solution, Thought, lineage, ranked, updated


def pose(state: SearchState, run: Run) -> SearchUpdate:
    """Check the request, and start afresh whatever the thread held."""
    inquiry = _inquiry(state, run)
    if not (problem := state.get("problem", "").strip()):
        raise SettingError("The problem is empty. Say what to solve.")
    try:
        prepared = inquiry.task.prepare(problem, run)
    except ValueError as error:
        raise SettingError(f"That is not a {inquiry.task.name} problem: {error}.") from None
    root = Thought(id=0, text=problem, status="kept")
    return {"prepared": prepared, "thoughts": [root], "frontier": [0], "expansions": 0, "finished": False}


def choose_method(state: SearchState, run: Run) -> Literal["generate", "answer"]:
    return "generate" if _inquiry(state, run).preset.strategy in ("bfs", "dfs") else "answer"


def generate(state: SearchState, run: Run) -> SearchUpdate:
    """Ask for the next steps of a whole level or, depth-first, of the top of the stack."""
    inquiry, frontier = _inquiry(state, run), state["frontier"]
    allowed = inquiry.preset.max_expansions - state["expansions"]
    parents = frontier[: 1 if inquiry.preset.strategy == "dfs" else allowed]
    report_stage("think", f"Thinking of step {len(lineage(state['thoughts'], parents[0]))}")
    thoughts = generation.grow(inquiry, state["thoughts"], parents)
    return {
        "thoughts": thoughts,
        "frontier": frontier[len(parents) :],
        "expansions": state["expansions"] + len(parents),
        "finished": inquiry.calls.budget_spent,
    }


def evaluate(state: SearchState, run: Run) -> SearchUpdate:
    """Score the new candidates, unless one of them is already a verified answer."""
    inquiry, thoughts = _inquiry(state, run), state["thoughts"]
    candidates = [thought for thought in thoughts if thought.status == "open"]
    if any(map(inquiry.verifies, candidates)):
        return {}
    return {
        "thoughts": updated(thoughts, evaluation.score(inquiry, candidates, thoughts)),
        "finished": state["finished"] or inquiry.calls.budget_spent,
    }


def select(state: SearchState, run: Run) -> SearchUpdate:
    """Keep `breadth` candidates. With none, fall back on the stack, and then on what was set aside."""
    inquiry, thoughts = _inquiry(state, run), state["thoughts"]
    preset = inquiry.preset
    candidates = [thought for thought in thoughts if thought.status == "open"]
    if verified := list(filter(inquiry.verifies, candidates)):
        kept = verified[:1]
    elif preset.select == "sample":
        kept = _draw(candidates, preset.breadth, Random(f"{run.options.seed}:{len(thoughts)}"))
    else:
        kept = ranked(candidates)[: preset.breadth]
    thoughts = updated(thoughts, [t.but(status="kept" if t in kept else "outranked") for t in candidates])
    is_dead_end = not (state["frontier"] or any(inquiry.can_grow(t, thoughts) for t in kept))
    if is_dead_end and not state["finished"]:
        kept = second_chance(inquiry, thoughts, state["expansions"]) or kept
        thoughts = updated(thoughts, [t.but(status="kept") for t in kept])
    is_answered = bool(kept) and kept[0].answer is not None
    return {
        "thoughts": thoughts,
        "frontier": [*(t.id for t in kept if inquiry.can_grow(t, thoughts)), *state["frontier"]],
        "finished": state["finished"] or is_answered or state["expansions"] >= preset.max_expansions,
    }


def go_on(state: SearchState, run: Run) -> Literal["generate", "write_up", "conclude"]:
    if state["frontier"] and not state["finished"]:
        return "generate"
    inquiry, thoughts = _inquiry(state, run), state["thoughts"]
    is_answered = _furthest(thoughts).answer is not None or any(map(inquiry.verifies, thoughts))
    return "write_up" if inquiry.preset.writes_up and not is_answered else "conclude"


def write_up(state: SearchState, run: Run) -> SearchUpdate:
    """Turn the best path into a whole answer, as the last line of the paper's algorithm does."""
    report_stage("think", "Writing the answer")
    thoughts = state["thoughts"]
    return {"thoughts": generation.write_up(_inquiry(state, run), thoughts, _furthest(thoughts))}


def answer(state: SearchState, run: Run) -> SearchUpdate:
    """Ask for whole answers, and keep the commonest."""
    report_stage("think", "Answering")
    return {"thoughts": generation.answer_at_once(_inquiry(state, run), state["thoughts"][0])}


def conclude(state: SearchState, run: Run) -> SearchUpdate:
    """Report the best answer or, with none, the attempt that came furthest."""
    inquiry, thoughts = _inquiry(state, run), state["thoughts"]
    kept = ranked(thought for thought in thoughts if thought.status == "kept")
    refused = [thought for thought in thoughts if thought.status == "invalid" and thought.answer]
    if answers := [thought for thought in kept if thought.answer is not None]:
        # A level's only candidate has no score, and counts as if it had been rated likely.
        best = max(answers, key=lambda t: (inquiry.verifies(t), 1 if t.score is None else t.score))
    else:
        best = max([_furthest(thoughts), *refused], key=lambda thought: len(lineage(thoughts, thought.id)))
    solution = run.finish(
        Solution(
            task=inquiry.task.name,
            problem=thoughts[0].text,
            status="solved" if inquiry.verifies(best) else "unverified" if answers else "unsolved",
            answer=best.answer if answers else None,
            thoughts=thoughts,
            best=best.id,
            shortfalls=[] if answers else ["No solution was found. Try more breadth, or a stronger model."],
        )
    )
    return {"solution": solution, "final_doc": solution.markdown}


def _inquiry(state: SearchState, run: Run) -> Inquiry:
    if not (task := run.job or TASKS.get(state.get("task", "problem"))):
        raise SettingError(f"Unknown task {state.get('task')!r}. The tasks are: {', '.join(TASKS)}.")
    if not isinstance(task, Task) or isinstance(task, type):
        raise SettingError("A task of your own is an instance of a subclass of Task, with a `name`.")
    if run.model is None:
        raise RereadError("Solving needs a model. Set GOOGLE_API_KEY, or choose a --model.")
    preset = task.frugal if run.options.preset == "frugal" else task.paper
    if preset is None:
        raise SettingError(f"The task {task.name} has no paper preset. Leave the preset unset.")
    chosen = run.options.model_dump(include=set(Preset.model_fields), exclude_none=True)
    return Inquiry(task, state.get("prepared", ""), preset.but(**chosen), run.model, run)


def _furthest(thoughts: list[Thought]) -> Thought:
    """The best of the deepest thoughts that were kept."""
    kept = ranked(thought for thought in thoughts if thought.status == "kept")
    return max(kept, key=lambda thought: len(lineage(thoughts, thought.id)))


def _draw(candidates: list[Thought], count: int, random: Random) -> list[Thought]:
    """Without replacement, in proportion to the scores; evenly where they are all zero."""
    left, drawn = list(candidates), list[Thought]()
    while left and len(drawn) < count:
        weights = [max(thought.score or 0, 0) for thought in left]
        drawn += random.choices(left, weights if any(weights) else None)
        left.remove(drawn[-1])
    return drawn


search = (
    StateGraph(SearchState, Run, input_schema=SearchInput, output_schema=SearchOutput)
    .add_node(node(pose))
    .add_node(node(generate))
    .add_node(node(evaluate))
    .add_node(node(select))
    .add_node(node(write_up))
    .add_node(node(answer))
    .add_node(node(conclude))
    .add_edge(START, "pose")
    .add_conditional_edges("pose", edge(choose_method))
    .add_edge("generate", "evaluate")
    .add_edge("evaluate", "select")
    .add_conditional_edges("select", edge(go_on))
    .add_edge("write_up", "conclude")
    .add_edge("answer", "conclude")
    .set_finish_point("conclude")
    .compile(name="search")
)
