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
from reread.graphs.agent.state import AgentState, posts_of
from reread.graphs.runtime import Run, wishes_of
from reread.graphs.text import clip, estimate_tokens, language_name
from reread.graphs.values import AgentStep, Article
from reread.prompts import prompt

_REMEMBERED_EXCHANGES = 6
_OUTLINE_TOKENS = 400
_ANSWER_TOKENS, _LONG_ANSWER_TOKENS = 200, 600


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


def latest_exchanges(state: AgentState, run: Run) -> list[tuple[str, str]]:
    """The last long answer gets more room. It is most often a summary, whose points are asked about."""
    assert run.model
    latest = (state.get("history") or [])[-_REMEMBERED_EXCHANGES:]
    long = [each for each in latest if estimate_tokens(each.answer) > _ANSWER_TOKENS][-1:]
    room = max(_ANSWER_TOKENS, min(_LONG_ANSWER_TOKENS, run.model.context_tokens // 6))
    return [
        (clip(each.question, 100), clip(each.answer, room if each in long else _ANSWER_TOKENS))
        for each in latest
    ]


def view(state: AgentState, run: Run) -> dict[str, Any]:
    """What every prompt of the agent is told: the question, the posts' outlines and the latest exchanges."""
    posts = posts_of(state, run)
    outlines = {key: _outline(post, _OUTLINE_TOKENS // len(posts.named)) for key, post in posts.named.items()}
    return {
        "question": state["question"],
        "post": outlines.pop("", None),
        "posts": outlines,
        "history": latest_exchanges(state, run),
        "words": wishes_of(state).words,
        "language": run.options.language and language_name(run.options.language),
        "thinks": run.options.method != "act",
    }


def _outline(article: Article, tokens: int) -> dict[str, str]:
    headings = "\n".join(
        f"[{block.id}] {block.text}"
        for block in article.body
        if block.kind == "heading" and not block.id.endswith("b0")
    )
    return {
        "title": clip(article.title, 60),
        "language": article.language,
        "headings": clip(headings, tokens),
    }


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
