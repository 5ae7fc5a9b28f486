import pytest
from click.testing import CliRunner

from reread.cli import cli
from tests.posts import ENGLISH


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
