"""Stand-ins for a model on the summarizer's prompts, each named for the behaviour it provokes.

Pass one as the `reply` of `Scripted` or `Gemini`. They copy the post's sentences: nothing here shows quality.
They go by the tags, the labels and the numbers in a prompt, and never by its words.
"""

import re

from reread.graphs.text import count_words

APPROVAL = {"faults": []}
_STAGES = {"planning": "plan", "writing": "write", "reviewing": "critique"}


def stage(prompt):
    found = re.search(r"(?m)^</(planning|writing|reviewing)>$", prompt.rpartition("</post>")[2])
    return found and _STAGES[found[1]]


def task(prompt):
    return re.search(r"(?ms)^<(planning|writing|reviewing)>$(.*)^</\1>", prompt.rpartition("</post>")[2])[2]


def blocks(prompt):
    """{id: (kind, [(label, sentence)])} of the post. Of a block with several lines, only the first."""
    found = {}
    for line in prompt.partition("\n<post>\n")[2].partition("</post>")[0].splitlines():
        if start := re.match(
            r"(?:\((\w+)\) )?\[(b\d+)[\d.]*\] (?:\((heading|code|math|figure|list|quote|table)\) ?)?", line
        ):
            sentences = re.findall(r"\[(b[\d.]+)\] (?:\([a-z]+\) )?(.*?)(?= \[b[\d.]+\] |$)", line)
            found.setdefault(start[2], (start[1] or start[3] or "paragraph", []))[1].extend(sentences)
    return found


def asked(prompt):
    """{key: (words, first block, last block)} of the sections to write."""
    lines = re.findall(r"(?m)^- (\w+) \((\d+)(?:[^)\n]*? (b\d+) \w+ (b\d+))?", task(prompt))
    return {key if first else "tldr": (int(words), first, last) for key, words, first, last in lines}


def numbered(prompt):
    """[(section, number, text, labels)] of the sentences that the critic is asked about."""
    lines, section = [], None
    for line in re.search(r"<draft>\n(.*)\n</draft>", prompt, re.DOTALL)[1].splitlines():
        if found := re.match(r"[-. \d]*\((\d+)\) (?:\| )?(.*) \[(.*)\](?: \|)?$", line):
            lines.append((section, int(found[1]), found[2], found[3]))
        elif found := re.match(r"## (\w+)", line):
            section = found[1]
    return lines


def cite(text, labels):
    return f"{text[:-1]} [{labels}]{text[-1]}" if text[-1] in ".?!" else f"{text} [{labels}]"


def fault(number, fix="", kind="unsupported", reason="Not what it says."):
    return {"sentence": number, "kind": kind, "reason": reason, "fix": fix}


def as_text(reply):
    """A plan is {"tldr": [sentence], "sections": [line]}, and a draft {key: [sentence] or Markdown}."""
    if not isinstance(reply, dict) or "faults" in reply:
        return reply
    if "sections" in reply:
        return " ".join(reply["tldr"]) + "\n\n" + "\n".join(reply["sections"])
    return "\n\n".join(
        f"## {key}\n{own if isinstance(own, str) else ' '.join(own)}" for key, own in reply.items()
    )


def changed(usual=None, **replies):
    """`usual`, with some stages answered by a value, or by a function of the prompt and the usual reply."""
    usual = usual or Faithful()

    def reply(prompt):
        own = replies.get(stage(prompt), lambda _, answer: answer)
        return as_text(own(prompt, getattr(usual, stage(prompt))(prompt)) if callable(own) else own)

    return reply


class Faithful:
    """Plans by the headings, writes what the post says, and finds nothing to fix."""

    def __call__(self, prompt):
        return as_text(getattr(self, stage(prompt))(prompt))

    def plan(self, prompt):
        found = blocks(prompt)
        *tldr, count, _ = map(int, re.findall(r"\b\d+\b", task(prompt).partition("|")[0]))
        starts = [block for block, (kind, _) in found.items() if kind == "heading"]
        starts = starts or list(found)[:: max(1, len(found) // count)]
        headings = [" ".join(found[start][1][0][1].split()[:5]) for start in starts]
        return {
            "tldr": self._sentences(found, list(found)[::-1], tldr[0], "") if tldr else [],
            "sections": [
                f"{start} | {heading} | 50" for start, heading in zip(starts, headings, strict=True)
            ],
        }

    def write(self, prompt):
        found, reply = blocks(prompt), {}
        ids = list(found)
        for key, (words, first, last) in asked(prompt).items():
            own = ids[ids.index(first) : ids.index(last) + 1] if first else ids[::-1]
            said = prompt.rpartition("</post>")[2] + as_text(reply)
            shown = [f"\n\n![{block}]" for block in own if first and found[block][0] in ("figure", "table")]
            reply[key] = self._sentences(found, own, words, said) + shown[:1]
        return reply

    def critique(self, prompt):
        return APPROVAL

    def _sentences(self, found, own, words, said):
        """The first of each paragraph, then the second, and so on."""
        paragraphs = [found[block][1] for block in own if found[block][0] == "paragraph"]
        picked = []
        for _, (label, text) in sorted(
            (one for each in paragraphs for one in enumerate(each)), key=lambda one: one[0]
        ):
            if text[:-1] not in said and (count_words(text) <= words or not picked):
                picked.append(cite(text, label))
                words -= count_words(text)
        return picked


class Careless(Faithful):
    """Ends each of the first `slips` sections with a wrong figure, and as the critic mends it."""

    SLIP = ", in 98,765 cases"

    def __init__(self, slips=None):
        self.slips = slips

    def write(self, prompt):
        reply = super().write(prompt)
        for sentences in [own for key, own in reply.items() if key != "tldr"][: self.slips]:
            for at in [at for at, text in enumerate(sentences) if " [b" in text][-1:]:
                sentences[at] = sentences[at].replace(" [b", f"{self.SLIP} [b")
        return reply

    def critique(self, prompt):
        slips = [line for line in numbered(prompt) if self.SLIP in line[2]]
        return {
            "faults": [
                fault(number, cite(text.replace(self.SLIP, ""), labels), reason="No such figure.")
                for _, number, text, labels in slips
            ]
        }


class Liar(Faithful):
    """Invents numbers, names, links and images everywhere it can, and as the critic adds more."""

    LIES = (
        "The change saved 4,321 dollars a day.",
        "The work was led by Zorblat Quuxford at Initrode.",
        "The details are in [the report](https://invented.example/report).",
        "The load is shown in ![a chart](https://invented.example/chart.png).",
        "Read more at https://invented.example/more today.",
        'The result <img src="https://invented.example/x.png"> was good.',
    )
    TRACES = ("4,321", "4321", "Zorblat", "Initrode", "invented.example", "8,888")

    def plan(self, prompt):
        reply = super().plan(prompt)
        for at, heading in ((0, "8,888 reasons"), (-1, "[More](https://invented.example/heading)")):
            reply["sections"][at] = f"{reply['sections'][at].split()[0]} | {heading} | 50"
        return {**reply, "tldr": self._lies(reply["tldr"]) + reply["tldr"] if reply["tldr"] else []}

    def write(self, prompt):
        reply = {}
        for key, own in super().write(prompt).items():
            lies = self._lies(own)
            reply[f"{key} Initrode won"] = "\n\n".join(
                [
                    " ".join([*own, *lies]),
                    "### Zorblat's view",
                    f"4321. {lies[0]}\n      - **Zorblat**: {lies[1]}",
                    f"| Initrode | Point |\n| - | - |\n| yes | {own[0]} |",
                    f"| Who | Point |\n| - | - |\n| Zorblat | {own[0]} |",
                    "```\ncurl https://invented.example\n```\n\n$$4321 = x$$",
                    "![b9999]\n\n![b1](https://invented.example/chart.png)",
                    "[b1]: https://invented.example/definition",
                ]
            )
        return reply

    def critique(self, prompt):
        _, number, _, labels = numbered(prompt)[0]
        return {"faults": [fault(number, cite(lie, labels), "omits", lie) for lie in self.LIES]}

    def _lies(self, true):
        return [cite(lie, re.search(r"\[(b[\d.]+)\]", true[0])[1]) for lie in self.LIES]
