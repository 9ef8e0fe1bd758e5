"""A rig in words: what was found, and why each layer was kept or dropped."""

import re
from collections.abc import Iterator

from tiltyard.layers import WrittenRule
from tiltyard.rigger.records import Attempt, Figures, Rig, Round, Spent, Weakness


def as_markdown(rig: Rig) -> str:
    blocks = [f"# The rig of {_text(str(rig.terms['environment']))}"]
    if rig.stopped:
        blocks.append(f"**Stopped early.** {_text(rig.stopped)}")
    kept = [f"- {a.id}, for {_code(a.weakness)}: {_code(str(a.design))}" for a in rig.active]
    blocks.append("\n".join(["The curriculum has:", "", *kept]) if kept else "No layer is kept.")
    blocks.append(spell_spent(rig.spent))
    for each in rig.rounds:
        blocks += _round(each)
    return "\n\n".join(blocks) + "\n"


def spell_figures(figures: Figures) -> str:
    change, errors = figures.change, figures.errors
    interval = (
        f" (95% interval of the change: {change.low:+.2f} to {change.high:+.2f})" if change else ""
    )
    return (
        f"over {figures.seeds} seeds the reward went from {figures.plain:.2f} to "
        f"{figures.layered:.2f}{interval}. The weakness showed in {figures.sign_plain} episodes "
        f"without the layers and in {figures.sign_layered} with them."
        + f" Seeds left out for an error: {errors}."
        * bool(errors)
    )


def spell_spent(spent: Spent) -> str:
    return (
        f"Spent: {spent.rollouts:,} rollouts, {spent.scripted:,} scripted episodes, "
        f"{spent.agent.tokens:,} of the agent's tokens and {spent.designer.tokens:,} of the "
        f"designer's{f', costing {spent.money:.2f}' if spent.money else ''}."
        + f" Rollouts in error: {spent.errors}."
        * bool(spent.errors)
    )


def spell_weakness(weakness: Weakness) -> str:
    where = f" under {weakness.probe[0]}" if weakness.probe else ""
    return (
        f"{weakness.description} It lost reward with this sign in {weakness.shown_in} of "
        f"{weakness.out_of} episodes{where}, {weakness.cost:.2f} on average over all of them."
    )


def _round(each: Round) -> Iterator[str]:
    yield f"## Round {each.number}{'' if each.finished else ' (unfinished)'}"
    reward = "" if each.reward is None else f" Without layers its mean reward is {each.reward:.2f}."
    yield f"The agent is {_code(each.agent)}, and the designer {_code(each.designer)}.{reward}"
    for review in each.reviews:
        verdict = "Retired" if review.retired else "Stays"
        figures = f" On fresh seeds: {spell_figures(review.figures)}" if review.figures else ""
        yield f"**{verdict}: {review.id}.** {_text(review.reason)}{figures}"
    yield from map(_text, each.remarks)
    if each.reward is not None and not each.weaknesses:
        yield "No weakness was found."
    for weakness in each.weaknesses:
        yield f"### {_code(weakness.name)}"
        yield _text(spell_weakness(weakness))
        yield "\n".join(
            f"- {_code(e.episode)}, step {e.step}: {_text(e.what)}" for e in weakness.examples
        )
        for attempt in each.attempts:
            yield from _attempt(attempt) if attempt.weakness == weakness.name else ()


def _attempt(attempt: Attempt) -> Iterator[str]:
    design, verdict = attempt.design, attempt.verdict
    yield f"#### {attempt.id}, {'kept' if verdict.kept else 'dropped'}: {_code(str(design))}"
    if design.rationale:
        yield f"The designer: {_text(design.rationale)}"
    yield from (_block(x.code, "python") for x in design.layers if isinstance(x, WrittenRule))
    reason, _, traceback = verdict.reason.partition("\n")
    lines = [_text(reason), *verdict.checks]
    if verdict.figures:
        lines.append(f"On fresh seeds: {spell_figures(verdict.figures)}")
    if attempt.held_out:
        lines.append(f"On held-out seeds: {spell_figures(attempt.held_out)}")
    if verdict.episodes:
        lines.append(f"See {', '.join(map(_code, verdict.episodes))}.")
    yield "\n".join(f"- {line}" for line in lines)
    if traceback:
        yield _block(traceback, "text")


def _text(text: str) -> str:
    """What an agent, a rule or a designer wrote must not become markup."""
    return re.sub(r"([\\`*_<>\[\]#|&])", r"\\\1", " ".join(text.split()))


def _code(text: str) -> str:
    return f"`{' '.join(text.replace('`', ' ').split())}`"


def _block(text: str, kind: str) -> str:
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
    return f"{fence}{kind}\n{text.rstrip()}\n{fence}"
