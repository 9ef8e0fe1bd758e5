"""Turns what a project's function returned or raised into a value, and finds whose fault it is."""

import errno
import json
import shutil
import tempfile
import traceback
from pathlib import Path

from pydantic import BaseModel, JsonValue
from pydantic_core import to_jsonable_python

from tiltyard.core.errors import GraderError, InfrastructureError, TiltyardError
from tiltyard.core.value import as_text
from tiltyard.sandbox.config import MIB
from tiltyard.sandbox.workspace import HOST_FAULTS

_MAX_DEPTH = 50
_TOO_DEEP = "[nested too deeply]"


def as_json(value: object, test: str) -> JsonValue:
    try:
        plain = to_jsonable_python(_tamed(value, 0), bytes_mode="base64", inf_nan_mode="strings")
    except (ValueError, TypeError) as error:
        raise GraderError(f"The test {test} returned what is not JSON: {error}") from error
    parsed: JsonValue = json.loads(json.dumps(plain), parse_constant=str)
    return parsed


def is_ours(error: BaseException) -> bool:
    """Whether `error` shows a fault of the host, whatever the submission did."""
    if isinstance(error, BaseExceptionGroup):
        return any(map(is_ours, error.exceptions))
    if isinstance(error, OSError) and error.errno == errno.ENOSPC:
        return any(shutil.disk_usage(place).free < MIB for place in (tempfile.gettempdir(), "."))
    return isinstance(error, InfrastructureError) or getattr(error, "errno", None) in HOST_FAULTS


def describe(error: BaseException) -> str:
    if isinstance(error, TiltyardError):
        text = str(error)
    elif str(error):
        text = f"{type(error).__name__}: {error}"
    else:
        # The line's text would give away the expected value.
        frame = traceback.extract_tb(error.__traceback__)[-1]
        text = f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
    return as_text(text)


def _tamed(value: object, depth: int) -> object:
    """A test may quote the submission's output, which must not be able to void the verdict."""
    if depth > _MAX_DEPTH:
        return _TOO_DEEP
    if isinstance(value, BaseModel):
        try:
            value = value.model_dump()
        except ValueError:
            value = dict(value)
    if isinstance(value, dict):
        return {_tamed(key, 0): _tamed(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return tuple(_tamed(item, depth + 1) for item in value)
    return as_text(value) if isinstance(value, str) else value
