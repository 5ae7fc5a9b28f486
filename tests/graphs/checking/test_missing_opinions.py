"""What follows when the critic gives no opinion of a sentence."""

import pytest

from reread.graphs.checking import Checker, criticized
from reread.graphs.values import Block
from tests.doubles.critic import opinions
from tests.doubles.scripted import Scripted
from tests.runs import open_run

SILENCE = {"opinions": []}


@pytest.mark.parametrize(("sees_the_proof", "verdict"), [(True, "unsupported"), (False, "doubtful")])
def test_a_denial_counts_only_if_every_part_of_the_post_was_judged(article, sees_the_proof, verdict):
    def reply(prompt):
        is_silent = "wildcard" in prompt and not sees_the_proof
        return SILENCE if is_silent else opinions(prompt, lambda *_: False)

    filler = "Gardeners water their tomatoes early on warm summer mornings. " * 12
    blocks = [Block(id=f"b{n}", kind="paragraph", text=filler, markdown=filler) for n in range(20, 32)]
    checker = Checker(article.but(blocks=[*blocks, *article.blocks]), "ko")
    model = Scripted(reply=reply)
    checked = [(checker, checker.check("와일드카드 검색은 안 된다.", ["b3"]))]
    [claim] = criticized(checked, open_run(model=model, context_tokens=2048), "ko")
    assert len(model.prompts) > 1
    assert (claim.verdict, "model" in claim.checked_by) == (verdict, sees_the_proof)


@pytest.mark.parametrize("is_named", [True, False])
def test_silence_is_a_shortfall_if_the_critic_was_named_and_otherwise_a_warning(checker, is_named):
    run = open_run(model=Scripted(reply=SILENCE), critic=Scripted(reply=SILENCE) if is_named else None)
    with run.journal.recording():
        criticized([(checker, checker.check("The cluster handles 1.2k queries per second."))], run, "en")
        account = run.journal.account()
    note = "The model did not judge 1 of the sentences; the rules did."
    assert (account.shortfalls, account.warnings) == (([note], []) if is_named else ([], [note]))
