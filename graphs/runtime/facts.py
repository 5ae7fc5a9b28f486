"""What every graph's state holds about the run, beside its own keys."""

import operator
from typing import Annotated

from typing_extensions import TypedDict

from reread.graphs.runtime.ledger import Ledger
from reread.graphs.values import Article, Record
from reread.graphs.values.section import Style


class Spending(TypedDict, total=False):
    ledger: Annotated[Ledger, operator.or_]
    """Entries have ids, so a subgraph can hand back those that it was handed."""


class Wishes(Record):
    """The options that a request's own words set, as "in 60 words" does."""

    words: int | None = None
    language: str | None = None
    style: Style | None = None
    focus: str | None = None
    """Empty, rather than unset, for the whole post."""

    @property
    def made(self) -> dict[str, object]:
        return self.model_dump(exclude_none=True)


class Facts(Spending, total=False):
    """What every graph's state holds about the run. A parent hands it down; a request never sets it."""

    wishes: Wishes | None
    posts: dict[str, Article]
    """What the thread has read, by source, so that nothing is fetched twice."""
    asked_language: str | None
    """Where the checkpoints of earlier releases hold `wishes.language`."""


def facts_of(state: Facts) -> Facts:
    """For a branch, which is handed its own post."""
    return {"ledger": state.get("ledger", {}), "wishes": wishes_of(state)}


def wishes_of(state: Facts) -> Wishes:
    return state.get("wishes") or Wishes(language=state.get("asked_language"))
