import json

import pytest

import tiltyard
from tests.shared_data import shared_data
from tiltyard.drivers.alfworld.environment import ALFWorld

GAME = {"pddl_domain": "d", "grammar": "g", "pddl_problem": "p", "solvable": True}
TASK = "pick_and_place_simple-Mug-None-Desk-1"


def ids(data):
    return [game.id for game in ALFWorld.read_tasks(data)]


def test_the_real_games_are_found_from_every_level_under_the_same_ids():
    root = shared_data("alfworld")
    games = ALFWorld.read_tasks(root)
    assert [game.splits for game in games] == [("valid_seen",)] * 12 + [("valid_train",)] * 12
    assert ids(root / "json_2.1.1") == ids(root)
    assert ids(root / "json_2.1.1/valid_train") == ids(root)[12:]
    file = games[3].task
    assert ids(file) == ids(file.parent) == ids(file.with_name("traj_data.json")) == [games[3].id]


def test_only_the_games_that_upstream_counts_are_listed_by_split(write):
    files = {
        f"valid_unseen/{TASK}/a/game.tw-pddl": GAME | {"walkthrough": ["look"]},
        f"valid_train/{TASK}/a/game.tw-pddl": GAME,
        f"train/{TASK}/a/game.tw-pddl": GAME,
        f"train/{TASK}/unsolvable/game.tw-pddl": GAME | {"solvable": False},
        f"train/{TASK}/unchecked/game.tw-pddl": {"grammar": "g"},
        f"train/{TASK}/no-game/traj_data.json": {"task_type": "pick_and_place_simple"},
        "train/pick_and_place_simple-AppleSliced-None-Desk-1/a/game.tw-pddl": GAME,
        "train/pick_and_place_with_movable_recep-Pen-Mug-Desk-1/a/game.tw-pddl": GAME,
        "train/other/a/game.tw-pddl": GAME,
        "train/other/a/traj_data.json": {"task_type": "juggle"},
    }
    data = write("movable", {f"json_2.1.3/{path}": json.dumps(it) for path, it in files.items()})
    assert ids(data) == [f"{split}/{TASK}/a" for split in ("train", "valid_unseen", "valid_train")]
    with pytest.raises(tiltyard.UsageError, match=r"No game in .* counts"):
        ids(data / "json_2.1.3/train/other")


@pytest.mark.parametrize(
    ("content", "cause"),
    [('{"grammar', "not valid JSON"), ("[]", "one JSON object"), ('{"solvable": 1}', "no pddl_d")],
)
def test_a_malformed_game_is_named_with_the_cause(write, content, cause):
    with pytest.raises(tiltyard.UsageError, match=f"a/game.tw-pddl .*{cause}"):
        ids(write("data", {f"train/{TASK}/a/game.tw-pddl": content}))


def test_two_releases_side_by_side_are_not_mixed(write):
    files = {f"json_2.1.{n}/train/{TASK}/a/game.tw-pddl": json.dumps(GAME) for n in (1, 2)}
    with pytest.raises(tiltyard.UsageError, match="are the same game"):
        ids(write("data", files))


def test_alfworld_data_is_honoured_and_the_need_says_how_to_fill_it(monkeypatch, tmp_path):
    monkeypatch.setenv("ALFWORLD_DATA", str(tmp_path / "none"))
    games = ALFWorld.needs(None)[-1]
    assert not games.ok
    assert f"{tmp_path}/none. Run alfworld-download" in games.detail
    monkeypatch.setenv("ALFWORLD_DATA", str(shared_data("alfworld")))
    assert ALFWorld.needs(None)[-1].ok
    assert len(ids(None)) == 24


def test_without_the_extra_the_error_gives_the_pip_command(monkeypatch, tmp_path):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    with pytest.raises(tiltyard.UsageError, match=r"pip install 'tiltyard\[alfworld\]'"):
        ALFWorld(tmp_path)
