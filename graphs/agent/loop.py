"""The nodes of the loop: think, act, observe."""

import re
from collections.abc import Sequence
from typing import Any

from langchain_core.messages import message_to_dict
from langchain_core.tools import BaseTool

from reread.graphs.agent.calls import perform
from reread.graphs.agent.parser import FINISH, Action, parse
from reread.graphs.agent.protocols import conversation, native_actions, text_prompt
from reread.graphs.agent.state import AgentState, posts_of
from reread.graphs.runtime import Model, Run, report_stage
from reread.graphs.text import clip
from reread.graphs.values import AgentStep, BudgetSpent, CallFailed, ContextOverflow, Source
from reread.prompts import prompt

STALE_TURNS = 2
"""The first turn that only repeats earlier steps gets a nudge. This many in a row end the loop."""
NOT_FOUND = re.compile(r"\W*(?:(?i:not[ _]found)\W*$|NOT[ _]FOUND\s*[.:;,(\n–—-])")

_STOP = ["\nObservation", "\nQuestion:"]
_REPLY_TOKENS = 512
_OBSERVATION_TOKENS = 2000


def think(state: AgentState, run: Run) -> AgentState:
    """Ask the model what to do next."""
    assert run.model
    room = run.model.context_tokens - _REPLY_TOKENS
    try:
        try:
            actions, reply = _decide(state, run, run.model, room)
        except ContextOverflow:
            actions, reply = _decide(state, run, run.model, room // 2)
    except BudgetSpent:  # the gateway's own shortfall says which limit it was
        return {"gave_up": "The agent was stopped before it had an answer."}
    except ContextOverflow as error:
        return {"gave_up": str(error)}
    except CallFailed as error:
        # An empty or cut-off reply is worth another turn. A model that fails twice running is not.
        if state["replies"][-1:] == [None]:
            return {"gave_up": str(error)}
        run.warn(f"Turn {state['turn'] + 1} was lost. {error}")
        actions, reply = [Action()], None
    if run.options.method == "act":
        actions = [action.but(thought="") for action in actions]
    return {"turn": state["turn"] + 1, "pending": actions, "replies": [*state["replies"], reply]}


def act(state: AgentState, run: Run) -> AgentState:
    """Carry out the next of this turn's actions."""
    action, turn = state["pending"][0], state["turn"]
    if action.thought:
        report_stage("think", f"Thought {turn}: {_brief(action.thought)}")
    doing = f"{action.tool}[{_brief(action.input)}]" if action.tool else "(none)"
    report_stage("act", f"Action {turn}: {doing}")
    observation = perform(action, _tools(state, run))
    # Cut here, so that an outsize result never reaches a checkpoint.
    assert run.model
    limit = min(_OBSERVATION_TOKENS, run.model.context_tokens // 4)
    sources = [
        each if each.is_block else each.but(text=clip(each.text, limit)) for each in observation.sources
    ]
    return {"observation": observation.but(text=clip(observation.text, limit), sources=sources)}


def observe(state: AgentState, run: Run) -> AgentState:
    """Record the step, and notice when the agent is done, going in circles or out of turns."""
    (action, *pending), observation, turn = state["pending"], state["observation"], state["turn"]
    assert observation
    sources, ids = _filed(state["sources"], observation.sources)
    step = AgentStep(
        turn=turn,
        thought=action.thought,
        tool=action.tool,
        input=action.input,
        observation="" if observation.final and action.tool == FINISH else observation.text,
        sources=ids,
        failed=observation.failed,
    )
    if any(_repeats(step, earlier) for earlier in state["steps"]):
        nudge = prompt("agent/feedback", "repeated")
        step = step.but(repeated=True, observation=f"{step.observation}\n{nudge}")
    if step.observation:
        seen = "(as before) " * step.repeated + _brief(observation.text)
        report_stage("observe", f"Observation {turn}: {seen}")
    steps = [*state["steps"], step]
    update: AgentState = {"steps": steps, "sources": sources, "pending": pending, "observation": None}
    if observation.final and NOT_FOUND.match(observation.text):
        return update | {"gave_up": "The model found no answer in what it read."}
    if observation.final:
        return update | {"text": observation.text}
    return update if pending else update | {"gave_up": _reason_to_stop(steps, run.options.max_steps)}


def _decide(state: AgentState, run: Run, model: Model, room: int) -> tuple[list[Action], dict[str, Any]]:
    tools, options = _tools(state, run), run.options
    if options.protocol == "native" or (options.protocol == "auto" and model.calls_tools):
        try:
            reply = model.with_tools(conversation(state, tools, run, room), tools)
            return native_actions(reply, tools), message_to_dict(reply)
        except CallFailed:
            if options.protocol == "native" or model.calls_tools:
                raise
            run.warn("The model's own tool calls failed, so the agent went on with tool calls as text.")
    text = model.text(text_prompt(state, tools, run, room), stop=_STOP, limit=_REPLY_TOKENS)
    return [parse(text, [tool.name for tool in tools])], {}


def _tools(state: AgentState, run: Run) -> list[BaseTool]:
    return run.tools.tools(state["question"], posts_of(state, run).named, state["steps"])


def _filed(known: Sequence[Source], seen: Sequence[Source]) -> tuple[list[Source], list[str]]:
    """All sources so far, and the ids of those just seen. More of a known page is added to its text."""
    sources = {source.id: source for source in known}
    ids = []
    for source in seen:
        if not source.is_block:
            pages = [each for each in sources.values() if not each.is_block]
            same = (page for page in pages if (page.url or page.title) == (source.url or source.title))
            page = next(same, source.but(id=f"s{len(pages) + 1}"))
            source = page if source.text in page.text else page.but(text=f"{page.text}\n{source.text}")
        sources[source.id] = source
        ids.append(source.id)
    return list(sources.values()), list(dict.fromkeys(ids))


def _repeats(step: AgentStep, earlier: AgentStep) -> bool:
    # The same action may well bring something new: Lookup's next result, or a world that has changed.
    def words(each: AgentStep) -> list[str]:
        return f"{each.action} | {each.observation}".casefold().replace('"', "").split()

    return words(step) == words(earlier)


def _reason_to_stop(steps: Sequence[AgentStep], max_steps: int) -> str:
    last = steps[-1]
    if all(step.repeated for step in steps if step.turn > last.turn - STALE_TURNS):
        if not last.tool:
            return "The model's replies kept holding no action. Try a stronger --model."
        return f"The agent kept repeating itself, last with {_brief(last.action)}. Try other words."
    if last.turn >= max_steps:
        return f"The agent ran out of steps after {max_steps}. A higher --max-steps allows more."
    return ""


def _brief(text: str) -> str:
    return " ".join(clip(text, 60).split())
