"""The verdict on one sentence."""

import re
from collections.abc import Sequence
from functools import cached_property

from reread.graphs.article import Article
from reread.graphs.language import URL, split_sentences
from reread.graphs.run import Judge
from reread.graphs.summary import Claim
from reread.graphs.terms import Index, similarity, terms

UNJUDGED = "It is a translation, and nothing compared its meaning with the post."


class Checker:
    def __init__(self, article: Article, language: str, judge: Judge | None = None) -> None:
        self.article, self.language, self.judge = article, language, judge

    @cached_property
    def _index(self) -> Index:
        return Index(block.text for block in self.article.blocks)

    def check(self, text: str, evidence: Sequence[str] = ()) -> Claim:
        blocks = self.article.by_id
        ids = [i for i in evidence if i in blocks]
        ids = ids or [self.article.blocks[i].id for i in self._index.search(text, 1)]
        sentences = split_sentences(blocks[ids[0]].text) if ids else ()
        passage = max(sentences, key=lambda sentence: similarity(sentence, text), default="")
        claim = Claim(text=text, evidence=ids, verdict="supported", checked_by=["rules"], passage=passage)
        whole = " ".join([self.article.title, *(block.text for block in self.article.blocks)])
        facts = [*re.findall(r"\d+|\]\(", text), *URL.findall(text)]
        if self.language == self.article.language:
            facts += re.findall(r"(?<= )[A-Z][a-z]+", text)
        if absent := [fact for fact in facts if fact.lower() not in whole.lower()]:
            return claim.but(verdict="unsupported", reason=f"The post does not have {absent[0]}.")
        if self.language != self.article.language:
            return claim.but(verdict="doubtful", reason=UNJUDGED)
        words = set(terms(text))
        if len(words & set(terms(whole))) < 0.6 * len(words):
            return claim.but(verdict="doubtful", reason="Much of its wording is not in the post.")
        return claim

    def settle(self, claim: Claim, supported: bool, reason: str = "") -> Claim:
        claim = claim.but(checked_by=list(dict.fromkeys([*claim.checked_by, "model"])))
        if claim.verdict == "unsupported" or claim.quoted:
            return claim
        return claim.but(verdict="supported" if supported else "unsupported", reason=reason)

    def quote(self, sentence: str, block_id: str) -> Claim:
        if sentence not in self.article.by_id[block_id].text:
            return self.check(sentence, [block_id])
        return Claim(
            text=sentence,
            evidence=[block_id],
            verdict="supported",
            checked_by=["rules"],
            passage=sentence,
            quoted=True,
        )

    def check_heading(self, text: str, evidence: Sequence[str]) -> Claim:
        return self.check(text.lower(), evidence).but(text=text)


def is_unjudged(claim: Claim) -> bool:
    return claim.verdict == "doubtful" and claim.reason == UNJUDGED
