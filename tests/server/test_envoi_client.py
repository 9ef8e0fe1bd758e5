"""The real `envoi-ai` client, in a virtual environment of its own: it needs Python 3.12."""

import json
import os
import subprocess

import pytest

from tests.engines import unavailable
from tests.processes import ROOT, WORDCOUNT, serving

PYTHON = ROOT / ".venv/envoi/bin/python"
SCRIPT = """
import asyncio, json, sys
import envoi

async def refusal(call):
    try:
        await call
    except RuntimeError as error:
        return str(error)

async def main(with_setup, without_setup):
    seen = {}
    echo = envoi.Documents.from_text("build.sh", 'echo "$1"')
    async with await envoi.connect_session(with_setup, submission=echo, word="hello") as session:
        seen["tests"] = session.client.tests
        seen["one"] = await session.test("basics/greets")
        seen["suite"] = await session.test("basics", n=2)
        seen["all"] = sorted(await session.test())
        seen["unknown"] = await refusal(session.test("basic"))
    seen["setup"] = await refusal(envoi.connect_session(with_setup, submission=envoi.Documents()))
    async with await envoi.connect(without_setup) as client:
        count = envoi.Documents.from_text("count.sh", 'wc -w < "$1"')
        seen["stateless"] = await client.test("basics/text_lines", submission=count)
    print(json.dumps(seen))

asyncio.run(main(*sys.argv[1:]))
"""


@pytest.mark.timeout(120)
def test_envois_own_client_works_against_the_server(server, tmp_path):
    if not PYTHON.exists():
        unavailable("Envoi's client needs Python 3.12; with that, scripts/test installs it.")
    with serving(WORDCOUNT) as wordcount:
        command = [PYTHON, "-I", "-c", SCRIPT, server, wordcount]
        seen = json.loads(subprocess.check_output(command, env=os.environ | {"TMPDIR": tmp_path}))
    assert "basics/greets" in seen["tests"]
    assert seen["one"] == {"passed": True}
    assert seen["suite"]["basics/greets"] == {"passed": True, "error": None}
    assert seen["suite"]["basics/counts"]["n"] == 2
    assert seen["all"] == ["basics/counts", "basics/greets", "shell"]
    assert "(404)" in seen["unknown"] and "Did you mean 'basics'" in seen["unknown"]
    assert "Build failed" in seen["setup"]
    assert seen["stateless"] == {"passed": True, "expected": "5", "actual": "5"}
