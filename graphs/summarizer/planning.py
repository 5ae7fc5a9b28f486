"""The nodes that make the outline: a plan, on request a search for a better one, and a person's review."""

from langgraph.types import interrupt
from pydantic import TypeAdapter, ValidationError

from reread.graphs.runtime import Options, Run, plain, report_stage
from reread.graphs.search import search
from reread.graphs.search.tasks import Preset
from reread.graphs.search.tasks.outlining import Outlining, read_sections
from reread.graphs.summarizer.state import SummarizerState, SummarizerUpdate
from reread.graphs.summarizer.writers.offline import room_for_quotes
from reread.graphs.summarizer.writers.planner import Planner
from reread.graphs.summarizer.writers.views import opening, window_of
from reread.graphs.text import one_line
from reread.graphs.values import Article, Solution
from reread.graphs.values.outline import Outline, Planned, align, even_sections, own_sections, word_budget

_HOW = 'Resume with "accept", or with the edited list of sections.'


def plan(state: SummarizerState, run: Run) -> SummarizerUpdate:
    article, options = state["article"], run.options
    report_stage("plan", "Planning")
    outline = Outline(
        sections=even_sections(article.body, 1) if options.style == "brief" else own_sections(article.body),
        words=word_budget(article, options.words, options.style),
        is_strict=bool(options.words),
        language=options.language or article.language,
        style=options.style,
        focus=one_line(options.focus or ""),
    )
    if run.model:
        outline = Planner(run, run.model, article, outline).plan()
    elif not outline.is_strict:
        outline = outline.but(words=room_for_quotes(article, outline))
    # A run that is resumed without its options must still wait for the person's edits.
    return {"outline": outline, "wants_review": options.review_plan}


def search_outlines(state: SummarizerState, run: Run) -> SummarizerUpdate:
    """The plain outline competes, and stays if the search finds nothing."""
    article, first = state["article"], state["outline"]
    report_stage("plan", "Comparing outlines")
    # Settings meant for a puzzle, such as a baseline's strategy, have no say here.
    unset = dict.fromkeys(Preset.model_fields.keys() & Options.model_fields.keys())
    window = window_of(run, article)
    task = Outlining((article, first), opening(window, first) if window.whole else "")
    searching = run.nested({**unset, "preset": "frugal"}, job=task)
    output = search.invoke(
        {"task": Outlining.name, "problem": article.title or "The post"}, context=searching
    )
    solution = Solution.model_validate(output["solution"])
    best = solution.thoughts[solution.best]
    if len({thought.state for thought in solution.thoughts if thought.state}) < 2:
        run.warn("The search found no other usable outline, so the plain plan is used.")
    return {"outline": first.but(sections=read_sections(best.state)) if best.state else first}


def review(state: SummarizerState, run: Run) -> SummarizerUpdate:
    outline = _reviewed(state["outline"], state["article"]) if state["wants_review"] else state["outline"]
    kept = [section for section in outline.sections if not outline.leaves_out(section)]
    steps = [": ".join(filter(None, [s.heading, s.point])) or f"From {s.start}" for s in kept]
    return {"outline": outline, "planning_steps": steps}


def _reviewed(outline: Outline, article: Article) -> Outline:
    """Interrupt until the answer is a yes or a usable list of sections."""
    request = {
        "message": _HOW,
        "sections": plain(outline.sections),
        "blocks": {block.id: " ".join(block.text.split())[:80] for block in article.body},
    }
    while True:
        answer = interrupt(request)
        if answer is True or (
            isinstance(answer, str) and answer.strip().lower() in ("accept", "yes", "ok", "")
        ):
            return outline
        try:
            return outline.but(sections=_edited(answer, article), is_edited=True)
        except ValueError as problem:
            request = {**request, "problem": str(problem)}


def _edited(answer: object, article: Article) -> list[Planned]:
    adapter = TypeAdapter(list[Planned])
    listed = answer.get("sections") if isinstance(answer, dict) else answer
    try:
        sections = (
            adapter.validate_json(listed) if isinstance(listed, str) else adapter.validate_python(listed)
        )
    except ValidationError:
        raise ValueError(
            "Each section needs a `heading` and a `start`, and its `words` must be a count."
        ) from None
    for section in sections:
        if not align([section], article.body):
            raise ValueError(f"No prose of the post starts at {section.start!r}.")
    aligned = align(sections, article.body)
    if not sections or len(aligned) < len(sections):
        raise ValueError("There must be a section, and each must start at prose of its own.")
    return aligned
