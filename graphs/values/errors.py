"""What can go wrong. A message is one line that gives the cause and the remedy."""


class RereadError(RuntimeError):
    """The run cannot go on: a missing file, a page with no article, a bad key, a spent quota.

    A LangGraph server passes on the message of a `RuntimeError`, and hides that of a plain `Exception`.
    """


class Remediable(RereadError):
    """Its remedy is for the command's user. It is kept apart, so that another front end can give its own."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.cause, self.remedy = cause, remedy

    def __str__(self) -> str:
        return f"{self.cause}. {self.remedy}"


def without_remedy(error: RereadError) -> str:
    """What holds in any front end."""
    return f"{error.cause}." if isinstance(error, Remediable) else str(error)


class SettingError(RereadError, ValueError):
    """An option or argument is unknown or out of range."""


class CallFailed(RereadError):
    """One model call gave nothing usable, retries included. A graph may go on without its answer."""


class BudgetSpent(CallFailed):
    """The run's `max_calls` or `max_tokens` is reached, so every further call fails too."""


class ContextOverflow(CallFailed):
    """The prompt is larger than the model's context. A smaller one may work."""
