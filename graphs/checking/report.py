"""Checking anyone's summary: the rules and the judge first, then the model if there is one."""

from reread.graphs.checking.checker import Checker, is_open, is_unjudged
from reread.graphs.checking.critic import ask_critic
from reread.graphs.checking.prose import sentences_of
from reread.graphs.runtime import Run
from reread.graphs.text import detect_language
from reread.graphs.values import Article, Report, RereadError


def check_summary(text: str, article: Article, run: Run) -> Report:
    """A verdict, a reason and the best passage for each sentence of `text`."""
    sentences = sentences_of(text, article)
    if not sentences:
        raise RereadError("The summary has no sentence to check. Give its text, not only headings or code.")
    language = detect_language(" ".join(sentences), article.language)
    checker = Checker(article, language, run.judge)
    warnings = list(article.warnings)
    if run.judge and not checker.uses_judge:
        unknown = next(code for code in (language, article.language) if not run.judge.knows(code))
        warnings.append(f"The entailment model was skipped: it does not know the language {unknown!r}.")

    claims = [checker.check(sentence) for sentence in sentences]
    if run.model:
        pending = {number: claim for number, claim in enumerate(claims) if is_open(claim)}
        is_translation = language != article.language
        for number, opinion in ask_critic(pending, article, is_translation, run, run.model).items():
            claim = claims[number]
            if opinion.cites and (is_translation or not claim.evidence):
                claim = checker.check(claim.text, opinion.cites)
            claims[number] = checker.settle(claim, opinion.supported, opinion.reason.strip())
    elif any(map(is_unjudged, claims)):
        warnings.append(
            "Only a translation's figures and code were checked. Choose a --model for its meaning."
        )

    count = sum(claim.verdict == "unsupported" for claim in claims)
    shortfalls = [f"Unsupported sentences: {count} of {len(claims)}."] if count else []
    return run.finish(
        Report(article=article, language=language, claims=claims, warnings=warnings, shortfalls=shortfalls)
    )
