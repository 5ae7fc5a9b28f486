from pathlib import Path

import pytest
from click.testing import CliRunner

from reread.cli import cli
from tests.doubles.gemini import Gemini
from tests.posts import ENGLISH, KOREAN


def run(*arguments, **options):
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False, **options)


def test_a_dash_is_standard_output():
    assert run("summarize", ENGLISH, "-o", "-").stdout.startswith("# How retries")
    assert not Path("-").exists()


@pytest.mark.parametrize("command", [["summarize"], []])
def test_a_closing_slash_makes_a_folder_for_the_note(command):
    assert run(*command, ENGLISH, "-o", "new/notes/").exit_code == 0
    (note,) = Path("new/notes").iterdir()
    assert (note.name[:11], note.suffix) == ("How retries", ".md")


def test_the_name_chooses_the_format_unless_the_flag_does():
    run("digest", ENGLISH, KOREAN, "-o", "a.mmd")
    assert Path("a.mmd").read_text(encoding="utf-8").startswith("flowchart")
    run(ENGLISH, "-o", "a.html")
    assert "<html" in Path("a.html").read_text(encoding="utf-8")
    assert run("read", ENGLISH, "-o", "a.html", "--format", "md").stderr.endswith("\nSaved a.html\n")
    assert Path("a.html").read_text(encoding="utf-8").startswith("# How retries")


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (["summarize", ENGLISH, "-o", "a.pdf"], "cannot be saved as PDF"),
        (["summarize", ENGLISH, "-o", ""], "empty"),
        (["summarize", ENGLISH, KOREAN, "-o", "both.md"], "reread digest"),
        (["ask", "Why?", "-s", ENGLISH, "-o", "a.html"], "Use md or json"),
        (["read", ENGLISH, "-o", "a.html"], "Use md or json"),
        ([ENGLISH, KOREAN, "--format", "html"], "Use md or json"),
        ([ENGLISH, "Why?", "-o", "."], "is a folder"),
        (["check", KOREAN, "-s", ENGLISH, "-o", "."], "is a folder"),
        (["solve", "game24", "4 9 10 13", "-o", "."], "is a folder"),
    ],
)
def test_a_result_that_could_not_be_saved_is_not_paid_for(arguments, hint):
    with Gemini("unused") as gemini:
        result = run(*arguments, env=gemini.variables)
    assert (result.exit_code, gemini.calls, list(Path().iterdir())) == (2, 0, [])
    assert hint in result.stderr
