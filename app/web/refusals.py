"""What the page itself refuses. Unlike the failures of a run, these are worded in the reader's language."""

from reread.graphs.values import RereadError
from reread.graphs.values.errors import without_remedy
from reread.render.wording import labels


class PageRefusal(RereadError):
    def __init__(self, label: str, status: int = 400, **values: object) -> None:
        self.label, self.status, self.values = label, status, values
        super().__init__(worded(self, "en"))


def worded(error: RereadError, language: str) -> str:
    if isinstance(error, PageRefusal):
        return labels(language, "page")[error.label].format(**error.values)
    return without_remedy(error)
