"""The one call that reads a message which the rules could not."""

from typing import Literal

from pydantic import BaseModel

from reread.graphs.parent.follow_ups import fulfil
from reread.graphs.parent.phrases import Action, Intent, Unit
from reread.graphs.parent.request import Request
from reread.graphs.parent.routing import guess
from reread.graphs.parent.thread import Thread
from reread.graphs.runtime import Model, Run, report_stage
from reread.graphs.text import NAMES, clip, count_words, one_line
from reread.graphs.values import CallFailed
from reread.prompts import prompt

_KINDS = {"ask": "an answer", "digest": "a digest", "solve": "a solution"}
_SCALES = {"same": None, "much shorter": 0.4, "shorter": 0.6, "longer": 1.6, "much longer": 2.5}


class Choice(BaseModel):
    mode: Literal["ask", "solve"]
    reason: str


class FollowUp(BaseModel):
    """Flat and without nulls, which small models fill in best."""

    reason: str
    action: Literal["write", "rewrite_answer", "compare", "ask", "solve"]
    posts: list[int] = []
    length: Literal["same", "much shorter", "shorter", "longer", "much longer"] = "same"
    count: int = 0
    unit: Unit = "words"
    language: str = ""
    style: Literal["same", "notes", "brief", "prose"] = "same"
    focus: str = ""


def interpret(request: Request, thread: Thread, run: Run) -> Request:
    reason = "The rules could not tell, and no model could be asked."
    if run.model:
        report_stage("plan", "Reading your message")
        try:
            return _follow_up(request, thread, run.model) if thread.posts else _first(request, run.model)
        except CallFailed as failure:
            reason += f" {failure}"
    return guess(request.but(reason=reason), thread, run)


def _first(request: Request, model: Model) -> Request:
    choice = model.structured(prompt("parent/route", text=request.text), Choice, limit=120)
    return request.but(mode=choice.mode, reason=f"The model chose: {choice.reason}")


def _follow_up(request: Request, thread: Thread, model: Model) -> Request:
    sources = list(dict.fromkeys([*thread.sources, *request.sources]))
    posts = [
        {
            "title": clip(one_line(thread.posts[source].title), 40) if source in thread.posts else "",
            "is_current": source in thread.current,
            "is_named": source in request.sources,
        }
        for source in sources
    ]
    last = thread.turns[-1] if thread.turns else None
    shown = last and {
        "kind": _KINDS.get(last.request.mode or "", "a summary"),
        "words": count_words(last.text),
        "language": last.language,
        "text": clip(last.text, 300),
    }
    asked = prompt("parent/follow_up", text=request.text, posts=posts, last=shown)
    read = model.structured(asked, FollowUp, limit=250)

    meant = [sources[number - 1] for number in dict.fromkeys(read.posts) if 0 < number <= len(sources)]
    # A post that the message names is never dropped, whatever the model made of it.
    meant += [source for source in request.sources if source not in meant]
    action: Action = "write" if read.action == "rewrite_answer" else read.action
    intent = Intent(
        action=action,
        count=read.count if read.count > 0 else None,
        unit=read.unit,
        scale=_SCALES[read.length],
        language=read.language if read.language in NAMES else None,
        style=None if read.style == "same" else read.style,
        focus="" if read.focus == "all" else read.focus or None,
        names_document=read.action != "rewrite_answer",
        posts=[sources.index(source) + 1 for source in meant if source in thread.posts],
    )
    if read.action == "rewrite_answer":
        intent = intent.but(posts=[], style=None, focus=None)
    return fulfil(intent, request.but(reason=f"The model chose: {read.reason}"), thread)
