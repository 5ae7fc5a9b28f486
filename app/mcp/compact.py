"""From reread's own values, which hold whole articles, to the tools' results."""

from reread.graphs.values import Answer, Article, Claim, Report, SettingError, Source, Span, Summary
from reread.library.entries import Hit, SavedPost
from reread.mcp.results import (
    CheckedAnswer,
    CheckedSection,
    CheckedSentence,
    CheckedSummary,
    CheckedText,
    CitedPassage,
    LibraryMatch,
    PostFacts,
    PostPage,
)
from reread.render.answer import answer_closing, as_article
from reread.render.citations import linked_spans
from reread.render.fragments import passage_url
from reread.render.wording import closing_line, focus_line, how_checked, labels, mark_of

_PAGE_BYTES = 24_000
"""Bytes go with tokens more closely than characters do, whatever the language."""
_PASSAGE_CHARACTERS = 1000


def post_page(article: Article, page: int) -> PostPage:
    pages = paged(article.markdown)
    if page > len(pages):
        raise SettingError(f"There is no page {page}. The last is page {len(pages)}.")
    return PostPage(
        post=_facts(article), warnings=article.warnings, page=page, pages=len(pages), markdown=pages[page - 1]
    )


def paged(text: str) -> list[str]:
    """Pages that add up to `text`, and end with a block, a line or a word where they can."""
    pages, start = [], 0
    while start < len(text):
        page = text[start : start + _PAGE_BYTES].encode()[:_PAGE_BYTES].decode(errors="ignore")
        if start + len(page) < len(text):
            ends = (page.rfind(gap) + len(gap) for gap in ("\n\n", "\n", " "))
            page = page[: next((end for end in ends if end > len(page) / 2), None)]
        pages.append(page)
        start += len(page)
    return pages


def checked_summary(summary: Summary, saved: int | None) -> CheckedSummary:
    parts = [(labels(summary.language)["tldr"], summary.tldr)]
    parts += [(section.heading, section.claims) for section in summary.sections]
    return CheckedSummary(
        post=_facts(summary.article, saved),
        shortfalls=summary.shortfalls,
        warnings=summary.warnings,
        note=f"{focus_line(summary) if summary.focus else ''} {closing_line(summary)}".strip(),
        sections=[
            CheckedSection(heading=heading, sentences=_sentences(claims, summary.article))
            for heading, claims in parts
            if claims
        ],
    )


def checked_text(report: Report) -> CheckedText:
    return CheckedText(
        post=_facts(report.article),
        shortfalls=report.shortfalls,
        warnings=report.warnings,
        note=how_checked(report.claims, report.language),
        sentences=_sentences(report.claims, report.article),
    )


def checked_answer(answer: Answer, article: Article | None) -> CheckedAnswer:
    sources = {source.id: source for source in answer.sources}

    def passages(claim: Claim) -> list[CitedPassage]:
        return [_from_source(sources[span.block], span, article) for span in claim.spans]

    return CheckedAnswer(
        post=_facts(article) if article else None,
        shortfalls=answer.shortfalls,
        warnings=answer.warnings,
        note="" if answer.basis == "none" else answer_closing(answer),
        basis=answer.basis,
        sentences=[_sentence(claim, passages(claim)) for claim in answer.claims],
    )


def library_match(post: SavedPost) -> LibraryMatch:
    passage = post.excerpt().passage if isinstance(post, Hit) else ""
    return LibraryMatch(
        saved=post.number, title=post.title, url=post.url, saved_on=str(post.saved), passage=passage
    )


def _facts(article: Article, saved: int | None = None) -> PostFacts:
    return PostFacts(
        title=article.title, url=article.url, author=article.author, date=article.date, saved=saved
    )


def _sentences(claims: list[Claim], article: Article) -> list[CheckedSentence]:
    return [
        _sentence(claim, [_passage(article, span) for span in linked_spans(claim, article)])
        for claim in claims
    ]


def _sentence(claim: Claim, passages: list[CitedPassage]) -> CheckedSentence:
    return CheckedSentence.model_validate(
        {"text": claim.text, "verdict": mark_of(claim), "reason": claim.reason, "passages": passages}
    )


def _passage(article: Article, span: Span) -> CitedPassage:
    text = article.text_of(span)
    return CitedPassage(
        text=text[:_PASSAGE_CHARACTERS] + "…" * (len(text) > _PASSAGE_CHARACTERS),
        link=passage_url(article, span),
        page=article.by_id[span.block].page,
    )


def _from_source(source: Source, span: Span, asked_about: Article | None) -> CitedPassage:
    if asked_about and source.id in asked_about.by_id:
        return _passage(asked_about, span)
    passage = _passage(as_article(source), span)
    passage.post = PostFacts(title=source.title, saved=int(source.post.removeprefix("lib") or 0) or None)
    return passage
