import pytest

import tiltyard
from tests.processes import WORDCOUNT
from tiltyard import Observation, Snapshot, Spec, Text
from tiltyard.catalog.toy24.environment import Toy24
from tiltyard.lookup import factory
from tiltyard.skills.overlap import check_apart
from tiltyard.skills.plan import SIZES, Plan


def game(shown, hidden):
    class Game:
        spec = Spec(name="game", restore="exact")

        async def reset(self, task):
            self.seed = task.seed
            return Observation(parts=(Text(text=str(shown(task.seed))),))

        async def snapshot(self):
            return Snapshot(state={"task": {"seed": self.seed}, "hidden": hidden(self.seed)})

        async def close(self):
            pass

    return Game


WRAPS = game(lambda seed: seed % 10, lambda seed: seed)
GUESSING = game(lambda _: "Guess.", lambda seed: seed % 10)


@pytest.mark.parametrize(
    ("make", "held_out", "message"),
    [
        (Toy24, [9, 2, 3], "seeds 2-3 are both training and held-out"),
        (Toy24, [9, 1363], "training seed 1 and the held-out seed 1363 are one task"),
        (Toy24, [9, 1371], "held-out seed 9 and the held-out seed 1371 are one task"),
        (WRAPS, [9, 12], "training seed 2 and the held-out seed 12 give the same instance"),
        (GUESSING, [9, 12], "training seed 2 and the held-out seed 12 give the same instance"),
    ],
)
async def test_overlap_is_refused(make, held_out, message):
    await check_apart(make, "request", range(4), held_out[:1])
    with pytest.raises(tiltyard.UsageError, match=message):
        await check_apart(make, "request", range(4), held_out)


async def test_a_project_has_nothing_to_hold_out():
    with pytest.raises(tiltyard.UsageError, match="same instance for every seed"):
        await check_apart(factory(WORDCOUNT), "request", range(100), [1000])


@pytest.mark.parametrize("size", SIZES.values())
@pytest.mark.parametrize("tasks", [None, 11, 5000])
def test_a_sizes_own_seeds_exist_and_are_apart(size, tasks):
    plan = Plan.of(Spec(name="listed", tasks=tasks), size)
    shares = [plan.share(repeat) for repeat in range(1, size.repeats + 1)]
    seeds = [*sum(shares, ()), *plan.held_out_seeds]
    assert all(shares) and plan.held_out_seeds
    assert len(set(seeds)) == len(seeds) and max(seeds) < (tasks or 1362)


def test_seeds_that_are_not_given_keep_clear_of_those_that_are():
    smoke = SIZES["smoke"]
    assert Plan.of(Toy24.spec, smoke, held_out_seeds=(0, 1)).train_seeds[0] == 2
    assert Plan.of(Toy24.spec, smoke, train_seeds=(999, 1000)).held_out_seeds[0] == 1001
    with pytest.raises(tiltyard.UsageError, match="Give more seeds"):
        Plan.of(Spec(name="listed", tasks=2), smoke)
    with pytest.raises(tiltyard.UsageError, match="has no seed 9"):
        Plan.of(Spec(name="listed", tasks=9), smoke, held_out_seeds=(9,))
