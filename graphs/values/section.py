"""A section holds claims, and a layout that sets them as paragraphs, lists and tables among materials."""

from collections.abc import Mapping, Sequence
from textwrap import dedent
from typing import Any, Literal, Self

from pydantic import field_validator

from reread.graphs.values.article import Article, Block
from reread.graphs.values.claim import Claim
from reread.graphs.values.records import Record

Style = Literal["notes", "brief", "prose"]


class Element(Record):
    """One piece of a section's layout."""

    kind: Literal["paragraph", "item", "table", "material"]
    ids: list[str]
    """Of its sentences, of a table's rows, or of the one block that a material is."""
    depth: int = 0
    """How many items an item is nested under."""
    number: int = 0
    """Of a step in a numbered list; 0 for a bullet."""
    header: list[str] = []
    """The names of a table's columns."""
    lines: list[int] = []
    """The first and last line, from 1, of a listing that is shown only in part."""

    def material_in(self, article: Article) -> Block:
        block = article.by_id[self.ids[0]]
        if not self.lines:
            return block
        (first, last), (opening, *_, closing) = self.lines, block.markdown.split("\n")
        code = dedent("\n".join(block.text.split("\n")[first - 1 : last]))
        return block.but(text=code, markdown=f"{opening}\n{code}\n{closing}")


class Section(Record):
    heading: str
    claims: list[Claim]
    materials: list[str] = []
    """Ids of the figures, tables, listings and formulas that it shows."""
    fell_back: bool = False
    """Whether the model failed to write it. It then holds quotes, or nothing in a translation."""
    layout: list[Element] = []
    """How its claims and materials are set, in reading order. Every format renders this."""

    def claims_in(self, element: Element) -> list[Claim]:
        by_id = {claim.id: claim for claim in self.claims}
        return [by_id[claim] for claim in element.ids]

    @property
    def is_laid_out(self) -> bool:
        """Whether the layout places just its claims and materials, as a stored or edited one may not."""
        placed = sorted(id_ for element in self.layout for id_ in element.ids)
        return placed == sorted([*(claim.id for claim in self.claims), *self.materials])

    def plain_layout(self, is_written: bool) -> list[Element]:
        """The sentences and then the materials. Quotes do not run on as a paragraph does."""
        ids = [claim.id for claim in self.claims]
        text = [Element(kind="item", ids=[id_]) for id_ in ids]
        if ids and is_written and not self.fell_back:
            text = [Element(kind="paragraph", ids=ids)]
        return [*text, *(Element(kind="material", ids=[id_]) for id_ in self.materials)]

    def edited(self, replaced: Mapping[str, Sequence[Claim]]) -> Self:
        """With other claims, or none, in the place of those ids, and nothing left dangling by that."""
        by_id = {claim.id: claim for claim in self.claims}
        by_id |= {claim.id: claim for claims in replaced.values() for claim in claims}
        layout = []
        for element in self.layout if self.is_laid_out else self.plain_layout(is_written=True):
            runs = [
                [claim.id for claim in replaced[id_]] if id_ in replaced else [id_] for id_ in element.ids
            ]
            layout.append(element.but(ids=[id_ for run in runs for id_ in run]))
        layout = _renumbered(_without_gaps(_without_dangling(layout, by_id)))
        ids = [id_ for element in layout if element.kind != "material" for id_ in element.ids]
        materials = [element.ids[0] for element in layout if element.kind == "material"]
        return self.but(claims=[by_id[id_] for id_ in ids], materials=materials, layout=layout)

    @field_validator("layout", mode="before")
    @classmethod
    def _with_stored_lists(cls, layout: Any) -> Any:
        """A list of quotes used to be stored as one element."""
        opened = []
        for element in layout:
            is_list = isinstance(element, dict) and element.get("kind") == "list"
            opened += [{"kind": "item", "ids": [id_]} for id_ in element["ids"]] if is_list else [element]
        return opened


def _without_dangling(layout: list[Element], claims: Mapping[str, Claim]) -> list[Element]:
    """A sentence that ends in a colon goes when what it introduced has gone."""
    kept: list[Element] = []
    for element in reversed(layout):
        after = next((one for one in kept if one.ids), None)
        is_sibling = after and after.kind == element.kind == "item" and after.depth <= element.depth
        if element.kind in ("paragraph", "item") and (not after or after.kind == "paragraph" or is_sibling):
            leads_in = element.ids and claims[element.ids[-1]].text.endswith(":")
            element = element.but(ids=element.ids[:-1]) if leads_in else element
        kept.insert(0, element)
    return kept


def _without_gaps(layout: list[Element]) -> list[Element]:
    """The items under one that has gone move up. Left as they were, they would belong to the one before."""
    kept, above = [], list[Element]()
    for element in layout:
        above = [item for item in above if item.depth < element.depth]
        if element.ids:
            depth = sum(bool(item.ids) for item in above)
            # It takes the marker of the list that it joins, or it would cut a run of steps in two.
            kept.append(element.but(depth=depth, number=[*above, element][depth].number))
        if element.kind == "item":
            above.append(element)
    return kept


def _renumbered(layout: list[Element]) -> list[Element]:
    """Steps count from 1, and on past a material."""
    counts: dict[int, int] = {}
    numbered = []
    for element in layout:
        if element.kind != "material":
            number = counts.get(element.depth, 0) + 1 if element.number else 0
            counts = {depth: n for depth, n in counts.items() if depth < element.depth} | {
                element.depth: number
            }
            element = element.but(number=number)
        numbered.append(element)
    return numbered
