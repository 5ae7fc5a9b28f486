"""The verdict on a sentence from what runs on this machine: the rules, then the entailment model."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from reread.graphs.checking.case import Case, block_ids, open_case
from reread.graphs.checking.corpus import Corpus, Passage, bare
from reread.graphs.checking.operands import with_operands
from reread.graphs.checking.premises import close_premise, wide_premise
from reread.graphs.checking.rules import ACROSS_LANGUAGES, WITHIN_A_LANGUAGE
from reread.graphs.checking.rules.literals import check_addresses, check_code
from reread.graphs.checking.rules.names import check_names
from reread.graphs.checking.rules.numbers import check_numbers
from reread.graphs.checking.rules.wording import check_wording
from reread.graphs.runtime import Judge, report_warning
from reread.graphs.text import count_words, sentence_bounds
from reread.graphs.values import Article, Claim, Finding, Span, closest_span, found, worded

_ENUMERATOR = re.compile(r"(?i)^(?:(?:part|step|section|chapter) )?\d{1,2}(?:[.):]|[부장]|단계)[.:]? ")


class Checker:
    """Checks sentences written in `language` against one post. Threads may share it."""

    fewest_words = 2
    """That the entailment model is asked about. A bare name or number states nothing that could follow."""

    def __init__(self, article: Article, language: str, judge: Judge | None = None) -> None:
        self.article, self.language = article, language
        self._corpus = Corpus(article)
        self._judge = judge if judge and judge.knows(language, article.language) else None
        if judge and not self._judge:
            report_warning("The entailment model was skipped: none is ready for this language.")

    def check(self, text: str, evidence: Sequence[str | Span] = (), *, is_trusted: bool = False) -> Claim:
        """The sentence's verdict. What it cites is corrected, but sentences that are trusted all stay."""
        if own := self._corpus.own_sentence(text, block_ids(evidence)):
            return self._claim(self._copy(text, own), [], found("verbatim"))
        nearest = self._nearest(text, evidence)
        cited = [one.span for one in nearest[:1]] or evidence
        case = with_operands(open_case(self._corpus, text, self.language, cited, is_trusted))
        rules = ACROSS_LANGUAGES if case.is_translation else ACROSS_LANGUAGES + WITHIN_A_LANGUAGE
        findings = [finding for rule in rules for finding in rule(case)]
        if not any(one.is_final for one in findings) and (ruling := self._ruling(case, nearest)):
            doubts = findings if ruling.kind == "entailed" else [*findings, ruling]
            return self._claim(case, doubts, ruling).but(checked_by=["rules", "nli"])
        sums = (found("derived", figure.text, working.text) for figure, working in case.derived.items())
        return self._claim(case, findings or [*check_wording(case)], next(sums, found("agrees")))

    def quote(self, sentence: str, block_id: str) -> Claim:
        """The post's own sentence. Anything else, even a part of one, gets an ordinary check."""
        if block := self._corpus.by_id.get(block_id):
            lines = [line.span() for line in re.finditer(".+", block.text)]
            for start, end in [*sentence_bounds(block.text), *lines]:
                if sentence in (own := block.text[start:end]) and bare(sentence) == bare(own):
                    passage = Passage(sentence, block, 0, start + own.index(sentence))
                    return self._claim(self._copy(sentence, passage), [], found("verbatim")).but(quoted=True)
        return self.check(sentence, [block_id])

    def check_heading(self, text: str, evidence: Sequence[str]) -> Claim:
        """A heading may be worded freely and in Title Case, but may invent no figure, name or address."""
        case = open_case(self._corpus, _ENUMERATOR.sub("", text), self.language, evidence)
        findings = [*check_addresses(case), *check_code(case), *check_numbers(case)]
        final = [one for one in [*findings, *check_names(case, is_heading=True)] if one.is_final]
        return self._claim(replace(case, text=text), final, found("sound_heading"))

    def with_lead_ins(self, blocks: Iterable[str]) -> set[str]:
        """Those blocks, the headings over them and the paragraphs that introduce them."""
        return {id_ for block in blocks for id_ in (block, *(one.id for one in self._corpus.lead_ins[block]))}

    def _nearest(self, text: str, evidence: Sequence[str | Span]) -> list[Passage]:
        """A translation shares no words with its passage, so that is found by meaning unless it is cited."""
        is_pinned = any(isinstance(one, Span) for one in evidence)
        if not self._judge or self.language == self.article.language or is_pinned:
            return []
        cited = [one for block in block_ids(evidence) for one in self._corpus.by_block.get(block, [])]
        passages = cited or self._corpus.passages
        ranked = [passages[at] for at in self._judge.nearest(text, [one.text for one in passages])]
        return sorted(ranked, key=lambda one: one.block.kind == "heading")  # on the topic, but proves little

    def _ruling(self, case: Case, nearest: Sequence[Passage]) -> Finding | None:
        if not self._judge or not case.passages or count_words(case.text) < self.fewest_words:
            return None
        premises = (premise(case, nearest) for premise in (close_premise, wide_premise))
        ruling = self._judge.ruling(case.text, premises, self.language, self.article.language)
        return found(ruling) if ruling else None

    def _copy(self, text: str, own: Passage) -> Case:
        return Case(text, self.language, self._corpus, [own.block.id], [own])

    def _claim(self, case: Case, against: list[Finding], otherwise: Finding) -> Claim:
        final = [finding for finding in against if finding.is_final]
        findings = list(dict.fromkeys(final or against)) or [otherwise]
        spans = [passage.span for passage in case.passages]
        unplaced = [block for block in case.ids if all(span.block != block for span in spans)]
        return Claim(
            text=case.text,
            evidence=case.ids,
            spans=[*spans, *(closest_span(id_, case.corpus.by_id[id_].text, case.text) for id_ in unplaced)],
            verdict="unsupported" if final else "doubtful" if against else "supported",
            checked_by=["rules"],
            findings=findings,
            reason=worded(findings, self.language),
            passage=case.passages[0].text if case.passages else "",
        )


def settle(claim: Claim, supported: bool, objection: str = "", language: str = "en") -> Claim:
    """Apply the model's opinion of this wording, with the reason in `language`.

    It overrules neither the rules' `unsupported` nor the post's own words. The entailment model is
    independent of the writer, so what that one passed or refuted, an opposite opinion only puts in doubt.
    """
    claim = claim.but(checked_by=list(dict.fromkeys([*claim.checked_by, "model"])))
    if claim.verdict == "unsupported" or claim.is_copy:
        return claim
    if not supported:
        is_final = not claim.has("entailed")
        finding = found("objection", objection) if objection else found("rejected")
        return claim.ruled(
            "unsupported" if is_final else "doubtful", finding.but(is_final=is_final), language
        )
    if claim.verdict == "supported" or claim.has("refuted"):
        return claim
    if not claim.evidence:
        return claim.ruled("doubtful", found("unlocated"), language)
    return claim.ruled("supported", found("confirmed"), language)
