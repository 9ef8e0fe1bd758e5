import json
import os
import subprocess
import sys

from tests.drivers.hub_stand_in import TOKEN, hub_stand_in

_FETCH = """
import json, os, sys
import tiltyard
from huggingface_hub import constants
from tiltyard.drivers.hub import from_hub

def fetch(repo, pattern="*.csv"):
    try:
        folder = from_hub(repo, [pattern])
    except tiltyard.UsageError as error:
        return str(error)
    return {p.name: p.read_text() for p in folder.rglob("*") if p.is_file()}

seen = {name: fetch(f"us/{name}") for name in ("open", "gated", "absent")}
seen["unmatched"] = fetch("us/other", "*.parquet")
os.environ["HF_TOKEN"] = sys.argv[1]
seen["allowed"] = fetch("us/gated")
constants.HF_HUB_OFFLINE = True
seen["cached"], seen["offline"] = fetch("us/open"), fetch("us/other")
print(json.dumps(seen))
"""


def test_a_data_set_is_fetched_and_cached_or_the_error_says_why_not(write):
    folder = write("set", {"deep/a b.csv": "1,2", "huge.pdf": "unwanted"})
    repos = dict.fromkeys(("us/open", "us/gated", "us/other"), folder)
    with hub_stand_in(repos, gated=["us/gated"]) as variables:
        command = [sys.executable, "-c", _FETCH, TOKEN]
        seen = json.loads(subprocess.check_output(command, env=os.environ | variables))
    assert seen["open"] == seen["allowed"] == seen["cached"] == {"a b.csv": "1,2"}
    for case, why in {
        "gated": "us/gated from the Hugging Face hub: it is gated",
        "absent": "it is not there",
        "unmatched": "no file like *.parquet",
        "offline": "unreachable",
    }.items():
        assert why in seen[case]
        assert "--data" in seen[case]
