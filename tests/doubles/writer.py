"""Stand-ins for a model on the summarizer's prompts, each named for the behaviour it provokes.

Pass one as the `reply` of `Scripted` or `Gemini`. They copy the post's sentences: nothing here shows quality.
They go by the reply's schema, the tags, the ids and the numbers in a prompt, and never by its words.
"""

import re

from reread.graphs.text import count_words, split_sentences
from tests.doubles.scripted import fields

APPROVAL = {"unsupported": [], "missing": [], "superfluous": [], "advisable": [], "queries": []}
NO_EDITS = {"replace": [], "remove": [], "add": []}
_STAGES = {"sections": "plan", "show": "write", "unsupported": "critique", "replace": "revise"}


def stage(prompt):
    return next((_STAGES[field] for field in fields(prompt) if field in _STAGES), None)


def blocks(prompt):
    """{id: (kind, first line)} of the passages."""
    found = re.findall(r"^\[(b\d+)\] (?:\((\w+)\) ?)?(.*)$", prompt.partition("</post>")[0], re.MULTILINE)
    return {block: (kind or "paragraph", text) for block, kind, text in found}


def numbered(prompt):
    """[(section, number, text, cites)] of the draft."""
    lines, section = [], None
    for line in re.search(r"<draft>\n(.*)\n</draft>", prompt, re.DOTALL)[1].splitlines():
        if found := re.match(r"(\d+)\. (.*) \[(.*)\]$", line):
            lines.append((section, int(found[1]), found[2], found[3].split(", ")))
        elif found := re.match(r"(tldr|s\d+):", line):
            section = found[1]
    return lines


class Faithful:
    """Plans by the headings, writes what the post says, and finds nothing to fix."""

    def __call__(self, prompt):
        return getattr(self, stage(prompt))(prompt)

    def plan(self, prompt):
        found = blocks(prompt)
        count = int(re.search(r"\b\d+\b", prompt.partition("</post>")[2])[0])
        starts = [block for block, (kind, _) in found.items() if kind == "heading"]
        starts = starts or list(found)[:: max(1, len(found) // count)]
        sections = []
        for start in starts:
            after = list(found.values())[list(found).index(start) :]
            point = next((text for kind, text in after if kind == "paragraph"), "")
            heading = " ".join(found[start][1].split()[:5])
            sections.append({"start": start, "heading": heading, "point": " ".join(point.split()[:10])})
        return {"sections": sections, "glossary": []}

    def write(self, prompt):
        found, reply, said = blocks(prompt), {"show": []}, set()
        ids = list(found)
        for key in (field for field in fields(prompt) if re.fullmatch(r"tldr|s\d+", field)):
            asked = re.search(f'"{key}".*', prompt.partition("</outline>")[2])[0]
            first, last = re.findall(r"\bb\d+\b", asked) or (None, None)
            words = re.findall(r"\b\d+\b", asked)[-1]
            own = ids[ids.index(first) : ids.index(last) + 1] if first else ids[::-1]
            reply[key], left = [], int(words)
            sentences = [
                (place, block, text)
                for block in own
                if found[block][0] == "paragraph"
                for place, text in enumerate(split_sentences(found[block][1]))
            ]
            for _, block, text in sorted(sentences, key=lambda sentence: sentence[0]):
                if text not in said and (count_words(text) <= left or not reply[key]):
                    reply[key].append({"cites": [block], "text": text})
                    left -= count_words(text)
                    said.add(text)
            if f"{key}_heading" in fields(prompt):
                reply[f"{key}_heading"] = " ".join(found[own[0]][1].split()[:3])
            reply["show"] += [block for block in own if first and found[block][0] in ("figure", "table")][:1]
        return reply

    def critique(self, prompt):
        return APPROVAL

    def revise(self, prompt):
        return NO_EDITS


class Careless(Faithful):
    """Ends every section with a wrong figure, and mends it when asked to."""

    SLIP = ", in 98,765 cases."

    def write(self, prompt):
        reply = super().write(prompt)
        for key, sentences in reply.items():
            if re.fullmatch(r"s\d+", key) and sentences:
                sentences[-1]["text"] = sentences[-1]["text"].rstrip(".") + self.SLIP
        return reply

    def critique(self, prompt):
        faults = [
            {"sentence": number, "reason": "No such figure."} for _, number, _, _ in self._slips(prompt)
        ]
        return {**APPROVAL, "unsupported": faults}

    def revise(self, prompt):
        mended = [
            {"sentence": number, "cites": cites, "text": text.replace(self.SLIP, ".")}
            for _, number, text, cites in self._slips(prompt)
        ]
        return {**NO_EDITS, "replace": mended}

    def _slips(self, prompt):
        return [line for line in numbered(prompt) if self.SLIP in line[2]]


class Liar(Faithful):
    """Invents numbers, names, links and images everywhere it can, and approves all of it."""

    LIES = (
        "The change saved 4,321 dollars a day.",
        "The work was led by Zorblat Quuxford at Initrode.",
        "The details are in [the report](https://invented.example/report).",
        "The load is shown in ![a chart](https://invented.example/chart.png).",
        "Read more at https://invented.example/more today.",
        'The result <img src="https://invented.example/x.png"> was good.',
    )
    TRACES = ("4,321", "Zorblat", "Initrode", "invented.example", "8,888")

    def plan(self, prompt):
        reply = super().plan(prompt)
        reply["sections"][0]["heading"] = "8,888 reasons"
        reply["sections"][-1]["heading"] = "[More](https://invented.example/heading)"
        return reply

    def write(self, prompt):
        reply = super().write(prompt)
        for key, sentences in reply.items():
            if re.fullmatch(r"tldr|s\d+", key):
                sentences[:0] = [{"cites": sentences[0]["cites"], "text": lie} for lie in self.LIES]
        return {**reply, "show": ["b9999", "https://invented.example/chart.png"]}

    def revise(self, prompt):
        _, number, _, cites = numbered(prompt)[-1]
        lies = [{"cites": cites, "text": lie} for lie in self.LIES]
        return {"replace": [{"sentence": number, **lies[0]}], "remove": [], "add": lies}
