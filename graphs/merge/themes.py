"""The winning grouping in words, with a theme for every point."""

from collections import defaultdict
from itertools import islice

from reread.graphs.merge.groupings import Grouping, Side, Sides, cited
from reread.graphs.merge.sentences import Sentences
from reread.graphs.values import Change, Claim, Digest, DigestClaim, Point, Theme


def themes_of(grouping: Grouping, sentences: Sentences) -> list[Theme]:
    """The model's themes; then the subjects that posts share; then what is left, post by post."""
    themes: dict[str, list[Sides]] = defaultdict(list)
    for topic in grouping.topics:
        themes[topic.heading] += topic.points
    loose = {point[0][0]: point for point in sorted(themes.pop("", []))}
    texts = {lead: f"{sentences[lead].heading}\n{sentences[lead].claim.text}" for lead in loose}
    posts = {lead: set(map(sentences.source, cited(point))) for lead, point in loose.items()}
    for heading, leads in sentences.subjects.group(texts, posts).items():
        themes[heading] += [loose.pop(lead) for lead in leads]

    own = defaultdict(list)
    for lead, point in loose.items():
        own[sentences.source(lead) if len(posts[lead]) == 1 else None].append(point)
    others = own.pop(None, [])
    for source, points in own.items():
        if source is not None and len(points) > 1:
            themes[sentences.articles[source].title] += points
        else:
            others += points
    return [
        Theme(heading=heading, points=[Point(claims=[_claim(side, sentences) for side in p]) for p in points])
        for heading, points in [*themes.items(), ("", others)]
        if points
    ]


def settled(digest: Digest, verdicts: list[Claim]) -> Digest:
    """With `verdicts` for every sentence. One that is unsupported gives way to one that agreed with it."""
    left, themes = iter(verdicts), []

    def sound(claim: DigestClaim) -> list[dict[str, object]]:
        kept = [one for one in islice(left, 1 + len(claim.also)) if one.verdict != "unsupported"]
        return [dict(shown, also=kept[1:]) for shown in kept[:1]]

    for theme in digest.themes:
        points = ([one for claim in point.claims for one in sound(claim)] for point in theme.points)
        if kept := [{"claims": claims} for claims in points if claims]:
            themes.append(theme.but(points=kept))
    gone = [one for one in verdicts if one.verdict == "unsupported"]
    changes = [Change(before=one.text, reason=one.reason, by="check") for one in gone]
    return digest.but(themes=themes, changes=changes)


def _claim(side: Side, sentences: Sentences) -> DigestClaim:
    """The shown sentence, and one from each other post that agrees."""
    shown, *folded = (sentences[n] for n in side)
    agreeing = {claim.source: claim for claim in [*sentences.echoes(shown), *(one.claim for one in folded)]}
    also = [claim for source, claim in sorted(agreeing.items()) if source != shown.claim.source]
    return DigestClaim(**dict(shown.claim), also=also)
