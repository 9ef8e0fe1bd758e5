import json
import shutil
from pathlib import Path

import pytest
from safetensors.torch import load_file

import tiltyard
from tests.extras.train.conftest import MODEL
from tests.processes import tiltyard_cli, tiltyard_json
from tests.train.planning import PARITY, SMALL, plan_of
from tiltyard import UsageError, layers
from tiltyard.train import loop
from tiltyard.train.folder import TrainingFolder
from tiltyard.train.plan import Onlooker

AT_ONCE = {"warmup_steps": 0}


def train(folder, onlooker=None, resume=False, **settings):
    plan, files = plan_of(**settings), TrainingFolder(folder)
    return loop.train(plan, files, files.open(plan.new_record(), resume), onlooker or Onlooker())


def weights(folder):
    return load_file(Path(folder, "model.safetensors"))


def moved(first, second):
    first, second = weights(first), weights(second)
    assert first.keys() == second.keys()
    return {name for name in first if not first[name].equal(second[name])}


class StopsAt(Onlooker):
    def __init__(self, step):
        self.step = step

    def stepped(self, point):
        if point.step == self.step:
            raise KeyboardInterrupt


@pytest.mark.parametrize("lora", [None, 2])
def test_a_training_that_is_resumed_ends_with_the_same_weights(tiny, tmp_path, lora):
    settings = {"model": tiny, "steps": 4, "save_every": 2, "lora": lora}
    whole = train(tmp_path / "whole", **settings)
    changed = moved(tiny, tmp_path / "whole/model")
    assert any("proj" in name for name in changed)
    assert any("embed" in name for name in changed) == (not lora)
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "cut", StopsAt(3), **settings)
    with pytest.raises(UsageError, match="Add --resume"):
        train(tmp_path / "cut", **settings)
    with pytest.raises(UsageError, match="its group was 4, not 2"):
        train(tmp_path / "cut", resume=True, **settings, group=2)
    for _ in range(2):  # The second time nothing is left to do.
        again = train(tmp_path / "cut", resume=True, **settings)
        assert [(p.step, p.reward) for p in again.curve] == [
            (p.step, p.reward) for p in whole.curve
        ]
        assert [(e.stage, e.step) for e in again.evaluations] == [("before", 0), ("grpo", 4)]
        assert not moved(tmp_path / "whole/model", tmp_path / "cut/model")


def test_a_resume_retries_held_out_errors_and_never_begins_anew(tiny, tmp_path):
    game, outage = tmp_path / "game.py", tmp_path / "outage"
    down = f"self.state['task'] == 9 and __import__('os').path.exists({str(outage)!r})"
    game.write_text(Path(PARITY).read_text().replace('self.state["note"] == "outage"', down))
    settings = {"env": str(game), "model": tiny, "steps": 1}
    outage.touch()
    assert [each.errors for each in train(tmp_path, **settings).evaluations] == [1, 1]
    outage.unlink()
    again = train(tmp_path, resume=True, **settings)
    assert [(each.errors, each.reward.n) for each in again.evaluations] == [(0, 2), (0, 2)]
    shutil.rmtree(tmp_path / "checkpoints")
    with pytest.raises(UsageError, match="checkpoints is gone"):
        train(tmp_path, resume=True, **settings)


def test_the_rigger_meets_each_rounds_weights_and_no_held_out_task(tiny, tmp_path):
    rig = {"rollouts": 4, "probe_rollouts": 0, "weaknesses": 0}
    record = train(tmp_path, model=tiny, steps=3, rounds=3, rig=rig)
    assert [point.round for point in record.curve] == [1, 2, 3]
    with tiltyard.Store(tmp_path / "rig") as store:
        own = [e for e in store.episodes() if " after round " in e.agent]
    assert {e.agent[-1] for e in own} == {"1", "2"} and len(own) == record.rigger_rollouts
    assert {e.task.seed for e in own} <= set(range(8))


def test_once_its_allowance_is_spent_the_rigger_is_not_called_again(tiny, tmp_path):
    rig = {"rollouts": 4, "allowance": {"rollouts": 3}}
    record = train(tmp_path, model=tiny, steps=3, rounds=3, rig=rig)
    rigged = json.loads((tmp_path / "rig" / "rig.json").read_text())
    assert [each["agent"][-7:] for each in rigged["rounds"]] == ["round 1"]
    assert (len(record.curve), record.rigger_rollouts) == (3, 3)


def test_bf16_on_a_cpu_trains_weights_that_stay_in_float32(tiny, tmp_path):
    train(tmp_path, env="toy24", model=tiny, steps=1, guide=True, bf16=True, trl=AT_ONCE)
    assert moved(tiny, tmp_path / "model")
    assert {str(each.dtype) for each in weights(tmp_path / "model").values()} == {"torch.float32"}


@pytest.mark.parametrize("guide", [False, True])
def test_where_no_episode_earns_anything_only_a_guide_teaches(tiny, tmp_path, guide):
    [point] = train(tmp_path, env="toy24", model=tiny, steps=1, guide=guide, trl=AT_ONCE).curve
    assert (point.reward, point.flat_groups, point.guided) == (0, 1, 2 * guide)
    assert bool(moved(tiny, tmp_path / "model")) == guide


def test_layers_are_trained_under_but_not_evaluated_under(tiny, tmp_path):
    stack = tmp_path / "stack.yaml"
    tiltyard.save_layers([layers.RestrictTools(deny="submit"), layers.LimitSteps(steps=2)], stack)
    record = train(tmp_path, model=tiny, steps=1, layers=[stack])
    assert record.curve[0].mean_steps == 2
    assert [each.steps.value for each in record.evaluations] == [1, 1]


def test_the_command_takes_real_steps_and_the_weights_move(tiny, tmp_path, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    (tmp_path / "small.yaml").write_text(json.dumps(SMALL))
    flags = ["--model", tiny, "--config", tmp_path / "small.yaml", "--out", tmp_path / "out"]
    done = tiltyard_json("train", PARITY, *flags, "--steps", 3)
    assert done["steps"] == 3 and 0 <= done["before"] <= 1 and 0 <= done["after"] <= 1
    assert moved(tiny, done["weights"])
    assert "Add --resume" in tiltyard_cli("train", PARITY, *flags, status=2).stderr


@pytest.mark.slow
@pytest.mark.timeout(1800)
def test_smollm2_learns_the_format_and_then_grpo_moves_it(tokenizer, tmp_path):
    settings = {
        "steps": 3,
        "warm_start": 10,
        "tasks": 4,
        "reply_tokens": 16,
        "budget": {"steps": 3},
    }
    record = train(tmp_path, env="invoice-triage", model=MODEL, **settings)
    assert max(point.reward for point in record.curve) > 0
    assert moved(tmp_path / "warm-start", tmp_path / "model")
