"""What a run has spent and met. It is kept in the state, so a run that is resumed still knows it.

Code at any depth reports an event. `node()` gathers the usage and warnings reported during a node, and adds
them to that node's update.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import NamedTuple
from uuid import uuid4

from reread.graphs.values import (
    Claim,
    Event,
    Listener,
    Record,
    RemovalEvent,
    StageEvent,
    StageName,
    TextEvent,
    Usage,
    UsageEvent,
    VerdictEvent,
    WarningEvent,
)


class LedgerEntry(Record):
    journal: str
    seconds: float
    """Since that journal was opened."""
    event: UsageEvent | WarningEvent


Ledger = dict[str, LedgerEntry]


class Account(NamedTuple):
    usage: Usage
    warnings: list[str]
    shortfalls: list[str]
    failure: str
    """Why the model never answered, if it was called and no call succeeded."""


@dataclass(frozen=True)
class Journal:
    """Takes the events of one stretch of a run. Resuming opens another."""

    listener: Listener = lambda _: None
    id: str = field(default_factory=lambda: uuid4().hex[:12])
    opened: float = field(default_factory=time.monotonic)

    @contextmanager
    def recording(self, known: Ledger | None = None) -> Iterator[Ledger]:
        """`known`, growing by what is reported. A node that runs a graph gets that graph's entries too."""
        journal, outer = _recording.get()
        ledgers = (*(outer if journal is self else ()), Ledger())
        for ledger in ledgers:
            ledger.update(known or {})
        token = _recording.set((self, ledgers))
        try:
            yield ledgers[-1]
        finally:
            _recording.reset(token)

    def account(self) -> Account:
        """The sum of what is being recorded."""
        entries = [entry for ledger in _recording.get()[1][-1:] for entry in list(ledger.values())]
        stretches = {entry.journal: entry.seconds for entry in sorted(entries, key=lambda e: e.seconds)}
        stretches[self.id] = time.monotonic() - self.opened
        calls = [entry.event for entry in entries if entry.event.kind == "usage"]
        notes = [entry.event for entry in entries if entry.event.kind == "warning"]
        usage = Usage.total([call.usage for call in calls], sum(stretches.values()))
        return Account(
            usage,
            warnings=[note.message for note in notes if not note.is_shortfall],
            shortfalls=[note.message for note in notes if note.is_shortfall],
            failure="" if usage.models else next((c.failure for c in reversed(calls) if c.failure), ""),
        )


_recording = ContextVar[tuple[Journal | None, tuple[Ledger, ...]]]("recording", default=(None, ()))


def report(event: Event) -> None:
    journal, ledgers = _recording.get()
    if journal is None:
        return
    if event.kind == "usage" or event.kind == "warning":
        key = event.message if event.kind == "warning" else uuid4().hex
        if key in ledgers[-1]:
            return
        entry = LedgerEntry(journal=journal.id, seconds=time.monotonic() - journal.opened, event=event)
        for ledger in ledgers:
            ledger[key] = entry
    journal.listener(event)


def report_stage(name: StageName, message: str) -> None:
    report(StageEvent(name=name, message=message))


def report_warning(message: str, *, is_shortfall: bool = False) -> None:
    report(WarningEvent(message=message, is_shortfall=is_shortfall))


def report_claims(claims: Sequence[Claim], before: Sequence[Claim] = ()) -> None:
    """Report what is new since `before`. The text of an unsupported sentence is never shown."""
    shown = {claim.id: claim for claim in before if claim.verdict != "unsupported"}
    for claim in claims:
        if (old := shown.get(claim.id)) is None:
            if claim.verdict == "unsupported":
                continue
            report(TextEvent(claim_id=claim.id, text=claim.text))
        if old is None or (old.verdict, old.checked_by) != (claim.verdict, claim.checked_by):
            report(VerdictEvent(claim_id=claim.id, verdict=claim.verdict, checked_by=claim.checked_by))
    standing = {claim.id for claim in claims if claim.verdict != "unsupported"}
    for gone in (id_ for id_ in shown if id_ not in standing):
        report(RemovalEvent(claim_id=gone))
