"""The words that code adds to a result. A language's are in a TOML file; English stands in for the rest."""

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from reread.graphs.values import Claim, Summary
from reread.graphs.values.article import MISSING_PAGES, PREVIEW

LANGUAGES = ("en", "ko")
_MOST_NAMED = 8


@cache
def labels(language: str, table: str = "summary") -> dict[str, str]:
    """Those of `table`, on top of the summary's."""
    file = files("reread.render") / f"{language if language in LANGUAGES else 'en'}.toml"
    tables = tomllib.loads(file.read_text(encoding="utf-8"))
    return {**tables["summary"], **tables[table]}


def how_checked(claims: list[Claim], language: str, critics: Sequence[str] = ()) -> str:
    return f"{layers_line(claims, language, critics)} {unjudged_line(claims, language)}".strip()


def layers_line(claims: list[Claim], language: str, critics: Sequence[str] = ()) -> str:
    """Which layers judged these sentences, as plain text."""
    say, total = labels(language), len(claims)
    say = say | {"model": ", ".join(critics) or say["model"]}
    counts = {layer: sum(layer in c.checked_by for c in claims) for layer in ("rules", "nli", "model")}
    *others, last = [
        say[layer] if count == total else say["some"].format(layer=say[layer], count=count, total=total)
        for layer, count in counts.items()
        if count or layer == "rules"
    ]
    return say["checked"].format(layers=say["and"].join(filter(None, [", ".join(others), last])))


def unjudged_line(claims: Sequence[Claim], language: str) -> str:
    """It speaks once for all the sentences that only the rules saw, so that none of them needs a mark."""
    written = [claim for claim in claims if not claim.is_copy and claim.verdict != "unsupported"]
    count = sum(claim.checked_by == ["rules"] for claim in written)
    key = "unjudged" if count == len(written) else "some_unjudged"
    return labels(language)[key].format(count=count, total=len(claims)) if count else ""


def mark_of(claim: Claim) -> str:
    """Its verdict as readers are shown it: what only the rules passed, or could not follow, is set apart."""
    if claim.is_unjudged:
        return "not_judged"
    is_judged = claim.is_copy or not {"nli", "model"}.isdisjoint(claim.checked_by)
    return "rules_only" if claim.verdict == "supported" and not is_judged else claim.verdict


def partial_lines(warnings: Sequence[str], language: str) -> dict[str, str]:
    """The warnings that only part of a post was read, each with its wording in `language`."""
    say, lines = labels(language), {}
    for warning in warnings:
        if warning == PREVIEW:
            lines[warning] = say["preview"]
        elif warning.startswith(MISSING_PAGES):
            lines[warning] = say["missing_pages"].format(pages=warning.removeprefix(MISSING_PAGES)[:-1])
    return lines


def focus_line(summary: Summary) -> str:
    return labels(summary.language)["no_focus" if summary.misses_focus else "focus"].format(
        focus=summary.focus
    )


def closing_line(summary: Summary) -> str:
    """Who wrote the summary, how it was checked and what it leaves out, as plain text."""
    say = labels(summary.language)
    if summary.writers and all(claim.quoted for claim in summary.claims):
        lines = [say["only_quotes"]]
    elif summary.writers:
        written = say["written"].format(models=say["and"].join(summary.writers))
        critics = [model for model in summary.usage.models if model in summary.critics]
        lines = [written, how_checked(summary.claims, summary.language, critics)]
    else:
        lines = [say["unwritten" if len(summary.shortfalls) > summary.misses_focus else "offline"]]
    taken_out = [change for change in summary.changes if change.by == "check"]
    replaced = sum(bool(change.after) for change in taken_out)
    counts = {"removed": len(taken_out) - replaced, "replaced": replaced}
    lines += [say[what].format(count=count) for what, count in counts.items() if count]

    parts = ", ".join(f"“{gap.heading}”" for gap in summary.left_out[:_MOST_NAMED])
    if (more := len(summary.left_out) - _MOST_NAMED) > 0:
        parts = say["more"].format(parts=parts, count=more)
    if parts:
        lines.append(say["left_out"].format(parts=parts))
    elif not partial_lines(summary.article.warnings, summary.language):
        lines.append(say["covered"])
    return " ".join(lines)
