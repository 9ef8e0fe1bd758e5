"""What the manual has people type into a file or a prompt goes through its real reader."""

import collections
import json
import os
import re
import subprocess
import sys
import tomllib

import pytest

import tiltyard
from tests.docs.pages import BLOCKS, SHELLS, text_of
from tests.docs.parsing import parse_tiltyard
from tests.processes import ROOT
from tiltyard.audit.actions import SUBMIT, Replay, bash
from tiltyard.cases.reading import read_cases
from tiltyard.cli.run_config import read_config, read_run_config
from tiltyard.cli.skills_config import SkillsConfig
from tiltyard.drivers.officeqa.environment import OfficeQA
from tiltyard.drivers.swebench import recipes
from tiltyard.interop.text_calls import read_reply
from tiltyard.jobs.matching.files import EMBEDDER, FOLDER_VARIABLE, READER
from tiltyard.lookup import Recipe
from tiltyard.models.config import ModelConfig
from tiltyard.models.manual_reply import finished_text, read_message
from tiltyard.runs.episode import Budget
from tiltyard.runs.runner import Runner
from tiltyard.runs.store import WritableStore
from tiltyard.sandbox.container import DEFAULT_IMAGE
from tiltyard.skills.file import read_skills

READERS = {}

# By title and language, how many blocks the suite of that name in tests/extras runs.
IN_EXTRAS = {
    **{(name, "python"): 1 for name in ("alfworld", "atif", "inspect", "miniwob", "skyrl")},
    **{(name, "python"): 1 for name in ("tinker", "verifiers", "verl")},
    ("openenv", "python"): 2,
    ("mini_swe_agent", "sh"): 1,
    ("verifiers", "sh"): 1,
    ("verl", "yaml"): 1,
}
# One block each.
NOT_READ_HERE = {
    ("c-compiler", ""): "It is output.",
    ("drivers/browser", "yaml"): "It is output.",
    ("drivers/webarena", "json"): "The suite webarena reads it, with upstream's package.",
    ("first-job", "text"): "test_commands.py types it into `tiltyard play`.",
}
OTHERS = [b for b in BLOCKS if not b.title and b.language not in ("python", *SHELLS)]


def reads(*places):
    def register(reader):
        READERS.update(dict.fromkeys(places, reader))
        return reader

    return register


@reads(("drivers/alfworld", "yaml"), ("gate", "yaml"), ("layers", "yaml"))
async def layer_stack(file):
    for name in ("my_rule.py", "no_choices.py"):
        file.with_name(name).write_text("import tiltyard\nclass Mine(tiltyard.Rules): ...")
    if "start.json" in (text := file.read_text()):
        recipe = Recipe(env="toy24")
        make, run = recipe.factory(), recipe.run("reference", {}, Budget())
        with WritableStore(file.parent / "runs") as store:
            store.add_run(run)
            steps = [tiltyard.Action(name="check")] * 4
            await Runner(store, run, make).play_all(lambda _: Replay([*steps, SUBMIT]), [7], 1, 1)
        file.with_name("start.json").write_text(tiltyard.Snapshot().model_dump_json())
        file.write_text(text.replace("3f2a9c1e", run.id))
    assert len(tiltyard.load_layers(file)) >= len(re.findall(r"^ *- ", text, re.M))


@reads(("runs", "yaml"))
async def run_config(file):
    assert read_run_config(file, {}).seeds == (*range(10), 42)


@reads(("models", "yaml"))
async def model_config(file):
    assert ModelConfig.parse(read_run_config(file, {}).model, "model").base_url


@reads(("skills", "yaml"))
async def skills_or_their_config(file):
    if "lessons:" in file.read_text():
        assert read_skills(file).lessons
    else:
        config = read_config(SkillsConfig, file, {})
        assert config.writing().writer and config.rigging((0, 1)).allowance.rollouts


@reads(("gate", "csv"))
async def cases(file):
    assert [case.id for case in read_cases(file)] == ["001"]


@reads(("drivers/swebench", "yaml"))
async def swebench_recipes(file):
    data = file.parent / "data"
    for folder in (data, file.parent / "clones/flask"):
        folder.mkdir(parents=True)
    file.rename(data / recipes.FILE)
    (data / "flask-pins.txt").write_text("click==8.1.3\n")
    assert recipes.recipe_of("pallets__flask-1", recipes.recipes_for(data)).python == "3.11"


@reads(("drivers/officeqa", ""))
async def officeqa_layout(file):
    (full, header), (pro,), (bulletin, _) = map(str.split, file.read_text().splitlines())
    bulletin = file.parent / bulletin
    bulletin.parent.mkdir(parents=True)
    bulletin.write_text("Receipts were 7.")
    for name in (full, pro):
        file.with_name(name).write_text(f"{header}\nU1,What were they?,7,,{bulletin.name},hard\n")
    [listed] = OfficeQA.read_tasks(file.parent)
    assert set(listed.task.corpus.files) == set(listed.task.question.sources) == {bulletin.stem}


@reads(("drivers/webarena", ""))
async def webarena_answer(file):
    told = (ROOT / "src/tiltyard/drivers/webarena/request.md").read_text()
    answer = json.loads(file.read_text())
    assert [w for w in (*answer, answer["task_type"], answer["status"]) if w not in told] == []


@reads(("frameworks", "text"))
async def call_as_text(file):
    message, fault = read_reply(file.read_text())
    assert ([call.name for call in message.calls], fault) == (["write"], "")


@reads(("models", "text"))
async def manual_reply(file):
    write, check = read_message(finished_text(file.read_text()), may_call=True).calls
    assert (write.name, list(write.arguments), check.name) == ("write", ["expression"], "check")


@reads(("matcher", "text"))
async def matcher_folder(file):
    for repository, names in re.findall(r"(.+)/\{(.+)\}", file.read_text()):
        for path in (file.parent / repository / name for name in names.split(",")):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(FOLDER_VARIABLE, str(file.parent))
        for model in (EMBEDDER, READER):
            assert model.file(model.weights).exists() and model.file("tokenizer.json").exists()


@reads(("mcp", "json"), ("mcp", "toml"))
async def mcp_client_settings(file):
    """Their readers are other people's clients, so only the command is ours to parse."""
    [servers] = {".json": json, ".toml": tomllib}[file.suffix].loads(file.read_text()).values()
    parse_tiltyard(servers["tiltyard"]["args"])


@reads(("job-files", "dockerfile"))
async def image_for_jobs(file):
    """A build would pull the image, so only its names are checked."""
    base, install = (line.split()[-1] for line in file.read_text().splitlines())
    assert DEFAULT_IMAGE.endswith(f"/{base}")
    assert f":{install})" in (ROOT / "scripts/setup").read_text()


@reads(("environments", "toml"))
async def entry_points(file):
    groups = tomllib.loads(file.read_text())["project"]["entry-points"]
    lines = [f"[{g}]\n" + "".join(f"{k} = {v}\n" for k, v in groups[g].items()) for g in groups]
    files = {
        "mine-1.dist-info/METADATA": "Name: mine\nVersion: 1\n",
        "mine-1.dist-info/entry_points.txt": "".join(lines),
        "my_package/__init__.py": "",
        "my_package/environment.py": text_of("README", "python"),
        "my_package/game.py": "from tiltyard.catalog.toy24.environment import Toy24 as Game",
        "my_package/source.py": "from my_package.game import Game\nfactory = {'REST': Game}.get",
    }
    for path, text in files.items():
        (file.parent / path).parent.mkdir(exist_ok=True)
        (file.parent / path).write_text(text)
    code = "import sys, tiltyard; print(*(tiltyard.make(e).spec.kind for e in sys.argv[1:]))"
    command = [sys.executable, "-c", code, "my-project", "my-game", "mine:REST"]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(file.parent)})
    assert printed.split() == [b"project", b"game", b"game"]


def test_no_block_is_left_out():
    unread = [(b.page, b.language) for b in OTHERS if (b.page, b.language) not in READERS]
    assert sorted(unread) == sorted(NOT_READ_HERE)
    assert collections.Counter((b.title, b.language) for b in BLOCKS if b.title) == IN_EXTRAS


@pytest.mark.parametrize(("title", "language"), IN_EXTRAS)
def test_a_titled_block_is_taken_by_its_suite(title, language):
    suite = "".join(file.read_text() for file in ROOT.glob(f"tests/extras/{title}/test_*.py"))
    assert f'```{language} title="{title}"' in suite or f'snippets("{title}"' in suite


@pytest.mark.parametrize("block", [b for b in OTHERS if (b.page, b.language) in READERS], ids=str)
async def test_a_block_is_read(block, tmp_path):
    file = tmp_path / f"typed.{block.language or 'txt'}"
    file.write_text(block.text)
    await READERS[block.page, block.language](file)


async def test_the_agents_commands_run_in_its_shell():
    env = tiltyard.make(ROOT / "examples/refund.py")
    lines = text_of("jobs", "sh").splitlines()
    episode = await tiltyard.rollout(env, Replay([*map(bash, lines), SUBMIT]), 0)
    listed, *paid = (step.observation.text for step in episode.trajectory[1:-1])
    assert "refund" in listed
    assert ["Refunded £12.5 on ORD-1." in text for text in paid] == [True, True]
