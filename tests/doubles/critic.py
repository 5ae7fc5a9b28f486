"""Stand-ins for the checker's critic and its local judge."""

import re

from reread.models.judge import LocalJudge
from tests.doubles.scripted import Scripted


def is_critique(prompt):
    return "\n</summary>\n" in prompt


def opinions(prompt, approves=lambda sentence, passages: True, cites=(), reason=""):
    """The critic's reply. Each sentence is judged by the passages right before it."""
    found = []
    for passages, summary in re.findall(r"(?s)<post>(.*?)</post>\s*<summary>(.*?)</summary>", prompt):
        for number, sentence in re.findall(r"(?m)^(\d+)\. (.*)", summary):
            verdict = {"supported": approves(sentence, passages), "cites": cites, "reason": reason}
            found.append({"sentence": int(number), **verdict})
    return {"opinions": found}


def critic(*how, **settings):
    return Scripted(reply=lambda prompt: opinions(prompt, *how, **settings))


class FixedJudge(LocalJudge):
    """Its probability is a number, or a function of the premise and the sentence."""

    def __init__(self, probability, languages=("en",), finds=""):
        super().__init__([], None)
        self.probability, self.languages, self.finds, self.pairs = probability, languages, finds, []

    def knows(self, *languages):
        return set(languages) <= set(self.languages)

    def classifier(self, *languages):
        def entails(*pair):
            self.pairs.append(pair)
            return self.probability(*pair) if callable(self.probability) else self.probability

        return entails

    def nearest(self, text, passages):
        return sorted(range(len(passages)), key=lambda at: self.finds not in passages[at])
