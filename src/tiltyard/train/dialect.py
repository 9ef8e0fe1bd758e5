"""From observations to a model's tokens, and from its tokens to actions."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from tiltyard.agents.model import SYSTEM_PROMPT
from tiltyard.core.errors import UsageError
from tiltyard.core.interaction import Action, ToolSpec
from tiltyard.core.value import as_text
from tiltyard.interop import text_calls
from tiltyard.train import short_calls
from tiltyard.train.settings import Speech

_MARK = "MARKED0REPLY"
_SAMPLE = ToolSpec(name="marked_tool", description="A tool.", parameters={"type": "object"})


class Reply(NamedTuple):
    """`fault` tells the model what was wrong with a call that could not be read."""

    text: str
    actions: tuple[Action, ...] = ()
    fault: str = ""


class Dialect:
    """It tokenises only what is new, so that sampled tokens are never tokenised again."""

    def __init__(self, tokenizer: Any, speech: Speech) -> None:
        if not tokenizer.chat_template:
            raise UsageError(f"{tokenizer.name_or_path} has no chat template. Use a chat model.")
        self._tokenizer, self._system_prompt = tokenizer, speech.system_prompt
        self._is_native = speech.calls != "short" and self._template_writes_json_calls()
        self._is_short = speech.calls != "json" and not self._is_native
        special = sorted(tokenizer.all_special_tokens, key=len, reverse=True)
        special += [
            token.content for token in tokenizer.added_tokens_decoder.values() if token.special
        ]
        self._special = re.compile("|".join(map(re.escape, special)) or "(?!)")
        closing = self._special.match(self._after_reply("a").lstrip())
        end = tokenizer.convert_tokens_to_ids(closing[0]) if closing else tokenizer.eos_token_id
        self.end: int = end
        self.stops = frozenset({end, tokenizer.eos_token_id} - {None})

    def opening(self, text: str, tools: Sequence[ToolSpec]) -> list[int]:
        usual = "" if self._is_short else SYSTEM_PROMPT
        parts = [usual if self._system_prompt is None else self._system_prompt]
        parts += [] if self._is_native else [self.describe(tools)]
        system = self._harmless("\n\n".join(filter(None, parts)))
        messages = [("system", system)] * bool(system) + [("user", self._harmless(text))]
        return self._encode(self._render(messages, tools if self._is_native else ()))

    def following(self, last: int, results: Sequence[str], note: str = "") -> list[int]:
        """What comes between a reply whose last token is `last`, and the next reply."""
        form = "{}" if self._is_short else "<tool_response>\n{}\n</tool_response>"
        texts = [form.format(self._harmless(result)) for result in results]
        text = "\n".join([*texts, *filter(None, [self._harmless(note)])])
        ids = self._encode(self._after_reply(text))
        return ids[ids.index(self.end) + 1 :] if last in self.stops and self.end in ids[:2] else ids

    def describe(self, tools: Sequence[ToolSpec]) -> str:
        return (short_calls if self._is_short else text_calls).describe_tools(tools)  # type: ignore[no-any-return]

    def read(self, ids: Sequence[int], tools: Sequence[ToolSpec]) -> Reply:
        text = as_text(self._tokenizer.decode([id for id in ids if id not in self.stops]))
        if not self._is_short:
            message, fault = text_calls.read_reply(text)
            actions = (Action(name=call.name, arguments=call.arguments) for call in message.calls)
            return Reply(message.text, tuple(actions), fault)
        try:
            action = short_calls.read_call(text, tools)
        except ValueError as error:
            return Reply(text.strip(), fault=str(error))
        return Reply("", (action,)) if action else Reply(text.strip())

    def write(self, action: Action, tools: Sequence[ToolSpec]) -> list[int]:
        """The reply that would make this call."""
        call = json.dumps(action.model_dump(), ensure_ascii=False)
        text = f"<tool_call>\n{call}\n</tool_call>"
        if self._is_short:
            text = short_calls.write_call(action, tools)
        return [*self._encode(text), self.end]

    def _template_writes_json_calls(self) -> bool:
        call = {"type": "function", "function": {"name": "marked_call", "arguments": {"a": 1}}}
        messages = [
            {"role": "user", "content": _MARK},
            {"role": "assistant", "content": "", "tool_calls": [call]},
        ]
        try:
            text = self._tokenizer.apply_chat_template(
                messages, tools=_functions([_SAMPLE]), tokenize=False
            )
        except Exception:  # A template may raise anything at what it does not know.
            return False
        calls = text_calls.read_reply(text.partition(_MARK)[2])[0].calls
        return _SAMPLE.name in text and [each.name for each in calls] == ["marked_call"]

    def _after_reply(self, text: str) -> str:
        whole = self._render([("user", "a"), ("assistant", _MARK), ("user", text)])
        return whole.partition(_MARK)[2]

    def _render(self, messages: Sequence[tuple[str, str]], tools: Sequence[ToolSpec] = ()) -> str:
        text: str = self._tokenizer.apply_chat_template(
            [{"role": role, "content": content} for role, content in messages],
            tools=_functions(tools) or None,
            tokenize=False,
            add_generation_prompt=True,
        )
        return text

    def _encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False, verbose=False))

    def _harmless(self, text: str) -> str:
        """A file that spells a control token must not end the turn."""
        return self._special.sub(lambda found: f"{found[0][0]} {found[0][1:]}", as_text(text))


def _functions(tools: Sequence[ToolSpec]) -> list[dict[str, Any]]:
    return [{"type": "function", "function": tool.model_dump()} for tool in tools]
