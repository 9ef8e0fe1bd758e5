"""Schemathesis sends what the server's own description allows, and what it does not."""

import subprocess

import httpx
import pytest

from tests.processes import WORDCOUNT, serving

# Not `ensure_resource_availability`: a session may ask to expire at once.
CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_schema_conformance,unsupported_method,use_after_free"
)


@pytest.mark.parametrize("env", ["toy24", WORDCOUNT], ids=["game", "project"])
def test_every_answer_is_as_described_and_none_is_a_crash(env, tmp_path):
    with serving(env, "--max-open", 1000) as url:
        options = ["--checks", CHECKS, "--seed", "0", "--max-examples", "40", "--no-color"]
        done = subprocess.run(
            ["schemathesis", "run", f"{url}/openapi.json", *options],
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
        print(done.stdout[-9000:], done.stderr)
        assert done.returncode == 0
        assert httpx.post(f"{url}/episodes").status_code == 200
