"""What reread's speed is compared with: one plain call, and the published plan-execute-reflect design.

Open choices favour the design: one shared client, one-line instructions and short critiques.
"""

import os
import re
import warnings

from langchain_core.language_models import BaseChatModel
from langgraph.graph import START, StateGraph
from pydantic import BaseModel
from typing_extensions import TypedDict

CRITIQUE_WORDS = 15
"""In each of a critique's three fields."""


class Critique(BaseModel):
    missing: str
    advisable: str
    superfluous: str
    queries: list[str]


class State(TypedDict, total=False):
    url: str
    page: str
    steps: list[str]
    materials: str
    drafts: list[str]
    summary: str


def whole_page(url: str) -> str:
    os.environ.setdefault("USER_AGENT", "reread-benchmark")
    with warnings.catch_warnings(action="ignore"):  # about the package's retirement and a progress bar
        from langchain_community.document_loaders import AsyncHtmlLoader
        from langchain_community.document_transformers import MarkdownifyTransformer

        pages = AsyncHtmlLoader(url).load()
    return MarkdownifyTransformer().transform_documents(pages)[0].page_content


def single_call(model: BaseChatModel, url: str) -> str:
    return model.invoke(f"Summarize this page.\n\n{whole_page(url)}").text


def published(model: BaseChatModel, url: str) -> str:
    """The whole page goes with every section. Sections, then their reflections, run one after another."""

    def load(state: State) -> State:
        return {"page": whole_page(state["url"])}

    def plan(state: State) -> State:
        return {
            "steps": model.invoke(
                f"Outline this page, a line a section.\n\n{state['page']}"
            ).text.splitlines()
        }

    def extract(state: State) -> State:
        return {"materials": model.invoke(f"Retype this page's figures and tables.\n\n{state['page']}").text}

    def write(state: State) -> State:
        drafts: list[str] = []
        for number in range(len(state["steps"])):
            context = [state["page"], *state["steps"], state["materials"], *drafts]
            drafts.append(model.invoke(f"Draft section {number}.\n\n" + "\n".join(context)).text)
        return {"drafts": drafts}

    def reflect(state: State) -> State:
        revised = []
        for draft in state["drafts"]:
            critique = model.with_structured_output(Critique).invoke(f"Criticize this.\n\n{draft}")
            revised.append(model.invoke(f"Revise this, given {critique!r}.\n\n{draft}").text)
        return {"summary": "\n\n".join(revised)}

    graph = StateGraph(State)
    for step in (load, plan, extract, write, reflect):
        graph.add_node(step)
    graph.add_edge(START, "load").add_edge("load", "plan").add_edge("load", "extract")
    graph.add_edge(["plan", "extract"], "write").add_edge("write", "reflect")
    return graph.compile().invoke({"url": url})["summary"]


def replying_with(sections: list[str]):
    """The double's replies to both rivals, such that each ends with exactly the text of `sections`."""

    def reply(prompt: str) -> object:
        instruction, _, text = prompt.partition("\n\n")
        match instruction.rstrip(".").split():
            case ["Summarize", *_]:
                return "\n\n".join(sections)
            case ["Outline", *_]:
                return "\n".join(" ".join(section.split()[:15]) for section in sections)
            case ["Retype", *_]:
                return "\n".join(re.findall(r"^(?:\||!\[).*", text, re.MULTILINE))
            case ["Draft", _, number]:
                return sections[int(number)]
            case ["Criticize", *_]:
                remark = " ".join(text.split()[:CRITIQUE_WORDS])
                query = " ".join(text.split()[:5])
                return Critique(missing=remark, advisable=remark, superfluous=remark, queries=[query])
        return text

    return reply
