"""The verdict on one sentence: from the rules, then the entailment model, then the critic."""

import re
from collections.abc import Sequence

from reread.graphs.checking.case import Case, Finding, open_case
from reread.graphs.checking.corpus import Corpus, bare
from reread.graphs.checking.rules import ACROSS_LANGUAGES, WITHIN_A_LANGUAGE
from reread.graphs.checking.rules.literals import check_addresses, check_code
from reread.graphs.checking.rules.names import check_names
from reread.graphs.checking.rules.numbers import check_numbers
from reread.graphs.checking.rules.wording import loose_wording, stitched_wording
from reread.graphs.runtime import Judge
from reread.graphs.text import split_sentences
from reread.graphs.values import Article, Claim, Verdict

ENTAILED = 0.35
"""The least probability of entailment that passes. The model gives many good paraphrases under a half."""
SURELY_ENTAILED = 0.97
"""The least that clears a sentence stitched from the post's words, which the model is quick to believe."""

_VERBATIM = "The post has this very sentence."
_RULES_PASSED = "Its figures, names and wording agree with the passage."
_ENTAILMENT_PASSED = "It passes the rules, and the entailment model finds that it follows from the passage."
_MODEL_PASSED = "The model finds that the passage supports it."
_MODEL_FAILED = "The model finds that the post does not say this."
_NOT_ENTAILED = "The entailment model does not find that it follows from the passage."
_UNJUDGED = "It is a translation, and nothing compared its meaning with the post's."
_ENUMERATOR = re.compile(r"(?i)^(?:(?:part|step|section|chapter) )?\d{1,2}(?:[.):]|[부장]|단계)[.:]? ")


class Checker:
    """Checks sentences written in `language` against one post. Threads may share it."""

    def __init__(self, article: Article, language: str, judge: Judge | None = None) -> None:
        self._corpus = Corpus(article)
        self._language = language
        self._judge = judge if judge and judge.knows(language) and judge.knows(article.language) else None

    @property
    def uses_judge(self) -> bool:
        return self._judge is not None

    def check(self, text: str, evidence: Sequence[str] = ()) -> Claim:
        """The verdict of the rules and the judge, with `evidence` corrected."""
        if own := self._corpus.own_sentence(text, evidence):
            return _claim(Case(text, self._language, self._corpus, [own.block.id], [own]), [], _VERBATIM)
        case = open_case(self._corpus, text, self._language, evidence)
        rules = ACROSS_LANGUAGES if case.is_translation else ACROSS_LANGUAGES + WITHIN_A_LANGUAGE
        faults = [fault for rule in rules for fault in rule(case)]
        if self._judge and case.passages and not any(fault.is_final for fault in faults):
            faults = [*_entailment(case, self._judge), *faults]
            return _claim(case, faults, _ENTAILMENT_PASSED).but(checked_by=["rules", "nli"])
        if case.is_translation:
            return _claim(case, faults or [Finding(_UNJUDGED)])
        return _claim(case, [*faults, *filter(None, [loose_wording(case), stitched_wording(case)])])

    def settle(self, claim: Claim, supported: bool, reason: str = "") -> Claim:
        """Apply the model's opinion of this wording.

        It clears or condemns what the rules left open, but overrules neither their `unsupported` nor the
        post's own words. Where it disagrees with the entailment model, which is independent of the writer,
        the sentence is doubtful.
        """
        claim = claim.but(checked_by=list(dict.fromkeys([*claim.checked_by, "model"])))
        if not is_open(claim):
            return claim
        if not supported:
            is_disputed = "nli" in claim.checked_by and _NOT_ENTAILED not in claim.reason
            return claim.but(
                verdict="doubtful" if is_disputed else "unsupported", reason=reason or _MODEL_FAILED
            )
        if claim.verdict == "supported" or _NOT_ENTAILED in claim.reason:
            return claim
        if not claim.evidence:
            return claim.but(reason="The model accepts it, but no passage of the post was found for it.")
        return claim.but(verdict="supported", reason=_MODEL_PASSED)

    def quote(self, sentence: str, block_id: str) -> Claim:
        """The post's own sentence. Anything else, even a part of one, gets an ordinary check."""
        block = self._corpus.article.by_id.get(block_id)
        own = [*split_sentences(block.text), *block.text.splitlines()] if block else []
        if not any(sentence in text and bare(sentence) == bare(text) for text in own):
            return self.check(sentence, [block_id])
        return Claim(
            text=sentence,
            evidence=[block_id],
            verdict="supported",
            checked_by=["rules"],
            reason=_VERBATIM,
            passage=sentence,
            quoted=True,
        )

    def check_heading(self, text: str, evidence: Sequence[str]) -> Claim:
        """A heading may be worded freely and in Title Case, but may invent no figure, name or address."""
        case = open_case(self._corpus, _ENUMERATOR.sub("", text), self._language, evidence)
        faults = [*check_addresses(case), *check_code(case), *check_numbers(case)]
        final = [fault for fault in [*faults, *check_names(case, is_heading=True)] if fault.is_final]
        return _claim(case, final, "Its figures and names are the post's.").but(text=text)


def is_open(claim: Claim) -> bool:
    """Whether a model's opinion could change the verdict."""
    return not (claim.verdict == "unsupported" or claim.quoted or claim.reason == _VERBATIM)


def is_unjudged(claim: Claim) -> bool:
    """Whether it is in doubt only because it is a translation whose meaning nothing judged."""
    return claim.verdict == "doubtful" and claim.reason == _UNJUDGED


def _premise(case: Case) -> str:
    """What the entailment model reads: the passages, in the post's order."""
    return " ".join(passage.text for passage in sorted(case.passages, key=lambda passage: passage.position))


def _entailment(case: Case, judge: Judge) -> list[Finding]:
    """The judge's finding, which takes the place of the rules' doubts about wording."""
    (probability,) = judge.entailment([(_premise(case), case.text)])
    if probability < ENTAILED:
        return [Finding(_NOT_ENTAILED)]
    stitched = stitched_wording(case) if probability < SURELY_ENTAILED else None
    return [stitched] if stitched else []


def _claim(case: Case, faults: list[Finding], otherwise: str = _RULES_PASSED) -> Claim:
    final = [fault for fault in faults if fault.is_final]
    verdict: Verdict = "unsupported" if final else "doubtful" if faults else "supported"
    reasons = list(dict.fromkeys(fault.reason for fault in final or faults))
    return Claim(
        text=case.text,
        evidence=case.ids,
        verdict=verdict,
        checked_by=["rules"],
        reason=" ".join(reasons[:3]) or otherwise,
        passage=case.passages[0].text if case.passages else "",
    )
