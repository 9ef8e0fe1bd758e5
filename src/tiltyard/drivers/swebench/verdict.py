"""Has the `swebench` package grade a log. It is a program: JSON in, JSON out.

The package's parsers run patterns over whatever the agent's code printed, which can take long.
"""

import importlib.util
import json
import sys
import tempfile
from typing import Any


def _report(request: dict[str, Any]) -> dict[str, Any]:
    # The package's own __init__ takes seconds to import cloud clients, and loads any .env file.
    harness = importlib.util.find_spec("swebench.harness")
    assert harness is not None
    sys.modules[harness.name] = importlib.util.module_from_spec(harness)
    from swebench.harness.grading import get_eval_report
    from swebench.harness.log_parsers import PARSER_REGISTRY
    from swebench.harness.log_parsers.python import MAP_REPO_TO_PARSER_PY
    from swebench.types import TestSpec

    spec = TestSpec(image="", eval_script_list=[], **request["spec"])
    if not spec.log_parser and spec.repo in MAP_REPO_TO_PARSER_PY:
        spec.log_parser = MAP_REPO_TO_PARSER_PY[spec.repo].__name__
    if spec.log_parser not in PARSER_REGISTRY:
        sys.exit(f"It has no log_parser {spec.log_parser!r} for {spec.repo}.")
    prediction = {"instance_id": spec.instance_id, "model_patch": ""}
    with tempfile.NamedTemporaryFile("w") as log:
        log.write(request["log"])
        log.flush()
        try:
            return dict(get_eval_report(spec, prediction, log.name, True)[spec.instance_id])
        except (LookupError, ValueError) as error:
            # The log caused it, as with a bare "FAIL:". Upstream counts no resolution.
            return {"resolved": False, "parser_error": repr(error)}


if __name__ == "__main__":
    json.dump(_report(json.load(sys.stdin)), sys.stdout)
