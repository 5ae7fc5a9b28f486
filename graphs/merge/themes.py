"""The winning grouping in words: its overview, then agreements, differences, and each post's own points."""

from collections import Counter, defaultdict
from itertools import islice

from reread.graphs.merge.groupings import Grouping
from reread.graphs.merge.overview import placed
from reread.graphs.merge.sentences import Sentences, Side
from reread.graphs.values import Article, Claim, Digest, DigestClaim, Point, Theme


def worded_out(grouping: Grouping, sentences: Sentences) -> tuple[list[DigestClaim], list[Theme]]:
    """The overview and the themes."""
    named: list[tuple[str, Point]] = []
    for point in sorted(grouping.points, key=lambda point: min(point.cited)):
        claims = [_claim(side, sentences) for side in point.sides]
        together = [claims] if point.is_disputed else [[claim] for claim in claims]
        named += [(point.about, Point(claims=own)) for own in together]
    return [_unchecked(side, sentences) for side in grouping.overview], _themes(named, sentences.articles)


def settled(digest: Digest, verdicts: list[Claim]) -> list[Theme]:
    """With `verdicts` for every sentence. One that is unsupported gives way to one that agreed with it."""
    left = iter(verdicts)

    def sound(claim: DigestClaim) -> list[DigestClaim]:
        kept = [one for one in islice(left, len(claim.each)) if one.verdict != "unsupported"]
        return [DigestClaim.model_validate(dict(shown, also=kept[1:])) for shown in kept[:1]]

    named = [
        (theme.heading, Point(claims=claims))
        for theme in digest.themes
        for point in theme.points
        if (claims := [one for claim in point.claims for one in sound(claim)])
    ]
    return _themes(named, digest.articles)


def _themes(named: list[tuple[str, Point]], articles: list[Article]) -> list[Theme]:
    """In reading order. What only one post is left saying goes under that post's title."""
    voices = Counter(heading for heading, point in named if point.is_one_posts)
    titles = {article.title for article in articles}
    themes: dict[tuple[int, int, str], list[Point]] = defaultdict(list)
    for heading, point in named:
        source = point.claims[0].source
        if not point.is_one_posts:
            themes[len(point.claims) > 1, 0, heading].append(point)
        elif heading and heading not in titles and voices[heading] > 1:
            themes[2, 0, heading].append(point)
        else:
            themes[3, source, articles[source].title].append(point)
    return [Theme(heading=key[2], points=themes[key]) for key in sorted(themes, key=lambda key: key[:2])]


def _claim(side: Side, sentences: Sentences) -> DigestClaim:
    """The shown sentence, and one from each other post that agrees."""
    shown, *folded = sentences.claims(side)
    echoes = [] if side.text else sentences.echoes(sentences[side.lead])
    agreeing = {claim.source: claim for claim in [*echoes, *folded]}
    return DigestClaim(**dict(shown), also=[claim for _, claim in sorted(agreeing.items())])


def _unchecked(side: Side, sentences: Sentences) -> DigestClaim:
    """A sentence of the overview, with the passages of the sentences that it was written from."""
    claim = Claim(text=side.text, evidence=[], verdict="doubtful", checked_by=[], findings=[])
    first, *others = [
        placed(claim, post, sentences.spans(side, post), sentences.articles[post])
        for post in sorted(sentences.posts(side.sentences))
    ]
    return DigestClaim(**dict(first), also=others)
