"""A model agent's conversation, and how it is cut down to fit a context window."""

import json
from collections.abc import Sequence

from pydantic import BaseModel

from tiltyard.core.interaction import Image, Observation, Part, Text
from tiltyard.core.value import Value
from tiltyard.models.chat import AssistantMessage, Message, ToolCall, ToolResult, UserMessage
from tiltyard.models.tokens import (
    BYTES_PER_TOKEN,
    IMAGE_TOKENS,
    estimate_tokens,
    part_tokens,
    text_tokens,
)

RECENT_TURNS = 4
OLD_RESULT_TOKENS = 100
OUTLINE_LINES = 100
# Providers limit a request's images by number and by bytes, long before tokens run out.
MAX_IMAGES = 20
MAX_IMAGE_BYTES = 12_000_000
IMAGE_LEFT_OUT = "[An image was left out to save room.]"


class Turn(Value):
    """A reply with its answers. They are kept or dropped as one, so no call loses its result."""

    reply: AssistantMessage
    answers: tuple[ToolResult | UserMessage, ...] = ()
    was_cut: bool = False

    @property
    def tokens(self) -> int:
        return estimate_tokens((self.reply, *self.answers))

    @property
    def images(self) -> list[Image]:
        return [p for answer in self.answers for p in answer.parts if isinstance(p, Image)]

    def with_parts(self, parts: Sequence[tuple[Part, ...]]) -> "Turn":
        pairs = zip(self.answers, parts, strict=True)
        answers = tuple(answer.model_copy(update={"parts": new}) for answer, new in pairs)
        return self.model_copy(update={"answers": answers})

    def clipped(self, tokens: int) -> "Turn":
        """With answers of about `tokens` in all. The largest are cut first."""
        share = _fair_share([sum(map(part_tokens, a.parts)) for a in self.answers], tokens)
        return self.with_parts([_clip_parts(answer.parts, share) for answer in self.answers])

    def without_images(self, note: str) -> "Turn":
        return self.with_parts([_replace_images(answer.parts, note) for answer in self.answers])

    def outline(self) -> list[str]:
        lines = [f"You said: {_brief(self.reply.text)}"] if self.reply.text.strip() else []
        for call, answer in zip(self.reply.calls, self.answers, strict=False):
            arguments = json.dumps(call.arguments, ensure_ascii=False)
            result = " ".join(part.text for part in answer.parts if isinstance(part, Text))
            lines.append(f"{call.name:.64} {_brief(arguments)} -> {_brief(result)}")
        return lines


class Conversation(BaseModel):
    """The request, an outline of the turns that were dropped, and the turns that are left."""

    model_config = {**Value.model_config, "frozen": False}

    request: tuple[Part, ...]
    dropped: int = 0
    outline: list[str] = []
    turns: list[Turn] = []

    @property
    def messages(self) -> list[Message]:
        # The outline joins the request, since some chat templates refuse two user turns in a row.
        note = (Text(text=self._note()),) if self.dropped else ()
        later = [message for turn in self.turns for message in (turn.reply, *turn.answers)]
        return [UserMessage(parts=self.request + note), *later]

    @property
    def next_call(self) -> ToolCall | None:
        """The first call that has no result yet."""
        if not self.turns:
            return None
        last = self.turns[-1]
        return next(iter(last.reply.calls[len(last.answers) :]), None)

    @property
    def history_tokens(self) -> int:
        """The estimated size of all that can be cut, which is all but the request."""
        return sum(map(text_tokens, self.outline)) + sum(turn.tokens for turn in self.turns)

    def add_reply(self, reply: AssistantMessage, was_cut: bool) -> None:
        if not reply.calls and not reply.text.strip():
            reply = AssistantMessage(text="(nothing)")  # Providers refuse an empty message.
        self.turns.append(Turn(reply=reply, was_cut=was_cut))

    def add_answer(self, parts: tuple[Part, ...], is_error: bool = False) -> None:
        """Answer the next call, or the reply itself if it made none."""
        last, call = self.turns[-1], self.next_call
        answer: ToolResult | UserMessage = UserMessage(parts=parts)
        if call:
            if last.was_cut and call is last.reply.calls[-1]:
                parts += (Text(text="Your reply hit the output limit during this call."),)
            answer = ToolResult(call_id=call.id, name=call.name, parts=parts, is_error=is_error)
        self.turns[-1] = last.model_copy(update={"answers": (*last.answers, answer)})

    def shrink(self, tokens: int) -> None:
        """Bring `history_tokens` down to `tokens`, giving up the least useful first."""
        turns = self.turns
        if turns:
            # One huge result must not push out everything that came before it.
            results = sum(part_tokens(p) for answer in turns[-1].answers for p in answer.parts)
            beside_all = tokens - (self.history_tokens - results)
            alone = max(tokens - (turns[-1].tokens - results), OLD_RESULT_TOKENS)
            turns[-1] = turns[-1].clipped(max(beside_all, min(alone, tokens // 2)))
        excess = self.history_tokens - tokens
        for number, turn in enumerate(turns[:-RECENT_TURNS]):
            if excess > 0:
                turns[number] = turn.clipped(OLD_RESULT_TOKENS * len(turn.answers))
                excess -= turn.tokens - turns[number].tokens
        if excess <= 0:
            return
        outline_room, kept = tokens // 5, sum(turn.tokens for turn in turns)
        # The latest turn may use the outline's room too.
        while turns and kept > (tokens - outline_room if len(turns) > 1 else tokens):
            kept -= turns[0].tokens
            self.outline += turns.pop(0).outline()
            self.dropped += 1
        self._trim_outline(tokens - kept)

    def limit_images(self) -> None:
        """When there are too many, keep half, so that the history does not change at every step."""
        if _within_image_limits([i for turn in self.turns for i in turn.images], share=1):
            return
        kept = self.turns[-1].images
        for number in reversed(range(len(self.turns) - 1)):
            kept += self.turns[number].images
            if not _within_image_limits(kept, share=0.5):
                self.turns[number] = self.turns[number].without_images(IMAGE_LEFT_OUT)

    def drop_newest_images(self, note: str) -> bool:
        """Put `note` in place of the images in the latest turn that has any. False if none has."""
        for number in reversed(range(len(self.turns))):
            if self.turns[number].images:
                self.turns[number] = self.turns[number].without_images(note)
                return True
        return False

    def _trim_outline(self, tokens: int) -> None:
        del self.outline[:-OUTLINE_LINES]
        excess = sum(map(text_tokens, self.outline)) - tokens
        while self.outline and excess > 0:
            excess -= text_tokens(self.outline.pop(0))

    def _note(self) -> str:
        note = f"\n[Your first {self.dropped} turns were dropped to save room. Their effects stay."
        if self.outline:
            note = "\n".join([f"{note} The last of them:", *self.outline])
        return f"{note}]"


def sendable_parts(observation: Observation) -> tuple[Part, ...]:
    """Providers refuse blank text."""
    parts = tuple(p for p in observation.parts if isinstance(p, Image) or p.text.strip())
    return parts or (Text(text="(no output)"),)


def _within_image_limits(images: Sequence[Image], share: float) -> bool:
    size = sum(len(image.data) for image in images)
    return len(images) <= share * MAX_IMAGES and size <= share * MAX_IMAGE_BYTES


def _replace_images(parts: Sequence[Part], note: str) -> tuple[Part, ...]:
    return tuple(part if isinstance(part, Text) else Text(text=note) for part in parts)


def _fair_share(sizes: Sequence[int], total: int) -> int:
    """The largest cap on each of `sizes` that keeps their sum within `total`."""
    for number, size in enumerate(sorted(sizes)):
        if size > (share := total // (len(sizes) - number)):
            return share
        total -= size
    return max(sizes, default=0)


def _clip_parts(parts: tuple[Part, ...], tokens: int) -> tuple[Part, ...]:
    if sum(map(part_tokens, parts)) <= tokens:
        return parts
    text = "\n".join(part.text for part in parts if isinstance(part, Text))
    images = [part for part in parts if isinstance(part, Image)]
    kept = images[: (tokens - min(text_tokens(text), tokens // 2)) // IMAGE_TOKENS]
    if len(kept) < len(images):
        text += f"\n{IMAGE_LEFT_OUT}"
    text = _clip(
        text, (tokens - len(kept) * IMAGE_TOKENS) * BYTES_PER_TOKEN, "\n[cut to save room]\n"
    )
    return (Text(text=text), *kept) if text else tuple(kept)


def _brief(text: str) -> str:
    return _clip(" ".join(text.split()), 160, " ... ")


def _clip(text: str, size: int, gap: str) -> str:
    """The head and the tail, in `size` bytes or just `gap`."""
    data = text.encode(errors="replace")
    if len(data) <= size:
        return text
    half = max(0, size - len(gap)) // 2
    head, tail = data[:half], data[len(data) - half :]
    return head.decode(errors="ignore") + gap + tail.decode(errors="ignore")
