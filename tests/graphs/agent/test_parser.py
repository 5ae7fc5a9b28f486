import pytest
from hypothesis import given, strategies as st

from reread.graphs.agent.parser import parse
from reread.graphs.text import clip, estimate_tokens

TOOLS = ["Search", "Lookup", "get_weather"]


@pytest.mark.parametrize(
    ("reply", "thought", "tool", "text"),
    [
        ("Thought 1: Look.\nAction 1: Search[Danube]", "Look.", "Search", "Danube"),
        ("Thought: Look.\nAction: Search[Danube]", "Look.", "Search", "Danube"),
        ("THOUGHT 12 : Look.\naction12: SEARCH [ Danube ]", "Look.", "Search", "Danube"),
        ("**Thought 1:** Look.\n**Action 1:** **Search**[Danube]", "Look.", "Search", "Danube"),
        ("- __Thought__: Look.\n- *Action*: `Search[Danube]`", "Look.", "Search", "Danube"),
        ("### Thought 1:\nLook.\n### Action 1:\nSearch[Danube]", "Look.", "Search", "Danube"),
        ("```\nThought 1: Look.\nAction 1: Search[Danube]\n```", "Look.", "Search", "Danube"),
        ("Thought 1: Look. Action 1: Search[Danube]", "Look.", "Search", "Danube"),
        ("Look\nagain.\nAct 2: Lookup[a[0][1]]", "Look again.", "Lookup", "a[0][1]"),
        ("Look.\nSearch[Danube]", "Look.", "Search", "Danube"),
        ("Action 1: Search[Danube] (as in [1])", "", "Search", "Danube"),
        ("Action 1: Search(Rio (film))", "", "Search", "Rio (film)"),
        ("Action 1: Search[Danube\n\nThat should do.", "", "Search", "Danube"),
        ("My action: look (once).\nAction 1: Search[Danube]", "My action: look (once).", "Search", "Danube"),
        ("<thought>Look.</thought><action>Search[Danube]</action>", "Look.", "Search", "Danube"),
        ("<observation>Peru.</observation><action>Finish[Peru]</action>", "", "", ""),
        ("Action 1: GetWeather[Oslo]", "", "get_weather", "Oslo"),
        ("Action 1: Browse[Danube]", "", "Browse", "Danube"),
        ("Action 1: Search[a]\nAction 2: Finish[b]", "", "Search", "a"),
        ("Action 3: Finish[One.\nTwo [2].]", "", "Finish", "One.\nTwo [2]."),
        ("Action 3: Finish[It is in (0, 1] there.]", "", "Finish", "It is in (0, 1] there."),
        ("Action 3: Finish[It is in [0, 1) there.]", "", "Finish", "It is in [0, 1) there."),
        ("Action: Search\nAction Input: Danube\nObservation: A river.", "", "Search", "Danube"),
        ("Thought: I know.\nFinal Answer: The Black Sea.", "I know.", "Finish", "The Black Sea."),
        ("Action 1: think[First the river.]", "", "Think", "First the river."),
        ("<think>Action: Finish[no]</think>Action: Search[Danube]", "", "Search", "Danube"),
        ("생각 1: 찾아보자.\n행동 1: 검색[서울 날씨]", "찾아보자.", "Search", "서울 날씨"),
        ("Thought 2： 답을 알았다.\nAction 2： Finish[5도입니다]", "답을 알았다.", "Finish", "5도입니다"),
        ("Thought 1: The reaction: Acid[1] matters.", "The reaction: Acid[1] matters.", "", ""),
        ("items[0] is the first.", "items[0] is the first.", "", ""),
        ("Thought 1: Hmm.\nAction 1:", "Hmm.", "", ""),
        ("", "", "", ""),
    ],
)
def test_reads_the_first_action(reply, thought, tool, text):
    action = parse(reply, TOOLS)
    assert (action.thought, action.tool, action.input) == (thought, tool, text)


@pytest.mark.parametrize(
    "label", ["\nObservation 1:", "\n**observation:**", "\nObs 1:", "\n관찰 1:", " Observation 1:"]
)
def test_nothing_after_an_invented_observation_counts(label):
    invented = f"{label} It ends in Peru [1].\nThought 2: Done.\nAction 2: Finish[Peru]"
    assert parse(f"Action 1: Search[Danube]{invented}", TOOLS).input == "Danube"
    assert parse(f"Thought 1: I will look.{invented}", TOOLS).tool == ""


balanced = st.recursive(
    st.text("ab 한글1.,'\"()\n", max_size=8), lambda inner: st.builds("{}[{}]{}".format, inner, inner, inner)
)


@given(balanced, st.sampled_from(["Action 7: ", "**action:** ", "행동: ", ""]))
def test_any_balanced_input_comes_back_whole(text, label):
    assert parse(f"Thought: Go.\n{label}Finish[{text}]\nThanks.", TOOLS).input == text.strip()


@given(
    st.lists(st.sampled_from(["Action", "Thought", " 1", ":", "[", "]", "(", "\n", "*", "Search", "x", " "]))
)
def test_any_reply_parses_to_text_that_was_in_it(pieces):
    assert parse("".join(pieces), TOOLS).input in "".join(pieces)


@given(st.text("ab 한1", max_size=200), st.integers(1, 40))
def test_clip_keeps_a_prefix_within_its_size(text, tokens):
    kept = clip(text, tokens)
    assert kept == text if estimate_tokens(text) <= tokens else text.startswith(kept.removesuffix(" …"))
    assert estimate_tokens(kept.removesuffix(" …")) <= tokens
