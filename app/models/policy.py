"""What follows from each cause: another try, another model, and what the user is told."""

import re
from typing import NamedTuple

from reread.graphs.text import one_line
from reread.models.endpoint import Endpoint
from reread.models.faults import Cause, Fault
from reread.trust import ADD_ROOT, CHECK_PROXY

CROWDED = (Cause.RATE, Cause.BUSY)
NO_ROUTE = (Cause.UNREACHABLE, Cause.PROXY)
OUTAGES = (*CROWDED, *NO_ROUTE, Cause.SERVICE, Cause.TIMEOUT, Cause.PROGRAM)
RESUMED = (Cause.QUOTA, Cause.CREDIT, Cause.CAP)
"""After these the same command is run again."""
FINAL = (*RESUMED, Cause.MODEL, Cause.PAID_ONLY, Cause.REGION, Cause.UNTRUSTED)
"""After these a model gets no further call."""
ACCOUNT_WIDE = (Cause.CREDIT, Cause.CAP, Cause.REGION, Cause.UNTRUSTED, *NO_ROUTE)
"""Nor, after these, do the provider's other models."""
STRIKES = 2
"""A model with this many makes way for the next. Failed requests may count against a free key's quota."""
STRIKES_FOR = {Cause.SERVICE: 1, Cause.BUSY: 1, Cause.PROGRAM: 1, Cause.TIMEOUT: 2, Cause.BLOCKED: 2}
MAKES_WAY = (Cause.RATE, Cause.EMPTY, Cause.STREAM)
"""So does a model on which one call has used up its tries for these."""


class Policy(NamedTuple):
    tries: int
    """How often a call may meet the cause on one model."""
    trouble: str
    remedy: str


_CHECK = "Check {flag} and {address}."
_ANOTHER = "Try later, or choose another with {flag}."
POLICY = {
    Cause.KEY: Policy(1, "{model} refused the API key", "Check {key}."),
    Cause.MODEL: Policy(
        1, "{model} is unknown or retired at {server}", "Check {flag} and {address}{instead}."
    ),
    Cause.QUOTA: Policy(
        1, "The quota of {model} is spent", "Add a model to {flag}, or run this again when it renews."
    ),
    Cause.PAID_ONLY: Policy(
        1,
        "{model} has no free tier for this key",
        "Turn on billing for the key's project, or choose another with {flag}{instead}.",
    ),
    Cause.CREDIT: Policy(
        1,
        "The account for {model} is out of credit",
        "Add credit on the provider's site, and run this again.",
    ),
    Cause.CAP: Policy(
        1,
        "The account for {model} has reached its spending cap",
        "Raise the cap on the provider's site, and run this again.",
    ),
    Cause.REGION: Policy(
        1,
        "{model} is not offered in this region",
        "Check where a VPN or proxy puts you, or choose another provider with {flag}.",
    ),
    Cause.UNREACHABLE: Policy(3, "Cannot reach {model} at {server}", "Check the network and {address}."),
    Cause.UNTRUSTED: Policy(1, "The certificate of {server} is not trusted", ADD_ROOT),
    Cause.PROXY: Policy(3, "The proxy would not connect to {server}", CHECK_PROXY),
    Cause.RATE: Policy(6, "{model} keeps asking to slow down", "Try later, or set a lower --rpm."),
    Cause.BUSY: Policy(6, "{model} is overloaded or limiting requests", "Try later, or set a lower --rpm."),
    Cause.SERVICE: Policy(6, "{model} keeps failing", "Try later, or check {flag} and {address}."),
    Cause.TIMEOUT: Policy(2, "{model} did not answer in time", "Try later, or raise REREAD_TIMEOUT."),
    Cause.PROGRAM: Policy(
        2,
        "The program in REREAD_COMMAND failed",
        "Try it by hand. It runs in an empty folder, with no shell.",
    ),
    Cause.OVERFLOW: Policy(
        1, "The prompt is too long for {model}", "Give its true size with --context-tokens."
    ),
    Cause.SCHEMA: Policy(2, "{model} rejected the request", _CHECK),
    Cause.THINKING: Policy(6, "{model} rejected the thinking level", "Use --thinking default."),
    Cause.STREAM: Policy(3, "{model} did not finish its reply", _ANOTHER),
    Cause.REJECTED: Policy(1, "{model} rejected the request", _CHECK),
    Cause.BLOCKED: Policy(2, "{model} blocked the text", "Choose another with {flag}, or {flag} offline."),
    Cause.EMPTY: Policy(3, "{model} gave an empty reply", _ANOTHER),
    Cause.CUT_OFF: Policy(
        2, "The reply of {model} was cut off", "Ask for less, or choose another with {flag}."
    ),
    Cause.OVERTHOUGHT: Policy(
        2,
        "The reply of {model} was cut off while it was thinking",
        "Give it a larger context and --context-tokens, or choose another with {flag}.",
    ),
    Cause.MALFORMED: Policy(3, "{model} gave a malformed reply", "Choose a stronger one with {flag}."),
}


def explain(endpoint: Endpoint, fault: Fault) -> str:
    """One line with the cause and the remedy, and no secret."""
    return f"{trouble(endpoint, fault)}. {_filled(POLICY[fault.cause].remedy, endpoint)}"


def trouble(endpoint: Endpoint, fault: Fault) -> str:
    secret = endpoint.key.get_secret_value() if endpoint.key else ""
    # A local server's stand-in key, such as "x", is no secret and would garble the line.
    detail = one_line(fault.detail.replace(secret, "***") if len(secret) > 4 else fault.detail)
    detail = detail.rstrip(".") if len(detail) <= 200 else f"{detail[:200]}…"
    return _filled(POLICY[fault.cause].trouble, endpoint) + (f" ({detail})" if detail else "")


def without_secrets(url: str) -> str:
    """An address to show: its user, password and query may hold a key."""
    return re.sub(r"(?<=//).*@|\?.*", "", url)


def _filled(text: str, endpoint: Endpoint) -> str:
    return text.format(
        model=endpoint.name,
        key=endpoint.key_variable or "its key",
        instead=f", or try {endpoint.flag} {endpoint.successor}" if endpoint.successor else "",
        flag=endpoint.flag,
        address=endpoint.address_setting,
        server=without_secrets(endpoint.url) or "its server",
    )
