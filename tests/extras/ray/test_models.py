"""Workers ask their models through the command. The nodes have no key and no folder of prompts."""

import http.server
import json
import shutil
import threading
import time

import pytest

from tests.extras.ray.comparing import ON_RAY, same_run, stored
from tests.processes import ROOT, started, tiltyard_json, wait_for

pytestmark = pytest.mark.usefixtures("two_nodes", "home")

KEY = "sk-only-the-command-has-it"


class Provider(http.server.BaseHTTPRequestHandler):
    """It orders a valve and submits, approves as a judge, and solves wordcount for a program."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        tools = {tool["function"]["name"] for tool in request.get("tools", ())}
        is_first = all(message["role"] != "assistant" for message in request["messages"])
        self.server.asked.append((time.monotonic(), "verdict" in tools))
        assert self.headers["authorization"] == f"Bearer {KEY}"
        message = {"content": "echo 'wc -w < $1' > count.sh" if is_first else "Done."}
        if tools:
            name, arguments = ("order", {"size": 1}) if is_first else ("submit", {"note": "Thanks"})
            if "verdict" in tools:
                name, arguments = "verdict", {"answer": True}
            function = {"name": name, "arguments": json.dumps(arguments)}
            message = {"tool_calls": [{"id": name, "type": "function", "function": function}]}
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", **message}}
        body = json.dumps({"choices": [choice]}).encode()
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def provider(cluster, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Provider) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_the_agent_and_the_judge_on_all_nodes_share_one_limit(provider, home):
    (home / "job").mkdir()
    shutil.copy(ROOT / "tests/jobs/depot.py", home / "job")
    (home / "skills.yaml").write_text("lessons: [{when: Always, advice: Look twice.}]")
    agent = ("--agent", "openai/m", "--base-url", provider.url, "--skills", "skills.yaml")
    judge = ("--judge", "openai/m", "--judge-base-url", provider.url)
    run = ("run", "job/depot.py", "--seeds", "0-3", *agent, *judge)
    tiltyard_json(*run, "--out", "here")
    provider.asked.clear()
    tiltyard_json(*run, "--out", "there", *ON_RAY, "--requests-per-minute", 60)
    assert stored("there") == stored("here")
    times, by_judge = zip(*provider.asked, strict=True)
    assert (len(times), sum(by_judge)) == (12, 4)
    # A second apart, less what the first lost on its way. A limit on each node would halve it.
    assert times[-1] - times[1] > 9


def test_a_command_agent_gets_its_mount_and_its_model(provider, home):
    (program := home / "program").mkdir()
    shutil.copy(ROOT / "tests/agents/gateway/program.pl", program)
    agent = ("--agent", "cmd:perl /opt/a/program.pl", "--mount", f"{program}:/opt/a")
    (episode,) = same_run("wordcount", *agent, "--model", "openai/m", "--base-url", provider.url)
    assert episode["grade"]["reward"] == 1 and len(episode["trajectory"][1]["model_calls"]) == 2


def test_a_person_answers_in_the_commands_folder(home):
    run = ("run", "toy24", "--agent", "manual:prompts", *ON_RAY)
    with started(*run) as process:
        (reply,) = wait_for(lambda: list(home.glob("prompts/*.reply.md")), 200)
        reply.write_text("I give up.\nCALL submit\nEND\n")
        assert process.wait(100) == 0
    assert stored("runs")[0]["trajectory"][1]["move"]["text"] == "I give up."
