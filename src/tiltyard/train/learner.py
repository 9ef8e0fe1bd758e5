"""The model in training, and the agents that speak for it."""

import random
from pathlib import Path
from typing import Any

import torch
import transformers

from tiltyard.core.errors import UsageError
from tiltyard.train.dialect import Dialect
from tiltyard.train.policy import TokenAgent
from tiltyard.train.sampler import Sampler
from tiltyard.train.settings import TrainSettings
from tiltyard.train.tree import takes_trees

_UNSTATED_CONTEXT = 32_768


class Learner:
    """`start` is a folder of weights to take in place of the settings' model."""

    def __init__(self, settings: TrainSettings, start: Path | None = None) -> None:
        self.settings = settings
        self.on_gpu = settings.device != "cpu" and torch.cuda.is_available()
        if settings.device == "cuda" and not self.on_gpu:
            raise UsageError("The device is cuda, but PyTorch finds no GPU.")
        self.tokenizer, self.model = _load(str(start or Path(settings.model).expanduser()))
        self.model.to("cuda" if self.on_gpu else "cpu").eval()
        self.bf16 = settings.bf16 or (self.on_gpu and torch.cuda.is_bf16_supported())
        self.dialect = Dialect(self.tokenizer, settings)
        self.shares = takes_trees(self.model)
        window = getattr(self.model.config.get_text_config(), "max_position_embeddings", None)
        self.context_tokens = settings.context_tokens or window or _UNSTATED_CONTEXT
        self.sampler = Sampler(self.model, self.dialect.stops, self.shares, self.bf16)

    def agent(self, temperature: float, key: object = None) -> TokenAgent:
        """The same `key` draws the same random numbers."""
        sample = self.sampler.at(temperature, random.Random(repr((self.settings.seed, key))))
        return TokenAgent(self.dialect, sample, self.settings.reply_tokens, self.context_tokens)

    def adapt(self) -> None:
        """Put a fresh LoRA adapter on it, if the settings ask for one."""
        if rank := self.settings.lora:
            import peft

            torch.manual_seed(self.settings.seed)
            config = peft.LoraConfig(
                r=rank, lora_alpha=2 * rank, target_modules="all-linear", task_type="CAUSAL_LM"
            )
            self.model = self.sampler.model = peft.get_peft_model(self.model, config)

    def save(self, folder: Path) -> None:
        """Whole weights, which anything can load. An adapter is merged into them for good."""
        if hasattr(self.model, "merge_and_unload"):
            self.model = self.sampler.model = self.model.merge_and_unload()
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    def arguments(self, folder: Path) -> dict[str, Any]:
        """What both trainers are told."""
        return {
            "output_dir": str(folder),
            "seed": self.settings.seed,
            "use_cpu": not self.on_gpu,
            "bf16": self.bf16,
            "optim": "adamw_torch_fused",
            "activation_checkpointing": False,  # `scoring` does its own
            "dataloader_pin_memory": False,
            "remove_unused_columns": False,
            "report_to": "none",
            "disable_tqdm": True,
        }


def _load(name: str) -> tuple[Any, Any]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        # In 16 bits, steps as small as these would be rounded away.
        model = transformers.AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
    except (OSError, ValueError) as error:
        raise UsageError(f"Cannot load the model {name}: {error}") from None
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    return tokenizer, model
