"""What a verifier's file says, besides `verify`."""

import inspect
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from pydantic import ConfigDict, Field, ValidationError

from tiltyard.cases.reading import columns_in
from tiltyard.core.errors import UsageError
from tiltyard.core.value import Value, explain


class Declaration(Value):
    """Each field is a name in the file, in capitals."""

    model_config = ConfigDict(alias_generator=str.upper, coerce_numbers_to_str=True)

    name: str = Field(min_length=1)
    version: str = Field(default="1", pattern=r"^[^+]+$")
    data: Path | None = None
    id: str | None = None
    prompt: str | Callable[..., Any] | None = None
    tools: tuple[Callable[..., Any], ...] = ()
    verify_seconds: float = Field(default=300, gt=0)

    @classmethod
    def of(cls, module: ModuleType) -> Self:
        file = Path(str(module.__file__))
        names = [name.upper() for name in cls.model_fields]
        given = {name: getattr(module, name) for name in names if hasattr(module, name)}
        try:
            declared = cls.model_validate({"NAME": file.stem, **given})
        except ValidationError as error:
            raise UsageError(f"{file}: {explain(error)}") from None
        if isinstance(declared.prompt, str) and not columns_in(declared.prompt):
            raise UsageError(f"{file}: PROMPT shows no column. Name one in braces, as {{input}}.")
        for tool in declared.tools:
            if not inspect.isroutine(tool):
                raise UsageError(f"{file}: TOOLS must list functions, and {tool!r:.60} is none.")
        return declared
