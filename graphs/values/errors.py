"""What can go wrong. A message is one line that gives the cause and the remedy."""


class RereadError(RuntimeError):
    """The run cannot go on: a missing file, a page with no article, a bad key, a spent quota.

    A LangGraph server passes on the message of a `RuntimeError`, and hides that of a plain `Exception`.
    """


class SettingError(RereadError, ValueError):
    """An option or argument is unknown or out of range."""


class CallFailed(RereadError):
    """One model call gave nothing usable, retries included. A graph may go on without its answer."""


class BudgetSpent(CallFailed):
    """The run's `max_calls` or `max_tokens` is reached, so every further call fails too."""


class ContextOverflow(CallFailed):
    """The prompt is larger than the model's context. A smaller one may work."""
