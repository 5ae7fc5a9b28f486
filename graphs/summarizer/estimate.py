"""What a summary would cost, worked out from the article without a call."""

from reread.graphs.runtime import Options, Window
from reread.graphs.runtime.labels import labelled
from reread.graphs.summarizer.division import make_parts
from reread.graphs.summarizer.writers.planner import asks_for_plan, runs_to_plan
from reread.graphs.text import estimate_tokens
from reread.graphs.values import Article, Record, Span, prose_words
from reread.graphs.values.outline import Outline, even_sections, section_count, word_budget

# Tokens beside the passages and the summary's own words; taken from the prompts and typical replies.
_INSTRUCTIONS, _PLAN_ENTRY, _CRITIQUE = 1200, 15, 80
_MARKUP_OVERHEAD = 1.2
_OUTLINE_SEARCH_CALLS, _WEB_SEARCH_CALLS = 4, 3


class Cost(Record):
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    def plus(self, calls: int, tokens_in: float, tokens_out: float) -> "Cost":
        """With `calls` more calls of this size each."""
        return Cost(
            calls=self.calls + calls,
            input_tokens=self.input_tokens + round(calls * (tokens_in + _INSTRUCTIONS)),
            output_tokens=self.output_tokens + round(calls * tokens_out),
        )


def estimate(article: Article, options: Options, context_tokens: int) -> tuple[Cost, Cost]:
    """The cost with clean drafts, and with every revision used. Retries and a model's thinking are extra."""
    window = Window(article, context_tokens)
    words = word_budget(article, options.words, options.style)
    count = 1 if options.style == "brief" else section_count(words, options.parallel)

    def tokens(spans: list[Span]) -> int:
        return sum(estimate_tokens(labelled(window, span)) for span in spans)

    prose = estimate_tokens(" ".join(block.text for block in article.body if block.is_prose))
    tokens_a_word = _MARKUP_OVERHEAD * prose / max(1, prose_words(article.body))

    least = Cost()
    if asks_for_plan(article, options, count):
        runs = runs_to_plan(window)
        least = least.plus(len(runs), sum(map(tokens, runs)) / len(runs), _PLAN_ENTRY * count / len(runs))
    if options.depth == "deep" and options.style != "brief":
        skimmed = min(window.room, tokens(window.spans(article.body)))
        least = least.plus(_OUTLINE_SEARCH_CALLS, skimmed, _PLAN_ENTRY * count)
    outline = Outline(sections=even_sections(article.body, count), words=words, language=article.language)
    sizes = [
        (tokens(window.whole or part.passages(article)), part.words * tokens_a_word)
        for part in make_parts(window, outline, [], options)
    ]
    reflects = options.depth != "quick"
    for passages, draft in sizes:
        least = least.plus(1, passages, draft).plus(reflects, passages + draft, _CRITIQUE)
    searching = _WEB_SEARCH_CALLS + min(_WEB_SEARCH_CALLS, len(sizes))  # each part's findings are judged
    most = least.plus(searching * (reflects and options.on_search), 1000, _CRITIQUE)
    for passages, draft in sizes:
        most = most.plus(options.max_revision * reflects, passages + draft, _CRITIQUE + draft / 4)
    return least, most
