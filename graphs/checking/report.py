"""Checking anyone's summary."""

from reread.graphs.article import Article
from reread.graphs.checking.checker import Checker
from reread.graphs.language import detect_language, split_sentences
from reread.graphs.run import Run
from reread.graphs.summary import Report


def check_summary(text: str, article: Article, run: Run) -> Report:
    language = detect_language(text, article.language)
    checker = Checker(article, language, run.judge)
    claims = [checker.check(sentence) for sentence in split_sentences(text)]
    return run.finish(Report(article=article, language=language, claims=claims))
