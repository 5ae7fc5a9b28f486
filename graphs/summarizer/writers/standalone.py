"""Whether a sentence can be quoted without its neighbours."""

import re

from reread.graphs.text import TEX, URL, count_words

_LEANS_BACK = re.compile(
    r"""\W*(?:
      (?: it|its|they|their|them|he|she|his|her|these|those|that|such|here|there(?!\ is|\ are|['’]s)|then|but
        | and|or|so|yet|also|however|thus|hence|therefore|instead|otherwise|moreover|furthermore|additionally
        | similarly|likewise|meanwhile|besides|still|again|now|next|first(?:ly)?,|second(?:ly)?|third(?:ly)?
        | lastly|finally|another|both|where|which|nevertheless|nonetheless|consequently|specifically
        | conversely|alternatively|namely|note|rather|for\ (?:example|instance)|as\ (?:a\ result|such)
        | in\ (?:other\ words|addition|contrast|particular|that|these|both)|on\ the\ other\ hand
        | the\ (?:former|latter|same|other|rest|second|third)|\w+\ of\ (?:them|these|those)
        | (?:(?:in|with|for|to\ do|because\ of)\ )?this(?!\ (?:blog|post|article|paper|work|guide|tutorial))
      )(?!\w)
    | [그이저](?:것|는|를|가|런|러한|렇게|러면|래서|리고|러나|런데|때|후|중|와|에|들|럼|게|걸|건)\S*\s
    | (?: 그|이(?!\ (?:글|포스트|포스팅|문서))|하지만|또한?|즉|따라서|대신|다만|반면\S*|여기\S*
        | 위\S?|아래\S?|예를|게다가|결국|물론|근데|이제|다음\S*|해당|마지막으로|한편|이?라고|먼저|특히
      ),?\s
    | これ|それ|この|その|しかし|また|そして|但是|因此|这|而
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_POINTS_AWAY = re.compile(
    r"""\b(?: below|above|as\ follows|the\ following|(?:fig(?:ure)?|table|eq(?:uation)?|section)\.?\ ?\(?\d+
        | let['’]?s|let\ us|click|subscribe|newsletter|sign\ up|follow\ (?:me|us)|thanks?\ (?:you|for)
        | (?:he|she|they)\ (?:said|says|added)
        | all\ rights|affiliate|check\ out|as\ (?:mentioned|noted|discussed|we\ saw)|the\ previous\ section
      )\b
    | (?:다음|아래|위)[과와]\ ?(?:같|동일)|(?:아래|위)(?:의|에서)?\ ?(?:그림|코드|표|예)
    | 했듯이|위에서|앞서|봅시다|[보하]자\W*$|감사합니다|안녕하세요|구독""",
    re.IGNORECASE | re.VERBOSE,
)
# "We solve this by…": a demonstrative this early has nothing in its own sentence to point at.
_POINTS_BACK = re.compile(
    r"(?:\S+ ){1,2}(?:these|those|this(?! (?:blog|post|article|paper|work))|them|such) "
)
_PRONOUN = re.compile(
    r"(?i)(?:he|she|it|they|his|her|its|their|these|this(?! (?:blog|post|article|paper))"
    r"|[그이](?:는|들은|것은|로 인해))\b"
)
_ENDS_WELL = re.compile(r"(?:[.!。！]|[다요죠음함])[\"'”’)」]*(?:\s?\[[\d, ]+\])*$")


def opens_with_pronoun(sentence: str) -> bool:
    return bool(_PRONOUN.match(sentence))


def stands_alone(sentence: str) -> bool:
    """Whether it is a whole statement that refers to nothing around it."""
    return bool(
        5 <= count_words(sentence) <= 60
        and _ENDS_WELL.search(sentence)
        and not sentence.endswith(("...", "…"))
        and not re.match(r"[a-z]+[ ,][a-z]|[^\w\"'“‘$「`]", sentence)
        and not (_LEANS_BACK.match(sentence) or _POINTS_BACK.match(sentence))
        and not (_POINTS_AWAY.search(sentence) or URL.search(sentence))
        and all(sentence.count(a) == sentence.count(b) for a, b in ("()", "“”"))
        and sentence.count('"') % 2 == 0
        and sum(map(len, TEX.findall(sentence))) < 0.3 * len(sentence)
    )
