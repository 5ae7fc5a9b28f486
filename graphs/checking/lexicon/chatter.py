"""What an assistant says around a summary, which claims nothing about the post."""

import re

from reread.graphs.checking.lexicon.words import content

_ABOUT_ITSELF = re.compile(
    r"(?i)\b(?:here(?:['’]s| is| are)|below (?:is|are)|the following is|hope (?:this|that|it)|I hope|I can"
    r"|let me know|feel free|(?:would|do|if) you (?:like|want|have|need)|happy to|thanks? (?:you )?for)\b"
    r"|^(?:sure(?: thing)?|certainly|of course|absolutely|okay|ok|thanks|thank you|enjoy"
    r"|(?:great|good) question|물론입니다|물론이죠|네|알겠습니다)\W*$"
    r"|요약|정리|도움이 [되됐]|말씀해|물어보|알려 ?주세요|감사합니다"
)
_CLAUSE = re.compile(
    r"\b(?:how|why|what|that) (?:\w+ )*?[A-Z]"
)  # "Here is how Oracle won:" asserts that it did
_LENGTH = re.compile(
    r"(?i)\b(?:\d+|two|three|four|five)(?=[ -](?:word|sentence|bullet|paragraph|key|main|most|point))"
    r"|\d+ ?(?:단어|문장|줄|가지)"
)
_SMALL_TALK = frozenset(
    content(
        """here below sure certainly course absolutely okay ok hope help helpful useful let know feel free
        ask want need question anything else happy glad thanks reading please further clarification give
        brief short shorter long longer quick version point takeaway overview gist bullet word sentence
        paragraph expand part section specific based solely given requested content idea translation
        thing great good enjoy elaborate important change make understand detail explain just thank
        되셨기를 됐으면 좋겠어요 드릴게요 물어보세요
        다음은 아래는 요약입니다 요약한 요약하면 요약해 요약했습니다 정리한 정리하면 정리해 정리했습니다
        드리겠습니다 드립니다 보았습니다 것입니다 글 글의 글을 블로그 게시물 기사 본문 내용 핵심 주요 간단히
        간단한 다음과 같습니다 도움이 되었길 되셨길 되길 되었으면 되셨으면 되기를 되었기를 바랍니다 좋겠습니다
        궁금한 점이 질문이 있으면 있으시면 필요하면 필요하시면 언제든 언제든지 추가 말씀해 알려 주세요
        알려주세요 물론입니다 물론이죠 네 알겠습니다 읽어 주셔서 감사합니다 요청하신"""
    )
)


def is_chatter(sentence: str, title: str) -> bool:
    """As "Here is a summary:" and "Hope this helps!" are. A word about anything else makes it a claim."""
    rest = _LENGTH.sub("", sentence.replace(title, "") if title else sentence)
    if re.search(r"\d", rest):
        return False
    topics = set(content(rest)) - _SMALL_TALK
    if sentence.endswith(":") and not _CLAUSE.search(rest):  # a lead-in may name its subject
        return len(topics - set(content(title)) if _ABOUT_ITSELF.search(rest) else content(sentence)) <= 2
    return not any(map(str.isalnum, sentence)) or bool(_ABOUT_ITSELF.search(rest) and not topics)
