"""Upstream's evaluator as a program: a JSON request on stdin, and its verdict on stdout.

It does arithmetic on an answer's units and runs patterns over it, which an answer can make endless.
"""

import json
import logging
import resource
import sys
from typing import Any

_EVIDENCE_CHARACTERS = 1000


def evaluate(
    task: dict[str, Any], urls: dict[str, list[str]], answer: str, entries: list[dict[str, Any]]
) -> list[dict[str, str]]:
    """The name, status and evidence of each of the task's evaluators."""
    # The public class takes only a file with all 812 tasks, and validates them all each time.
    from webarena_verified.api.internal.evaluator import WebArenaVerifiedEvaluator
    from webarena_verified.types.config import WebArenaVerifiedConfig
    from webarena_verified.types.eval import TaskEvalContext
    from webarena_verified.types.tracing import NetworkTrace

    config = WebArenaVerifiedConfig(environments={name: {"urls": urls[name]} for name in urls})
    trace = NetworkTrace.from_content(entries)
    context = TaskEvalContext(
        task=task, agent_response_raw=answer, network_trace=trace, config=config
    )
    result = WebArenaVerifiedEvaluator(config=config, reader=None).evaluate_task(context=context)
    if result.error_msg:
        return [{"name": "", "status": "error", "evidence": _brief(result.error_msg)}]
    return [
        {"name": each.evaluator_name, "status": str(each.status), "evidence": _evidence(each)}
        for each in result.evaluators_results
    ]


def _evidence(result: Any) -> str:
    said = [result.error_msg]
    for assertion in result.assertions or ():
        said += [*(assertion.assertion_msgs or ()), assertion.error_msg]
    return _brief(" ".join(filter(None, said)) or "As expected.")


def _brief(text: str) -> str:
    return text[:_EVIDENCE_CHARACTERS].encode(errors="replace").decode()


def _main() -> None:
    request = json.load(sys.stdin)
    seconds = request.pop("cpu_seconds")
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds + 5))
    logging.disable()
    verdict, sys.stdout = sys.stdout, sys.stderr
    json.dump(evaluate(**request), verdict)


if __name__ == "__main__":
    _main()
