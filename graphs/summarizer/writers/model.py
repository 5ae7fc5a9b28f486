"""The writer that prompts a chat model. The model chooses words and ids; code checks all of them."""

import re
from typing import Any

from reread.graphs.checking import Checker
from reread.graphs.runtime import Model, Options, Run, Window
from reread.graphs.summarizer.division import TLDR, Part
from reread.graphs.summarizer.draft import Draft
from reread.graphs.summarizer.writers.replies import block_ids, checked, draft_shape, plan_shape, undecorated
from reread.graphs.summarizer.writers.views import keyed, part_view
from reread.graphs.text import language_name
from reread.graphs.values import Article, Block, CallFailed, Claim, Section, Span, prose_words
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


def asks_for_plan(article: Article, options: Options, sections: int) -> bool:
    if options.depth != "standard" or sections == 1:
        return options.depth == "deep" and sections > 1
    # Every part waits for the plan, so a run that wants speed takes the author's, unless it needs a glossary.
    is_cut_already = 1 < options.parallel <= len(own_sections(article.body))
    needs_glossary = options.language not in (None, article.language)
    return prose_words(article.body) >= _SHORT_POST and (needs_glossary or not is_cut_already)


def runs_to_plan(window: Window) -> list[list[Span]]:
    """The post, a prompt's worth at a time. No section can start in the middle of a block."""
    runs = window.fitting(window.spans(window.article.body))
    return [spans for spans in runs if any(span.start == 0 for span in spans)]


class ModelWriter:
    def __init__(self, run: Run, model: Model, article: Article, language: str) -> None:
        self.run, self.model, self.article, self.language = run, model, article, language
        self.window = Window(article, model.context_tokens)
        self.translates = language != article.language

    def plan(self, words: int) -> Outline:
        body, options = self.article.body, self.run.options
        count = section_count(words, options.parallel)
        sections: list[Planned] = []
        glossary: dict[str, Term] = {}
        for spans in runs_to_plan(self.window) if asks_for_plan(self.article, options, count) else []:
            blocks = [self.article.by_id[span.block] for span in spans if span.start == 0]
            share = max(1, round(count * self.window.words(spans) / prose_words(body)))
            try:
                planned, terms = self._plan(blocks, spans, share)
            except CallFailed as failure:
                self.run.warn(f"The outline follows the post's own structure. {failure}")
                planned, terms = self._own_plan(blocks, share), []
            sections += planned
            glossary = {term.source.casefold(): term for term in terms} | glossary
        sections = align(sections, body) or self._own_plan(body, count)
        sections = merge_down(sections, body, most_sections(words, options.parallel))
        return Outline(sections=sections, words=words, language=self.language, glossary=[*glossary.values()])

    def _plan(self, blocks: list[Block], spans: list[Span], count: int) -> tuple[list[Planned], list[Term]]:
        own = own_sections(blocks)
        # A small model counts up through the places it is offered, so it gets few, and room for them all.
        likely = own if len(own) >= count else even_sections(blocks, 2 * count)
        starts = [section.start for section in likely]
        reply: Any = self.model.structured(
            prompt(
                "summarizer/plan",
                title=self.article.title,
                passages=map(self.window.shown, spans),
                count=count,
                first=blocks[0].id,
                last=blocks[-1].id,
                starts=starts,
                language=language_name(self.language),
                translates=self.translates,
            ),
            plan_shape(min(count, len(starts)), len(starts), self.translates),
            choices={"start": starts},
            limit=150 * len(starts) + (700 if self.translates else 200),
        )
        # Where a model names one of the post's own headings, that is surer than the id it gives.
        headings = [block for block in blocks if block.kind == "heading"]
        by_heading, by_id = list[Planned](), list[Planned]()
        for entry in reply.sections:
            planned = Planned(heading=undecorated(entry.heading), point=entry.point, start="")
            named = [block.id for block in headings if block.text.casefold() == planned.heading.casefold()]
            if len(named) == 1:
                by_heading.append(planned.but(start=named[0]))
            else:
                by_id += [planned.but(start=start) for start in block_ids([entry.start])[:1]]
        sections = align(by_heading + by_id, blocks)
        if len(sections) < max(1, len(reply.sections) / 2):
            raise CallFailed("The model's plan did not point at the post's blocks.")
        if count > 2 and _longest(sections, blocks) > 0.75 > 2 * _longest(own, blocks):
            raise CallFailed("The model's plan put most of the post in one section.")
        return sections, getattr(reply, "glossary", [])

    def _own_plan(self, blocks: list[Block], count: int) -> list[Planned]:
        sections = own_sections(blocks)
        if len(sections) == 1 and prose_words(blocks) >= _SHORT_POST:
            return even_sections(blocks, count)
        return [section.but(heading="") for section in sections] if self.translates else sections

    def write(self, part: Part) -> Draft:
        briefs, outline = keyed(part), part.outline.sections
        unnamed = [
            key for key, b in briefs.items() if len(outline) > 1 and b.number != TLDR and not b.heading
        ]
        headings = {block.id for block in self.article.blocks if block.kind == "heading"}
        cites = {
            f"{key}.cites": [id_ for id_ in b.blocks if id_ not in headings] for key, b in briefs.items()
        }
        reply: Any = self.model.structured(
            prompt("summarizer/write", **part_view(self.window, part), outline=outline, unnamed=unnamed),
            draft_shape(tuple((key, max(1, round(b.words / 17))) for key, b in briefs.items()), (*unnamed,)),
            choices={"show": part.materials, **cites},
            limit=8 * part.words + 120 * len(briefs) + 200,
        )
        shown = set(block_ids(reply.show)) & set(part.materials)
        # A true sentence under the wrong heading misleads, so it goes where its evidence is.
        homes = {
            block: key for key, brief in briefs.items() if brief.number != TLDR for block in brief.blocks
        }
        claims: dict[str, list[Claim]] = {key: [] for key in briefs}
        checker = Checker(self.article, self.language, self.run.judge)
        written = [(key, one) for key in briefs for one in getattr(reply, key)]
        for key, claim in checked(checker, written):
            is_astray = (
                key != "tldr" and claim.evidence and set(claim.evidence).isdisjoint(briefs[key].blocks)
            )
            claims[homes.get(claim.evidence[0], key) if is_astray else key].append(claim)
        sections = [
            Section(
                heading=_unquoted(getattr(reply, f"{key}_heading", brief.heading)),
                claims=claims[key],
                materials=[block for block in brief.blocks if block in shown and brief.number != TLDR][:2],
            )
            for key, brief in briefs.items()
        ]
        return Draft(sections=sections)


def _longest(sections: list[Planned], blocks: list[Block]) -> float:
    """The share of the prose in the longest section."""
    return max(map(prose_words, cut(blocks, sections))) / max(1, prose_words(blocks))


def _unquoted(heading: str) -> str:
    return re.sub('^"(.*)"$', r"\1", undecorated(heading))
