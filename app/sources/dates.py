"""A day, however it is written."""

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
    r"(?i)(?<!\d)(?:^1[0-8]\d\d-\d\d-\d\d"  # an older year counts only where a field opens with it
    rf"|{_YEAR}\s?[-./년年]\s{{0,2}}\d\d?\s?[-./월月]\s{{0,2}}\d\d?|\d\d?[-./]\d\d?[-./]{_YEAR}"
    rf"|(?:{MONTH}{_GAP}{_DAY}|{_DAY}{_GAP}{MONTH}){_GAP}{_YEAR}|{_YEAR}{_GAP}{MONTH}{_GAP}{_DAY})(?!\d)"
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
        date = datetime.date(year, month, day).isoformat()
    except ValueError:
        return ""
    # A date that was never set is printed as the start of Unix time, in some time zone.
    return "" if date in ("1969-12-31", "1970-01-01") else date
