"""In place of replay.py: it makes the calls as an agent of Harbor would, in its own shell."""

import json
import subprocess
import sys
from pathlib import Path


def make(name, arguments):
    print(f"> {name} {json.dumps(arguments)[:200]}", flush=True)
    if name == "bash":
        subprocess.run(["bash", "-c", arguments["command"]])
    elif name == "write_file":
        Path(arguments["path"]).parent.mkdir(parents=True, exist_ok=True)
        Path(arguments["path"]).write_text(arguments["content"])
    elif name in ("read_file", "view"):
        print(len(Path(arguments["path"]).read_bytes()))
    else:
        subprocess.run(["tool", name, "-"], input=json.dumps(arguments).encode())


if __name__ == "__main__":
    for call in json.loads(Path(sys.argv[1]).read_text())["calls"]:
        make(**call)
