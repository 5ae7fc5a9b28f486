"""The day of publication in a line of text."""

import datetime
import re

_MONTH_NAMES = (
    "january jan januar janvier enero janeiro gennaio",
    "february feb februar février febrero fevereiro febbraio",
    "march mar märz mars marzo março",
    "april apr avril abril aprile",
    "may mai mayo maio maggio",
    "june jun juni juin junio junho giugno",
    "july jul juli juillet julio julho luglio",
    "august aug août agosto",
    "september sept sep septembre septiembre setembro settembre",
    "october oct oktober octobre octubre outubro ottobre",
    "november nov novembre noviembre novembro",
    "december dec dezember décembre diciembre dezembro dicembre",
)
_MONTHS = {name: month for month, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
# A capital may also start it, where it is glued to a name.
MONTH = rf"(?:\b|(?-i:(?=[A-Z])))(?:{'|'.join(_MONTHS)})\b"
_YEAR, _DAY, _GAP = r"(?:19|20)\d\d", r"\d\d?(?:\s?(?:st|nd|rd|th|er))?", r"(?: of | de |[\s,./-]{1,4})"
DATE = re.compile(
    rf"(?i)(?<!\d)(?:{_YEAR}\s?[-./년年]\s{{0,2}}\d\d?\s?[-./월月]\s{{0,2}}\d\d?|\d\d?[-./]\d\d?[-./]{_YEAR}"
    rf"|(?:{MONTH}{_GAP}{_DAY}|{_DAY}{_GAP}{MONTH}){_GAP}{_YEAR}|{_YEAR}{_GAP}{MONTH}{_GAP}{_DAY})(?!\d)"
)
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


def iso_date(text: str) -> str:
    """The first date in `text`. Empty if it is no real day, or could be either of two, as 03/04/2025."""
    if not (found := DATE.search(re.sub(rf"^({_YEAR})(\d\d)(\d\d)", r"\1-\2-\3 ", text))):
        return ""
    numbers = [int(each) for each in re.findall(r"\d+", found[0])]
    year, is_year_first = max(numbers), numbers[0] == max(numbers)
    numbers.remove(year)
    if len(numbers) == 1:
        words = re.findall(r"[^\W\d]+", found[0].lower())
        month, day = max(_MONTHS.get(word, 0) for word in words), numbers[0]
    elif is_year_first:
        month, day = numbers
    elif "." in found[0]:
        day, month = numbers
    elif max(numbers) > 12 or numbers[0] == numbers[1]:
        month, day = sorted(numbers)
    else:
        return ""
    try:
        # A date that was never set is printed as the start of Unix time.
        return "" if year in (1969, 1970) else datetime.date(year, month, day).isoformat()
    except ValueError:
        return ""


def published_date(lines: list[str]) -> str:
    """The date that is called the publication, or else the first that is not called anything else."""
    bare = ""
    for above, line in zip(["", *lines], lines, strict=False):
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
