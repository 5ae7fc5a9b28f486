"""The model as planner: its first call gives the TL;DR, and cuts the post into sections by importance."""

import re

from reread.graphs.runtime import Model, Options, Run, Window
from reread.graphs.summarizer.division import TLDR
from reread.graphs.summarizer.showing import Showing
from reread.graphs.summarizer.writers.notation import denies_focus, words_of
from reread.graphs.summarizer.writers.replies import Reader, echoes, watching
from reread.graphs.summarizer.writers.views import opening, size, window_of
from reread.graphs.values import Article, Block, CallFailed, Section, Span, prose_words
from reread.graphs.values.outline import (
    Outline,
    Planned,
    Term,
    align,
    cut,
    even_sections,
    merge_down,
    most_sections,
    own_sections,
    section_count,
)
from reread.prompts import prompt

_SHORT_POST = 500  # words; the post's own headings plan it as well as a call would
_ENTRY = re.compile(r"(?im)^(?:\W|\d+\.)*(b\d+)[\d.\]]* *\|(.*)")
_TERM = re.compile(r"(?m)^\W*([^|=\n]{2,60}?) = ([^|=\n]{1,60})$")


def asks_for_plan(article: Article, options: Options, sections: int) -> bool:
    if options.depth == "quick" or options.style == "brief" or sections == 1:
        return False
    if options.depth == "deep" or options.focus:
        return True
    # Every part waits for the plan, so a run that wants speed takes the author's, unless it needs a glossary.
    is_cut_already = 1 < options.parallel <= len(own_sections(article.body))
    needs_glossary = options.language not in (None, article.language)
    return prose_words(article.body) >= _SHORT_POST and (needs_glossary or not is_cut_already)


def runs_to_plan(window: Window) -> list[list[Span]]:
    """The post, a prompt's worth at a time. No section can start in the middle of a block."""
    runs = window.fitting(window.spans(window.article.body))
    return [spans for spans in runs if any(span.start == 0 for span in spans)]


class Planner:
    def __init__(self, run: Run, model: Model, article: Article, blank: Outline) -> None:
        self.run, self.model, self.article, self.blank = run, model, article, blank
        self.window = window_of(run, article)
        self.reader = Reader(article, blank.language, run.judge)
        self.showing = Showing(run, self.reader.rules)
        self.translates = blank.language != article.language

    def plan(self) -> Outline:
        body, options, outline = self.article.body, self.run.options, self.blank
        count = section_count(outline.words, options.parallel)
        if not asks_for_plan(self.article, options, count):
            # The post's headings say nothing of a focus, and a brief has none.
            is_whole = outline.style == "brief" or outline.focus
            sections = even_sections(body, 1) if is_whole else self._own_plan(body, count)
        else:
            plans = [self._plan(spans) for spans in runs_to_plan(self.window)]
            glossary = {term.source.casefold(): term for plan in plans[::-1] for term in plan.glossary}
            misses_focus = all(plan.misses_focus for plan in plans)
            outline = outline.but(
                tldr=plans[0].tldr, glossary=[*glossary.values()], misses_focus=misses_focus
            )
            sections = align([section for plan in plans for section in plan.sections], body)
        # A section that is left out takes no room.
        most = most_sections(outline.words, options.parallel) + sum(one.words == 0 for one in sections)
        return outline.but(sections=merge_down(sections or self._own_plan(body, count), body, most))

    def _plan(self, spans: list[Span]) -> Outline:
        """Of these passages. Only a call that sees the whole post can sum it up."""
        blank, options, is_whole = self.blank, self.run.options, bool(self.window.whole)
        blocks = [self.article.by_id[span.block] for span in spans if span.start == 0]
        share = self.window.words(spans) / prose_words(self.article.body)
        count = max(1, round(share * section_count(blank.words, options.parallel)))
        in_parts = options.parallel > 1 or not is_whole
        task = prompt(
            "summarizer/plan",
            tldr=size(blank.tldr_words, blank.language) if is_whole else "",
            count=count,
            first=blocks[0].id,
            size=size(round(share * (blank.words - blank.tldr_words)), blank.language),
            focus=blank.focus,
            compares=is_whole and blank.style == "notes",
            # One writer of the whole needs neither, and every line of a plan delays the summary.
            with_points=in_parts or options.review_plan or options.depth == "deep",
            with_glossary=in_parts and self.translates,
        )
        plan = blank
        try:
            reply = self._ask(
                opening(self.window, blank, spans) + task, limit=60 * count + 400 + 400 * in_parts
            )
            terms = [
                Term(source=source, translation=own.strip())
                for source, own in _TERM.findall(_after_tldr(reply))
            ]
            # With no line of a plan to end it, a TL;DR is known only by being the one paragraph.
            has_tldr = is_whole and (_ENTRY.search(reply) or "\n\n" not in reply)
            plan = blank.but(
                tldr=self.reader.tldr(_tldr(reply)) if has_tldr else [],
                glossary=terms[:15],
                misses_focus=bool(blank.focus) and denies_focus(reply),
            )
            return plan.but(sections=self._sections(reply, blocks, count))
        except CallFailed as failure:
            self.run.warn(f"The outline follows the post's own structure. {failure}")
            return plan.but(sections=self._own_plan(blocks, count))
        finally:
            self.showing.show(TLDR, Section(heading="", claims=plan.tldr))

    def _ask(self, request: str, limit: int) -> str:
        def is_usable(reply: str) -> bool:
            is_plan = bool(_ENTRY.search(reply)) or self.reader.is_about_post(reply)
            return is_plan and not echoes(reply, request)

        if not self.window.whole:
            return self.model.text(request, limit=limit, is_usable=is_usable)

        def show(reply: str) -> None:
            self.showing.show(
                TLDR, Section(heading="", claims=self.reader.tldr(_tldr(reply), is_whole=False))
            )

        self.reader.prepare()
        return self.model.text(request, limit=limit, is_usable=is_usable, watch=watching(show))

    def _sections(self, reply: str, blocks: list[Block], count: int) -> list[Planned]:
        entries = _ENTRY.findall(reply)
        # Where a model names one of the post's own headings, that is surer than the id it gives.
        headings = [block for block in blocks if block.kind == "heading"]
        by_heading, by_id = list[Planned](), list[Planned]()
        for start, rest in entries:
            heading, words, point = [words_of(cell).text for cell in [*rest.split("|"), "", ""][:3]]
            length = re.search(r"\d{1,5}", words)
            planned = Planned(
                heading=heading, point=point, start=start.lower(), words=length and int(length[0])
            )
            named = [block.id for block in headings if block.text.casefold() == heading.casefold()]
            is_elsewhere = len(named) == 1 and len(align([planned, planned.but(start=named[0])], blocks)) > 1
            (by_heading if is_elsewhere else by_id).append(
                planned.but(start=named[0]) if is_elsewhere else planned
            )
        sections = align(by_id + by_heading, blocks)
        if len(sections) < max(1, len(entries) / 2):
            raise CallFailed("The model's plan did not point at the post's blocks.")
        is_lopsided = _longest(sections, blocks) > 0.75 > 2 * _longest(own_sections(blocks), blocks)
        if count > 2 and is_lopsided and not self.blank.focus:
            raise CallFailed("The model's plan put most of the post in one section.")
        return sections

    def _own_plan(self, blocks: list[Block], count: int) -> list[Planned]:
        sections = own_sections(blocks)
        if len(sections) == 1 and prose_words(blocks) >= _SHORT_POST:
            return even_sections(blocks, count)
        return [section.but(heading="") for section in sections] if self.translates else sections


def _tldr(reply: str) -> str:
    entry = _ENTRY.search(reply)
    return reply[: entry.start()] if entry else reply


def _after_tldr(reply: str) -> str:
    return reply.removeprefix(_tldr(reply))


def _longest(sections: list[Planned], blocks: list[Block]) -> float:
    """The share of the prose in the longest section."""
    return max(map(prose_words, cut(blocks, sections))) / max(1, prose_words(blocks))
