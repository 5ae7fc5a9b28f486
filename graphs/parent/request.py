"""A request as it was understood."""

from typing import Literal

from reread.graphs.runtime import Wishes

Mode = Literal["summarize", "digest", "ask", "solve"]


class Request(Wishes):
    mode: Mode | None = None
    """None while the rules cannot tell, and for a message that asks for nothing."""
    reason: str = ""
    sources: list[str] = []
    text: str = ""
    """The question or the problem."""
    task: str = ""

    @property
    def writes(self) -> bool:
        return self.mode in ("summarize", "digest")

    @property
    def wishes(self) -> Wishes:
        return Wishes(**self.model_dump(include=set(Wishes.model_fields)))
