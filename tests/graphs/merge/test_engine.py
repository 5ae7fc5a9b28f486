import json

import pytest

from benchmarks.sorting import Sorting, errors
from reread.graphs.merge.engine import EngineOutput, engine
from reread.graphs.runtime import typed
from reread.graphs.values import CallFailed, lineage
from tests.runs import open_run

PARTS = [[5, 1], [4, 2], [9, 0], [3, 3], [8, 7]]
NUMBERS = [number for part in PARTS for number in part]


class Sorter(Sorting):
    """Sorting in which `skill(operation, numbers, sample)` plays the model."""

    def __init__(self, skill):
        self.skill = skill

    def generate(self, part, sample):
        return json.dumps(self.skill("generate", json.loads(part), sample))

    def aggregate(self, states, sample):
        return json.dumps(self.skill("aggregate", json.loads(self.join(states)), sample))

    def refine(self, state, merged, sample):
        return json.dumps(self.skill("refine", json.loads(self.join(merged)), sample))


def sort(skill, parts=PARTS, **settings):
    job = open_run(model="offline").nested(settings, job=Sorter(skill))
    output = typed(EngineOutput, engine.invoke({"parts": list(map(json.dumps, parts))}, context=job))
    [best] = output["winners"]
    return json.loads(output["thoughts"][best].state), lineage(output["thoughts"], best), output["thoughts"]


def test_parts_merge_in_a_tree_and_the_best_sample_wins():
    result, path, thoughts = sort(
        lambda _, numbers, sample: sorted(numbers)[: None if sample else -1], samples=2
    )
    assert result == sorted(NUMBERS)
    assert [len(t.parents) for t in path if t.text == "aggregate"] == [2] * 4
    assert "outranked" in {t.status for t in thoughts}
    assert "refine" not in {t.text for t in thoughts}  # nothing was left to improve


def test_refining_repairs_a_merge():
    result, path, _ = sort(lambda operation, numbers, _: sorted(numbers)[operation == "aggregate" :])
    assert (result, path[-1].text) == (sorted(NUMBERS), "refine")


def test_a_worse_refinement_never_replaces_the_winner():
    def skill(operation, numbers, sample):
        return sorted(numbers)[{"generate": 0, "aggregate": 1, "refine": 2 + sample}[operation] :]

    result, _, thoughts = sort(skill, PARTS[:2], max_revision=2)
    assert result == [2, 4, 5]
    assert [(t.state, t.status) for t in thoughts if t.text == "refine"] == [
        ("[4, 5]", "outranked"),
        ("[5]", "outranked"),
    ]


def test_nothing_is_lost_when_every_call_fails():
    def fail(*_):
        raise CallFailed("No reply.")

    assert sort(fail)[0] == NUMBERS


def test_one_part_needs_no_merge():
    assert sort(lambda _, numbers, __: sorted(numbers), [[2, 1]])[0] == [1, 2]


@pytest.mark.parametrize(("result", "count"), [([1, 2, 2], 0), ([2, 1, 2], 1), ([1, 2], 1), ([1, 2, 3], 2)])
def test_errors_count_disorder_and_lost_or_invented_numbers(result, count):
    assert errors(result, [2, 1, 2]) == count
