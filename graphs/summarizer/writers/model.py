"""The writer that prompts a chat model. The model chooses words and ids; code checks all of them."""

import re
from typing import Any

from reread.graphs.checking import Checker
from reread.graphs.runtime import Model, Options, Run, excerpt, fitting, room_for_passages
from reread.graphs.summarizer.division import TLDR, Brief, Part
from reread.graphs.summarizer.draft import Critique, Draft
from reread.graphs.summarizer.revision import Revision
from reread.graphs.summarizer.writers.replies import (
    CitedSentence,
    Edits,
    Replacement,
    block_ids,
    draft_shape,
    is_sentence,
    plan_shape,
    remarks,
    review_shape,
    undecorated,
)
from reread.graphs.summarizer.writers.views import PartView
from reread.graphs.text import NAMES, detect_language, split_sentences
from reread.graphs.values import (
    Article,
    Block,
    CallFailed,
    Claim,
    Outline,
    Planned,
    Section,
    Term,
    align,
    cut,
    even_sections,
    merge_down,
    most_sections,
    own_sections,
    prose_words,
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
        language, own = NAMES.get(self.language, self.language), own_sections(blocks)
        # A small model counts up through the places it is offered, so it gets few, and room for them all.
        likely = own if len(own) >= count else even_sections(blocks, 2 * count)
        starts = [section.start for section in likely]
        reply: Any = self.model.structured(
            prompt(
                "plan",
                title=self.article.title,
                passages="\n".join(excerpt(block, self.room) for block in blocks),
                count=count,
                first=blocks[0].id,
                last=blocks[-1].id,
                starts=", ".join(starts),
                language=language,
                glossary=prompt("plan_glossary", language=language) if self.translates else "",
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
        view = self._view(part)
        briefs = view.briefs
        is_divided = len(part.outline.sections) > 1
        unnamed = [key for key, b in briefs.items() if is_divided and b.number != TLDR and not b.heading]
        reply: Any = self.model.structured(
            prompt("write", **view.post(), outline=view.outline(), sections=view.assignment(unnamed)),
            draft_shape(tuple((key, max(1, round(b.words / 17))) for key, b in briefs.items()), (*unnamed,)),
            choices={
                "show": part.materials,
                **{f"{key}.cites": _citable(self.article, b) for key, b in briefs.items()},
            },
            limit=8 * part.words + 120 * len(briefs) + 200,
        )
        shown = set(block_ids(reply.show)) & set(part.materials)
        # A true sentence under the wrong heading misleads, so it goes where its evidence is.
        homes = {
            block: key for key, brief in briefs.items() if brief.number != TLDR for block in brief.blocks
        }
        claims: dict[str, list[Claim]] = {key: [] for key in briefs}
        for key, brief in briefs.items():
            for claim in (claim for sentence in getattr(reply, key) for claim in self._check(sentence)):
                is_astray = (
                    brief.number != TLDR and claim.evidence and set(claim.evidence).isdisjoint(brief.blocks)
                )
                claims[homes.get(claim.evidence[0], key) if is_astray else key].append(claim)
        sections = [
            Section(
                heading=re.sub(
                    '^"(.*)"$', r"\1", undecorated(getattr(reply, f"{key}_heading", brief.heading))
                ),
                claims=claims[key],
                materials=[block for block in brief.blocks if block in shown and brief.number != TLDR][:2],
            )
            for key, brief in briefs.items()
        ]
        return Draft(sections=sections)

    def critique(self, part: Part, draft: Draft) -> Critique:
        view, texts = self._view(part), {number: claim.text for number, claim in enumerate(draft.claims, 1)}
        headings = {key: section.heading for key, section in zip(view.briefs, draft.sections, strict=True)}
        # A TL;DR is meant to repeat the sections, and a small critic holds that against it.
        tldr = [claim.text for claim in draft.sections[0].claims if part.briefs[0].number == TLDR]
        reply: Any = self.model.structured(
            prompt(
                "critique",
                **view.post(draft),
                draft=view.draft(draft),
                uncited=view.uncited(draft),
                queries=prompt("critique_queries") if self.run.options.on_search else "an empty list.",
            ),
            review_shape(len(texts)),
            choices={
                "misleading_headings": list(headings),
                "sentence": list(texts),
                "superfluous": list(texts),
            },
            limit=400 + 60 * len(texts),
        )
        return Critique(
            unsupported={texts[o.sentence]: o.reason for o in reply.unsupported if o.sentence in texts},
            misleading_headings=[headings[key] for key in reply.misleading_headings if headings.get(key)],
            missing=remarks(reply.missing),
            superfluous=[texts[n] for n in reply.superfluous if n in texts and [texts[n]] != tldr],
            advisable=[*self._untranslated(texts, view.language), *remarks(reply.advisable)],
            queries=remarks(reply.queries)[:3],
            confirms_the_rest=all(objection.sentence in texts for objection in reply.unsupported),
        )

    def revise(self, part: Part, draft: Draft, critique: Critique) -> Revision:
        view, numbers = self._view(part), range(1, len(draft.claims) + 1)
        edits = self.model.structured(
            prompt("revise", **view.post(draft), draft=view.draft(draft), notes=view.notes(draft, critique)),
            Edits,
            choices={"cites": part.blocks, "sentence": numbers, "remove": numbers},
            limit=900,
        )
        replaced: dict[int, list[Claim]] = {}
        for edit in edits.replace:  # two for one sentence split it
            claims = replaced.setdefault(edit.sentence, [])
            claims += [claim for claim in self._check(edit) if claim not in claims]
        return Revision(
            replaced={number: claims for number, claims in replaced.items() if claims},
            removed=[*edits.remove, *(number for number, claims in replaced.items() if not claims)],
            added=[claim for sentence in edits.add for claim in self._check(sentence)],
            superfluous=critique.superfluous,
        )

    def _untranslated(self, texts: dict[int, str], language: str) -> list[str]:
        """A critic that looks for falsehoods passes a sentence left in the post's language."""
        return [
            prompt("revise_translate", number=number, language=language)
            for number, text in texts.items()
            if self.translates and detect_language(text, self.language) == self.article.language
        ]

    def _view(self, part: Part) -> PartView:
        return PartView(self.article, part, self.room)

    def _check(self, sentence: CitedSentence | Replacement) -> list[Claim]:
        """A model may put several sentences in one, and each needs a verdict of its own."""
        cites, texts = block_ids(sentence.cites), split_sentences(undecorated(sentence.text))
        return [self.checker.check(text, cites) for text in texts if is_sentence(text)]


def _citable(article: Article, brief: Brief) -> list[str]:
    return [block for block in brief.blocks if article.by_id[block].kind != "heading"]


def _longest(sections: list[Planned], blocks: list[Block]) -> float:
    """The share of the prose in the longest section."""
    return max(map(prose_words, cut(blocks, sections))) / max(1, prose_words(blocks))
