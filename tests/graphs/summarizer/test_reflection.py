import pytest

import reread
from reread.graphs.checking import Checker
from reread.graphs.summarizer.division import Brief, Part
from reread.graphs.summarizer.draft import Draft, Fix
from reread.graphs.summarizer.revision import revision_of
from reread.graphs.summarizer.writers.replies import Reader
from reread.graphs.values import Section
from reread.graphs.values.outline import Outline
from tests import posts
from tests.doubles.scripted import Scripted
from tests.doubles.writer import APPROVAL, Careless, Faithful, changed, cite, fault, numbered
from tests.posts import ENGLISH
from tests.runs import stages, summarize

FALSE = "A retry budget is a share of the bucket of tokens."
TRUE = "A retry budget caps retries at a share of the recent successful calls."


def with_false(*keys):
    return lambda _, reply: reply | {key: [cite(FALSE, "b15.1"), *reply[key]] for key in keys}


def objecting(*fixes, to=(FALSE,), kind="unsupported"):
    """To the first such sentence of each critique, with the next of `fixes`."""
    left = list(fixes)

    def critique(prompt, _):
        numbers = [number for _, number, text, _ in numbered(prompt) if text in to][:1]
        return {"faults": [fault(number, left.pop(0) if left else "", kind) for number in numbers]}

    return critique


def texts(summary):
    return [claim.text for claim in summary.claims]


def test_the_critic_can_condemn_a_sentence_that_the_rules_pass():
    assert FALSE in summarize(changed(write=with_false("s4")), words=400)[0].markdown
    summary, prompts = summarize(changed(write=with_false("s4", "s2"), critique=objecting()), words=400)
    assert FALSE not in summary.markdown
    assert stages(prompts) == ["plan", "write", "critique"]


def test_a_fix_takes_the_sentences_place_once_the_critic_has_seen_it():
    double = changed(write=with_false("s4"), critique=objecting(cite(TRUE, "b15.1")))
    summary, prompts = summarize(double, words=400)
    fixed = summary.sections[3].claims[0]
    assert (fixed.text, fixed.verdict, fixed.checked_by) == (TRUE, "supported", ["rules", "model"])
    assert [(change.before, change.after) for change in summary.changes] == [(FALSE, TRUE)]
    assert [text for _, _, text, _ in numbered(prompts[3])] == [TRUE]


@pytest.mark.parametrize("rounds", [0, 1, 3])
def test_max_revision_bounds_the_loop_and_each_round_builds_on_the_last(rounds):
    def never_content(prompt, _):
        _, number, text, labels = numbered(prompt)[-1]
        return {"faults": [fault(number, cite(f"So {text}", labels), "unclear")]}

    summary, prompts = summarize(changed(critique=never_content), max_revision=rounds)
    assert stages(prompts).count("critique") == rounds + 1
    assert summary.claims[-1].text.split().count("So") == rounds


@pytest.mark.parametrize(("rounds", "is_mended"), [(1, False), (2, True)])
def test_a_fix_that_is_refuted_too_gets_another_try_if_a_round_is_left(rounds, is_mended):
    worse = FALSE.replace("is a", "is the")
    critique = objecting(cite(worse, "b15.1"), cite(TRUE, "b15.1"), to=(FALSE, worse))
    summary, _ = summarize(changed(write=with_false("s4"), critique=critique), words=400, max_revision=rounds)
    assert {FALSE, worse}.isdisjoint(texts(summary))
    assert (TRUE in texts(summary)) == is_mended


@pytest.mark.parametrize("text", [FALSE, FALSE.replace("is a", "is the")])
def test_a_condemned_sentence_is_not_supported_again_without_a_recheck(text):
    double = changed(write=with_false("s4"), critique=objecting(cite(text, "b15.2")))
    summary, _ = summarize(double, words=400, max_calls=3)
    assert text not in [claim.text for claim in summary.claims if claim.verdict == "supported"]


def test_of_several_fixes_the_good_are_kept_and_the_bad_one_undone():
    def critique(prompt, reply):
        if refuted := objecting()(prompt, reply)["faults"]:
            return {"faults": refuted}
        return {"faults": [*reply["faults"], fault(1, cite(FALSE, "b15.1"), "unclear")]}

    summary, _ = summarize(changed(Careless(), critique=critique), words=400)
    assert summary.claims == summarize(Careless(), words=400)[0].claims
    assert {change.by for change in summary.changes} == {"revision"}


def test_a_sentence_is_not_traded_for_a_true_one_about_something_else():
    def critique(prompt, _):
        elsewhere = "The shop and its numbers are made up for illustration [b1.3]."
        return {"faults": [fault(numbered(prompt)[-1][1], elsewhere, "unclear")]}

    assert summarize(changed(critique=critique))[0].claims == summarize(Faithful())[0].claims


def test_a_wrong_citation_is_corrected_with_no_further_call():
    text = "Waiting makes the extra attempts no fewer."
    write = changed(
        write=lambda _, reply: reply | {"s3": [cite(text, "b11.1")]},
        critique=objecting(cite(text, "b13.3, b13.2"), to=[text], kind="miscited"),
    )
    summary, prompts = summarize(write, words=400)
    [claim] = summary.sections[2].claims
    assert claim.passage.startswith("Waiting only postpones")
    assert (claim.verdict, claim.checked_by, len(prompts), summary.changes) == (
        "supported",
        ["rules", "model"],
        3,
        [],
    )


def test_a_repeat_is_removed_with_no_further_call_but_the_draft_is_not_gutted():
    clean = summarize(Faithful(), words=400)[0].claims
    summary, prompts = summarize(changed(critique={"faults": [fault(7, kind="repeats")]}), words=400)
    assert (summary.claims, len(prompts)) == ([*clean[:6], *clean[7:]], 3)
    everything = {"faults": [fault(number, kind="repeats") for number in range(1, len(clean) + 1)]}
    assert len(summarize(changed(critique=everything), words=400)[0].claims) > 0.6 * len(clean)


def test_an_omitted_result_follows_the_sentence_that_the_critic_names():
    added = "With the budget, the shop recovered in 12 seconds."
    write = changed(
        write=lambda _, reply: reply | {"s4": f"- {cite(TRUE, 'b15.1')}"},
        critique=objecting(cite(added, "b16.2"), to=[TRUE], kind="omits"),
    )
    summary, _ = summarize(write, words=400, citations=False)
    assert f"- {TRUE} {added}\n" in summary.markdown
    assert [(change.before, change.after) for change in summary.changes] == [("", added)]


def test_an_addition_that_the_draft_has_already_costs_no_call():
    def critique(prompt, _):
        _, _, text, labels = numbered(prompt)[0]
        return {"faults": [fault(5, cite(text, labels), "omits")]}

    assert len(summarize(changed(critique=critique))[1]) == 3


def test_a_row_is_fixed_as_a_row():
    table = "| Policy | Recovery |\n| - | - |\n| Retry budget | 13 seconds [b17.4] |"
    critique = objecting("| Retry budget | 12 seconds [b17.4] |", to=["Retry budget | 13 seconds"])
    summary, _ = summarize(
        changed(write=lambda _, reply: reply | {"s4": table}, critique=critique), citations=False, words=400
    )
    assert "| Policy | Recovery |\n| --- | --- |\n| Retry budget | 12 seconds |\n" in summary.markdown


def test_an_objection_to_no_sentence_confirms_none():
    summary, _ = summarize(changed(critique={"faults": [fault(0)]}))
    assert all(claim.checked_by == ["rules"] for claim in summary.claims)


def test_a_heading_that_the_critic_finds_misleading_gives_way_to_the_posts():
    def plan(_, reply):
        reply["sections"][1] = "b6 | Retries prevented the outage | 50"
        return reply

    double = changed(plan=plan, critique={**APPROVAL, "misleading_headings": ["s2"]})
    assert summarize(double, words=400)[0].sections[1].heading == "What went wrong"


def test_a_failed_critique_is_not_passed_off_as_a_check():
    summary, _ = summarize(changed(critique="not JSON"))
    assert all(claim.checked_by == ["rules"] for claim in summary.claims)
    assert "did not judge" in summary.warnings[0]


def test_another_model_judges_and_is_named_as_the_judge():
    critic = Scripted(reply=Careless(), model_name="second")
    summary, prompts = summarize(Careless(), critic=critic)
    assert (stages(prompts), stages(critic.prompts)) == (["plan", "write"], ["critique"] * 2)
    assert (
        "Written by scripted. Each sentence was checked against the post by rules and second;"
        in summary.markdown
    )


def test_a_critic_that_was_asked_for_and_fails_is_a_shortfall():
    model, critic = Scripted(reply=Faithful()), Scripted(reply="not JSON", model_name="second")
    assert "did not judge" in reread.summarize(ENGLISH, model=model, critic=critic).shortfalls[0]


def test_under_a_ceiling_an_addition_pushes_out_no_point_of_the_draft():
    added = "Budgets also work poorly for clients that make very few calls, such as a nightly job."

    def critique(prompt, _):
        return {
            "faults": [fault(2, cite(added, "b20.1"), "omits")]
            * (added not in prompt.rpartition("<draft>")[2])
        }

    plain = summarize(changed(), words=60)[0]
    assert added in texts(summarize(changed(critique=critique), words=400)[0])
    assert texts(summarize(changed(critique=critique), words=60)[0]) == texts(plain)


def test_under_a_ceiling_a_sentence_left_untranslated_is_still_translated():
    left = "인기 있는 캐시 항목이 만료되는 순간 수많은 요청이 동시에 데이터베이스로 몰립니다."
    article, english = (
        posts.article(left),
        "When a popular cache entry expires, a great many requests hit the database at once.",
    )
    claim = Checker(article, "en").check(left)
    outline = Outline(sections=[], words=10, language="en")
    brief = Brief(number=1, heading="", point="", blocks=claim.evidence, words=10)
    revision = revision_of(
        [Fix(sentence=left, markdown=cite(english, f"{claim.evidence[0]}.1"))],
        Part(outline=outline, briefs=[brief], materials=[]),
        Draft(sections=[Section(heading="", claims=[claim.but(verdict="supported")])]),
        Reader(article, "en", None),
    )
    assert [new.text for new in revision.replaced[1]] == [english]
