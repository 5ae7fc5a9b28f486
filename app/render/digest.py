"""A digest as Markdown: themes, each point once with all its posts, and disagreements side by side."""

from reread.graphs.values import Article, Digest, DigestClaim, Point
from reread.render.citations import Citations
from reread.render.summary import byline, partial_notices
from reread.render.text import escape
from reread.render.wording import how_checked, labels


def render_digest(digest: Digest, citations: bool = True) -> str:
    say = labels(digest.language, "digest")
    cited, articles, models = Citations(digest.language, citations), digest.articles, digest.usage.models

    def attributed(claim: DigestClaim) -> str:
        """The sentence, then every post that makes its point, each with a link to its own passage."""
        article = articles[claim.source]
        sentence = cited.sentence(claim, article, quotation_marks=bool(models))
        posts = [
            say["post"].format(number=one.source + 1) + cited.mark(one, articles[one.source])
            for one in (claim, *claim.also)
        ]
        return f"{sentence.removesuffix(cited.mark(claim, article))} ({', '.join(posts)})"

    def item(point: Point) -> str:
        sides = [attributed(claim) for claim in point.claims]
        return "\n  ".join(
            f"- {line}" for line in ([f"**{say['differ']}:**", *sides] if sides[1:] else sides)
        )

    def entry(article: Article) -> str:
        notices = partial_notices(article.warnings, digest.language)
        return " · ".join(filter(None, [f"**{escape(article.title)}**", byline(article), *notices]))

    blocks = [
        f"# {say['title' if articles[1:] else 'title_one'].format(count=len(articles))}",
        "\n".join(f"{number}. {entry(article)}" for number, article in enumerate(articles, 1)),
    ]
    for theme in digest.themes:
        blocks += [f"## {escape(theme.heading) or say['other']}", "\n".join(map(item, theme.points))]
    if digest.shortfalls:
        blocks += [f"## {say['shortfalls']}", "\n".join(f"- {escape(line)}" for line in digest.shortfalls)]
    closing = say["offline"]
    if models:
        written = say["written"].format(models=say["and"].join(models))
        closing = f"{written} {how_checked(list(digest.claims), digest.language)}"
    if digest.changes:
        closing += f" {say['removed'].format(count=len(digest.changes))}"
    return "\n\n".join(filter(None, [*blocks, "---", f"*{escape(closing)}*", cited.definitions()])) + "\n"
