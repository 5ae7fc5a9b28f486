"""A rule is a function from a `Case` to what it finds. To add one, list it here."""

from reread.graphs.checking.rules.direction import check_denial, check_direction
from reread.graphs.checking.rules.edits import check_edits
from reread.graphs.checking.rules.literals import check_addresses, check_code, check_quotations
from reread.graphs.checking.rules.names import check_names
from reread.graphs.checking.rules.numbers import check_changes, check_numbers
from reread.graphs.checking.rules.tables import check_rows

ACROSS_LANGUAGES = (check_addresses, check_code, check_numbers, check_changes, check_rows, check_names)
WITHIN_A_LANGUAGE = (check_quotations, check_edits, check_direction, check_denial)
