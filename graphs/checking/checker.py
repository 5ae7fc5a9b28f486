"""The verdict on a sentence: from the rules, then the entailment model, then the critic."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from reread.graphs.checking.case import Case, block_ids, open_case
from reread.graphs.checking.corpus import Corpus, Passage, bare
from reread.graphs.checking.rules import ACROSS_LANGUAGES, WITHIN_A_LANGUAGE
from reread.graphs.checking.rules.literals import check_addresses, check_code
from reread.graphs.checking.rules.names import check_names
from reread.graphs.checking.rules.numbers import check_numbers
from reread.graphs.checking.rules.wording import loose_wording, stitched_wording
from reread.graphs.runtime import Entailment, Judge
from reread.graphs.text import sentence_bounds
from reread.graphs.values import Article, Claim, Finding, FindingKind, Span, closest_span, found

_ENUMERATOR = re.compile(r"(?i)^(?:(?:part|step|section|chapter) )?\d{1,2}(?:[.):]|[부장]|단계)[.:]? ")


class Checker:
    """Checks sentences written in `language` against one post or corpus. Threads may share it."""

    def __init__(self, against: Article | Corpus, language: str, judge: Judge | None = None) -> None:
        self._corpus = against if isinstance(against, Corpus) else Corpus.of_post(against)
        self._language = language
        self._judge = judge if judge and judge.knows(language, self._corpus.language) else None

    def check(self, text: str, evidence: Sequence[str | Span] = ()) -> Claim:
        return self.check_all([(text, evidence)])[0]

    def check_all(self, sentences: Iterable[tuple[str, Sequence[str | Span]]]) -> list[Claim]:
        """Each sentence's verdict, with what it cites corrected. The judge gets them in one batch."""
        tried = [self._try(text, evidence) for text, evidence in sentences]
        rulings: dict[int, Entailment] = {}
        if self._judge:
            pending = {
                at: (_premise(case), case.text)
                for at, (case, findings) in enumerate(tried)
                if case.passages and not any(one.is_final or one.kind == "verbatim" for one in findings)
            }
            if pending:
                rulings = dict(zip(pending, self._judge.entails([*pending.values()]), strict=True))
        return [_decided(case, findings, rulings.get(at)) for at, (case, findings) in enumerate(tried)]

    def quote(self, sentence: str, block_id: str) -> Claim:
        """The post's own sentence. Anything else, even a part of one, gets an ordinary check."""
        if block := self._corpus.by_id.get(block_id):
            lines = [line.span() for line in re.finditer(".+", block.text)]
            for start, end in [*sentence_bounds(block.text), *lines]:
                if sentence in (own := block.text[start:end]) and bare(sentence) == bare(own):
                    passage = Passage(sentence, block, 0, start + own.index(sentence))
                    return _claim(self._copy(sentence, passage), [], "verbatim").but(quoted=True)
        return self.check(sentence, [block_id])

    def check_heading(self, text: str, evidence: Sequence[str]) -> Claim:
        """A heading may be worded freely and in Title Case, but may invent no figure, name or address."""
        case = open_case(self._corpus, _ENUMERATOR.sub("", text), self._language, evidence)
        findings = [*check_addresses(case), *check_code(case), *check_numbers(case)]
        final = [one for one in [*findings, *check_names(case, is_heading=True)] if one.is_final]
        return _claim(replace(case, text=text), final, "sound_heading")

    def _try(self, text: str, evidence: Sequence[str | Span]) -> tuple[Case, list[Finding]]:
        if own := self._corpus.own_sentence(text, block_ids(evidence)):
            return self._copy(text, own), [found("verbatim")]
        case = open_case(self._corpus, text, self._language, evidence)
        rules = ACROSS_LANGUAGES if case.is_translation else ACROSS_LANGUAGES + WITHIN_A_LANGUAGE
        return case, [finding for rule in rules for finding in rule(case)]

    def _copy(self, text: str, own: Passage) -> Case:
        return Case(text, self._language, self._corpus, [own.block.id], [own])


def is_open(claim: Claim) -> bool:
    """Whether a model's opinion could change the verdict."""
    return not (claim.verdict == "unsupported" or claim.quoted or claim.has("verbatim"))


def settle(claim: Claim, supported: bool, objection: str = "") -> Claim:
    """Apply the model's opinion of this wording.

    It clears or condemns what the rules left open, but overrules neither their `unsupported` nor the
    post's own words. Where it disagrees with the entailment model, which is independent of the writer,
    the sentence is doubtful.
    """
    claim = claim.but(checked_by=list(dict.fromkeys([*claim.checked_by, "model"])))
    if not is_open(claim):
        return claim
    if not supported:
        is_final = "nli" not in claim.checked_by or claim.has("not_entailed")
        finding = found("objection", objection) if objection else found("rejected")
        return claim.ruled("unsupported" if is_final else "doubtful", finding.but(is_final=is_final))
    if claim.verdict == "supported" or claim.has("not_entailed"):
        return claim
    if not claim.evidence:
        return claim.ruled("doubtful", found("unlocated"))
    return claim.ruled("supported", found("confirmed"))


def _premise(case: Case) -> str:
    """What the entailment model reads: the passages, in the post's order."""
    return " ".join(passage.text for passage in sorted(case.passages, key=lambda passage: passage.position))


def _decided(case: Case, findings: list[Finding], ruling: Entailment | None) -> Claim:
    """The judge's ruling, where there is one, takes the place of the rules' doubts about wording."""
    if any(finding.kind == "verbatim" for finding in findings):
        return _claim(case, [], "verbatim")
    if ruling:
        doubt = found("not_entailed") if ruling == "no" else None
        if ruling == "likely":  # a judge is quick to believe a sentence stitched from the post's words
            doubt = stitched_wording(case)
        return _claim(case, [*filter(None, [doubt]), *findings], "entailed").but(checked_by=["rules", "nli"])
    if case.is_translation:
        return _claim(case, findings or [found("unjudged")], "agrees")
    return _claim(case, [*findings, *filter(None, [loose_wording(case), stitched_wording(case)])], "agrees")


def _claim(case: Case, against: list[Finding], otherwise: FindingKind) -> Claim:
    final = [finding for finding in against if finding.is_final]
    spans = [passage.span for passage in case.passages]
    unplaced = [block for block in case.ids if all(span.block != block for span in spans)]
    return Claim(
        text=case.text,
        evidence=case.ids,
        spans=[*spans, *(closest_span(id_, case.corpus.by_id[id_].text, case.text) for id_ in unplaced)],
        verdict="unsupported" if final else "doubtful" if against else "supported",
        checked_by=["rules"],
        findings=list(dict.fromkeys(final or against)) or [found(otherwise)],
        passage=case.passages[0].text if case.passages else "",
    )
