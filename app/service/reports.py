"""The check of someone else's summary."""

from reread.graphs.checking import checking
from reread.graphs.values import Article, Listener, Report
from reread.service.execution import execute
from reread.service.services import Services


def report_on(text: str, article: Article, services: Services, on_event: Listener | None) -> Report:
    from reread.render.reverse import sentences_of  # its Markdown parser would slow every other start

    request = {"article": article, "sentences": sentences_of(text, article)}
    return Report.model_validate(execute(checking, request, services.run(), on_event)["report"])
