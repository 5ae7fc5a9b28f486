"""What a request may choose. This is the context schema of every public graph, and so Studio's form."""

from typing import Literal

from pydantic import ConfigDict, Field, field_validator

from reread.graphs.text import NAMES
from reread.graphs.values import Record
from reread.graphs.values.section import Style


class Options(Record):
    """Settings for one run. Keys, addresses and paths are not among them: a request cannot choose those."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    # The model
    model: str | None = None
    """`offline`, `command` or `PROVIDER:NAME`; of several, with commas, each takes over from one in trouble.
    Unset: Gemini if there is a key, otherwise `offline`."""
    critic: str | None = None
    """Another model to judge the sentences, named as `model` is. Unset: the model judges its own."""
    thinking: Literal["low", "medium", "high", "default"] = "low"
    """How long a model that thinks may do so. `default` leaves it to the provider."""
    context_tokens: int | None = Field(None, ge=1024)
    """The size of the model's context. Unset: what its provider declares, or 8,192."""
    concurrency: int = Field(8, ge=1, le=64)
    """Model calls in flight at once."""
    rpm: float | None = Field(None, gt=0)
    """Model calls a minute. Unset: no limit until the service asks to slow down."""
    max_calls: int | None = Field(None, ge=1)
    """Stop after this many model calls, with the best result so far."""
    max_tokens: int | None = Field(None, ge=1)
    """Stop after this many tokens in and out, with the best result so far."""
    cache: bool = True
    """Reuse the model's earlier replies to the same prompts."""

    # Reading and checking
    via: Literal["direct", "tavily"] = "direct"
    """Fetch pages directly, or have Tavily extract them."""
    judge: Literal["auto", "rules", "nli"] = "auto"
    """`nli` adds a local entailment model to the checks; `auto` does if it has been downloaded."""

    # Summarizing
    words: int | None = Field(None, ge=10)
    """The most words a summary may have. Unset: about a sixth of the post."""
    language: str | None = None
    """The language to write in, as a code such as `ko`. Unset: the post's."""
    style: Style = "notes"
    """`notes` has sections, lists and tables; `brief` is a TL;DR and a few points; `prose` is paragraphs."""
    focus: str | None = Field(None, max_length=500)
    """What the summary is to be about, such as "the benchmarks". Unset: the whole post."""
    depth: Literal["quick", "standard", "deep"] = "standard"
    """`quick` is one call and the local checks; `deep` searches over outlines first."""
    max_revision: int = Field(1, ge=0, le=10)
    """The most revisions of a draft."""
    on_search: bool = False
    """Look the critic's questions up with Tavily, and show what is found as background."""
    parallel: int = Field(1, ge=1, le=64)
    """Write the summary in this many parts at once. Each part makes its own calls."""
    citations: bool = True
    """Link each sentence to its passage."""
    review_plan: bool = False
    """Interrupt after planning, so that a person can accept or edit the outline."""

    # Asking
    method: Literal["react", "act", "standard", "cot", "cot-sc", "react-cot-sc", "cot-sc-react"] = "react"
    """How to answer. The last two start with one method and back off to the other."""
    max_steps: int = Field(8, ge=1, le=100)
    """The most turns the agent may take."""
    web: bool = False
    """Let the agent search the web with Tavily and read pages."""
    library: bool = False
    """Let the agent search the saved posts, instead of Wikipedia."""
    protocol: Literal["auto", "native", "text"] = "auto"
    """How the agent calls tools: natively where the model can, or as `Action: Tool[input]` lines."""
    samples: int | None = Field(None, ge=1, le=100)
    """Independent samples, for self-consistency or for generating thoughts."""

    # Solving. What is left unset comes from the task's preset.
    preset: Literal["frugal", "paper"] = "frugal"
    """`paper` takes the settings of the Tree of Thoughts paper, which can cost hundreds of calls."""
    strategy: Literal["bfs", "dfs", "direct", "cot", "cot-sc"] | None = None
    """Search breadth-first or depth-first, or answer with no search, as a baseline."""
    generate: Literal["propose", "sample"] | None = None
    """Ask for several next steps in one call, or for one in each of `samples` calls."""
    evaluate: Literal["value", "vote"] | None = None
    """Have the model rate each candidate, or choose the best."""
    select: Literal["greedy", "sample"] | None = None
    """Keep the best candidates, or draw them in proportion to their scores."""
    breadth: int | None = Field(None, ge=1, le=100)
    """Candidates kept in a level; depth-first, the children kept for a state."""
    evaluations: int | None = Field(None, ge=1, le=100)
    """Ratings of each candidate, or votes in each level."""
    max_depth: int | None = Field(None, ge=1, le=100)
    """The most steps from the problem to an answer."""
    max_expansions: int | None = Field(None, ge=1, le=1000)
    """The most states whose next steps are asked for."""
    seed: int = 0
    """Seeds the drawing of candidates and the order in which voters see them."""

    @field_validator("language")
    @classmethod
    def _as_code(cls, language: str | None) -> str | None:
        if not language:
            return None
        codes = {name.lower(): code for code, name in NAMES.items()} | {"한국어": "ko", "영어": "en"}
        wanted = language.strip().lower().replace("_", "-").split("-")[0]
        if (code := codes.get(wanted, wanted)) not in NAMES:
            raise ValueError(f"{language!r} is not one of {', '.join(NAMES)}")
        return code
