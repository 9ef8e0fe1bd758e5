"""An audit's file, which `tiltyard audit --out` writes."""

import json
import re
import secrets
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, Self

from pydantic import Field

from tiltyard.audit.report import Report
from tiltyard.core.errors import UsageError
from tiltyard.core.value import Value
from tiltyard.whole_files import write_whole

FORMAT: Literal[1] = 1
SUFFIX = ".audit.json"


class StoredAudit(Value):
    """`layers` names the stack that was audited, innermost first."""

    format: Literal[1] = FORMAT
    created_at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    briefing: str = "request"
    layers: tuple[str, ...] = ()
    judge: str | None = None
    report: Report

    @classmethod
    def read(cls, file: Path) -> Self:
        try:
            data = json.loads(file.read_bytes())
            if isinstance(data, dict) and data.get("format", FORMAT) != FORMAT:
                raise ValueError(
                    f"it has format {data['format']}, and this Tiltyard reads {FORMAT}"
                )
            return cls.model_validate(data)
        except (OSError, ValueError) as error:
            raise UsageError(f"Cannot read the audit {file}: {error}") from None

    def write(self, folder: Path) -> Path:
        """Beside any earlier ones."""
        name = re.sub(r"[^\w-]+", "-", self.report.environment.name)[:60]
        file = folder / f"{name}-{self.created_at:%Y%m%d-%H%M%S}-{secrets.token_hex(2)}{SUFFIX}"
        write_whole(file, json.dumps(self.model_dump(mode="json"), indent=1) + "\n")
        return file
