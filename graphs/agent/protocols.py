"""Two ways to ask a model for its next actions: the paper's text form, and native tool calls."""

import json
import re
import textwrap
from collections.abc import Sequence
from functools import partial
from typing import Any

from langchain_core.messages import (
    AIMessage,
    BaseMessage,
    HumanMessage,
    SystemMessage,
    ToolMessage,
    messages_from_dict,
)
from langchain_core.tools import BaseTool

from reread.graphs.agent.parser import FINISH, THINK, Action, parse, spelled
from reread.graphs.agent.state import AgentState
from reread.graphs.agent.views import view
from reread.graphs.runtime import Run
from reread.graphs.text import clip, estimate_tokens
from reread.graphs.values import AgentStep
from reread.prompts import prompt


def text_prompt(state: AgentState, tools: Sequence[BaseTool], run: Run, room: int) -> str:
    """The whole episode so far as one prompt, of about `room` tokens at most."""
    turn = state["turn"] + 1
    written = partial(
        prompt,
        "agent/text",
        **view(state, run),
        tools=[*map(_signature, tools)],
        examples=_examples(tools, run.options.method != "act", room // 2),
        turn=turn,
        is_last_turn=1 < turn == run.options.max_steps,
        # A small model often stops after its thought. As in the paper, it is then asked for the action alone.
        owes_action=any(not step.tool for step in state["steps"][-1:]),
    )
    return written(steps=[*map(_lines, _fitted(state["steps"], room - estimate_tokens(written(steps=[]))))])


def conversation(state: AgentState, tools: Sequence[BaseTool], run: Run, room: int) -> list[BaseMessage]:
    """The episode as messages. The model's own go back unchanged, with their thought signatures."""
    system, question = (prompt("agent/native", block, **view(state, run)) for block in ("system", "question"))
    declarations = "".join(map(_signature, tools))
    steps = _fitted(state["steps"], room - estimate_tokens(system + question + declarations))
    messages: list[BaseMessage] = [SystemMessage(system), HumanMessage(question)]
    for turn, reply in enumerate(state["replies"], 1):
        own = messages_from_dict([reply] if reply else [])
        results = [step.observation for step in steps if step.turn == turn]
        messages += own
        if own and isinstance(own[0], AIMessage) and own[0].tool_calls:
            for call, result in zip(own[0].tool_calls, results, strict=True):
                messages.append(ToolMessage(result, tool_call_id=call["id"] or "", name=call["name"]))
        else:
            messages += [
                HumanMessage(prompt("agent/native", "observation", text=result)) for result in results
            ]
    if 1 < state["turn"] + 1 == run.options.max_steps:
        messages.append(HumanMessage(prompt("agent/native", "last_turn")))
    return messages


def native_actions(reply: AIMessage, tools: Sequence[BaseTool]) -> list[Action]:
    """An action for each call. A reply without calls is the answer, unless it is in the text form."""
    names = [*(tool.name for tool in tools), FINISH, THINK]
    text = reply.text.strip()
    actions = [
        Action(tool=spelled(call["name"], names), input=_shown(call["args"]), arguments=call["args"])
        for call in reply.tool_calls
    ]
    if actions:
        return [actions[0].but(thought=text), *actions[1:]]
    written = parse(text, names)
    return [written if written.tool else Action(tool=FINISH, input=text)]


def _examples(tools: Sequence[BaseTool], thinks: bool, room: int) -> str:
    """The worked examples of the tools on offer, unless they would crowd out the episode."""
    examples = "\n\n".join(filter(None, ((tool.metadata or {}).get("example") for tool in tools)))
    if not thinks:
        examples = re.sub(rf"(?m)^(?:Thought \d+:|Action \d+: {THINK}\[.*\n).*\n", "", examples)
    return examples if estimate_tokens(examples) <= room else ""


def _signature(tool: BaseTool) -> str:
    arguments = tool.args
    types = {name: schema.get("type", "value") for name, schema in arguments.items()}
    shape = json.dumps(types) if len(arguments) > 1 else "".join(arguments)
    return f"{tool.name}[{shape}]: {' '.join(tool.description.split())}"


def _lines(step: AgentStep) -> str:
    # Indented, so that no line of a page can pass for a step.
    observation = textwrap.indent(step.observation, "  ").lstrip()
    parts = {"Thought": step.thought, "Action": step.action, "Observation": observation}
    return "\n".join(f"{label} {step.turn}: {text}" for label, text in parts.items() if text)


def _fitted(steps: Sequence[AgentStep], room: int) -> list[AgentStep]:
    """The steps, with the oldest ones shortened as far as it takes to fit in `room` tokens."""
    excess = sum(estimate_tokens(_lines(step)) for step in steps) - room
    fitted = []
    for step in steps:
        size = estimate_tokens(step.observation)
        short = step
        if excess > 0:
            observation = clip(step.observation, max(20, size - excess))
            short = step.but(thought=clip(step.thought, 40), observation=observation)
            excess -= estimate_tokens(_lines(step)) - estimate_tokens(_lines(short))
        fitted.append(short)
    return fitted


def _shown(arguments: dict[str, Any]) -> str:
    if len(arguments) > 1:
        return json.dumps(arguments, ensure_ascii=False, sort_keys=True)
    return "".join(map(str, arguments.values())).strip()
