"""Tables as full grids, so that each value stands under its own column."""

from collections import Counter
from copy import deepcopy

from lxml.html import HtmlElement, tostring

from reread.sources import limits
from reread.sources.markup.trees import holds, make, number, text_of


def holds_data(table: HtmlElement) -> bool:
    """False for a table that only lays out prose, code or pictures."""
    rows = [row for row in map(_cells, _rows(table)) if row]
    cells = [cell for row in rows for cell in row]
    if table.get("role") == "presentation" or holds(table, "table") or len(rows) < 2:
        return False
    if max(map(len, rows)) < 2 or any("\n" in (pre.text or "") for pre in table.iter("pre")):
        return False
    if 2 * len(table.findall(".//img")) >= sum(bool(text_of(cell)) for cell in cells):
        return False
    if any(cell.tag == "th" for cell in cells):
        return True
    sizes = [len(text_of(cell)) for cell in cells]
    is_one_story = max(sizes) > max(400, sum(sizes) / 2) or holds(table, "h1", "h2")
    return not is_one_story


def check_size(tree: HtmlElement) -> None:
    """Refuse a page whose tables are too large once their spans are filled in."""
    limits.CELLS.enforce(sum(1 for _ in tree.iter("td", "th")))
    count = characters = 0
    for table in filter(holds_data, tree.xpath("//table[.//*[@colspan or @rowspan]]")):
        cells = Counter(cell for row in _grid(_rows(table)) for cell in row)
        limits.CELLS.enforce(count := count + cells.total())
        sizes = (n * len(tostring(cell)) for cell, n in cells.items() if cell is not None and n > 1)
        limits.CHARACTERS.enforce(characters := characters + sum(sizes))


def as_grid(table: HtmlElement) -> HtmlElement:
    """A table of one header row, which may be blank, and equally long rows without spans."""
    rows = _rows(table)
    grid = _grid(rows)
    headers = 0
    while headers < len(rows) - 1 and _is_header(rows[headers], is_first=headers == 0):
        headers += 1
    header = make("tr")
    for column in range(len(grid[0])):
        header.append(title := make("th"))
        # Stacked headers become one: "2024 Q1".
        for cell in dict.fromkeys(row[column] for row in grid[:headers]):
            if cell is not None:
                title.append(_content(cell))
    result = make("table")
    result.append(header)
    for cells in grid[headers:]:
        result.append(row := make("tr"))
        is_subheading = len(set(cells)) == 1
        for column, cell in enumerate(cells):
            row.append(value := make("td"))
            if cell is not None and not (is_subheading and column):
                value.append(_content(cell))
    return result


def _rows(table: HtmlElement) -> list[HtmlElement]:
    rows = [row for row in table.xpath("thead/tr") + table.xpath("tr|tbody/tr|form/tr") if _cells(row)]
    return [*rows, *table.xpath("tfoot/tr")]


def _cells(row: HtmlElement) -> list[HtmlElement]:
    return list(row.iterchildren("td", "th"))


def _grid(rows: list[HtmlElement]) -> list[list[HtmlElement | None]]:
    """For each row and column, the cell that covers it."""
    covered: list[dict[int, HtmlElement]] = [{} for _ in rows]
    width = 0
    for top, row in enumerate(rows):
        left = 0
        for cell in _cells(row):
            while left in covered[top]:
                left += 1
            across = min(number(cell.get("colspan"), 1) or 1, 1000)
            down = covered[top : top + (number(cell.get("rowspan"), 1) or len(rows))]
            width = max(width, left + across)
            limits.CELLS.enforce(width * len(rows))
            for line in down:
                line.update(dict.fromkeys(range(left, left + across), cell))
            left += across
    # A lavish `colspan` makes columns in which no cell starts.
    columns = sorted({at for line in covered for at, cell in line.items() if line.get(at - 1) is not cell})
    return [[line.get(column) for column in columns] for line in covered]


def _is_header(row: HtmlElement, *, is_first: bool) -> bool:
    cells = [cell for cell in _cells(row) if text_of(cell)]
    if row.xpath("parent::thead") or (cells and all(cell.tag == "th" for cell in cells)):
        return True
    # Blog editors have no header cells, so people make the first row bold.
    bold = ["".join(cell.xpath(".//text()[ancestor::b or ancestor::strong]")).split() for cell in cells]
    return is_first and bool(cells) and bold == [text_of(cell).split() for cell in cells]


def _content(cell: HtmlElement) -> HtmlElement:
    content = deepcopy(cell)
    content.tag, content.tail = "div", None
    return content
