"""Answers without tools, as the paper compares: direct, by a chain of thought, or by a vote among chains."""

import re
from collections import Counter

from langchain_core.runnables.config import ContextThreadPoolExecutor

from reread.graphs.agent.loop import NOT_FOUND
from reread.graphs.agent.parser import FINISH, parse
from reread.graphs.agent.state import AgentState
from reread.graphs.agent.views import view
from reread.graphs.runtime import Run, report_stage
from reread.graphs.values import AgentStep, CallFailed
from reread.prompts import prompt

# The paper takes 21, which is more than a free Gemini key allows in a day.
_SAMPLES = 5
_ANSWER = re.compile(r"(?i)(?<![^\W_])[*_]{0,3}(?:final )?(?:answer|정답|답변|답)[*_ ]{0,4}[:：]")


def recall(state: AgentState, run: Run) -> AgentState:
    """Answer from the model's memory."""
    model, method = run.model, run.options.method
    assert model
    question = prompt("agent/standard" if method == "standard" else "agent/cot", **view(state, run))
    samples = (run.options.samples or _SAMPLES) if "cot-sc" in method else 1

    def sample(number: int) -> tuple[str, str] | CallFailed:
        try:
            return _split(model.text(question, stop=["\nQuestion:"], limit=512, sample=number))
        except CallFailed as error:
            return error

    by_vote = f", by a vote of {samples}" if samples > 1 else ""
    report_stage("think", f"Answering from the model's memory{by_vote}")
    with ContextThreadPoolExecutor(min(samples, run.options.concurrency)) as pool:
        results = list(pool.map(sample, range(samples)))
    failures = [str(result) for result in results if isinstance(result, CallFailed)]
    replies = [result for result in results if not isinstance(result, CallFailed) and result[1]]
    if not replies:
        return {"recalled": True, "gave_up": failures[0] if failures else "The model gave no answer."}
    if failures:
        run.warn(f"{len(failures)} of {samples} samples failed. {failures[0]}")

    first = {_ballot(text): (thought, text) for thought, text in reversed(replies)}
    tally = Counter(_ballot(text) for _, text in replies).most_common()
    (thought, text), support = first[tally[0][0]], tally[0][1]
    votes = {first[key][1]: count for key, count in tally if samples > 1}
    update: AgentState = {"recalled": True, "votes": votes}
    if method == "cot-sc-react" and (2 * support < samples or NOT_FOUND.match(text)):
        report_stage("think", "No answer has half of the votes, so the agent looks it up")
        return update
    if NOT_FOUND.match(text):
        return update | {"gave_up": state["gave_up"] or "The model does not remember the answer."}
    if thought:
        report_stage("think", f"Thought: {thought}")
    step = AgentStep(turn=state["turn"] + 1, thought=thought, tool=FINISH, input=text)
    return update | {"text": text, "steps": [*state["steps"], step]}


def _split(reply: str) -> tuple[str, str]:
    """The reasoning and the answer. Without a label, the answer is the last line."""
    reply = reply.replace("<answer>", "Answer: ").replace("</answer>", "")
    action = parse(reply, ())
    if action.tool == FINISH:
        return action.thought, action.input.strip("*")
    *before, after = _ANSWER.split(reply)
    if before:
        thought, text = " ".join(before), after.strip(" \n*").partition("\n\n")[0]
    else:
        thought, _, text = reply.strip().rpartition("\n")
    return parse(thought, ()).thought, text.strip(" *")


def _ballot(text: str) -> str:
    """What two answers must share to count as the same: "The Seine." and "seine" do, 1.5 and 15 do not."""
    words = re.findall(r"-?\d+(?:\.\d+)?|[^\W\d_]+[+#]*", re.sub(r"(?<=\d),(?=\d{3})", "", text.casefold()))
    return " ".join(word for word in words if word not in ("a", "an", "the")) or text.casefold()
