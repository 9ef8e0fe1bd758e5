"""Harbor's validator reads our ATIF, and Transformers and Datasets our chat lines."""

import json
import os
import re
import subprocess
import sys

import pytest

from tests.interop import episodes
from tests.processes import GUESS, ROOT, tiltyard_json
from tiltyard import Budget
from tiltyard.lookup import Recipe
from tiltyard.runs.runner import Runner
from tiltyard.runs.store import WritableStore

os.environ |= {"HARBOR_TELEMETRY": "0", "LITELLM_LOCAL_MODEL_COST_MAP": "True"}
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"


async def unfinished(folder):
    run = (recipe := Recipe(env=GUESS)).run("empty", {}, Budget())
    with WritableStore(folder) as store:
        store.add_run(run)
        Runner(store, run, recipe.factory()).open(0)


async def a_flagship(folder):
    await episodes.played(folder, "invoice-approval", "reference")


@pytest.mark.parametrize(
    ("fill", "reward"),
    [
        (episodes.by_a_model, 1),
        (episodes.by_a_program, 1),
        (episodes.in_layers, 1),
        (episodes.resumed, 1),
        (episodes.in_error, None),
        (unfinished, None),
        (a_flagship, 1),
    ],
)
async def test_harbors_validator_accepts_a_trajectory(tmp_path, fill, reward):
    from harbor.utils.trajectory_validator import TrajectoryValidator

    await fill(tmp_path)
    (file,) = tiltyard_json("export", "atif", tmp_path, "--out", tmp_path / "out")["files"]
    validator = TrajectoryValidator()
    assert validator.validate(file), validator.errors
    with open(file) as stream:
        assert json.load(stream)["extra"]["reward"] == reward
    if fill is episodes.by_a_model:  # The validator does look for the images.
        next(tmp_path.glob("out/*/images/*")).unlink()
        assert not validator.validate(file)


@pytest.fixture(scope="module")
def templates(tmp_path_factory):
    """TRL ships the chat templates of many models. Without its dependencies it needs no torch."""
    folder = tmp_path_factory.mktemp("trl")
    install = [ROOT / ".venv/bin/uv", "pip", "install", "--quiet", "--python", sys.executable]
    subprocess.run([*install, "--no-deps", "--target", folder, "trl>=1.20"], check=True)
    return folder / "trl/chat_templates"


async def test_real_chat_templates_render_the_rows_that_the_manual_loads(
    tmp_path, templates, monkeypatch
):
    monkeypatch.setenv("HF_DATASETS_OFFLINE", "1")
    monkeypatch.setenv("HF_DATASETS_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    from transformers import AutoTokenizer

    await episodes.by_a_model(tmp_path)
    await episodes.in_layers(tmp_path)
    await episodes.by_a_program(tmp_path)
    tiltyard_json("export", "chat", ".", "--out", "sft.jsonl", "--for", "trl", "--no-images")
    page, names = (ROOT / "docs/trajectories.md").read_text(), {}
    exec(re.search(r'```python title="atif"\n(.*?)```', page, re.S)[1], names)
    rows = list(names["dataset"])
    lines = [json.loads(line) for line in (tmp_path / "sft.jsonl").read_text().splitlines()]
    assert [row["messages"] for row in rows] == [line["messages"] for line in lines]
    tokenizer = AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
    for name in ("qwen2_5", "qwen3", "qwen3_coder", "glm4moe"):
        tokenizer.chat_template = (templates / f"{name}.jinja").read_text()
        first, second, *others = (
            tokenizer.apply_chat_template(row["messages"], tools=row["tools"], tokenize=False)
            for row in rows
        )
        assert "Book the count." in first and "An image was left out" in first, name
        assert "shift 2 of 2" in second and "Till tomorrow" not in second, name
        assert "Booked, £0." in second and '\\"note\\"' not in second, name
        assert len(others) == 3 and "Done." in others[-1], name
