"""The rules for what must be copied exactly: addresses, code, formulas and quotations."""

import re
from collections.abc import Iterator
from itertools import pairwise

from reread.graphs.checking.case import Case
from reread.graphs.checking.lexicon.words import content, words
from reread.graphs.text import CODE, TEX, URL
from reread.graphs.values import Finding, found

_ADDRESS = re.compile(
    rf"{URL.pattern}|!?\[[^\[\]\n]*\]\([^)\n]*\)?|<(?:a|img|script|iframe)\b[^<>]*>?|\b[a-z]{{2,12}}://[!-~]+"
    r"|(?<![\w.+-])[\w.+-]+@[a-z\d-]+(?:\.[a-z\d-]+)+",
    re.IGNORECASE,
)
_IDENTIFIER = re.compile(
    r"(?<![\w.-])(?:--[a-z][a-z\d-]+|[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*\(\)|[A-Za-z\d]+(?:_[A-Za-z\d]+)+"
    r"|[A-Za-z]\w+(?:\.[a-z]\w+|\.[A-Z]\w*[a-z])+|[a-z]{2,}(?:[A-Z][a-z\d]{2,})+)",
    re.ASCII,
)
_QUOTATION = re.compile(
    r"“([^“”]+)”|(?<![\dA-Za-z])\"([^\"]+)\"|(?<!\w)[‘']([^‘’']+)[’'](?![A-Za-z])|「([^「」]+)」"
)
_QUOTATION_WORDS = 4
"""Fewer words between quotation marks are more often a label than somebody's speech."""


def plain_text(text: str) -> str:
    """`text` with its addresses, code and formulas blanked, every other character in its place."""
    for pattern in (CODE, TEX, URL, _IDENTIFIER):
        text = pattern.sub(lambda span: "_" * len(span[0]), text)
    return text


def check_addresses(case: Case) -> Iterator[Finding]:
    for address in _ADDRESS.findall(case.text):
        # A trailing boundary keeps example.com from vouching for example.co.
        shown = re.escape(re.sub(r"(?i)^https?://|[가-힣]+$", "", address).rstrip("/"))
        if not re.search(rf"(?a)(?<![\w-]){shown}(?![\w-]|\.\w)", case.corpus.text):
            yield found("new_address", address, is_final=True)


def check_code(case: Case) -> Iterator[Finding]:
    prose = TEX.sub(" ", URL.sub(" ", CODE.sub(" ", case.text)))
    for span in [*CODE.findall(case.text), *_IDENTIFIER.findall(prose)]:
        for name in re.findall(r"(?a)[A-Za-z_][\w-]*\w", span):
            if not re.search(rf"(?ai)(?<![a-z\d]){re.escape(name)}s?(?![a-z\d])", case.corpus.text):
                # Node.js or macOS in a translation may be the post's 노드 or 맥.
                is_name = case.is_translation and re.fullmatch(r"[A-Z]\w+\.js", span)
                yield found("new_identifier", span.strip("`"), is_final=not is_name)
    for formula in TEX.findall(CODE.sub(" ", case.text)):
        if _bare_tex(formula) not in _bare_tex(case.corpus.text):
            yield found("new_formula", formula)


def _bare_tex(text: str) -> str:
    return re.sub(r"[\s${}]+", "", text)


def check_quotations(case: Case) -> Iterator[Finding]:
    for match in _QUOTATION.finditer(CODE.sub(" ", case.text)):
        quotation = match[match.lastindex or 0]
        parts = [
            [word.folded for word in words(part)] for part in re.split(r"\.\.\.|…|\[[^\]]*\]", quotation)
        ]
        # The last word may go on in the post, with a Korean ending or an English plural.
        if all(f" {' '.join(part)}" in case.corpus.folded for part in parts):
            continue
        pairs = [
            f" {first} {second}" in case.corpus.folded for part in parts for first, second in pairwise(part)
        ]
        if len(pairs) + 1 >= _QUOTATION_WORDS:
            yield found("new_quotation", quotation, is_final=sum(pairs) < len(pairs) / 2)
        elif not case.corpus.terms.issuperset(content(quotation)):
            yield found("new_words", quotation)
