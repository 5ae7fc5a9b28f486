import re

import pytest
from click.testing import CliRunner

from reread.cli import cli
from tests.posts import ENGLISH, KOREAN


def run(*arguments):
    return CliRunner().invoke(cli, arguments, catch_exceptions=False)


@pytest.mark.parametrize(
    ("command", "flags"),
    [
        (["read", ENGLISH], ["--model", "offline", "--no-cache", "--rpm", "5"]),
        (["doctor"], ["--max-calls", "5"]),
    ],
)
def test_a_flag_that_does_nothing_in_a_command_is_hidden_and_still_accepted(command, flags):
    assert [
        flag for flag in flags if flag.startswith("--") and flag in run(command[0], "--help").stdout
    ] == []
    assert run(*command, *flags).exit_code == 0


def test_a_review_set_by_variable_is_refused_before_reading_standard_input(monkeypatch):
    monkeypatch.setenv("REREAD_REVIEW_PLAN", "1")
    assert run("summarize", "-").exit_code == 2


def test_a_dry_run_names_a_missing_key_once():
    done = run("summarize", ENGLISH, KOREAN, "--dry-run", "--model", "gemini")
    assert (done.exit_code, done.stderr.count("needs a key"), ENGLISH in done.stderr) == (1, 1, False)


def test_help_puts_the_common_flags_first_and_leaves_none_out():
    printed = run("summarize", "--help").stdout
    first = printed.partition("\nSaving:")[0]
    assert ("--language" in first, "--model" in first, "--rpm" in first) == (True, True, False)
    flags = [parameter.opts[-1] for parameter in cli.get_command(None, "summarize").params[1:]]
    assert [flag for flag in flags if not re.search(rf"(?m)^  (-\w, )?{flag} ", printed)] == []


def test_help_names_every_command_with_a_whole_sentence():
    lines = re.findall(r"(?m)^  ([a-z]+)  +(.*)", run("--help").stdout)
    assert [name for name, _ in lines] == cli.list_commands(None)
    assert [name for name, sentence in lines if sentence.endswith("...")] == []
