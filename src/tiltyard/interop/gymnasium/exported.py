"""One of our environments as a `gymnasium.Env` of text."""

import os
import string
from typing import Any

import gymnasium
from gymnasium.utils import EzPickle

from tiltyard.core.errors import UsageError
from tiltyard.interop.host_loop import wait
from tiltyard.interop.hosted import HostedEpisode
from tiltyard.interop.offer import ANY_SEED, Offer
from tiltyard.interop.text_dialogue import Said, TextDialogue
from tiltyard.runs.episode import Episode


class AnyText(gymnasium.Space[str]):
    """Gymnasium's `Text` has a fixed alphabet and length, which a file or a shell does not keep."""

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        return "".join(self.np_random.choice(list(string.ascii_letters), size=12))

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, AnyText)

    def __repr__(self) -> str:
        return "AnyText()"


class TiltyardEnv(gymnasium.Env[str, str], EzPickle):
    """An action is a model's whole reply. The last step has the reward, and the others 0.

    Our failure raises `InfrastructureError`. A pickled copy has the settings, and no episode.
    """

    def __init__(self, env: str | os.PathLike[str], **settings: object) -> None:
        if settings.pop("render_mode", None) is not None:
            raise UsageError("It has no render_mode: its observations are text already.")
        self._offer = offer = Offer.of(env, settings)
        offer.refuse("Gymnasium", "tokens")
        EzPickle.__init__(self, **{name: getattr(offer, name) for name in offer.model_fields_set})
        self.action_space, self.observation_space = AnyText(), AnyText()
        self._pool = offer.pool()
        self._dialogue: TextDialogue | None = None

    @property
    def episode(self) -> Episode | None:
        """The latest, with its grade's evidence, which no observation or `info` holds."""
        return self._dialogue.episode.record if self._dialogue else None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[str, dict[str, Any]]:
        """`seed` is the task's, if it is on offer. Otherwise it seeds the drawing of one."""
        if options:
            raise UsageError(f"reset takes no options. Give {min(options)} to the constructor.")
        super().reset(seed=seed)
        self.close()
        if seed is None or not (self._pool is ANY_SEED or seed in self._pool):
            seed = self._pool[int(self.np_random.integers(len(self._pool)))]
        self._dialogue = TextDialogue(HostedEpisode(self._offer, seed, "gymnasium"), images=True)
        return self._shown(wait(self._dialogue.begin()))

    def step(self, action: str) -> tuple[str, float, bool, bool, dict[str, Any]]:
        if not isinstance(action, str):
            raise UsageError(f"An action is the text of a reply, not {action!r:.80}.")
        episode = self._open.episode
        if episode.observation.done and episode.record and not episode.record.grade:
            said = Said("", None, ())  # A layer ended it before the first move.
        else:
            said = wait(self._open.answer(action))
        ending = episode.observation.ending
        reward = self.finish() if ending else 0.0
        text, info = self._shown(said)
        truncated = ending == "out_of_budget"
        return text, reward, bool(ending) and not truncated, truncated, info

    def finish(self) -> float:
        """The reward. It ends the episode, for a loop that stops before the agent does."""
        return wait(self._open.episode.grade()).reward

    def close(self) -> None:
        if self._dialogue:
            wait(self._dialogue.episode.close())

    @property
    def _open(self) -> TextDialogue:
        if self._dialogue is None:
            raise UsageError("No episode is open. Call reset first.")
        return self._dialogue

    def _shown(self, said: Said) -> tuple[str, dict[str, Any]]:
        episode, text = self._open.episode, said.text
        if said.images:
            text += f"\n[Images attached: {len(said.images)}]"
        info = {
            "seed": episode.seed,
            "new_shift": said.system is not None,
            "tools": [tool.model_dump() for tool in episode.observation.tools],
            "images": [image.model_dump(exclude={"type"}) for image in said.images],
        }
        return text if said.system is None else f"{said.system}\n\n{text}", info
