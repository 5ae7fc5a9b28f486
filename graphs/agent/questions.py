"""What a question asks for, told without a model: its subject, apart from the words that only frame it."""

import re
from dataclasses import dataclass

from reread.graphs.text import ORDINALS

_FLAGS = re.IGNORECASE | re.VERBOSE
_ORDINAL = rf"(?:{'|'.join(ORDINALS)}|\d{{1,3}}(?=st|nd|rd|th|\ ?번))"
# In capitals it is HTTP's.
_POST = r"(?:(?:blog\ )?(?-i:[Pp]ost)|article|essay)s?\b(?!-)"
_POST_IN_KOREAN = r"(?:글|포스트|포스팅|아티클)(?:들)?(?:은|는|이|가|을|를|의|과|와|도|에서|에)?[는도]?\b"
_NUMBERED = re.compile(
    rf"""\b(?:{_ORDINAL}(?:st|nd|rd|th|\ ?번째?[와과]?)?(?:,|\ and|\ or)?(?:\ the)?\ ?){{1,6}}
        (?:{_POST}|{_POST_IN_KOREAN})
    | \b(?<!saved\ )(?<!저장한\ )(?:(?-i:[Pp]ost)|글)\ \d{{1,2}}(?![\d편개])""",
    _FLAGS,
)
_LENGTH = re.compile(
    r"""\b(?:in|within|under)\ (?:at\ most\ )?([1-9]\d{0,3})\ words(?:\ or\ (?:less|fewer))?
    | \b([1-9]\d{0,3})\ ?단어(?:로|\ ?이[내하]로)""",
    _FLAGS,
)
# Phrases where a word alone could be the subject, as "save" is in "How do I save a model?"
_FRAME = re.compile(
    rf"""\b(?:
        (?:did|have|had)\ (?:I|we)\ (?:ever\ |already\ )?(?:saved?|read|bookmark(?:ed)?|ke(?:ep|pt)|got)
      | (?:I|we)(?:['’]ve|\ have)\ (?:saved|read)|(?:I|we)\ (?:saved|bookmarked)|my\ (?:library|reading)
      | I(?:['’]d|\ would)?\ (?:like|want|need)\ to\ (?:know|understand|learn)
      | I(?:['’]m|\ am|\ was)?\ (?:wonder(?:ing)?|curious)|do\ you\ (?:know|remember)
      | (?:tell|show|give|remind|teach|help)\ (?:me|us)(?:\ understand)?|walk\ me\ through
      | (?:(?:the|this|that|these|those|my|any|an?|which|both|each|saved)\ )+(?:{_POST}|authors?\b|writers?\b)
        (?:['’]s)?(?:\ (?:have\ to\ say|thinks?|writes?|wrote|covers?|discuss(?:es)?|claims?|argues?))?
      | {_POST}|according\ to|says?|said
      | mention(?:s|ed)?|talk(?:s|ed|ing)?\ about|explain(?:s|ed)?|describes?
      | (?:main|key|central|overall)\ (?:point|idea|takeaway|argument|message|topic)s?|takeaways?|gist|tl;?dr
      | (?:the|its)\ (?:point|topic|subject)(?=\W*$|\ of\ th(?:e|is)\ {_POST})
      | (?:answer|reply)\ in\ (?:English|Korean)|in\ (?:English|Korean)(?=\W*$)
      | in\ (?:(?:more\ )?detail|short|a\ nutshell|one\ sentence|(?:simple|plain)\ (?:terms|words|English))
      | please|pls|kindly|thanks|thank\ you|hey|hi|briefly|exactly|actually|anything|something|regarding
      | (?:(?:내가|제가)\ )?(?:저장[한했]|읽[은었]|저장해\ ?[둔뒀])\w*
        (?=\ {_POST_IN_KOREAN}|\ [것거게]|\ 내용)
      | (?:(?<=대해\ )|(?<=뭘\ )|(?<=뭐\ ))(?:저장했|읽었)\w*|{_POST_IN_KOREAN}
      | (?:무엇|무슨|뭐|뭔|뭘|어떤|어떻|어떠|어땠|어때|어느|어디|언제|얼마|누구|누가)\w*
      | (?:저자|필자|글쓴이|알려|가르쳐|궁금|(?:설명|말|얘기|이야기|언급|답|답변)[해하했한합])\w*
      | (?:대해|관해|관하여|대하여)\w*|대한|관한|관련된?
      | (?:있[었나어니는]\w*|해요?)(?=\W*$)|[하했](?:나요?|어요?|니)|중에서?
      | (?:핵심|요점|요지|주제|내용)(?:[은는이가을를만]|이야|이에요|인가요?|입니까)?
      | 주세요|줘요?|줄래요?|주실\w*|(?:줄\ )?수(?=\ 있)|좀|혹시|내가|제가|[거게]|주요
      | 자세히|간단히|간단하게|쉽게|한국어로|영어로
    )\b""",
    _FLAGS,
)
# Each is all that is left of its question without "the post", so "Who wrote Raft?" is none of them.
_FIELDS = {
    "author": r"who (?:wrote|(?:is|was|are|s) the (?:author|writer)s?)"
    r"|(?:the )?author|who (?:is|was) written by"
    r"|(?:저자|필자|글쓴이|작성자)\w?(?: 누구\w*)?|누가 (?:썼|쓴|작성)\w*(?: 거\w*)?",
    "date": r"when (?:was|were) (?:published|written|posted)|how old is"
    r"|(?:what (?:is|s) (?:the )?)?(?:publication )?date"
    r"|언제 (?:썼|쓴|쓰[였인여]|작성|발행|게시|올라|나[온왔])\w*(?: 거\w*)?"
    r"|(?:작성일|발행일|날짜)\w?(?: 언제\w*)?",
    "title": r"(?:what (?:is|are|s) (?:the )?)?titles?|what is called|제목\w?(?: (?:뭐|뭔|무엇)\w*)?",
}
_THE_POST = re.compile(
    rf"""\b(?:(?:of\ )?(?:(?:the|this|these|both)\ )*{_POST}(?:\ s\b)?|(?:of\ )?(?:it|its|this|they|them)\b
      | please\b|(?:can\ you\ )?tell\ me\b|(?:[이그]\ ?)?{_POST_IN_KOREAN}
      | 글이\w+|이거\b|[의은는을를]\b|알려\ ?[줘주]\w*)""",
    _FLAGS,
)


@dataclass(frozen=True)
class Question:
    subject: str
    """The words to look for."""
    numbers: frozenset[int]
    """Of the posts that it keeps to. The last is -1."""
    field: str | None
    """The field of an `Article` that it asks for."""
    words: int | None
    """How long the answer may be."""


def understood(question: str) -> Question:
    question = " ".join(question.split())
    named = re.findall(rf"{_ORDINAL}|\d+", " ".join(_NUMBERED.findall(question)).lower(), re.VERBOSE)
    length = _LENGTH.search(question)
    rest = " ".join(_LENGTH.sub("", _NUMBERED.sub(" the post ", question)).split())
    bare = " ".join(_THE_POST.sub("", " ".join(re.findall(r"\w+", rest))).split()).lower()
    return Question(
        subject=" ".join(_FRAME.sub("", rest).split()),
        numbers=frozenset(ORDINALS.get(word) or int(word) for word in named),
        field=next((field for field, asks in _FIELDS.items() if re.fullmatch(asks, bare)), None),
        words=int(length[1] or length[2]) if length else None,
    )
