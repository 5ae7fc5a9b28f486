"""The rule that the people, places and products a sentence names are the post's."""

import re
from collections.abc import Iterator

from reread.graphs.checking.case import Case
from reread.graphs.checking.lexicon.korean import hangul_names, sounds_alike
from reread.graphs.checking.lexicon.units import MONTHS
from reread.graphs.checking.lexicon.words import Word, content, fold, is_common, words
from reread.graphs.checking.rules.literals import plain_text
from reread.graphs.text import STOPWORDS
from reread.graphs.values import Finding, found

_OPENING = re.compile(r"(?:^\W*|[:.!?;–—-]\W*\s|[\"“‘'(`]\s?)$")
_LABEL = re.compile(r"\b(?:[A-Z][A-Za-z]*|[A-Z]{2,}-)\d+(?![\d.,]?\d)", re.ASCII)
_NATIONAL = "(?:ians?|e?ans?|ese|ish|is?|i?a|y|e|o|ns?)"
_ABBREVIATION = re.compile(r"\b(?:[A-Z]\.?){2,6}(?![A-Za-z])")
_RARE = 3
_OTHER_SCRIPT = ("ko", "ja", "zh")
_CAPITALISED_RUN = re.compile(r"[A-Z][\w']*(?:[ -](?:(?:of|and|for|the|on|&) ){0,2}[A-Z][\w']*)+")

# Capitals that name nothing in particular.
_GENERIC = re.compile(
    "ai|apis?|ceo|cli|[cg]pus?|db|dna|dr|faq|http|ide?s?|io|ip|it|json|llms?|ml|mrs?|ms|nlp|ok|os|pc|pdf|ram|sdk"
    "|sql|tl|tv|ui|urls?|usd|ux|[kmgt]b|[ap]m|[js]r|st|inc|internet|web"
)
_PLACES = """us/usa/america/american/americans/states uk/britain/british/briton/kingdom france/french
    netherlands/dutch/holland spain/spanish switzerland/swiss greece/greek ireland/irish wales/welsh
    england/english scotland/scottish denmark/danish poland/polish finland/finnish norway/norwegian
    portugal/portuguese thailand/thai belgium/belgian eu/europe/european afghanistan/afghan"""
_SAME_PLACE = [set(forms.split("/")) for forms in _PLACES.split()]


def names(text: str, language: str, *, is_heading: bool = False) -> list[Word]:
    """The words of `text` that are written as names."""
    plain = plain_text(text)
    # German gives every noun a capital, and Title Case nearly every word.
    capitalises_all = language == "de" or (is_heading and not re.search(r"(?<![\w'’-])[a-z]{6}", plain))
    named = []
    for word in words(plain):
        bare = re.sub(r"['’].*", "", word.text)
        if len(bare) < 2 or bare == bare.lower() or _GENERIC.fullmatch(word.folded) or word.folded in MONTHS:
            continue
        if bare.istitle() and word.folded in STOPWORDS:
            continue
        if bare.istitle() and (capitalises_all or _OPENING.search(plain, max(0, word.start - 8), word.start)):
            is_ordinary = is_common(fold(bare)) if language == "en" else language not in _OTHER_SCRIPT
            if is_ordinary:
                continue
        named.append(word._replace(text=bare, folded=fold(bare)))
    return named


def check_names(case: Case, *, is_heading: bool = False) -> Iterator[Finding]:
    corpus, evidence = case.corpus, " ".join(case.evidence)
    if case.is_translation and (corpus.language != "en" or case.language not in _OTHER_SCRIPT):
        return  # its names may be the post's, spelled another way
    for label in _LABEL.findall(plain_text(case.text)):
        if fold(label).replace("-", "") not in corpus.spellings:
            yield found("new_name", label, is_final=not case.is_translation)
    for name in {name.text: name for name in names(case.text, case.language, is_heading=is_heading)}.values():
        if _is_known(name, case):
            if not is_heading and _is_misplaced(name, case):
                yield found("misplaced_name", name.text)
        elif alike := sounds_alike(name.text, evidence):
            yield found("respelled_name", name.text, alike)
        else:
            is_final = not (case.is_translation or _describes_another(name, case))
            yield found("new_name", name.text, is_final=is_final)
    if case.language == "ko" and not case.is_translation:
        for hangul in hangul_names(case.text):
            if hangul not in corpus.text and not sounds_alike(hangul, evidence):
                yield found("new_name", hangul, is_final=True)


def _is_known(name: Word, case: Case) -> bool:
    """Whether the post has it in any form: inflected, as an adjective, abbreviated or spelled out."""
    corpus, word = case.corpus, name.folded
    if word in corpus.spellings or (content(word) and corpus.terms.issuperset(content(word))):
        return True
    if any(word in place and (place - {"us"}) & corpus.spellings for place in _SAME_PLACE):
        return True
    if len(word) > 4 and re.search(rf" {re.escape(national_root(word))}{_NATIONAL}? ", corpus.folded):
        return True
    if sum(map(str.isupper, name.text)) > 1:
        passages = [passage.text for passage in case.passages]
        spelled = [*_CAPITALISED_RUN.findall(corpus.text), case.text[: name.start], *passages]
        letters = fold(name.text.removesuffix("s"))
        return any(letters in initials for text in spelled for initials in _initials(text))
    short = _ABBREVIATION.findall(corpus.text) if (run := _run_around(name, case.text)) else []
    return any(fold(letters).replace(".", "") in initials for initials in _initials(run) for letters in short)


def national_root(name: str) -> str:
    """What a place and its adjective share: Romania, Romanian."""
    return re.sub(rf"(?<=.{{4}}){_NATIONAL}$", "", name)


def _is_misplaced(name: Word, case: Case) -> bool:
    """Whether the post names it seldom, and far from the evidence. What it often names needs no citing."""
    spaced = f" {name.folded} "
    if not 0 < case.corpus.folded.count(spaced) <= _RARE or is_common(name.folded):
        return False
    run = set(content(_run_around(name, case.text) or name.text))
    return all(run.isdisjoint(content(line)) for line in case.evidence)


def _describes_another(name: Word, case: Case) -> bool:
    """Whether it may only add to a name or term of the post: "Governor Ducey", 작업 증명(PoW)."""
    if case.language != "en":
        return case.text[name.start - 1 : name.start] == "("
    return is_common(name.folded) and not case.corpus.terms.isdisjoint(content(_run_around(name, case.text)))


def _run_around(name: Word, text: str) -> str:
    return next(
        (run[0] for run in _CAPITALISED_RUN.finditer(text) if run.start() <= name.start < run.end()), ""
    )


def _initials(text: str) -> tuple[str, str]:
    """With and without the small words: PoW, but IEA."""
    spelled = [word.folded for word in words(text)]
    return "".join(word[0] for word in spelled), "".join(word[0] for word in spelled if word not in STOPWORDS)
