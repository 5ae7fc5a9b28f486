"""A digest as Markdown: the overview, where the posts agree and differ, and then each post's own points."""

from collections import defaultdict

from reread.graphs.values import Article, Claim, Digest, DigestClaim, Span
from reread.render.citations import Citations
from reread.render.summary import byline, partial_notices
from reread.render.text import escape, heading
from reread.render.titles import short_names
from reread.render.wording import how_checked, labels

Compared = tuple[str, list[DigestClaim]]
"""What a point is about, and its sentence or the sentence of each side."""


def render_digest(digest: Digest, citations: bool = True) -> str:
    say, page = labels(digest.language, "digest"), _DigestPage(digest, citations)
    blocks = [
        f"# {say['title' if digest.articles[1:] else 'title_one'].format(count=len(digest.articles))}",
        f"*{escape(say['focus'].format(focus=digest.focus))}*" if digest.focus else "",
        page.overview(),
        *page.sections(),
    ]
    if digest.shortfalls:
        blocks += [f"## {say['shortfalls']}", "\n".join(f"- {escape(line)}" for line in digest.shortfalls)]
    blocks += ["---", f"*{escape(digest_closing(digest))}*", page.definitions()]
    return "\n\n".join(filter(None, blocks)) + "\n"


def arranged(digest: Digest) -> tuple[dict[str, list[Compared]], dict[int, list[DigestClaim]]]:
    """The points on which posts are compared, by the label that they stand under, and each post's own."""
    compared: dict[str, list[Compared]] = {"agree": [], "differ": [], "subjects": []}
    own: dict[int, list[DigestClaim]] = defaultdict(list)
    for theme in digest.themes:
        subject = []
        for point in theme.points:
            first = point.claims[0]
            if not point.is_one_posts:
                compared["differ" if point.claims[1:] else "agree"].append((theme.heading, point.claims))
            elif theme.heading in ("", digest.articles[first.source].title):
                own[first.source].append(first)
            else:
                subject.append(first)
        compared["subjects"] += [(theme.heading, subject)] if subject else []
    return compared, own


def digest_closing(digest: Digest) -> str:
    say = labels(digest.language, "digest")
    closing = say["offline"]
    if models := digest.usage.models:
        written = say["written"].format(models=say["and"].join(models))
        closing = f"{written} {how_checked([*digest.overview, *digest.claims], digest.language)}"
    return f"{closing} {say['removed'].format(count=len(digest.changes))}" if digest.changes else closing


class _DigestPage(Citations):
    """Footnotes are numbered as they are used, so each part is rendered in the order it is read."""

    def __init__(self, digest: Digest, citations: bool) -> None:
        super().__init__(digest.language, citations)
        self.digest, self.say = digest, labels(digest.language, "digest")
        self.is_prose = digest.style == "prose"
        self.names = [escape(name) for name in short_names(digest.articles)]
        self._cited_by: dict[str, dict[str, None]] = defaultdict(dict)

    def overview(self) -> str:
        claims, label = self.digest.overview, f"> **{self.say['overview']}:**"
        if any(claim.also for claim in claims):
            return " ".join([label, *map(self._said, claims)])
        joint = " " if self.is_prose else "\n> - "
        return joint.join([label, *map(self._voiced, claims)]) if claims else ""

    def sections(self) -> list[str]:
        articles, (compared, own), blocks = self.digest.articles, arranged(self.digest), []
        for kind, points in compared.items():
            items = [
                self._agreed(about, *c) if kind == "agree" else self._sides(about, c) for about, c in points
            ]
            blocks += [f"## {self.say[kind]}", self._listed(items, "\n\n")] if items else []
        level = 3 if blocks else 2
        if blocks and own:  # only a model can tell that no other post makes a point
            blocks.append(f"## {self.say['adds' if self.digest.usage.models else 'each']}")
        for source, claims in sorted(own.items()):
            items = [*map(self._said, claims)]
            blocks += [
                heading(level, articles[source].title),
                self._byline(articles[source]),
                self._listed(items, " "),
            ]
        if others := [article for source, article in enumerate(articles) if source not in own]:
            entries = (filter(None, [f"**{escape(one.title)}**", self._byline(one)]) for one in others)
            blocks += [
                f"## {self.say['more_posts' if own else 'posts']}",
                self._listed([*map(" · ".join, entries)], "\n\n"),
            ]
        return blocks

    def cite(self, claim: Claim, article: Article, span: Span) -> str:
        mark = super().cite(claim, article, span)
        self._cited_by[mark][self.names[self.digest.articles.index(article)]] = None
        return mark

    def definitions(self) -> str:
        """Each footnote says which post it quotes."""
        notes = super().definitions().splitlines()
        return "\n".join(f"{note} — {', '.join(self._cited_by[note.partition(':')[0]])}" for note in notes)

    def _said(self, claim: DigestClaim) -> str:
        """The sentence, with its links into every post that it rests on."""
        articles = self.digest.articles
        sentence = self.sentence(
            claim, articles[claim.source], quotation_marks=bool(self.digest.usage.models)
        )
        marks = (self.mark(one, articles[one.source]) for one in claim.also)
        return sentence + "".join(mark for mark in marks if not sentence.endswith(mark))

    def _voiced(self, claim: DigestClaim) -> str:
        return f"{self._voices(claim)}: {self._said(claim)}"

    def _voices(self, claim: DigestClaim) -> str:
        return ", ".join(f"*{self.names[one.source]}*" for one in claim.each)

    def _agreed(self, about: str, claim: DigestClaim) -> str:
        """The posts are named only when some of them do not say it."""
        voices = f" ({self._voices(claim)})" if len(claim.each) < len(self.names) else ""
        return f"{f'**{escape(about)}:** ' if about else ''}{self._said(claim)}{voices}"

    def _sides(self, about: str, claims: list[DigestClaim]) -> str:
        label = [f"**{escape(about)}{':' * self.is_prose}**"] if about else []
        return (" " if self.is_prose else "\n  - ").join([*label, *map(self._voiced, claims)])

    def _listed(self, items: list[str], joint_in_prose: str) -> str:
        return joint_in_prose.join(items) if self.is_prose else "\n".join(f"- {item}" for item in items)

    def _byline(self, article: Article) -> str:
        notices = partial_notices(article.warnings, self.digest.language)
        return " · ".join(filter(None, [byline(article), *notices]))
