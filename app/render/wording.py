"""The words that code adds to a summary, in English and Korean. Other languages get the English ones."""

from reread.graphs.values import Claim, Summary

_ENGLISH = {
    "tldr": "TL;DR",
    "background": "Background from the web (not from the post, not checked)",
    "doubtful": "doubtful",
    "page": "p. {page}",
    "quotes": "The model's text for this part could not be used, so these are quotes from the post.",
    "gap": "This part is missing: the model's text for it could not be used.",
    "offline": "These are the post's own sentences, picked without a model; "
    "for a written summary, set GOOGLE_API_KEY or choose a --model.",
    "unwritten": "The model wrote nothing, so these are the post's own sentences.",
    "only_quotes": "These are the post's own sentences: nothing that the model wrote could be used.",
    "written": "Written by {models}.",
    "checked": "Each sentence was checked against the post by {layers}; a check can miss things.",
    "rules": "rules",
    "nli": "an entailment model",
    "model": "the model",
    "some": "{layer} ({count} of {total})",
    "and": " and ",
    "unjudged": "Nothing judged the meaning of {count} of these {total} translated sentences.",
    "removed": "Unsupported sentences removed: {count}.",
    "replaced": "Unsupported sentences replaced by the post's own: {count}.",
    "left_out": "Left out: {parts}.",
    "more": "{parts} and {count} more",
    "covered": "No main section is left out.",
}
_KOREAN = {
    "tldr": "요약",
    "background": "웹에서 찾은 배경 자료 (원문에 없으며 검증하지 않았습니다)",
    "doubtful": "확인 필요",
    "page": "{page}쪽",
    "quotes": "이 부분은 모델의 글을 쓸 수 없어 원문을 인용했습니다.",
    "gap": "이 부분은 모델의 글을 쓸 수 없어 비워 두었습니다.",
    "offline": "모델 없이 원문의 문장을 골라 그대로 옮겼습니다. "
    "새로 쓴 요약을 보려면 GOOGLE_API_KEY를 설정하거나 --model을 지정합니다.",
    "unwritten": "모델이 쓴 글이 없어 원문의 문장을 그대로 옮겼습니다.",
    "only_quotes": "모델의 글을 쓸 수 없어 원문의 문장만 옮겼습니다.",
    "written": "{models} 모델이 작성했습니다.",
    "checked": "문장마다 {layers} 검사로 원문과 대조했으나 놓친 오류가 있을 수 있습니다.",
    "rules": "규칙",
    "nli": "함의 모델",
    "model": "작성 모델",
    "some": "{layer}({total}개 중 {count}개)",
    "and": " 및 ",
    "unjudged": "번역한 문장 {total}개 중 {count}개는 의미까지 확인하지는 못했습니다.",
    "removed": "근거가 없는 문장 {count}개를 삭제했습니다.",
    "replaced": "근거가 없는 문장 {count}개를 원문 문장으로 바꿨습니다.",
    "left_out": "다루지 않은 부분: {parts}.",
    "more": "{parts} 외 {count}개",
    "covered": "빠진 주요 절은 없습니다.",
}
_MOST_NAMED = 8


def labels(language: str) -> dict[str, str]:
    return _KOREAN if language == "ko" else _ENGLISH


def how_checked(claims: list[Claim], language: str) -> str:
    """Which layers judged these sentences, as plain text."""
    say, total = labels(language), len(claims)
    counts = {layer: sum(layer in c.checked_by for c in claims) for layer in ("rules", "nli", "model")}
    *others, last = [
        say[layer] if count == total else say["some"].format(layer=say[layer], count=count, total=total)
        for layer, count in counts.items()
        if count or layer == "rules"
    ]
    line = say["checked"].format(layers=say["and"].join(filter(None, [", ".join(others), last])))
    if unjudged := sum(claim.is_unjudged for claim in claims):
        line += " " + say["unjudged"].format(count=unjudged, total=total)
    return line


def closing_line(summary: Summary) -> str:
    """Who wrote the summary, how it was checked and what it leaves out, as plain text."""
    say = labels(summary.language)
    if summary.usage.models and all(claim.quoted for claim in summary.claims):
        lines = [say["only_quotes"]]
    elif summary.usage.models:
        written = say["written"].format(models=say["and"].join(summary.usage.models))
        lines = [written, how_checked(summary.claims, summary.language)]
    else:
        lines = [say["unwritten" if summary.shortfalls else "offline"]]
    taken_out = [change for change in summary.changes if change.by == "check"]
    replaced = sum(bool(change.after) for change in taken_out)
    counts = {"removed": len(taken_out) - replaced, "replaced": replaced}
    lines += [say[what].format(count=count) for what, count in counts.items() if count]

    parts = ", ".join(f"“{gap.heading}”" for gap in summary.left_out[:_MOST_NAMED])
    if (more := len(summary.left_out) - _MOST_NAMED) > 0:
        parts = say["more"].format(parts=parts, count=more)
    return " ".join([*lines, say["left_out"].format(parts=parts) if parts else say["covered"]])
