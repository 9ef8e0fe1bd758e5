"""From upstream's verdict to a grade, and whose fault it is when there is none."""

import asyncio
import json
import signal
import sys
from pathlib import Path
from typing import Any

from pydantic import JsonValue

import tiltyard
from tiltyard.drivers.webarena.config import Assignment

CPU_SECONDS = 60
PLAIN_ANSWER = '{"task_type": "RETRIEVE", "status": "UNKNOWN_ERROR", "retrieved_data": null}'

_Results = list[dict[str, str]]


async def grade(
    task: Assignment, answer: str, entries: list[dict[str, Any]], refused: list[str]
) -> tiltyard.Grade:
    """`entries` are those of the episode's HAR file. All of the evaluators must pass."""
    results = await _evaluate(task, answer, entries)
    # If it can grade a plain answer and the first request alone, the agent's work broke it.
    # That is a 0, as upstream has it, or an agent could have any failure excused.
    if _error_in(results) and (ours := _error_in(await _evaluate(task, PLAIN_ANSWER, entries[:1]))):
        raise tiltyard.InfrastructureError(f"WebArena's evaluator failed: {ours}")
    requirements, requests = [], 0
    for result in results:
        is_request = result["name"] == "NetworkEventEvaluator"
        requests += is_request
        requirements.append(
            tiltyard.Requirement(
                id=f"request-{requests}" if is_request else "answer",
                kind="request" if is_request else None,
                earned=float(result["status"] == "success"),
                evidence=result["evidence"],
                cap=0,
            )
        )
    details: JsonValue = {
        "status": "error" if _error_in(results) else "graded",
        "answer": answer,
        "requests": len(entries),
        "refused": [*refused],
    }
    return tiltyard.Grade.of(requirements, details)


def _error_in(results: _Results) -> str | None:
    return next((each["evidence"] for each in results if each["status"] == "error"), None)


async def _evaluate(task: Assignment, answer: str, entries: list[dict[str, Any]]) -> _Results:
    request = {
        "task": task.published,
        "urls": {site.name: site.urls for site in task.sites},
        "answer": answer,
        "entries": entries,
        "cpu_seconds": CPU_SECONDS,
    }
    text = await asyncio.to_thread(json.dumps, request)
    pipe = asyncio.subprocess.PIPE
    program = (sys.executable, "-P", str(Path(__file__).with_name("evaluator.py")))
    process = await asyncio.create_subprocess_exec(*program, stdin=pipe, stdout=pipe, stderr=pipe)
    try:
        output, errors = await process.communicate(text.encode())
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    if process.returncode == 0:
        results: _Results = json.loads(output)
        return results
    if process.returncode == -signal.SIGXCPU:
        why = f"It gave no verdict in {CPU_SECONDS} CPU-seconds."
        return [{"name": "", "status": "error", "evidence": why}]
    said = errors.decode(errors="replace").strip()[-500:]
    raise tiltyard.InfrastructureError(
        f"WebArena's evaluator ended with status {process.returncode}: {said}"
    )
