"""Asking the model for thoughts. Replies are structured, so chatter around them is never a candidate."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, partial
from typing import Annotated, Any

from pydantic import BaseModel, Field, StringConstraints, create_model

from reread.graphs.search.inquiry import Inquiry
from reread.graphs.search.tasks import Step
from reread.graphs.values import Thought, lineage, ranked, updated
from reread.prompts import prompt

_REPLY_TOKENS = 1500
_WRITE_UP_TOKENS = 3000


class DirectAnswer(BaseModel):
    answer: str


class ReasonedAnswer(BaseModel):
    reasoning: str
    answer: str


class WriteUp(BaseModel):
    reasoning: str
    answer: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


def grow(inquiry: Inquiry, thoughts: Sequence[Thought], parents: Sequence[int]) -> list[Thought]:
    """`thoughts` and the children of `parents`, in the order of the parents and then of the replies."""
    preset = inquiry.preset
    samples = preset.samples or (1 if preset.generate == "propose" else 3)
    paths = [[Step(text=t.text, state=t.state) for t in lineage(thoughts, parent)[1:]] for parent in parents]
    replies = iter(
        inquiry.calls.all([partial(_propose, inquiry, path, n) for path in paths for n in range(samples)])
    )
    grown = list(thoughts)
    # A state that was merely outranked may deserve its turn in other company.
    reached = {(t.state, t.answer is None) for t in thoughts[1:] if t.status in ("kept", "pruned")}
    for parent, path in zip(parents, paths, strict=True):
        proposed = [proposal for _ in range(samples) for proposal in next(replies) or []]
        for proposal in [*inquiry.task.given(inquiry.problem, path), *proposed]:
            child = _read(inquiry, path, proposal, Thought(id=len(grown), parents=[parent], text=""))
            if child.status == "open":
                place = (child.state, child.answer is None)
                child = child.but(status="repeated") if place in reached else child
                reached.add(place)
            grown.append(child)
    return grown


def answer_at_once(inquiry: Inquiry, root: Thought) -> list[Thought]:
    """The baselines. The majority decides before the check does, or it would be a search after all."""
    strategy = inquiry.preset.strategy
    samples = (inquiry.preset.samples or 5) if strategy == "cot-sc" else 1
    replies = filter(None, inquiry.calls.all([partial(_answer, inquiry, n) for n in range(samples)]))
    found = [(text, answer, "".join(answer.casefold().split())) for text, answer in replies if answer]
    votes = Counter(state for _, _, state in found)
    answers = [
        Thought(
            id=n, parents=[0], text=text, state=state, answer=answer, score=votes[state], status="outranked"
        )
        for n, (text, answer, state) in enumerate(found, 1)
    ]
    return updated([root, *answers], [inquiry.checked(t.but(status="kept")) for t in ranked(answers)[:1]])


def write_up(inquiry: Inquiry, thoughts: Sequence[Thought], best: Thought) -> list[Thought]:
    """`thoughts` and the answer that `best` leads to. Answers that lost to its path stand only without it."""
    request = prompt("search/write_up", goal=inquiry.goal, path=lineage(thoughts, best.id)[1:])
    (reply,) = inquiry.calls.all(
        [partial(inquiry.model.structured, request, WriteUp, limit=_WRITE_UP_TOKENS)]
    )
    if reply is None:
        return list(thoughts)
    child = Thought(id=len(thoughts), parents=[best.id], text=reply.reasoning.strip() or reply.answer)
    child = inquiry.checked(child.but(state=reply.answer, answer=reply.answer, status="kept"))
    rivals = [t for t in thoughts if t.answer is not None and t.status == child.status == "kept"]
    return updated([*thoughts, child], [t.but(status="outranked") for t in rivals])


def _propose(inquiry: Inquiry, path: list[Step], sample: int) -> list[Any]:
    preset = inquiry.preset
    count = preset.proposals if preset.generate == "propose" else 1
    ask = inquiry.task.ask(inquiry.problem, path)
    is_last_step = len(path) + 1 == preset.max_depth and not preset.writes_up
    request = _prompt(inquiry, sample, ask=ask, count=count, is_last_step=is_last_step)
    reply: Any = inquiry.model.structured(
        request, _steps(inquiry.task.shape, count), limit=_REPLY_TOKENS, sample=sample
    )
    return list(reply.steps if count > 1 else reply.steps[:1])


def _answer(inquiry: Inquiry, sample: int) -> tuple[str, str]:
    """The text of a thought, and its answer."""
    request = _prompt(inquiry, sample)
    if inquiry.preset.strategy == "direct":
        answer = inquiry.model.structured(request, DirectAnswer, limit=_REPLY_TOKENS).answer.strip()
        return answer, answer
    reply = inquiry.model.structured(request, ReasonedAnswer, limit=_REPLY_TOKENS, sample=sample)
    return reply.reasoning.strip() or reply.answer.strip(), reply.answer.strip()


def _prompt(inquiry: Inquiry, sample: int, **step: object) -> str:
    return prompt(
        "search/generate", goal=inquiry.goal, strategy=inquiry.preset.strategy, sample=sample, **step
    )


def _read(inquiry: Inquiry, path: list[Step], proposal: Any, child: Thought) -> Thought:
    try:
        step = inquiry.task.step(inquiry.problem, path, proposal)
    except ValueError as error:
        fields = proposal.model_dump().values() if isinstance(proposal, BaseModel) else [proposal]
        return child.but(text=" ".join(map(str, fields)), status="invalid", note=str(error))
    child = child.but(text=step.text, state=step.state, answer=step.answer, score=step.merit or None)
    return inquiry.checked(child)


@cache
def _steps(shape: Any, count: int) -> type[BaseModel]:
    bounds = Field(json_schema_extra={"minItems": 1, "maxItems": count})
    return create_model("Steps", steps=(list[shape], bounds))
