"""The manual's `sh` and `python` blocks run as written. What needs a service is fenced otherwise."""

import re
import shlex
import shutil

import click
import pytest
from click.testing import CliRunner

import reread
from reread.cli import cli
from reread.environment import Environment
from tests.posts import ENGLISH, ROOT

PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def fenced(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def commands(blocks):
    """(arguments, what is echoed into it) for each `reread` command."""
    for line in "\n".join(blocks).replace("\\\n", " ").splitlines():
        if found := re.search(r"(?:^\$? ?|\| |bin/|^\$ (?:\w+=\S+ )+)reread (.*)", line):
            echoed = re.match(r"echo (.*) \|", line)
            words = shlex.split(re.split(r" [|><] ", found[1])[0], comments=True)
            yield words, echoed and shlex.split(echoed[1])[0]


@each_page
def test_commands_and_code_run(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for arguments, echoed in commands(fenced(page, "sh")):
        result = CliRunner().invoke(cli, arguments, input=echoed, catch_exceptions=False)
        assert result.exit_code in ((0, 3) if arguments[0] == "check" else (0,)), (arguments, result.output)
    scope = {}
    for block in fenced(page, "python"):
        exec(block, scope)


@each_page
def test_commands_that_need_a_service_use_real_flags(page):
    for arguments, _ in commands(fenced(page, "console")):
        command = cli.get_command(None, arguments[0])
        command, rest = (command, arguments[1:]) if command else (cli.get_command(None, "auto"), arguments)
        command.make_parser(click.Context(command)).parse_args(rest)


@each_page
def test_links_lead_somewhere(page):
    text = re.sub(r"(?ms)^(`{3,}).*?^\1|`[^`\n]*`", "", page.read_text())
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_shows_real_output():
    (shown,) = fenced(ROOT / "README.md", "markdown")
    printed = reread.summarize(ENGLISH).markdown.splitlines()
    assert [line for line in shown.splitlines() if line not in [*printed, "…"]] == []


def test_every_setting_is_documented():
    page = (ROOT / "docs/settings.md").read_text()
    names = [*reread.Options.model_fields, *Environment.model_fields]
    assert [name for name in names if f"`{name}`" not in page] == []
