"""An answer as Markdown: its sentences with their citations, its sources, and how far to trust it."""

import re
from itertools import groupby
from string import digits
from textwrap import dedent

from reread.graphs.text import fence_for, printable
from reread.graphs.values import Answer, Article, Block, Claim, Source
from reread.render.citations import Citations
from reread.render.summary import partial_notices
from reread.render.text import escape, link
from reread.render.titles import short_names
from reread.render.wording import labels, unjudged_line

_NOT_FOUND = "Not found. "


def render_answer(answer: Answer, citations: bool = True) -> str:
    say = labels(answer.language, "answer")
    notices = partial_notices(answer.warnings, answer.language)
    if answer.basis == "none":
        return "\n\n".join([*map(escape, why_not_found(answer)), *notices]) + "\n"
    cited = Citations(answer.language, citations)
    sources = {source.id: source for source in answer.sources}
    names = _names(answer.sources, say)

    def mark(claim: Claim) -> str:
        best = {span.block: span for span in reversed(claim.spans)}
        by_post: dict[str, dict[str, None]] = {}
        for source in (sources[id_] for id_ in _cited(claim)):
            by_post.setdefault(source.post, {})[cited.cite(claim, as_article(source), best[source.id])] = None
        unnamed = "".join(by_post.pop("", ()))
        named = ", ".join(names[post] + "".join(marks) for post, marks in by_post.items())
        return f"{unnamed} ({named})" if named else unnamed

    def sentence(claim: Claim) -> str:
        # The closing line speaks for the sentences that nothing could judge.
        is_plain = claim.verdict == "supported" or claim.is_unjudged or not sources
        return escape(claim.text) + ("" if is_plain else f" *({say[claim.verdict]})*") + mark(claim)

    def passage(claims: list[Claim]) -> str:
        source = sources[claims[0].evidence[0]]
        if not source.is_block:  # a post's author, date or title, which no link could point at
            return f"> {escape(source.text)}"
        if source.is_code:
            return f"{_fenced(claims[0].text)}\n{mark(claims[0]).strip()}".strip()
        has_lines = "\n" in source.text  # a list or a table
        return "> " + ("  \n> " if has_lines else " ").join(escape(c.text) for c in claims) + mark(claims[0])

    if answer.basis == "passages":
        blocks = [passage(list(claims)) for _, claims in groupby(answer.claims, lambda claim: claim.evidence)]
    else:
        blocks = ["\n".join(map(sentence, answer.claims))]
    blocks += notices
    used = [sources[id_] for claim in answer.claims for id_ in _cited(claim)]
    used.sort(key=lambda source: (len(source.post), source.post))
    if entries := dict.fromkeys(_entry(source, answer) for source in used):
        blocks += [say["list"], "\n".join(entries)]
    blocks += [f"*{answer_closing(answer)}*", cited.definitions()]
    return "\n\n".join(filter(None, blocks)) + "\n"


def why_not_found(answer: Answer) -> list[str]:
    return [_translated(shortfall, answer.language) for shortfall in answer.shortfalls]


def _translated(shortfall: str, language: str) -> str:
    """Shortfalls are in English. A reason that the labels do not know, such as a provider's, stays so."""
    if not shortfall.startswith(_NOT_FOUND):
        return shortfall
    reason, say = shortfall.removeprefix(_NOT_FOUND), labels(language, "not_found")
    for key, english in labels("en", "not_found").items():
        if found := re.fullmatch(re.escape(english).replace(r"\{\}", "(.*)"), reason):
            return f"{say['opening']} {say[key].format(*found.groups())}"
    return f"{say['opening']} {reason}"


def _fenced(code: str) -> str:
    fence = fence_for(code)
    return f"{fence}\n{dedent(printable(code))}\n{fence}"


def _names(sources: list[Source], say: dict[str, str]) -> dict[str, str]:
    """Of several posts, by their keys."""
    posts = {source.post: source for source in sources if source.post}
    names = short_names([*posts.values()], [_number(post, say) for post in posts])
    return {post: f"*{escape(name)}*" for post, name in zip(posts, names, strict=True)}


def _number(post: str, say: dict[str, str]) -> str:
    """`p2` as "post 2"."""
    kind = post.rstrip(digits)
    return say[kind].format(number=post.removeprefix(kind))


def _entry(source: Source, answer: Answer) -> str:
    title = link(source.title or source.url, source.url)
    if not source.post:
        return f"- {title}"
    own = [warning.removeprefix(f"{source.title}: ") for warning in answer.warnings]
    name = _number(source.post, labels(answer.language, "answer")).capitalize()
    return " · ".join([f"- {name}: {title}", *partial_notices(own, answer.language)])


def as_article(source: Source) -> Article:
    """All that an answer knows of the page."""
    block = Block(id=source.id, kind="paragraph", text=source.text, markdown="", page=source.page)
    return Article(title=source.title, url=source.url, blocks=[block])


def answer_closing(answer: Answer) -> str:
    say = labels(answer.language, "answer")
    if answer.basis == "passages" and not any(source.is_block for source in answer.sources):
        return say["details"]
    is_checked = answer.basis == "memory" and any(claim.evidence for claim in answer.claims)
    is_of_several = answer.basis == "passages" and any(source.post for source in answer.sources)
    lines = [say["recalled" if is_checked else "passages_of_several" if is_of_several else answer.basis]]
    if answer.basis == "memory" and answer.votes:
        lines.append(say["votes"].format(count=max(answer.votes.values()), total=sum(answer.votes.values())))
    return " ".join([*lines, unjudged_line(answer.claims, answer.language)]).strip()


def _cited(claim: Claim) -> list[str]:
    """A link beside an unsupported sentence would look like support."""
    return [] if claim.verdict == "unsupported" else claim.evidence
