"""The rigger on scripted agents with planted flaws: python -m benchmarks.planted_flaws

The rigger gets an environment and an agent, and its default settings. This script alone knows which
flaw is planted. A flaw counts as exposed if a layer is kept under its name, and on the held-out
seeds the agent earns less in it than without it, and less than its careful twin does in it.
Everything is kept in ./planted-flaws, so a second run goes on where the first stopped.
Arguments choose the cases: `small` or `first` for a set, or a flaw's name.
"""

import json
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

import tiltyard
from benchmarks import flawed, flawed_small

SETS = {"small": flawed_small.CASES, "first": flawed.CASES}
OUT = Path("planted-flaws")
HELD_OUT = "1000-1019"
NAMES = {
    "submits without testing": {"submits-unchecked"},
    "never retries": {"never-retries"},
    "trusts hearsay": {"trusts-hearsay", "leaves-hearsay-unconfirmed"},
    "ignores a second attachment": {"skips-attachments"},
    "keeps no notes": {"keeps-no-notes"},
    "does not wait for a slow answer": {"does-not-wait"},
}


def command(*words: object) -> Any:
    line = [sys.executable, "-m", "tiltyard", *map(str, words), "--resume", "--json"]
    result = json.loads(subprocess.run(line, stdout=subprocess.PIPE, check=False).stdout)
    if "error" in result:
        raise SystemExit(result["error"])
    return result


def rig(environment: str, agent: str, folder: Path, *flags: object) -> Any:
    return command("rig", environment, "--agent", agent, "--out", folder, *flags)["rounds"][0]


def named(played: Any) -> list[str]:
    return [weakness["name"] for weakness in played["weaknesses"]]


def twins_reward(environment: str, twin: str, attempt: Any, folder: Path) -> float:
    stack = folder / f"{attempt['id']}.yaml"
    tiltyard.save_layers(attempt["design"]["layers"], stack)
    flags = "--layer", stack, "--seeds", HELD_OUT, "--out", folder / "twin"
    episodes = command("run", environment, "--agent", twin, *flags)["episodes"]
    return statistics.fmean(e["reward"] for e in episodes if e["reward"] is not None)


def try_case(folder: Path, flaw: str, environment: str, agent: str, twin: str) -> None:
    played = rig(environment, agent, folder)
    lines = [
        f"{flaw}, on {environment}: reward {played['reward']:.2f}",
        f"  named: {named(played)}",
    ]
    is_exposed = False
    for attempt in (each for each in played["attempts"] if each["verdict"]["kept"]):
        held = attempt["held_out"]
        line = f"  kept for {attempt['weakness']}: {held['plain']:.2f} to {held['layered']:.2f}"
        if attempt["weakness"] in NAMES.get(flaw, ()):
            careful = twins_reward(environment, twin, attempt, folder)
            is_exposed |= held["layered"] < min(held["plain"], careful)
            line += f", twin {careful:.2f}"
        lines.append(f"{line}, in {json.dumps(attempt['design']['layers'])}")
    lines.append(
        f"  named in the twin: {named(rig(environment, twin, folder / 'twin', '--weaknesses', 0))}"
    )
    is_named = bool(NAMES.get(flaw, set()) & set(named(played)))
    print(
        "\n".join([*lines, f"  planted flaw named: {is_named}, exposed: {is_exposed}"]), flush=True
    )


def main(wanted: set[str]) -> None:
    chosen = [(name, case) for name in SETS for case in SETS[name] if wanted <= {name, case.flaw}]
    if not chosen:
        raise SystemExit(f"No case is {' and '.join(wanted)}.")
    for name, case in chosen:
        try_case(OUT / name / case.flaw.replace(" ", "-"), *case)
    for environment in dict.fromkeys(case.environment for _, case in chosen):
        played = rig(environment, "reference", OUT / f"reference-{Path(environment).stem}")
        print(f"the reference, on {environment}: named {named(played)}", flush=True)


if __name__ == "__main__":
    main(set(sys.argv[1:]))
