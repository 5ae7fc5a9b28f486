"""The writer that prompts a chat model. The model chooses words and ids; code checks all of them."""

import re
from typing import Any

from reread.graphs.article import Article, Block, prose_words
from reread.graphs.checking import Checker
from reread.graphs.drafts import Critique, Draft, Objection
from reread.graphs.errors import CallFailed
from reread.graphs.language import NAMES, split_sentences
from reread.graphs.options import Options
from reread.graphs.outline import (
    Outline,
    Planned,
    Term,
    align,
    even_sections,
    merge_down,
    most_sections,
    own_sections,
    section_count,
)
from reread.graphs.parts import TLDR, Part, excerpt, fitting, room_for_passages
from reread.graphs.run import Model, Run
from reread.graphs.summary import Claim, Section
from reread.graphs.writers.edits import apply_edits
from reread.graphs.writers.replies import Edits, Replacement, Review, Sentence, draft_shape, plan_shape
from reread.graphs.writers.views import PartView
from reread.prompts import prompt

_SHORT_POST = 500  # words; the post's own headings plan it as well as a call would

# Citations, bullets and emphasis that a model adds to a sentence although code writes those.
_DECORATION = re.compile(r"\s*[\[(]b\d[\d-]*(?:[,;]\s*b\d[\d-]*)*[\])]|^\s*(?:[-*•]|#+)\s+")
_BOLD = re.compile(r"(?<![\w`])\*\*(?=\S)([^*`]+)\*\*")


def asks_for_plan(article: Article, options: Options, sections: int) -> bool:
    if options.depth != "standard" or sections == 1:
        return options.depth == "deep" and sections > 1
    # Every part waits for the plan, so a run that wants speed takes the author's, unless it needs a glossary.
    is_cut_already = 1 < options.parallel <= len(own_sections(article.body))
    needs_glossary = options.language not in (None, article.language)
    return prose_words(article.body) >= _SHORT_POST and (needs_glossary or not is_cut_already)


class ModelWriter:
    def __init__(self, run: Run, model: Model, article: Article, language: str) -> None:
        self.run, self.model, self.article, self.language = run, model, article, language
        self.checker = Checker(article, language, run.judge)
        self.room = room_for_passages(model.context_tokens)
        self.translates = language != article.language

    def plan(self, words: int) -> Outline:
        body, options = self.article.body, self.run.options
        count = section_count(words, options.parallel)
        sections: list[Planned] = []
        glossary: dict[str, Term] = {}
        for blocks in fitting(body, self.room) if asks_for_plan(self.article, options, count) else []:
            share = max(1, round(count * prose_words(blocks) / prose_words(body)))
            try:
                planned, terms = self._plan(blocks, share)
            except CallFailed as failure:
                self.run.warnings.append(f"The outline follows the post's own structure. {failure}")
                planned, terms = self._own_plan(blocks, share), []
            sections += planned
            glossary = {term.source.casefold(): term for term in terms} | glossary
        sections = align(sections, body) or self._own_plan(body, count)
        sections = merge_down(sections, body, most_sections(words, options.parallel))
        return Outline(sections=sections, words=words, language=self.language, glossary=[*glossary.values()])

    def _plan(self, blocks: list[Block], count: int) -> tuple[list[Planned], list[Term]]:
        language = NAMES.get(self.language, self.language)
        reply: Any = self.model.structured(
            prompt(
                "plan",
                title=self.article.title,
                passages="\n".join(excerpt(block, self.room) for block in blocks),
                count=count,
                first=blocks[0].id,
                last=blocks[-1].id,
                language=language,
                glossary=prompt("plan_glossary", language=language) if self.translates else "",
            ),
            plan_shape(count, self.translates),
            choices={"start": [block.id for block in blocks]},
            limit=150 * count + (700 if self.translates else 200),
        )
        sections = align([Planned(**entry.model_dump()) for entry in reply.sections], blocks)
        if len(sections) < max(1, len(reply.sections) / 2):
            raise CallFailed("The model's plan did not point at the post's blocks.")
        return sections, getattr(reply, "glossary", [])

    def _own_plan(self, blocks: list[Block], count: int) -> list[Planned]:
        sections = own_sections(blocks)
        if len(sections) == 1 and prose_words(blocks) >= _SHORT_POST:
            return even_sections(blocks, count)
        return [section.but(heading="") for section in sections] if self.translates else sections

    def write(self, part: Part) -> Draft:
        view = self._view(part)
        briefs = view.briefs
        is_divided = len(part.outline.sections) > 1
        unnamed = [key for key, b in briefs.items() if is_divided and b.number != TLDR and not b.heading]
        reply: Any = self.model.structured(
            prompt("write", **view.post(), outline=view.outline(), sections=view.assignment(unnamed)),
            draft_shape(tuple((key, max(1, round(b.words / 17))) for key, b in briefs.items()), (*unnamed,)),
            choices={"cites": part.blocks, **({"show": part.materials} if part.materials else {})},
            limit=8 * part.words + 120 * len(briefs) + 200,
        )
        shown = {material.strip(" []") for material in reply.show} & set(part.materials)
        sections = [
            Section(
                heading=_undecorated(getattr(reply, f"{key}_heading", brief.heading)),
                claims=[claim for sentence in getattr(reply, key) for claim in self._check(sentence)],
                materials=[block for block in brief.blocks if block in shown and brief.number != TLDR][:2],
            )
            for key, brief in briefs.items()
        ]
        return Draft(sections=sections)

    def critique(self, part: Part, draft: Draft) -> Critique:
        view = self._view(part)
        reply = self.model.structured(
            prompt(
                "critique",
                **view.post(),
                draft=view.draft(draft),
                uncited=view.uncited(draft),
                queries=prompt("critique_queries") if self.run.options.on_search else "an empty list.",
            ),
            Review,
            limit=700,
        )
        numbers = range(1, len(draft.claims) + 1)
        return Critique(
            unsupported=[Objection(**f.model_dump()) for f in reply.unsupported if f.sentence in numbers],
            missing=_remarks(reply.missing),
            superfluous=[number for number in reply.superfluous if number in numbers],
            advisable=_remarks(reply.advisable),
            queries=_remarks(reply.queries)[:3],
        )

    def revise(self, part: Part, draft: Draft, critique: Critique) -> Draft:
        view = self._view(part)
        edits = self.model.structured(
            prompt("revise", **view.post(), draft=view.draft(draft), notes=view.notes(critique)),
            Edits,
            choices={"cites": part.blocks},
            limit=900,
        )
        return apply_edits(
            part,
            draft,
            replaced={edit.sentence: self._check(edit) for edit in edits.replace},
            removed=set(edits.remove),
            added=[claim for sentence in edits.add for claim in self._check(sentence)],
        )

    def _view(self, part: Part) -> PartView:
        return PartView(self.article, part, self.room)

    def _check(self, sentence: Sentence | Replacement) -> list[Claim]:
        """A model may put several sentences in one, and each needs a verdict of its own."""
        cites = [block.strip(" []") for block in sentence.cites]
        texts = split_sentences(_undecorated(sentence.text))
        return [self.checker.check(text, cites) for text in texts if any(map(str.isalnum, text))]


def _undecorated(text: str) -> str:
    return " ".join(_BOLD.sub(r"\1", _DECORATION.sub("", text)).split())


def _remarks(remarks: list[str]) -> list[str]:
    """Without the ways a model has of saying that it has none."""
    return [r.strip() for r in remarks if not re.fullmatch(r"(?i)\W*(none|n/a|nothing|없음)?\W*", r)]
