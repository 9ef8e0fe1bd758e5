"""One row of the data set."""

import json
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

import tiltyard

_PACKAGES = {"scikit-learn": "sklearn", "pytest": "_pytest", "pvlib-python": "pvlib"}


class Instance(BaseModel):
    """The last five columns came with `swebench` 5. Older copies of the data lack them."""

    model_config = ConfigDict(frozen=True)

    instance_id: str = Field(pattern=r"^\w[\w.-]*$")
    repo: str = Field(min_length=1)
    base_commit: str = Field(pattern=r"^[0-9a-f]{7,64}$")
    problem_statement: str
    patch: str = Field(min_length=1)
    test_patch: str = Field(min_length=1)
    version: str
    FAIL_TO_PASS: tuple[str, ...]
    PASS_TO_PASS: tuple[str, ...]
    image: str | None = None
    eval_script: str | None = None
    log_parser: str | None = None
    eval_type: Literal["pass_and_fail", "fail_only", ""] | None = None
    image_assets: dict[str, Any] | None = None

    @field_validator("FAIL_TO_PASS", "PASS_TO_PASS", "image_assets", mode="before")
    @classmethod
    def _may_be_json(cls, value: object) -> object:
        return json.loads(value or "null") if isinstance(value, str) else value

    @field_validator("version", mode="before")
    @classmethod
    def _may_be_a_number(cls, value: object) -> object:
        return str(value) if isinstance(value, float) else value  # as pandas saves it

    @property
    def official_image(self) -> str:
        name = self.instance_id.lower().replace("__", "_1776_")
        return self.image or f"swebench/sweb.eval.x86_64.{name}:latest"

    @property
    def package(self) -> str:
        """The folder that an installed copy of the repository has."""
        name = self.repo.rpartition("/")[2].lower()
        return _PACKAGES.get(name, name.replace("-", "_"))


def instance_of(row: object, where: str) -> Instance:
    if not isinstance(row, dict):
        raise tiltyard.UsageError(f"{where}: an instance is a JSON object, not {row!r:.60}.")
    try:
        instance = Instance.model_validate(row)
    except ValidationError as error:
        raise tiltyard.UsageError(f"{where}: {faults(error)}") from None
    if not (instance.FAIL_TO_PASS or instance.PASS_TO_PASS):
        raise tiltyard.UsageError(
            f"{where}: {instance.instance_id} names no tests, so it cannot be graded. "
            "That holds for all of the train split; use dev or test."
        )
    if any((instance.image_assets or {}).get(key) for key in ("patch", "test_patch")):
        raise tiltyard.UsageError(
            f"{where}: {instance.instance_id} has image_assets. "
            "SWE-bench Multimodal is not supported."
        )
    return instance


def faults(error: ValidationError) -> str:
    found = [(".".join(map(str, fault["loc"])), fault) for fault in error.errors()]
    missing = [field for field, fault in found if fault["type"] == "missing"]
    others = [
        f"{field}: {fault['msg'].removeprefix('Value error, ')}".removeprefix(": ")
        for field, fault in found
        if fault["type"] != "missing"
    ]
    return "; ".join([f"it lacks {', '.join(missing)}"] * bool(missing) + others)
