"""The model as writer of one part. It chooses words and labels; code checks all of them."""

from reread.graphs.runtime import Model, Run
from reread.graphs.summarizer.division import TLDR, Part
from reread.graphs.summarizer.draft import Draft
from reread.graphs.summarizer.showing import Showing
from reread.graphs.summarizer.writers.notation import denies_focus
from reread.graphs.summarizer.writers.replies import Reader, echoes, watching
from reread.graphs.summarizer.writers.views import opening, size, window_of
from reread.graphs.values import Article, CallFailed, Section
from reread.prompts import prompt


class ModelWriter:
    def __init__(self, run: Run, model: Model, article: Article, part: Part) -> None:
        self.model, self.part, self.window = model, part, window_of(run, article)
        self.reader = Reader(article, part.outline.language, run.judge)
        self.showing = Showing(run, self.reader.rules).after(part, self._draft(""))

    def write(self) -> tuple[Draft, str]:
        """The draft, shown sentence by sentence as it comes, and why the model could not write it."""
        try:
            reply, cause = self._ask(), ""
        except CallFailed as failure:
            reply, cause = "", str(failure)
        draft = self._draft(reply, is_whole=True)
        self.showing.show_draft(self.part, draft)
        return draft, cause

    def _ask(self) -> str:
        part, outline = self.part, self.part.outline
        briefs = [brief for brief in part.briefs if brief.number != TLDR or part.writes_tldr]
        # Code meets a ceiling by cutting sentences, so the writer aims below one. Otherwise it gets room for
        # the rows of its tables.
        aims = [round(brief.words * (0.9 if outline.is_strict else 1.15)) for brief in briefs]
        task = prompt(
            "summarizer/write",
            outline=outline,
            part=part,
            sizes=[(brief, size(aim, outline.language)) for brief, aim in zip(briefs, aims, strict=True)],
            total=size(sum(aims), outline.language),
        )
        request = opening(self.window, outline, part.passages(self.window.article)) + task
        self.reader.prepare()
        return self.model.text(
            request,
            limit=6 * part.words + 40 * len(briefs) + 200,
            is_usable=lambda reply: self.reader.is_about_post(reply) and not echoes(reply, request),
            watch=watching(lambda reply: self.showing.show_draft(part, self._draft(reply))),
        )

    def _draft(self, reply: str, *, is_whole: bool = False) -> Draft:
        outline, sections = self.part.outline, self.reader.sections(reply, self.part, is_whole=is_whole)
        if self.part.briefs[0].number == TLDR and outline.tldr:
            sections[0] = Section(heading="", claims=outline.tldr).edited({})
        return Draft(sections=sections, misses_focus=bool(outline.focus) and denies_focus(reply))
