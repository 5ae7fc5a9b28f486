"""What a page says besides its subject. The patterns are phrases, so a post may be about cookies or feeds."""

import re

from reread.graphs.text import count_words
from reread.graphs.values import Article, Block

_SENTENCE = re.compile(
    r"""# Greetings and farewells
      ^\W*(?:(?:hi|hello|hey)(?:,|!|\ (?:all|every\w+|there|folks|friends|guys))|welcome\ (?:back|to)|p\.?s\b)
    | \b(?: my\ name\ is|thanks?\ (?:you|for)|(?:like|want)\ to\ thank|(?:many|special)\ thanks|stay\ tuned
          | hope\ (?:that\ )?(?:you|this)|see\ you\ (?:next|in|soon)|happy\ (?:coding|reading|hacking) )\b
    | ^thanks\ to\ .*\ for\ (?:\w+ing|(?:the|his|her|their)\ (?:\w+\ )?(?:help|feedback|comments))\b
    | 안녕하세요|반갑습니다|감사합니다|감사드립
    | 도움이\ ?되(?:었|셨|길|기를)|읽어\ ?주[셔신]|마치겠습니다|뵙겠습니다
    | ^(?:나|저)는\ .{0,40}(?:개발자|프로그래머|엔지니어|디자이너|블로거)(?:이며|이고|입니다|이다)
    # Calls to act
    | ^\W*(?:please\ )?(?:subscribe\ (?:now|today|for|here)|sign\ up|visit|(?:read|learn)\ more)\b
    | \b(?: (?:our|my)\ (?:\w+\ ){0,2}(?:newsletter|mailing\ list|channel|podcast)
          | subscribe\ to\ (?:our|my|get)|your\ (?:inbox|friends)
          | (?:follow|contact|email|join|support|call|tell)\ (?:me|us)
          | let\ (?:me|us)\ know|in\ the\ comments|leave\ a\ (?:comment|review)|feel\ free|we['’]re\ hiring
          | (?:share|like[d]?|enjoyed)\ this\ (?:post|article|story|episode|show)|with\ a\ friend
          | (?:book|request|schedule)\ a\ (?:free\ )?(?:demo|call|consultation)|start\ (?:a|your)\ free
          | (?:each|every)\ (?:edition|weekly\ issue)|for\ more\ (?:information|details) )\b
    | ,\ (?:please\ )?(?:visit|subscribe|sign\ up)\b
    | 구독(?:과|\ ?(?:해\ ?주|하시|하세|부탁|버튼))
    | (?:댓글|공감|좋아요)\S{0,4}\ (?:\S+\ )?(?:남겨|달아|눌러|부탁)
    | 이웃\ ?추가|문의\S{0,4}\ (?:\S+\ )?(?:주세요|주시|바랍)|참고(?:하세요|해\ ?주세요|하시기|\ ?바랍)
    # Notices and credits
    | ^\W*(?: (?:last\ )?(?:updated?|edit(?:ed)?|published|posted)(?:\ (?:on|by|at)\b|\ ?[:(\[]|\ \w*\ ?\d)
            | (?:disclaimer|disclosure|correction|editor['’]s\ note|related|see\ also|source|credit
                |(?:photo(?:graph)?|image|picture|illustration)s?(?:\ credits?)?|출처|사진|수정|업데이트)\ ?:
            | (?:cover\ )?(?:photo(?:graph)?|image|illustration|written|reporting)\ (?:by|courtesy|via)\b )
    | \b(?: (?:we|(?:this|our)\ (?:web)?site)\ uses?\ cookies|(?:accept|use\ of)\ (?:all\ )?cookies
          | our\ (?:privacy|cookie)\ policy|all\ rights\ reserved|affiliate\ links?|getty\ images
          | (?:earn|receive)s?\ (?:an?\ )?(?:\w+\ )?commission|from\ qualifying\ purchases
          | (?:originally|first)\ (?:published|appeared|posted)\ (?:on|in|at)|contributed\ to\ this
          | this\ (?:post|article|story|episode)\ (?:was|has\ been|is)\ (?:\w+\ )?(?:updated|sponsored)
          | (?:views|opinions)\ expressed|informational\ purposes
          | not\ [\w ]{0,40}(?:legal|financial|medical)\ advice )\b
    | \b(?:file\ photo|(?:is|are)\ (?:pictured|(?:seen|displayed)\ outside))\b
    | ^this\ (?:post\ |article\ )?is\ (?:part\ (?:\w+\ )?of|the\ \w+\ (?:\w+\ )?(?:in|of))\ .*\bseries\b
    | ^이\ ?(?:글은|포스트는)\ .*(?:번째\ 글|번역한\ (?:글|것)|시리즈의)
    | [©ⓒ]|무단\ ?(?:전재|복제)|파트너스\ 활동|수수료를\ 제공|원고료|제공\ ?받아\ 작성""",
    re.IGNORECASE | re.VERBOSE,
)
# One such sentence makes its whole paragraph a biography.
_BIOGRAPHY = re.compile(
    r"""^(?:(?:[A-Z][\w.'’-]*\ ){1,3}is|I\ am|I['’]m)\ (?:an?|the)\ (?:[\w-]+\ ){0,3}
      (?:writer|editor|reporter|journalist|correspondent|contributor|columnist|blogger)\b
    | ^(?:[A-Z][\w.'’-]*\ ){2,3}is\ (?:an?|the)\ [^.]{0,120},\ where\ s?he\ \w+s\b
    | \bWhen\ (?:s?he|they)(?:['’]s|['’]re|\ is|\ are)\ not\ \w+ing
    | \b(?:[Ff]ollow|[Rr]each)\ (?:him|her)\ (?:on|at)\b
    | \bIn\ (?:his|her)\ (?:spare|free)\ time""",
    re.VERBOSE,
)
_HEADING = re.compile(
    r"""\W*(?: about\ (?:the\ authors?|me|us)|author(?:\ bio)?|(?:\d+\ )?comments|leave\ a\ (?:reply|comment)
        | share\ this.*|(?:subscribe\ to|join)\ (?:our|my)\ .*|newsletter|disclaimer|disclosure
        | you\ (?:may|might)\ also\ like|(?:글쓴이|저자|작성자)(?:\ 소개)?|댓글|관련\ ?글 )\W*""",
    re.IGNORECASE | re.VERBOSE,
)
_HOST = re.compile(r"(?:[\w-]+\.)+[a-z]{2,}")


def is_boilerplate(sentence: str) -> bool:
    return bool(_SENTENCE.search(sentence))


def boilerplate_blocks(article: Article) -> set[str]:
    """Ids of the blocks of which no sentence is the post's own matter."""
    found, heading = set(), ""
    for block, after in zip(article.body, [*article.body[1:], None], strict=True):
        if block.kind == "heading":
            heading = block.text
        elif _HEADING.fullmatch(heading) or _BIOGRAPHY.search(block.text) or _is_teaser(block, after):
            found.add(block.id)
    return found


def _is_teaser(block: Block, after: Block | None) -> bool:
    """Another page's words: a line that is all one link, or a preview that is cut off above its host."""
    if any(count_words(link.text) >= max(5, 0.9 * count_words(block.text)) for link in block.links):
        return True
    return block.text.endswith(("..", "…")) and after is not None and bool(_HOST.fullmatch(after.text))
