"""The designer that asks a model for a rule, and shows it what became of each."""

import hashlib
import json
import re
import string
from collections.abc import Iterator, Sequence
from pathlib import Path

from tiltyard.core.errors import UsageError
from tiltyard.core.interaction import Text
from tiltyard.layers import WrittenRule
from tiltyard.models.chat import AssistantMessage, ChatModel, Message, UserMessage
from tiltyard.rigger.account import spell_figures
from tiltyard.rigger.arena import SCRIPT
from tiltyard.rigger.designer import Brief
from tiltyard.rigger.excerpts import excerpt, tools_of
from tiltyard.rigger.folder import RigFolder
from tiltyard.rigger.records import Attempt, Design, Spent
from tiltyard.rigger.sequential import Direction
from tiltyard.runs.episode import Episode
from tiltyard.sandbox.tools import clip
from tiltyard.yaml_files import read_settings

_PROMPT = Path(__file__).with_name("designer_prompt.md")
_SIGN_TESTS = Path(__file__).with_name("sign_tests.yaml")
_BLOCK = re.compile(
    r"^ {0,3}(`{3,})[ \t]*(\w*)[^\n]*\n(.*?)^ {0,3}\1[ \t]*$", re.DOTALL | re.MULTILINE
)
_DIRECTION = re.compile(r"^\W*direction\W+(harder|easier)\b.*$", re.IGNORECASE | re.MULTILINE)
_SHELL = """
- In this job the first part of an observation is the tool's result, each new message is a part of
  its own, and one more tells the time. The agent can also call the job's tools from within a
  `bash` command. Such a call goes through `filter_action` and `modify_transition` as well, with
  `state.from_shell` true, and messages then come inside the command's output."""


class ModelDesigner:
    def __init__(self, name: str, model: ChatModel, folder: RigFolder) -> None:
        self.name, self._model, self._folder = name, model, folder

    async def design(self, brief: Brief, dropped: Sequence[Attempt]) -> Design:
        messages: list[Message] = [_user(_prompt(brief))]
        for used, attempt in enumerate(dropped, 1):
            messages.append(AssistantMessage(text=attempt.design.reply or "(no reply)"))
            messages.append(_user(_feedback(brief, attempt, brief.arena.settings.designs - used)))
        asked = json.dumps([self.name, *(message.model_dump(mode="json") for message in messages)])
        key = hashlib.sha256(asked.encode()).hexdigest()[:16]
        if (reply := self._folder.reply(key)) is None:
            brief.arena.spending.check(for_a_rollout=False)
            reply = await self._model.chat(messages)
            self._folder.keep_reply(key, reply)
            brief.arena.spending.add(Spent(designer=reply.usage))
        design = _read(reply.message.text.replace("\r\n", "\n"), brief)
        if design.unusable and reply.stop == "cut":
            return design.model_copy(update={"unusable": "The reply was cut at the output limit."})
        return design


def _read(text: str, brief: Brief) -> Design:
    blocks = [(kind.lower(), body) for _, kind, body in _BLOCK.findall(text)]
    prose = _BLOCK.sub("", text)
    code = [body for kind, body in blocks if kind in ("python", "py", "") and "class " in body]
    directions = [only] if (only := _only_direction(brief)) else _DIRECTION.findall(prose)
    try:
        if not code:
            raise UsageError(
                "The reply has no python block with a rule."
                if text.strip()
                else "The reply is empty."
            )
        if not directions:
            raise UsageError("The reply has no line DIRECTION: harder or DIRECTION: easier.")
        detours = [json.loads(body) for kind, body in blocks if kind == "json"]
        settings = {
            "seconds": brief.arena.settings.rule_seconds,
            "when_refused": (detours or [[]])[-1],
        }
        rule = WrittenRule.parse({"code": code[-1], **settings}, "The rule cannot be used")
    except (ValueError, RecursionError) as error:
        why = str(error) if isinstance(error, UsageError) else f"The json block is wrong: {error}"
        return Design(unusable=why, reply=text)
    return Design(
        layers=(rule,),
        direction=directions[-1].lower(),
        rationale=clip(" ".join(_DIRECTION.sub("", prose).split()), 1200),
        reply=text,
    )


def _prompt(brief: Brief) -> str:
    weakness, diagnosis, arena = brief
    first = diagnosis.plain[0].trajectory[0].observation
    (low, high), reward = arena.settings.band, diagnosis.reward
    where = f"It showed in {weakness.shown_in} of {weakness.out_of} episodes"
    if weakness.probe:
        where += f", but only under the stock layer {weakness.probe[0]}, which your rule replaces"
    ways = "You may make the task harder or easier."
    direction = "Then a line `DIRECTION: harder` or `DIRECTION: easier`.\n"
    if only := _only_direction(brief):
        ways, direction = f"So the task must become {only}.", ""
    tests = read_settings(_SIGN_TESTS)
    return string.Template(_PROMPT.read_text(encoding="utf-8")).substitute(
        name=arena.spec.name,
        description=arena.spec.description,
        opening=clip(first.text, 6000),
        tools=tools_of(first),
        weakness=f"{weakness.description} {where}.",
        episodes="\n\n".join(_episodes(brief)),
        reward=f"{reward:.2f}",
        low=f"{low:g}",
        high=f"{high:g}",
        aim=f"{(low + high) / 2:g}",
        ways=ways,
        direction=direction,
        sign=tests[weakness.name.partition(":")[0]],
        trials=arena.settings.most_trials,
        tries=arena.settings.designs,
        shell=_SHELL * (arena.spec.kind == "job"),
        seconds=f"{arena.settings.rule_seconds:g}",
    )


def _only_direction(brief: Brief) -> Direction | None:
    (low, high), reward = brief.arena.settings.band, brief.diagnosis.reward
    return "harder" if reward >= high else "easier" if reward <= low else None


def _episodes(brief: Brief) -> Iterator[str]:
    weakness, arena = brief.weakness, brief.arena
    # Under one probe, episodes fail much alike.
    for example in weakness.examples[: 1 if weakness.probe else 2]:
        shown = excerpt(arena.store.episode(example.episode), example.step)
        yield f"At step {example.step} of this episode it {example.what}.\n\n{_tagged(shown)}"
    for solved in brief.diagnosis.solved[:1]:
        shown = _tagged(excerpt(solved))
        yield f"For contrast, {_who(solved)} solves a task with no rule:\n\n{shown}"


def _feedback(brief: Brief, attempt: Attempt, tries_left: int) -> str:
    verdict = attempt.verdict
    parts = [f"Your rule was not kept. {verdict.reason}"]
    if verdict.figures:
        parts.append(f"On fresh seeds: {spell_figures(verdict.figures)}")
    if verdict.episodes:
        parts.append('"The layers" are your rule. A "witness" is anything that earns full reward.')
    for episode in map(brief.arena.store.episode, verdict.episodes[:2]):
        changed = [step.number for step in episode.trajectory if step.trace]
        shown = excerpt(episode, next(iter(changed), None))
        parts.append(f"Here is {_who(episode)}, under your rule:\n\n{_tagged(shown)}")
    parts.append(f"Revise the rule or write another, in the same form. Tries left: {tries_left}.")
    return "\n\n".join(parts)


def _who(episode: Episode) -> str:
    script = episode.agent.removeprefix(SCRIPT)
    if script == episode.agent:
        return "the agent"
    known = {"reference": "the scripted solution", "plan": "a blind replay of a solution"}
    return known.get(script.partition(" ")[0], "a lazy script")


def _tagged(text: str) -> str:
    return f"<episode>\n{text.replace('</episode>', '</ episode>')}\n</episode>"


def _user(text: str) -> UserMessage:
    return UserMessage(parts=(Text(text=text),))
