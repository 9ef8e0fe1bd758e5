"""Harbor's real runner on Docker. The chosen cases run together, and each test reads its own."""

import asyncio
import concurrent.futures

import pytest

from tests import debian_engine
from tests.baked_image import baked_image
from tests.catalog.whole_jobs import JOBS
from tests.extras.harbor_export.trials import Case, harbor, prepare, result_in, run
from tests.interop.harbor_export.stage import DEPOT, exported
from tests.processes import ROOT, WORDCOUNT
from tiltyard import Action, Grade

pytestmark = pytest.mark.timeout(4 * 3600)

FOR_C = ("gcc", "libc6-dev", "make", "patch", "qemu-system-x86")
MISTAKES = {
    "invoice-approval": "heavy-handed",
    "hospital-ward": "forgets-the-follow-up",
    "family-dinner": "leaves-out-those-abroad",
}
LAYERS = (
    {"setup": {"reference_steps": 1}},
    {"flaky": {"tool": "refund", "chance": 0.9}},
    {"slow_person": {"minutes": 30}},
    {"link": {"environment": "toy24"}},
    {"rule": {"code": "import tiltyard\nclass Idle(tiltyard.Rules):\n    pass\n"}},
)
# It knows only the programs that it can see, and so passes some tests and earns nothing.
CRIB = """cat > build.sh <<'END'
cp crib.sh cc; chmod +x cc; cp -r fixtures/basics/expressions known
END
cat > crib.sh <<'END'
for known in known/*.c; do
    cmp -s "$known" "$1" || continue
    printf '#!/bin/sh\\ncat /workspace/%s\\n' "${known%.c}.out" > "$3"; chmod +x "$3"; exit
done
exit 1
END
sed -i '1i #!/bin/sh' crib.sh"""


def bash(command):
    return Action(name="bash", arguments={"command": command})


NO_TABS = bash(r"""echo 'tr -d "\t" < "$1" | wc -w' > count.sh; tool run_tests""")
CASES = {
    **{f"{job}-{agent}": Case(job, agent) for job in JOBS for agent in ("oracle", "nop")},
    **{f"{job}-partial": Case(job, mistake) for job, mistake in MISTAKES.items()},
    "invoice-approval-own-shell": Case("invoice-approval", "reference"),
    "depot-guesser": Case(DEPOT, (Action(name="sign_off"),)),
    "refund-oracle": Case(ROOT / "examples/refund.py", "oracle"),
    "layered-oracle": Case(ROOT / "examples/refund.py", "oracle", LAYERS),
    "toy24-oracle": Case("toy24", "oracle"),
    "toy24-nop": Case("toy24", "nop"),
    "wordcount-oracle": Case(WORDCOUNT, "oracle"),
    "wordcount-partial": Case(WORDCOUNT, (NO_TABS,)),
    "c-compiler-nop": Case("c-compiler", "nop", packages=FOR_C),
    "c-compiler-crib": Case("c-compiler", (bash(CRIB),), packages=FOR_C),
}


@pytest.fixture(scope="session")
def engine():
    with debian_engine.engine() as variables:
        yield variables


@pytest.fixture(scope="session")
def trials(request, engine, tmp_path_factory):
    """For each chosen case: its task, its trial, and its grade here."""
    chosen = {getattr(i, "callspec", None) and i.callspec.id for i in request.session.items}
    root, groups = tmp_path_factory.mktemp("harbor"), {}
    for name, case in CASES.items():
        if name in chosen:
            key = baked_image(engine, case.packages), case.env, str(case.layers)
            groups.setdefault(key, {})[name] = case
    with concurrent.futures.ProcessPoolExecutor(3) as pool:
        pending = [pool.submit(prepare, cases, root, key[0]) for key, cases in groups.items()]
        prepared = {name: pair for each in pending for name, pair in each.result().items()}
        sets = {task.parent for task, _ in prepared.values()}
        pending = [pool.submit(run, folder, folder.name, engine) for folder in sets]
        ran = {name: trial for each in pending for name, trial in each.result().items()}
    return {name: (task, ran[name], grade) for name, (task, grade) in prepared.items()}


@pytest.mark.parametrize("name", CASES)
def test_harbor_gives_the_reward_that_tiltyard_gives(trials, name):
    _, trial, here = trials[name]
    result = result_in(trial)
    for part in (result, *(result["step_results"] or ())):
        assert part["exception_info"] is None, trial
    reward = result["verifier_result"]["rewards"]["reward"]
    if here is None:
        assert reward == {"oracle": 1, "nop": 0}[CASES[name].play], trial
        return
    [file] = trial.rglob("grade.json")
    there = Grade.model_validate_json(file.read_text())
    assert reward == there.reward == here.reward, trial
    assert [r.earned for r in there.requirements] == [r.earned for r in here.requirements]
    if name.endswith("own-shell"):
        assert reward == 1
    elif name.endswith("crib"):
        assert passed_in(there) == passed_in(here) > 0
    else:
        assert 0 < reward < 1


def passed_in(grade):
    return sum(test["score"] for test in grade.details["tests"].values())


def test_harbors_lint_finds_nothing(trials, engine, tmp_path):
    asyncio.run(exported("toy24", tmp_path / "set", range(3), is_data_set=True))
    tasks = [*(task for task, _, _ in trials.values()), *(tmp_path / "set").iterdir()]
    linted = harbor("lint", *tasks, variables=engine)
    assert (linted.returncode, linted.stdout) == (0, ""), linted.stderr


def test_our_failure_is_an_error_with_no_reward(engine, tmp_path):
    task = tmp_path / "tasks/broken"
    asyncio.run(exported(DEPOT, task, base_image=baked_image(engine)))
    (task / "steps/shift-2/solution/solve.sh").write_text("#!/bin/sh\ntool briefing; tool scanner")
    result = result_in(run(task.parent, "oracle", engine)["broken"])
    assert result["verifier_result"] is None
    failures = [step["exception_info"] for step in result["step_results"]]
    assert failures[0] is None and failures[1]["exception_type"] == "RewardFileNotFoundError"
