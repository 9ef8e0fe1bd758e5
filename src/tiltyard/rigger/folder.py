"""A rig's files, beside the store of its episodes."""

import json
from collections.abc import Sequence
from pathlib import Path

from pydantic import JsonValue

from tiltyard.core.errors import UsageError
from tiltyard.layer_files import layers_as_yaml
from tiltyard.layers.layer import Layer
from tiltyard.models.chat import Reply
from tiltyard.rigger.account import as_markdown
from tiltyard.rigger.records import FORMAT, Rig
from tiltyard.whole_files import write_whole


class RigFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.curriculum, self.account = path / "curriculum.yaml", path / "account.md"
        self.ledger = path / "spending.jsonl"
        self._record, self._replies = path / "rig.json", path / "replies"

    def read(self) -> Rig | None:
        try:
            data = json.loads(self._record.read_bytes())
            if (
                isinstance(data, dict)
                and isinstance(found := data.get("format"), int)
                and found > FORMAT
            ):
                raise UsageError(f"it has format {found}, and this Tiltyard reads {FORMAT}")
            return Rig.model_validate(data)
        except FileNotFoundError:
            return None
        except (OSError, ValueError) as error:
            raise UsageError(f"Cannot read the rig {self._record}: {error}") from None

    def write(self, rig: Rig, layers: Sequence[Layer], about: dict[str, JsonValue]) -> None:
        write_whole(self._record, rig.model_dump_json(indent=1) + "\n")
        write_whole(self.curriculum, layers_as_yaml(layers, about))
        write_whole(self.account, as_markdown(rig))

    def reply(self, key: str) -> Reply | None:
        """A designer's replies are kept, so that a resumed rig does not pay for one twice."""
        file = self._replies / f"{key}.json"
        return Reply.model_validate_json(file.read_bytes()) if file.exists() else None

    def keep_reply(self, key: str, reply: Reply) -> None:
        write_whole(self._replies / f"{key}.json", reply.model_dump_json())
