"""A command-line program as a chat model: the prompt is its standard input, and the reply its output."""

import os
import shlex
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from click import unstyle
from langchain_core.language_models import BaseChatModel
from langchain_core.language_models.chat_models import generate_from_stream
from langchain_core.messages import AIMessageChunk, BaseMessage
from langchain_core.outputs import ChatGenerationChunk, ChatResult

from reread.graphs.values import SettingError
from reread.models.faults import Cause, Fault, ModelUnavailable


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
        yield ChatGenerationChunk(message=AIMessageChunk(content=""))  # no output is an empty reply
        for line in self._lines("\n\n".join(message.text for message in messages), settings["timeout"]):
            yield ChatGenerationChunk(message=AIMessageChunk(content=unstyle(line)))

    def _lines(self, prompt: str, seconds: float) -> Iterator[str]:
        # An empty folder, because such programs obey settings and hooks that they find where they start.
        # Files and not pipes, which would fill up while the output is being read.
        with (
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
            tempfile.TemporaryFile() as given,
            tempfile.TemporaryFile() as errors,
        ):
            given.write(prompt.encode(errors="replace"))
            given.seek(0)
            with subprocess.Popen(
                self.words,
                cwd=folder,
                stdin=given,
                stdout=subprocess.PIPE,
                stderr=errors,
                encoding="utf-8",
                errors="replace",
            ) as process:
                # A little early, so that it is gone by the time that the gateway gives up on it.
                timer, line = threading.Timer(0.95 * seconds, process.kill), ""
                timer.daemon = True
                timer.start()
                try:
                    for line in process.stdout or ():
                        yield line
                    status = process.wait()
                finally:
                    is_late = not timer.is_alive()
                    timer.cancel()
                    process.kill()
            if status:
                errors.seek(0)
                said = (errors.read().decode(errors="replace").strip() or line).strip().rpartition("\n")[2]
                detail = f"exit {status}: {unstyle(said)}".removesuffix(": ")
                raise Fault(Cause.TIMEOUT if is_late else Cause.PROGRAM, detail)
