"""Harbor's own command: its template and its runner."""

import json
import os
import subprocess
import tomllib

QUIET = {"HARBOR_TELEMETRY": "0", "LITELLM_LOCAL_MODEL_COST_MAP": "True"}


def harbor(*arguments, variables=()):
    env = {**os.environ, **QUIET, **dict(variables)}
    done = subprocess.run(["harbor", *map(str, arguments)], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def fill(folder, settings, added):
    import toml

    file = folder / "task.toml"
    config = tomllib.loads(file.read_text())
    config["task"]["name"] = f"test/{folder.name}"
    for path, value in settings.items():
        *parents, key = path.split(".")
        section = config
        for name in parents:
            section = section[int(name) if name.isdigit() else name]
        section[key] = value
    file.write_text(settings.get("text") or toml.dumps(config))
    for name, text in added.items():
        file = folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        if text is None:
            file.unlink()
        else:
            file.write_text(f"{file.read_text()}\n{text}\n" if file.exists() else f"{text}\n")


def rewards_under_harbor(tasks, agent, jobs, variables):
    """By the name of each task's folder. None is no reward."""
    harbor("run", "-p", tasks, "-a", agent, "-o", jobs, "-n", 6, "-y", "-q", variables=variables)
    results = [json.loads(file.read_text()) for file in jobs.glob("*/*/result.json")]
    return {
        os.path.basename(result["task_id"]["path"]): (result["verifier_result"] or {}).get(
            "rewards"
        )
        for result in results
    }
