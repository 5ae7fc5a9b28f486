"""The paper's text form, `Thought n: …` then `Action n: Tool[input]`, as models really write it."""

import re
from collections.abc import Collection
from typing import Any

from reread.graphs.values import Record

FINISH, THINK = "Finish", "Think"


class Action(Record):
    """What the model wants done."""

    thought: str = ""
    tool: str = ""
    """Empty when the reply named none."""
    input: str = ""
    arguments: dict[str, Any] | None = None
    """Those of a native call, which `input` then only displays."""


def _label(words: str) -> str:
    """A pattern for `Action 2:`, `**action:**`, `행동2 :` and the like."""
    return rf"(?<![^\W_])[*_]{{0,3}}(?:{words})[ #]{{0,2}}\d{{0,3}}[*_ ]{{0,4}}[:：](?:[*_]{{1,3}}(?!\w))?"


_LINE = r"^[ \t>#*_`-]{0,12}(?:\d{1,3}[.)] )?"
_TOOL = r"[\s*_`]{0,12}(?P<tool>[^\W_](?:[\w.-]{0,62}[^\W_])?)[*_`]{0,3}"
_ACTION = _label("action|act|행동|액션")
_FLAGS = re.IGNORECASE | re.MULTILINE

_THOUGHT = re.compile(_LINE + _label("thought|생각|사고|추론"), _FLAGS)
_OBSERVATION = re.compile(_LINE + _label("observation|obs|관찰|관측") + r"|\bObservation \d+:", _FLAGS)
_LABELLED = re.compile(rf"{_ACTION}{_TOOL} ?(?P<opening>\[)", _FLAGS)
_CALLED = re.compile(rf"{_LINE}{_ACTION}{_TOOL} ?(?P<opening>\()", _FLAGS)
_BARE = re.compile(rf"{_LINE}{_TOOL} ?(?P<opening>\[)", _FLAGS)
# Many models were tuned on LangChain's variant of the form.
_TWO_LINES = re.compile(rf"{_ACTION}{_TOOL}\s{{1,8}}{_label('action input')}(?P<input>(?s:.*))", _FLAGS)
_FINAL = re.compile(rf"{_LINE}{_label('final answer|최종 ?답변?')}(?P<input>(?s:.*))", _FLAGS)
_COMMAND = re.compile(rf"{_LINE}{_ACTION} *(?P<input>\S.*)", _FLAGS)
_REASONING = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)
_TAG = re.compile(r"<(thought|action|observation)>|</(?:thought|action)>", _FLAGS)
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_KOREAN = {"검색": "Search", "조회": "Lookup", "찾기": "Lookup", "읽기": "Read", "계산": "Calculate"}
_KOREAN |= {"생각": THINK, "종료": FINISH, "완료": FINISH}


def parse(reply: str, tools: Collection[str]) -> Action:
    """The first action in `reply`. An observation that the model wrote itself goes, with all that follows."""
    reply = _TAG.sub(lambda tag: f"\n{tag[1]}: " if tag[1] else "\n", _REASONING.sub("", reply))
    reply = _OBSERVATION.split(reply, maxsplit=1)[0]
    known = {*tools, FINISH, THINK}
    bare = (match for match in _BARE.finditer(reply) if spelled(match["tool"], known) in known)
    labelled = filter(None, (pattern.search(reply) for pattern in (_LABELLED, _CALLED, _TWO_LINES, _FINAL)))
    found = min(labelled, key=re.Match.start, default=None) or next(bare, None)
    # With one tool, as in a text environment, `Action 1: open door` can only be meant for it.
    if not found and len(tools) == 1 and (command := _COMMAND.search(reply)):
        thought, text = _thought(reply[: command.start()]), command["input"].strip(' "`')
        return Action(thought=thought, tool=next(iter(tools)), input=text)
    if not found:
        return Action(thought=_thought(reply))
    parts = found.groupdict()
    if "opening" in parts:
        text = _enclosed(reply[found.end() :], parts["opening"])
    else:
        text = _FENCE.sub("", _THOUGHT.split(parts["input"], maxsplit=1)[0])
    tool = spelled(parts.get("tool", FINISH), known)
    return Action(thought=_thought(reply[: found.start()]), tool=tool, input=text.strip())


def spelled(name: str, tools: Collection[str]) -> str:
    """The tool that `name` means, whatever its case, or else `name` itself."""
    if name in tools:
        return name
    by_letters = {tool.replace("_", "").casefold(): tool for tool in tools}
    return by_letters.get(_KOREAN.get(name, name).replace("_", "").casefold(), name)


def _thought(text: str) -> str:
    text = re.sub(_ACTION + r"\s*\Z", "", _THOUGHT.sub("", _FENCE.sub("", text)), flags=_FLAGS)
    return " ".join(text.split()).rstrip(" >#-")


def _enclosed(text: str, opening: str) -> str:
    """The start of `text`, up to the bracket that closes the one just before it."""
    closing = {"[": "]", "(": ")"}[opening]
    depth, end = 1, None
    for position, character in enumerate(text):
        if character == "\n" and end is not None:
            break
        depth += (character == opening) - (character == closing)
        if depth == 0:
            # Go on to the end of the line: in `Finish[x is in (0, 1] here]` the first one closes nothing.
            depth, end = 1, position
    if end is not None:
        return text[:end]
    paragraph = re.split(rf"\n\s*\n|\n(?={_ACTION})|{_THOUGHT.pattern}", text, maxsplit=1, flags=_FLAGS)[0]
    return paragraph.rpartition(closing)[0] or paragraph
