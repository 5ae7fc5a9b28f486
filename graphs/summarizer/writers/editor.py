"""The model as critic and reviser of one part. Both see the passages that the writer saw."""

from typing import Any

from reread.graphs.checking.checker import Checker
from reread.graphs.runtime import Model, Run, Window
from reread.graphs.summarizer.division import TLDR, Part
from reread.graphs.summarizer.draft import Critique, Draft, gaps
from reread.graphs.summarizer.revision import Revision
from reread.graphs.summarizer.writers.replies import Edits, checked, remarks, review_shape
from reread.graphs.summarizer.writers.views import draft_view, keyed, part_view
from reread.graphs.text import detect_language, language_name
from reread.graphs.values import Article, Claim
from reread.prompts import prompt


class Editor:
    def __init__(self, run: Run, model: Model, article: Article, part: Part) -> None:
        self.run, self.model, self.article, self.part = run, model, article, part
        self.window = Window(article, model.context_tokens)

    def critique(self, draft: Draft) -> Critique:
        briefs, texts = keyed(self.part), {number: claim.text for number, claim in enumerate(draft.claims, 1)}
        headings = {key: section.heading for key, section in zip(briefs, draft.sections, strict=True)}
        own = {block for brief in briefs.values() if brief.number != TLDR for block in brief.blocks}
        uncited = [gap for gap in gaps(self.article, draft.claims) if own.issuperset(gap.blocks)]
        # A TL;DR is meant to repeat the sections, and a small critic holds that against it.
        tldr = [claim.text for claim in draft.sections[0].claims if "tldr" in briefs]
        numbers, may_search = list(texts), self.run.options.on_search
        reply: Any = self.model.structured(
            self._prompt("summarizer/critique", draft, uncited=uncited, may_search=may_search),
            review_shape(len(texts)),
            choices={"misleading_headings": list(headings), "sentence": numbers, "superfluous": numbers},
            limit=400 + 60 * len(texts),
        )
        return Critique(
            unsupported={texts[o.sentence]: o.reason for o in reply.unsupported if o.sentence in texts},
            misleading_headings=[headings[key] for key in reply.misleading_headings if headings.get(key)],
            missing=remarks(reply.missing),
            superfluous=[texts[n] for n in reply.superfluous if n in texts and [texts[n]] != tldr],
            advisable=[*self._untranslated(texts), *remarks(reply.advisable)],
            queries=remarks(reply.queries)[:3],
            confirms_the_rest=all(objection.sentence in texts for objection in reply.unsupported),
        )

    def revise(self, draft: Draft, critique: Critique) -> Revision:
        numbers = range(1, len(draft.claims) + 1)
        blocks = list(dict.fromkeys(span.block for span in self.part.passages(self.article)))
        superfluous = [n for n in numbers if draft.claims[n - 1].text in critique.superfluous]
        notes = {"missing": critique.missing, "superfluous": superfluous, "advisable": critique.advisable}
        edits = self.model.structured(
            self._prompt("summarizer/revise", draft, **notes),
            Edits,
            choices={"cites": blocks, "sentence": numbers, "remove": numbers},
            limit=900,
        )
        checker = Checker(self.article, self.part.outline.language, self.run.judge)
        written: list[tuple[int | None, Any]] = [(edit.sentence, edit) for edit in edits.replace]
        claims = checked(checker, written + [(None, new) for new in edits.add])
        replaced: dict[int, list[Claim]] = {edit.sentence: [] for edit in edits.replace}
        for number, claim in claims:
            if number is not None and claim not in replaced[number]:  # two for one sentence split it
                replaced[number].append(claim)
        return Revision(
            replaced={number: new for number, new in replaced.items() if new},
            removed=[*edits.remove, *(number for number, new in replaced.items() if not new)],
            added=[claim for number, claim in claims if number is None],
            superfluous=critique.superfluous,
        )

    def _prompt(self, name: str, draft: Draft, **more: object) -> str:
        view = part_view(self.window, self.part, draft.claims)
        return prompt(name, **view, draft=draft_view(self.part, draft), **more)

    def _untranslated(self, texts: dict[int, str]) -> list[str]:
        """A critic that looks for falsehoods passes a sentence left in the post's language."""
        language = self.part.outline.language
        return [
            f"Translate sentence {number} into {language_name(language)}."
            for number, text in texts.items()
            if language != self.article.language == detect_language(text, language)
        ]
