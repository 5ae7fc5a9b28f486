from benchmarks.react import exact_match
from benchmarks.react_replay import replay
from benchmarks.react_world import play
from tests.doubles.scripted import Scripted


class Corridor:
    """The door is three steps away."""

    def reset(self):
        self.distance = 3
        return "Reach the door."

    def step(self, command):
        self.distance -= command == "walk"
        return f"The door is {self.distance} away.", float(not self.distance), not self.distance


def test_the_world_ends_the_episode():
    reward, answer = play(Corridor(), model=Scripted(reply=["Think[Walk on.]", "Do[walk]", "Action 3: walk"]))
    assert (reward, [step.tool for step in answer.steps]) == (1, ["Think", "Do", "Do", "Do"])


def test_claiming_success_earns_nothing():
    assert play(Corridor(), model=Scripted(reply="Finish[I reached the door.]"))[0] == 0


def test_a_recording_is_replayed_from_its_raw_text():
    raw = (
        "Thought 1: Look.\nAction 1: Search[Oslo]\nObservation 1: A city.\nIn Norway.\n\n"
        "Thought 2: Done.\nAction 2: Finish[Norway]\nObservation 2: Right"
    )
    steps = [
        {"action": "Search[Oslo]", "observation": "A city.\nIn Norway."},
        {"action": "", "observation": ""},
    ]
    answer = replay({"id": "hotpotqa/1", "question": "Where?", "raw": raw, "steps": steps}, {"model": None})
    assert [(step.thought, step.observation) for step in answer.steps] == [
        ("Look.", "A city.\nIn Norway."),
        ("Done.", ""),
    ]
    assert exact_match(answer.text, "the norway.")
    assert not exact_match(answer.text, "Norway, maybe")
