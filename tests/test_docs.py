"""The manual's `sh` and `python` blocks run as written. What needs a service is fenced otherwise."""

import re
import shlex
import shutil
import tomllib

import click
import pytest
from click.testing import CliRunner

import reread
from reread.cli import cli
from reread.environment import Environment
from tests.doubles.scripted import Scripted
from tests.posts import ENGLISH, ROOT

PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/*.md"))]
RECORDED = tomllib.loads((ROOT / "tests/readme_replies.toml").read_text(encoding="utf-8"))
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def fenced(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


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
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        assert (target := page.parent / name if name else page).exists()
        assert not anchor or anchor in anchors(target), (name, anchor)


@pytest.mark.parametrize("name", RECORDED)
def test_the_readme_shows_what_the_recorded_replies_give(name):
    (shown,), run = fenced(ROOT / name, "markdown"), RECORDED[name]
    printed = reread.summarize(ENGLISH, model=Scripted(reply=run["replies"]), **run["settings"]).markdown
    assert [part for part in shown.replace("\n  ", " ").split("\n…\n") if part.strip() not in printed] == []
    assert (
        " ".join(f"--{flag} {value}" for flag, value in run["settings"].items()) in (ROOT / name).read_text()
    )


def test_both_readmes_lead_to_every_page():
    for name in RECORDED:
        linked = set(re.findall(r"\(docs/([\w.]+)", (ROOT / name).read_text()))
        assert linked == {page.name for page in ROOT.glob("docs/*.md")}


def test_every_setting_is_documented():
    page = (ROOT / "docs/settings.md").read_text()
    names = [*reread.Options.model_fields, *Environment.model_fields]
    assert [name for name in names if f"`{name}`" not in page] == []
