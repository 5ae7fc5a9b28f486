"""Which of the dates in some lines is the day of publication."""

import re
from itertools import pairwise

from reread.sources.dates import DATE, iso_date

UPDATED = re.compile(
    r"(?i)updated|(?:last|latest) (?:update|edit|change)|\bupd(?:ate)?\s*:|modifi|edited|revis|reviewed"
    r"|republished|수정|업데이트|갱신|更新|aktualisiert|à jour|actualizado|atualizado|aggiornato"
)
_UPDATED_AFTER = re.compile(
    r"(?i)[일日.\t ]{0,4}(?:\d\d?:\d\d[\t ]*)?에?[\t ]*"
    r"(?:\((?:updated|edited|수정됨?)\)|(?:수정됨?|업데이트됨?|更新)\s*$)"
)
PUBLISHED = re.compile(
    r"(?i)\bpubli[scé]|pubblic|posted|created|written|(?:^|[|·•\t] ?)date(?! (?:up|mod))\b"
    r"|작성|입력|등록|게시|발행|날짜|公開|发布|veröffentl"
)


def published_date(lines: list[str]) -> str:
    """The date that is called the publication, or else the first that is not called anything else."""
    bare = ""
    for above, line in pairwise(["", *lines]):
        # A label may have a line of its own.
        start, line = 0, f"{above} {line}" if _is_label(above) else line
        for found in DATE.finditer(line):
            label, start = line[max(start, found.start() - 50) : found.start()].strip(), found.end()
            # Old themes give their one date the class `updated`, which the words before it overrule.
            label = re.sub(r"(?i)(?<=ed on)\supdated$", "", label)
            updates = [each.end() for each in UPDATED.finditer(label)]
            if PUBLISHED.search(label, max(updates, default=0)):
                return iso_date(found[0])
            if after := _UPDATED_AFTER.match(line, start):
                start = after.end()
            elif not (bare or updates or label.endswith(":")):
                bare = iso_date(found[0])
    return bare


def _is_label(line: str) -> bool:
    return len(line) < 25 and not DATE.search(line) and bool(UPDATED.search(line) or PUBLISHED.search(line))
