"""Subtitles (.srt and .vtt) as a transcript: what was said, in paragraphs, without the times."""

import re
from collections.abc import Iterator
from html import escape, unescape
from typing import NamedTuple

from reread.sources import limits, markup
from reread.sources.extraction import Extraction
from reread.sources.line_breaks import ends_sentence

_TIME = r"((?:\d{1,4}:){1,2}\d\d?[,.]\d{1,3})"
_TIMES = re.compile(rf"^(?: *+\d++ *+\n)?[ \t]*+{_TIME} *--> *{_TIME}.*", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)? ([^<>\n]++)>")
_STYLING = re.compile(
    r"<rt>[^<]*+|</?(?:[biucv]|font|lang|ruby|rt)(?:[ .][^<>\n]*+)?>|<[\d:.]++>|\{\\[^{}\n]*+\}", re.I
)
_NEW_SPEAKER = re.compile(r"(?:>>|- )\s*")
_PAUSE = 2
"""Seconds of silence that end a paragraph."""
_PARAGRAPH = 500
"""Characters after which the next full stop ends a paragraph."""


class _Line(NamedTuple):
    text: str
    opens_turn: bool
    follows_pause: bool


def read_subtitles(text: str) -> Extraction:
    limits.LINES.enforce(text.count("\n"))
    paragraphs = [""]
    for line in _lines(text):
        last = paragraphs[-1]
        is_finished = ends_sentence(last) and (line.follows_pause or len(last) > _PARAGRAPH)
        # Automatic captions have no full stops.
        is_overlong = len(last) > (_PARAGRAPH if line.follows_pause else 3 * _PARAGRAPH)
        if line.opens_turn or is_finished or is_overlong:
            paragraphs.append(line.text)
        else:
            paragraphs[-1] = f"{last} {line.text}"
    return Extraction(markup.to_blocks(markup.parse("".join(f"<p>{escape(p)}</p>" for p in paragraphs))))


def _lines(text: str) -> Iterator[_Line]:
    head, *cues = _TIMES.split(text)
    is_vtt, previous, speaker, ended = "WEBVTT" in head, "", "", 0.0
    for start, end, cue in zip(cues[::3], cues[1::3], cues[2::3], strict=True):
        cue = cue.partition("\n\n")[0] if is_vtt else cue  # notes and the next cue's name follow
        silence, ended = _seconds(start) - ended, _seconds(end)
        for number, line in enumerate(filter(str.strip, cue.split("\n"))):
            words = " ".join(unescape(_STYLING.sub("", line)).split())
            # Captions that roll upwards show each line again above the next.
            if not words or (words == previous and not number and silence < 0.05):
                continue
            previous, voice = words, _VOICE.search(line)
            if voice and voice[1] != speaker:
                speaker = voice[1]
                yield _Line(f"{unescape(speaker)}: {words}", True, False)
            elif turn := _NEW_SPEAKER.match(words):
                yield _Line(words[turn.end() :], True, False)
            else:
                yield _Line(words, False, not number and silence >= _PAUSE)


def _seconds(time: str) -> float:
    parts = reversed(time.replace(",", ".").split(":"))
    return sum(float(part) * unit for part, unit in zip(parts, (1, 60, 3600), strict=False))
