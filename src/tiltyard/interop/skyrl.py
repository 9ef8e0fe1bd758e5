"""Our environments as SkyRL's. Importing this registers the `env_class` "tiltyard"."""

import numbers
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import Field

from tiltyard.core.errors import UsageError
from tiltyard.interop.extras import needs_extra
from tiltyard.interop.host_loop import wait
from tiltyard.interop.hosted import HostedEpisode
from tiltyard.interop.offer import Offer
from tiltyard.interop.text_dialogue import TextDialogue

with needs_extra("skyrl"):
    import skyrl_gym
    from skyrl_gym.envs.base_text_env import BaseTextEnv

__all__ = ["TiltyardEnv", "dataset_rows"]

_ID = "tiltyard"
_Messages = list[dict[str, str]]


class _Offer(Offer):
    """
    Attributes:
        keep_conversation: Go on into a new shift, although the policy then remembers the last.
        max_characters: End and grade a conversation that has grown so long. SkyRL's own
            `max_input_length` stops an episode without asking for its reward.
    """

    keep_conversation: bool = False
    max_characters: int | None = Field(default=None, ge=1)


def dataset_rows(env: str, **settings: object) -> list[dict[str, Any]]:
    """A row for each seed. It carries the settings, so that one data set can mix environments."""
    offer = _offer({"env": env, **settings})
    text = offer.model_dump_json(exclude_unset=True, exclude={"seeds"})
    name = offer.make().spec.name
    # The request exists only once the episode has begun, so `init` replaces this prompt.
    prompt = [{"role": "user", "content": name}]
    return [
        {"data_source": name, "prompt": prompt, "env_class": _ID, "seed": seed, _ID: text}
        for seed, _ in offer.tasks()
    ]


class TiltyardEnv(BaseTextEnv):
    """The last step has the reward. Our failure is raised: SkyRL has no step without a reward."""

    def __init__(self, env_config: Any = None, extras: Mapping[str, Any] | None = None) -> None:
        super().__init__()
        extras = extras or {}
        row = extras.get(_ID)
        own = _Offer.model_validate_json(row).model_dump(exclude_unset=True) if row else {}
        self._offer = _offer({**_plain(env_config or {}), **own})
        if "seed" not in extras:
            raise UsageError("The data set's row has no seed. Make the rows with dataset_rows.")
        seed = extras["seed"]
        seed = self._offer.check_seed(int(seed) if isinstance(seed, numbers.Integral) else seed)
        self.max_turns = extras.get("max_turns")
        self.turns = self._characters = 0
        self._dialogue = TextDialogue(HostedEpisode(self._offer, seed, "skyrl"), images=False)
        self._cut_off = False

    def init(self, prompt: _Messages) -> tuple[_Messages, dict[str, Any]]:
        said = wait(self._dialogue.begin())
        messages = [_message("system", said.system or ""), _message("user", said.text)]
        self._characters = sum(len(message["content"]) for message in messages)
        return messages, {}

    def step(self, action: str) -> dict[str, Any]:
        episode, text = self._dialogue.episode, ""
        if self.turns or not episode.observation.done:  # A layer may end it at its start.
            said = wait(self._dialogue.answer(action))
            text = said.text if said.system is None else self._new_shift(said.system, said.text)
        self.turns += 1
        self._characters += len(action) + len(text)
        limits = (self.turns, self.max_turns), (self._characters, self._offer.max_characters)
        if episode.observation.done or any(most and used >= most for used, most in limits):
            reward = wait(episode.grade()).reward
            return {"observations": [], "reward": reward, "done": True, "metadata": {}}
        shown = [_message("user", text)]
        return {"observations": shown, "reward": 0.0, "done": False, "metadata": {}}

    def get_metrics(self) -> dict[str, float]:
        """`cut_off` is 1 if SkyRL stopped first, and so trains on 0 in place of `grade`."""
        episode = self._dialogue.episode
        self._cut_off |= not (episode.record and episode.record.grade)
        grade = wait(episode.grade())
        assert episode.record
        steps = episode.record.steps
        return {"grade": grade.reward, "steps": steps, "cut_off": float(self._cut_off)}

    def close(self) -> None:
        wait(self._dialogue.episode.close())

    def _new_shift(self, system: str, text: str) -> str:
        if self._offer.keep_conversation:
            return f"{system}\n\n{text}"
        error = UsageError(
            f"{self._offer.env} has begun a new shift, and SkyRL cannot drop a conversation. "
            "Set keep_conversation to go on with the whole of it."
        )
        wait(self._dialogue.episode.fail(error))
        raise error


def _offer(settings: dict[str, Any]) -> _Offer:
    if "env" not in settings:
        raise UsageError(
            "No env is named. Make the rows with dataset_rows, or set it in env_config."
        )
    offer = _Offer.of(settings.pop("env"), settings)
    offer.refuse("SkyRL", "tokens", "images")
    return offer


def _plain(config: Any) -> Any:
    """SkyRL's settings are OmegaConf's containers."""
    if isinstance(config, Mapping):
        return {key: _plain(value) for key, value in config.items()}
    is_list = isinstance(config, Sequence) and not isinstance(config, str)
    return [_plain(item) for item in config] if is_list else config


def _message(role: str, content: str) -> dict[str, str]:
    return {"role": role, "content": content}


skyrl_gym.register(_ID, f"{__name__}:TiltyardEnv")
