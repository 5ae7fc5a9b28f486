"""A command-line program as a chat model: the prompt is its standard input, and the reply its output."""

import os
import shlex
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from click import unstyle
from langchain_core.language_models import BaseChatModel
from langchain_core.language_models.chat_models import generate_from_stream
from langchain_core.messages import AIMessageChunk, BaseMessage
from langchain_core.outputs import ChatGenerationChunk, ChatResult

from reread.graphs.values import SettingError
from reread.models.faults import Cause, Fault, ModelUnavailable

_POLL_SECONDS = 0.1


def command_line(command: str) -> list[str]:
    """The program's full path and its arguments. Quotes and `~` work as in a shell, and nothing else does."""
    try:
        words = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError as error:
        raise SettingError(f"Invalid REREAD_COMMAND: {str(error).lower()}.") from None
    program, *arguments = map(os.path.expanduser, words or [""])
    if not (path := shutil.which(program)):
        raise ModelUnavailable(
            f"REREAD_COMMAND names {program!r}, which is no program here. Give its full path."
        )
    return [str(Path(path).absolute()), *arguments]


class ChatCommand(BaseChatModel):
    words: list[str]

    @property
    def _llm_type(self) -> str:
        return "command"

    def _generate(self, messages: list[BaseMessage], *_: Any, **settings: Any) -> ChatResult:
        return generate_from_stream(self._stream(messages, **settings))

    def _stream(self, messages: list[BaseMessage], *_: Any, **settings: Any) -> Iterator[ChatGenerationChunk]:
        prompt = "\n\n".join(message.text for message in messages)
        with tempfile.TemporaryDirectory(prefix="reread-", ignore_cleanup_errors=True) as folder:
            for lines in _run(self.words, prompt, Path(folder), settings["timeout"]):
                yield ChatGenerationChunk(message=AIMessageChunk(content=_text(lines)))


def _run(words: list[str], prompt: str, folder: Path, seconds: float) -> Iterator[bytes]:
    """The program's new lines, or none, several times a second."""
    # A little early, so that it is gone by the time that the gateway gives up on it.
    deadline, rest = time.monotonic() + 0.95 * seconds - _POLL_SECONDS, b""
    # An empty folder, because such programs obey the settings and hooks that they find where they start.
    (empty := folder / "empty").mkdir()
    output, errors = folder / "output", folder / "errors"
    # Files and not pipes, which fill up, and which a helper that the program leaves behind would hold open.
    with tempfile.TemporaryFile() as given, output.open("wb") as stdout, errors.open("wb") as stderr:
        given.write(prompt.encode(errors="replace"))
        given.seek(0)
        process = subprocess.Popen(words, cwd=empty, stdin=given, stdout=stdout, stderr=stderr)
    try:
        with output.open("rb") as written:
            while process.poll() is None:
                if time.monotonic() > deadline:
                    raise Fault(Cause.TIMEOUT)
                lines, end, rest = (rest + written.read()).rpartition(b"\n")
                yield lines + end
                time.sleep(_POLL_SECONDS)
            rest += written.read()
    finally:
        _end(process)
    if process.returncode:
        said = (_text(path.read_bytes()).strip().rpartition("\n")[2][:100] for path in (output, errors))
        raise Fault(Cause.PROGRAM, "; ".join(filter(None, [f"exit {process.returncode}", *said])))
    yield rest


def _end(process: subprocess.Popen[bytes]) -> None:
    """With its children, since many such programs are wrappers."""
    if process.poll() is None:
        with suppress(psutil.Error):
            for child in psutil.Process(process.pid).children(recursive=True):
                with suppress(psutil.Error):
                    child.kill()
        process.kill()
        process.wait()


def _text(data: bytes) -> str:
    return unstyle(data.decode(errors="replace")).replace("\r\n", "\n")
