"""How each shell command of the manual is run, or why it is not.

A pattern is searched for in `PAGE: COMMAND`, and the first that is found decides. The commands of
one block that have the same plan run in order, in a folder that holds a copy of `examples`.
"""

import dataclasses
import re
from collections.abc import Mapping

from tests.catalog.whole_jobs import JOBS
from tests.docs.pages import text_of
from tests.interop.harbor_import.playing import hello, passes_if, script


@dataclasses.dataclass(eq=False)
class Run:
    """
    Attributes:
        says: A pattern that the output must hold.
        fill: What stands for each placeholder. `ID` is the `id` that an earlier command printed.
        given: Commands that make what the page takes for granted.
        statuses: How the last command may exit.
        serves: The first command goes on until it is stopped, and answers at this path.
        waits: The first command goes on until it is stopped.
    """

    says: str
    fill: Mapping[str, str] = dataclasses.field(default_factory=dict)
    given: tuple[str, ...] = ()
    files: Mapping[str, str] = dataclasses.field(default_factory=dict)
    fixture: str = ""
    stdin: str = ""
    statuses: tuple[int, ...] = (0,)
    serves: str = ""
    waits: bool = False
    slow: bool = True


JOB = f"({'|'.join(JOBS)})"
STORED = "is stored in"
A_RUN = ("tiltyard run toy24 --agent reference --seeds 0-1",)
FLAKY = "- flaky: {chance: 0.2}"
HELLO = (
    '{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": '
    '"2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}}\n'
)
SQUARE = {
    "square.py": text_of("projects", "python"),
    "in/build.sh": "echo 'echo $(($1 * $1))' > square; chmod +x square",
}
# The audit refuses a test that only doing nothing fails.
GREETING = hello(test=passes_if("grep -qx 42 /app/hello")) | {
    "solution/solve.sh": script("echo 42 > hello")
}
TASKS = {
    **{f"tasks/hello/{path}": text for path, text in GREETING.items()},
    "flaky.yaml": FLAKY,
    "my_agent.py": (
        "import tiltyard\ndef Agent(observation):\n    return tiltyard.Action(name='submit')\n"
    ),
}

NOT_RUN = {
    r"gpt-4\.1-mini|_(KEY|TOKEN)=\.\.\.": "It needs a provider's key.",
    r"openai/my-model": "It needs the reader's own model server.",
    r": tiltyard train ": "It needs PyTorch and hours. The suite train takes real steps.",
    r"^cluster: (ray |.* --ray )": "It needs a cluster. The suite ray starts one.",
    r"^cluster: (pip|docker) ": "It pulls an image. The suite container builds the recipe.",
    r": harbor run ": "It needs Harbor and its images. The suite harbor_export has both.",
    r": claude mcp ": "It needs that client, and changes its settings.",
    r"apt-get install|pip install|^command-agents: (VENV|PYTHON)=": "It installs software.",
    r": (scripts/quickstart|\. \.venv/bin/activate)$": (
        "It sets up the checkout. tests/test_installed.py runs the quickstart's commands."
    ),
    r"scripts/test": "It runs these tests.",
    r"alfworld-download|webarena-verified |--data (config\.json|instances\.jsonl|sample_data)"
    r"|swebench\.predictions": "It needs the benchmark's data or sites. See the driver's suite.",
    r"benchmarks\.matcher_": "It trains the matcher anew, and rewrites its files in src.",
    r"benchmarks\.speed": "It is timed, and no test is.",
    r"^jobs: tool\b": "It is for the agent's shell, where test_typed.py runs it.",
}

RUN = {
    r"^gate: ": Run("flaky.*failed|failed.*flaky", statuses=(1,)),
    r"^drivers/adding: ": Run(STORED, slow=False),
    r"^projects: ": Run("1 of 1", {"ENV": "square.py", "DIR": "in"}, files=SQUARE, slow=False),
    r"^runs: tiltyard run ": Run(STORED, {"ENV": "toy24", "AGENT": "reference"}, slow=False),
    r"^runs: tiltyard play ": Run("[Rr]eward", {"ENV": "examples/wordcount"}),
    r"^trajectories: ": Run("sft.jsonl", given=A_RUN, slow=False),
    r"^skills: ": Run("skills.yaml"),
    r"^models: .*manual:": Run(r"prompts/001-\w{10}.prompt.md waits for a reply", waits=True),
    r"^models: .*8080": Run(STORED, serves="/health"),
    r"^frameworks: tiltyard play 'gym:": Run("[Rr]eward"),
    r"^first-job: tiltyard play ": Run(
        r"I found \d+ of them broken",
        given=("cp examples/refund.py .",),
        stdin=text_of("first-job", "text"),
    ),
    r"^first-job: tiltyard audit ": Run("reference", given=("cp examples/refund.py .",)),
    r"^harbor-import: ": Run("hello", files=TASKS, fixture="harbor_machines"),
    r"^harbor-export: .*(SALT|--layer)": Run("ward", files={"harder.yaml": FLAKY}),
    r"^training: tiltyard report ": Run(
        "training.html", given=("cp -r $CHECKOUT/tests/train/records/1 training",)
    ),
    r"c-compiler\b.*: |c-compiler( |$)": Run(
        "(?i)reward",
        {"DIR": "$CHECKOUT/src/tiltyard/catalog/c_compiler/oracle_submission"},
        given=("ln -s $CHECKOUT/src .",),
        fixture="prepared",
    ),
    r"benchmarks\.matcher ": Run("released", {"python": "PYTHONPATH=$CHECKOUT python"}),
    r": tiltyard list$": Run("truck-fleet"),
    r": tiltyard doctor$": Run("Tiltyard can run here"),
    r": tiltyard doctor ": Run("Tiltyard can run here|Mend what is marked NO", statuses=(0, 1)),
    r": tiltyard new ": Run("my-project", slow=False),
    r": tiltyard report runs": Run("report.html", given=A_RUN),
    r": tiltyard view runs$": Run("Showing", {"runs": "runs --port 8024"}, A_RUN, serves="/"),
    r": tiltyard serve ": Run("127.0.0.1", serves="/schema"),
    r": tiltyard mcp .* --port ": Run("/mcp", serves="/mcp"),
    r": tiltyard mcp ": Run("serverInfo", stdin=HELLO, waits=True),
    r": tiltyard (rig|run) toy24 .*Hasty": Run("curriculum.yaml"),
    r": tiltyard audit examples/": Run("reference"),
    rf": tiltyard export harbor {JOB} ": Run("task"),
    rf": tiltyard play start {JOB} ": Run("Next: tiltyard play act"),
    rf": tiltyard play {JOB}$": Run("[Rr]eward"),
    rf": tiltyard run {JOB} --agent reference": Run(STORED),
    rf": tiltyard audit {JOB} ": Run("reference"),
}


def pattern_for(page, command):
    return next((p for p in (*NOT_RUN, *RUN) if re.search(p, f"{page}: {command}")), None)
