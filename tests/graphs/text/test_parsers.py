from markdown_it import MarkdownIt
from markdown_it.ruler import Ruler

from reread.graphs.text import shareable


def test_a_shareable_parser_has_no_table_left_to_fill(monkeypatch):
    parser = shareable(MarkdownIt().enable("table"))
    monkeypatch.delattr(Ruler, "__compile__")
    html = parser.render("# Ferries\n\n> - *one*\n\n| a |\n| - |\n| b |")
    assert "<em>one</em>" in html
    assert "<table>" in html
