import json

import pytest
from hypothesis import given, strategies as st
from pydantic import BaseModel

from reread.models.faults import Fault
from reread.models.replies import parse


class Note(BaseModel):
    text: str = ""
    notes: list["Note"] = []


@pytest.mark.parametrize(
    "reply",
    [
        '{"text": "a"}',
        'Here it is, for {you}:\n```json\n{"text": "a"}\n```\nAnything else? {"text": "b"}',
        '{"text": "a", "notes": [{"text": "b",},],\n}',
    ],
)
def test_chatter_fences_and_trailing_commas_are_forgiven(reply):
    assert parse(reply, Note).text == "a"


@pytest.mark.parametrize(
    "tex",
    [
        r"$\frac{\beta}{\theta} \times \nabla \alpha$",
        r"$\rho \ne \nu$ and $\left( \text{x} \right) \to \tau$",
        r"\(\underline{x} \in \{1, 2\}\) and \boldsymbol{u}, \nabla f",
        r"$\tfrac12 \rightsquigarrow \sum_i x_i\,dx$",
    ],
)
def test_tex_survives_with_single_or_double_backslashes(tex):
    assert parse(f'{{"text": "{tex}"}}', Note).text == tex
    assert parse(json.dumps({"text": tex}), Note).text == tex


@pytest.mark.parametrize(
    "text", ["one\nable\n\treturn", "a\ne.g. b\ni = 0", 'é "한" \\ /', "$$\nx\n$$", "a,]"]
)
def test_real_escapes_stay_what_they_are(text):
    assert parse(json.dumps({"text": text}), Note).text == text


@given(st.text(st.characters(exclude_categories=["Cs", "Cc"])))
def test_any_printable_text_round_trips(text):
    assert parse(json.dumps({"text": text}), Note).text == text


@given(st.lists(st.text('ab{}[]",\\ '), min_size=1, max_size=3), st.booleans())
def test_no_truncation_is_accepted(texts, as_list):
    notes = [{"text": text} for text in texts]
    whole = json.dumps(notes if as_list else {"notes": notes})
    for end in range(len(whole)):
        with pytest.raises(Fault):
            parse(whole[:end], Note)


@pytest.mark.parametrize("reply", ["No.", '{"type": "object"}', '{"text": 3}', '{"notes":' * 5000])
def test_another_shape_is_refused(reply):
    with pytest.raises(Fault):
        parse(reply, Note)
