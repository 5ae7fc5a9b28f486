"""A user's own chat model may say that it was cut off only in its provider's words."""

import pytest
from langchain_core.messages import AIMessage

from reread.graphs.values import CallFailed
from tests.doubles.scripted import Scripted


@pytest.mark.parametrize(
    "metadata", [{"stop_reason": "max_tokens"}, {"finish_reason": "MAX_TOKENS"}, {"done_reason": "length"}]
)
def test_half_a_reply_is_never_taken_for_the_whole(connect, metadata):
    model = Scripted(reply=AIMessage("The change is safe unless", response_metadata=metadata))
    with pytest.raises(CallFailed, match="cut off"):
        connect(model).text("Is the change safe?")
