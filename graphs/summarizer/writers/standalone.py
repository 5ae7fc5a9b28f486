"""Whether a sentence can be quoted without its neighbours."""

import re

from reread.graphs.text import TEX, URL, count_words

# "This post" and "this year" need nothing before them.
_THIS = r"""(?:this|these)(?!\ (?:blog\w*|post|article|paper|work|guide|tutorial|study|report|essay
    |years?|months?|weeks?|days|morning|season)\b)"""
_OPENS_LEANING = re.compile(
    r"""\W*(?:
      (?: it|its|they|their|them|he|she|his|her|those|that|such|here|there(?!\ is|\ are|['’]s)|then|but
        | and|or|so|yet|also|however|thus|hence|therefore|instead|otherwise|moreover|furthermore|additionally
        | similarly|likewise|meanwhile|besides|still|again|now|next|first(?:ly)?,|second(?:ly)?|third(?:ly)?
        | lastly|finally|another|both|where|which|nevertheless|nonetheless|consequently|specifically
        | conversely|alternatively|namely|note|rather|for\ (?:example|instance|one)|as\ (?:a\ result|such)
        | (?:yes|no|well|sure|ok(?:ay)?|oh|uh),(?=\ )|(?:very\ )?soon
        | plus|later|afterwards?|accordingly|indeed|others?|either\ way|even\ so|doing\ so|if\ (?:so|not)
        | (?:in|by)\ (?:other\ words|addition|contrast|comparison|particular|that|both|fact|turn)
        | (?:after|with|for|since|beyond|despite|given)\ (?:that|then|which)|at\ (?:that|the\ same\ time)
        | the\ (?:former|latter|same|other|rest|second|third|next|last)|\w+\ of\ (?:them|those)
        | the\ (?:company|firm|platform|tool|app|product|stock|name|deal|move|group|team|man|woman|pair|two
            |authors?|idea|reason|answer|difference|gap)s?(?!\ (?:of|that|for|to|behind|between)\b)
      )(?!\w)
    | [그이저](?:것|는|를|가|런|러한|렇|러면|래서|래도|래야|리고|러나|러니|러다|러므|런데
        |때|후|중|와|에|들|럼|게|걸|건|로써|처럼|외|번엔|번에는|나마|곳)\S*\s
    | (?: 그|이(?!\ (?:글|포스트|포스팅|문서))|하지만|또한?|즉|따라서|대신|다만|반면\S*|여기\S*|거기\S*
        | 위\S?|아래\S?|예를|게다가|결국|물론|근데|이제|다음\S*|해당|마지막으로|한편|이?라고|먼저|특히
        | 단|왜냐하면|마찬가지로|반대로|어쨌든\S*|아무튼|암튼|참고로|덕분에|때문에|나머지|역시|더불어|아울러
        | [둘셋넷]째|[두세네2-9]\ ?번째\S*|둘\ 다|이상으로|전자는|후자는
      ),?\s
    | これ|それ|この|その|しかし|また|そして|但是|因此|这|而
    )""",
    re.IGNORECASE | re.VERBOSE,
)
# "We solve this by…": a pointer this early has nothing in its own sentence to point at.
_POINTS_BACK = re.compile(
    rf"""(?:[^\s,;:]+\ ){{0,8}}\W?{_THIS}\b
    | (?:\S+\ ){{0,3}}\S+,\ {_THIS}\b
    | (?:[^\s,;:]+\ ){{1,3}}(?:also|then|another|them|those(?!\ who|\ that|\ with)|such(?!\ as))\b
    | (?:[^\s,;:]+\ ){{1,3}}(?<!makes\ )(?<!make\ )(?<!made\ )it(?:\ (?:to|with|by|as|for|in|on)\b|[,.])
    | (?:[^\s,;:]+\ ){{0,6}}(?:of|for|from|with|to|on|at|by|give|use|put|take|keep)\ that\b
    | .*\b(?:(?:one|some|each|all|most|none)\ of\ those(?!\ who|\ that)|like\ th(?:is|at)(?=[,.]))\b
    | (?:although|while|when|if|because|since|once|as)\ (?:it|they|he|she)\b
    | .*(?:\b(?:on\ the\ other\ hand|the\ (?:former|latter)\b(?!\ \w+\ of))|,\ (?:however|though)[,.])
    | (?:\S+\ ){{1,3}}(?:이러한|이런|그런|그러한|이를|이렇게|해당|또한|(?<=[,는은서]\ )[이그](?!\ 글))\s""",
    re.IGNORECASE | re.VERBOSE,
)
_POINTS_AWAY = re.compile(
    r"""\b(?: (?:below|above)(?!\ \$?\d)|as\ follows|the\ following|let['’]?s|let\ us|click|check\ out
        | (?:fig(?:ure)?|table|eq(?:uation)?|section)\.?\ ?\(?\d+
        | here\ are|here['’]s|(?:he|she|they)\ (?:said|says|added)
        | as\ (?:mentioned|noted|discussed|seen|shown|described|explained|we\ saw|you\ can\ see)
        | the\ (?:previous|next)\ section|in\ part\ \d+
      )\b
    | (?:다음|아래|위)[과와]\ ?(?:같|동일)|(?:아래|위)(?:의|에서)?\ ?(?:그림|코드|표|예|사진)
    | 했듯이|위에서|앞서|^앞에서|(?:좀|방금|바로)\ ?전에|봅시다|[보하]자\W*$""",
    re.IGNORECASE | re.VERBOSE,
)
_PRONOUN = re.compile(
    r"(?i)(?:he|she|it|they|his|her|its|their|these|this(?! (?:blog|post|article|paper))"
    r"|[그이](?:는|들은|것은|로 인해))\b"
)
_ENDS_WELL = re.compile(r"(?:[.!。！]|[다요죠음함])[\"'”’)」]*(?:\s?\[[\d, ]+\])*$")


def opens_with_pronoun(sentence: str) -> bool:
    return bool(_PRONOUN.match(sentence))


def leans_back(sentence: str) -> bool:
    """Whether it needs the sentence before it."""
    return bool(_OPENS_LEANING.match(sentence) or _POINTS_BACK.match(sentence))


def is_statement(sentence: str) -> bool:
    """Whether it is a whole statement that sends the reader nowhere else."""
    return bool(
        5 <= count_words(sentence) <= 60
        and _ENDS_WELL.search(sentence)
        and not sentence.endswith(("..", "…"))
        and not re.match(r"[a-z]+[ ,][a-z]|[^\w\"'“‘$「`]|\d+[.)] |\$[^$]+\$:", sentence)
        and not (_POINTS_AWAY.search(sentence) or URL.search(sentence))
        and all(sentence.count(a) == sentence.count(b) for a, b in ("()", "“”"))
        and sentence.count('"') % 2 == 0
        and sum(map(len, TEX.findall(sentence))) < 0.3 * len(sentence)
    )


def stands_alone(sentence: str) -> bool:
    """Whether it is a whole statement that refers to nothing around it."""
    return is_statement(sentence) and not leans_back(sentence)
