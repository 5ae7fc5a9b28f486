"""What was asked, and what may be reached. `app` builds one `Run` a request; it is never stored."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

from langchain_core.runnables.config import ContextThreadPoolExecutor

from reread.graphs.runtime.facts import Wishes
from reread.graphs.runtime.ledger import Journal, Ledger, report_stage, report_warning
from reread.graphs.runtime.options import Options
from reread.graphs.runtime.protocols import Judge, Model, Toolbox
from reread.graphs.values import Article, RereadError, Result, Summary

ResultT = TypeVar("ResultT", bound=Result)
Purpose = Literal["asked", "variant", "digest"]
"""Why a summary was made. A variant has a length or a style that a message wished for."""
_FETCHES_AT_ONCE = 4  # the posts of a feed share one host


@dataclass(frozen=True)
class Run:
    """LangGraph's runtime context for every graph. What happens in a run is kept in the state instead."""

    options: Options
    model: Model | None
    """None for the offline writer."""
    critic: Model | None
    """Judges sentences, within the same limits and budget. It is `model` unless another was named."""
    judge: Judge | None
    read: Callable[[str], Article]
    """Reads a source named in the request, within what that request may reach."""
    render: Callable[[Result], str]
    tools: Toolbox
    journal: Journal
    identify: Callable[[str], str] = str
    """The same for every way of spelling one source."""
    job: object = None
    """Code for the graph to work with, which no state could hold: a search's task, a merge's operations."""
    is_nested: bool = False
    subject: str = ""
    """What a nested run's warnings are about."""
    keep: Callable[[Summary, Purpose], None] | None = None
    """Puts a summary in the library, if that was asked for."""
    purpose: Purpose = "asked"

    def nested(self, options: Mapping[str, Any], **fields: Any) -> "Run":
        """The run for a graph that a node invokes. It shares the model, the budget and the ledger."""
        # Code may choose what a request may not, such as a post's own language, whichever that is.
        return replace(self, options=self.options.model_copy(update=options), is_nested=True, **fields)

    def given(self, wishes: Wishes, posts: Mapping[str, Article]) -> "Run":
        """With what a thread hands down: the options that were asked for in words, and the posts it has."""
        options = self.options.but(**wishes.made) if wishes.made else self.options
        purpose = "variant" if wishes.words or wishes.style else self.purpose
        return replace(
            self, options=options, purpose=purpose, read=lambda name: posts.get(name) or self.read(name)
        )

    def read_each(self, sources: Sequence[str]) -> dict[str, Article]:
        """The posts that can be read, by source. Each of the others is a shortfall, unless none is left."""

        def attempt(source: str) -> Article | RereadError:
            try:
                return self.read(source)
            except RereadError as error:
                return error

        sources = list(dict.fromkeys(sources))
        report_stage("read", f"Reading {len(sources)} posts" if sources[1:] else "Reading the post")
        if not sources[1:]:
            return {source: self.read(source) for source in sources}
        with ContextThreadPoolExecutor(_FETCHES_AT_ONCE) as pool:
            outcomes = dict(zip(sources, pool.map(attempt, sources), strict=True))
        posts = {source: post for source, post in outcomes.items() if isinstance(post, Article)}
        failures = [f"Left out {source}: {outcomes[source]}" for source in sources if source not in posts]
        if not posts:
            raise RereadError(f"No post could be read. {failures[0]}")
        for failure in failures:
            self.warn(failure, is_shortfall=True)
        return posts

    def warn(self, message: str, *, is_shortfall: bool = False) -> None:
        report_warning(f"{self.subject}: {message}" if self.subject else message, is_shortfall=is_shortfall)

    def recall(self, ledger: Ledger) -> None:
        """Hold the budget to what the run spent before it was resumed."""
        earlier = {id_: entry.event for id_, entry in ledger.items() if entry.journal != self.journal.id}
        if earlier and (model := self.model or self.critic):
            model.count({id_: event.usage for id_, event in earlier.items() if event.kind == "usage"})

    def finish(self, result: ResultT, by_products: Sequence[Summary] = ()) -> ResultT:
        """The result as it is handed over, with the ledger's sums and its Markdown.

        A model that never answered is an error, but that is for the outermost run to say. It also keeps
        the summaries, so a digest that fails leaves none of its posts in the library.
        """
        usage, warnings, shortfalls, failure = self.journal.account()
        if failure and (self.model or self.critic) and not (result.usage.models or self.is_nested):
            raise RereadError(failure)
        for note in [] if self.is_nested else result.warnings + result.shortfalls:
            report_warning(note, is_shortfall=note in result.shortfalls)
        models = list(dict.fromkeys([*result.usage.models, *usage.models]))
        if models[1:]:  # the ledger has calls as they ended, and a fallback's may end first
            names = [name for model in (self.model, self.critic) if model for name in model.names]
            models.sort(key=lambda name: names.index(name) if name in names else -1)
        result = result.but(
            usage=usage.but(models=models),
            warnings=list(dict.fromkeys([*result.warnings, *warnings])),
            shortfalls=list(dict.fromkeys([*result.shortfalls, *shortfalls])),
        )
        result = result.but(markdown=self.render(result))
        if self.is_nested:
            return result
        own = [(result, self.purpose)] if isinstance(result, Summary) else []
        if warning := self.keep_all([*own, *((summary, "digest") for summary in by_products)]):
            report_warning(warning)
            return result.but(warnings=[*result.warnings, warning])
        return result

    def keep_all(self, summaries: Sequence[tuple[Summary, Purpose]]) -> str:
        """Put them in the library, if that was asked for. A failure is given back as a warning."""
        if self.keep:
            try:
                for summary, purpose in summaries:
                    self.keep(summary, purpose)
            except RereadError as error:
                return f"Not saved in the library. {error}"
        return ""
