"""What a run chooses about a job: whose instances, and which models help to run it."""

import hashlib
import os

from pydantic import Field, JsonValue, SecretStr, field_validator

from tiltyard.core.value import Config
from tiltyard.models.config import ModelConfig

SALT_VARIABLE = "TILTYARD_SALT"


class JobSettings(Config):
    """
    Attributes:
        salt: A secret that is mixed into every seed. By default `TILTYARD_SALT`.
        judge: Answers the rubric's questions. With none, they are left out of the reward.
        matcher: Decides which facts a message asks for. By default that is done offline.
        voice: Words people's replies. By default they are the facts' own lines.
    """

    salt: SecretStr | None = Field(default=None, exclude=True)
    judge: ModelConfig | None = None
    matcher: ModelConfig | None = None
    voice: ModelConfig | None = None

    @field_validator("judge", "matcher", "voice", mode="before")
    @classmethod
    def _takes_a_name(cls, given: object) -> object:
        return {"name": given} if isinstance(given, str) else given

    @property
    def secret(self) -> str:
        return self.salt.get_secret_value() if self.salt else os.environ.get(SALT_VARIABLE, "")

    @property
    def salt_fingerprint(self) -> str | None:
        """What is stored in the salt's place."""
        salted = f"fingerprint\0{self.secret}".encode(errors="surrogateescape")
        return hashlib.sha256(salted).hexdigest()[:12] if self.secret else None

    def record(self) -> dict[str, JsonValue]:
        """What a run stores. Episodes that differ in it are never pooled."""
        models = {"judge": self.judge, "matcher": self.matcher, "voice": self.voice}
        names: dict[str, JsonValue] = {role: m.name for role, m in models.items() if m}
        return {**names, "salt": self.salt_fingerprint} if self.secret else names

    def check_models(self) -> None:
        """A missing key should stop a run before its first episode, not fail its grading."""
        from tiltyard.models.providers import find_key, open_model

        for model in filter(None, (self.judge, self.matcher, self.voice)):
            find_key(model)
            if model.manual_folder:
                open_model(model)  # makes the folder, and holds nothing to close
