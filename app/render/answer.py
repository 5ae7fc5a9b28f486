"""An answer as Markdown: its sentences with their citations, its sources, and how far to trust it."""

from itertools import groupby

from reread.graphs.values import Answer, Claim
from reread.render.citations import Citations
from reread.render.text import escape, link

_ENGLISH = {
    "none": "",  # the shortfall says it
    "passages": "These are the post's passages that match the question best, picked without a model. "
    "For an answer, set GOOGLE_API_KEY or choose a --model.",
    "memory": "This answer is from the model's memory, not from a source.",
    "recalled": "This answer is from the model's memory. It was then checked against the post; "
    "a check can miss things.",
    "sources": "Each sentence was checked against what the agent read; a check can miss things.",
    "votes": "{count} of {total} samples gave it.",
    "unjudged": "Its language is not that of the sources, so nothing judged its meaning.",
    "doubtful": "doubtful",
    "unsupported": "not supported by the sources",
    "list": "Sources:",
}
_KOREAN = {
    "none": "답을 찾지 못했습니다.",
    "passages": "모델 없이 질문과 가장 가까운 원문 구절을 골랐습니다. "
    "답변을 받으려면 GOOGLE_API_KEY를 설정하거나 --model을 지정합니다.",
    "memory": "이 답은 자료가 아니라 모델의 기억에서 나왔습니다.",
    "recalled": "모델이 기억으로 답했습니다. 문장마다 원문과 대조했으나 놓친 오류가 있을 수 있습니다.",
    "sources": "문장마다 읽은 자료와 대조했으나 놓친 오류가 있을 수 있습니다.",
    "votes": "표본 {total}개 중 {count}개가 이렇게 답했습니다.",
    "unjudged": "자료와 언어가 달라 의미까지 확인하지는 못했습니다.",
    "doubtful": "확인 필요",
    "unsupported": "자료에 근거 없음",
    "list": "출처:",
}


def render_answer(answer: Answer, citations: bool = True) -> str:
    say = _KOREAN if answer.language == "ko" else _ENGLISH
    if answer.basis == "none":
        return "\n\n".join(map(escape, filter(None, [say["none"], *answer.shortfalls]))) + "\n"
    cited = Citations(answer.language, citations)
    sources = {source.id: source for source in answer.sources}

    def mark(claim: Claim) -> str:
        best = {span.block: span for span in reversed(claim.spans)}
        places = [(sources[id_], best[id_]) for id_ in _cited(claim)]
        return "".join(
            cited.cite(claim, one.text[at.start : at.end], one.url, one.page) for one, at in places
        )

    def sentence(claim: Claim) -> str:
        # The closing line speaks for the sentences that nothing could judge.
        is_plain = claim.verdict == "supported" or claim.is_unjudged or not sources
        return escape(claim.text) + ("" if is_plain else f" *({say[claim.verdict]})*") + mark(claim)

    def passage(claims: list[Claim]) -> str:
        has_lines = "\n" in sources[claims[0].evidence[0]].text  # a list, a table or a listing
        return "> " + ("  \n> " if has_lines else " ").join(escape(c.text) for c in claims) + mark(claims[0])

    if answer.basis == "passages":
        blocks = [passage(list(claims)) for _, claims in groupby(answer.claims, lambda claim: claim.evidence)]
    else:
        blocks = ["\n".join(map(sentence, answer.claims))]
    used = [sources[id_] for claim in answer.claims for id_ in _cited(claim)]
    if entries := dict.fromkeys(f"- {link(source.title or source.url, source.url)}" for source in used):
        blocks += [say["list"], "\n".join(entries)]
    blocks += [f"*{_closing_line(answer, say)}*", cited.definitions()]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _closing_line(answer: Answer, say: dict[str, str]) -> str:
    is_checked = answer.basis == "memory" and any(claim.evidence for claim in answer.claims)
    lines = [say["recalled" if is_checked else answer.basis]]
    if answer.basis == "memory" and answer.votes:
        lines.append(say["votes"].format(count=max(answer.votes.values()), total=sum(answer.votes.values())))
    if any(claim.is_unjudged for claim in answer.claims):
        lines.append(say["unjudged"])
    return " ".join(lines)


def _cited(claim: Claim) -> list[str]:
    """A link beside an unsupported sentence would look like support."""
    return [] if claim.verdict == "unsupported" else claim.evidence
