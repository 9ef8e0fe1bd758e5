"""The rigger: roll out, diagnose, design, accept, and again."""

import contextlib
from collections.abc import AsyncIterator, Callable, Sequence
from pathlib import Path

from pydantic import JsonValue

from tiltyard.core.seeds import spell_seeds
from tiltyard.layers import Choice, Mix
from tiltyard.layers.layer import Layer
from tiltyard.models.config import ModelConfig
from tiltyard.models.providers import open_model
from tiltyard.rigger import acceptance
from tiltyard.rigger.account import spell_figures, spell_weakness
from tiltyard.rigger.arena import Arena, Draw, Policy, Source
from tiltyard.rigger.designer import Brief, Designer
from tiltyard.rigger.diagnosis import diagnose
from tiltyard.rigger.folder import RigFolder
from tiltyard.rigger.model_designer import ModelDesigner
from tiltyard.rigger.pairs import Seeds, figures_of, play_pairs
from tiltyard.rigger.records import Attempt, Rig, Round
from tiltyard.rigger.resuming import check_the_same, new_round, open_record, progress, terms_of
from tiltyard.rigger.search import Search
from tiltyard.rigger.settings import RigSettings
from tiltyard.rigger.spending import AllowanceSpentError, Spending
from tiltyard.runs.runner import alone
from tiltyard.runs.store import WritableStore

Tell = Callable[[str], None]


async def rig(
    source: Source,
    policies: Sequence[Policy],
    folder: Path,
    settings: RigSettings,
    *,
    designer: ModelConfig | None = None,
    resume: bool = False,
    tell: Tell = lambda line: None,
) -> Rig:
    """Leaves curriculum.yaml and account.md in `folder`, also when the allowance runs out.

    Args:
        policies: One for each round. The last plays any further ones.
        designer: By default the search over the stock layers.
        resume: Keep the finished rounds, and go on up to `settings.rounds`.
    """
    files = RigFolder(folder)
    seeds, held_out = settings.split(source.factory()())
    record = open_record(files, terms_of(source, settings, seeds, held_out), resume)
    async with _open_designer(designer, files) as chosen:
        rounds = []
        for number in range(1, max(settings.rounds, len(record.rounds)) + 1):
            policy = policies[min(number, len(policies)) - 1]
            rounds.append((policy, new_round(number, policy, chosen.name, settings)))
        done = sum(each.finished for each in record.rounds)
        for unfinished in record.rounds[done:]:
            check_the_same(unfinished, rounds[done][1])
        with WritableStore(folder) as store, alone(folder, "rig", f"rigging in {folder}"):
            spending = Spending(settings, files.ledger)
            rigger = _Rigger(source, settings, files, record, spending, (seeds, held_out), tell)
            stopped = None
            try:
                for policy, begun in rounds[done:]:
                    arena = Arena(source, store, settings, spending, policy, begun.number)
                    await rigger.play(arena, begun, chosen)
            except AllowanceSpentError as error:
                stopped = str(error)
            finally:
                record = rigger.save(stopped)
            return record


class _Rigger:
    def __init__(
        self,
        source: Source,
        settings: RigSettings,
        files: RigFolder,
        record: Rig,
        spending: Spending,
        split: tuple[Sequence[int], Sequence[int]],
        tell: Tell,
    ) -> None:
        # An unfinished round is played again, from what the store holds.
        finished = tuple(each for each in record.rounds if each.finished)
        self.record, self._stored = Rig(terms=record.terms, rounds=finished), record
        self._source, self._settings, self._files, self._tell = source, settings, files, tell
        self._spending, (self._pool, self._held_out) = spending, split
        self._seeds = Seeds(self._pool, finished[-1].seeds_used if finished else 0)

    async def play(self, arena: Arena, begun: Round, designer: Designer) -> None:
        earlier = self.record.rounds
        self.record = self.record.model_copy(update={"rounds": (*earlier, begun)})
        self.save()
        self._tell(f"Round {begun.number}, with {begun.agent}.")
        for kept in self.record.active:
            review = await acceptance.review(arena, self._seeds, kept)
            self._tell(f"{kept.id} {'is retired' if review.retired else 'stays'}. {review.reason}")
            self._update(reviews=(*self._round.reviews, review))
        diagnosis = await diagnose(arena, self._seeds.take(self._settings.rollouts))
        weaknesses, remarks = tuple(diagnosis.weaknesses), tuple(diagnosis.remarks)
        self._update(reward=diagnosis.reward, weaknesses=weaknesses, remarks=remarks)
        self._tell(f"Mean reward {diagnosis.reward:.2f}. Weaknesses found: {len(weaknesses)}.")
        for line in (*remarks, *(f"  {w.name}: {spell_weakness(w)}" for w in weaknesses)):
            self._tell(line)
        covered = {attempt.weakness for attempt in self.record.active}
        tried = [attempt.weakness for each in earlier for attempt in each.attempts]
        waiting = sorted(
            (w for w in weaknesses if w.name not in covered), key=lambda w: tried.count(w.name)
        )
        room = self._settings.weaknesses
        for weakness in waiting:
            if room and await self._design_for(Brief(weakness, diagnosis, arena), designer):
                room -= 1
        self._update(finished=True)

    def save(self, stopped: str | None = None) -> Rig:
        """While a round is played again, the files keep what it had reached before."""
        record = max(self.record, self._stored, key=progress)
        record = record.model_copy(update={"spent": self._spending.total(), "stopped": stopped})
        # With those that were being played ahead when a test ended.
        used = max((r.seeds_used for r in record.rounds), default=0) + self._settings.concurrency
        about: dict[str, JsonValue] = {
            "environment": record.terms["environment"],
            "version": record.terms["environment version"],
            "seeds": spell_seeds(self._pool[:used]),
        }
        self._files.write(record, self._curriculum(record.active), about)
        return record

    async def _design_for(self, brief: Brief, designer: Designer) -> bool:
        """Whether the designer had anything to offer."""
        name, arena, dropped = brief.weakness.name, brief.arena, list[Attempt]()
        while len(dropped) < self._settings.designs:
            if (design := await designer.design(brief, dropped)) is None:
                break
            if any(design.layers == kept.design.layers for kept in self.record.active):
                return False
            id = f"{self._round.number}.{len(self._round.attempts) + 1}"
            self._tell(f"{id}, for {name}: {design}")
            verdict = await acceptance.judge(arena, self._seeds, name, design)
            attempt = Attempt(id=id, weakness=name, design=design, verdict=verdict)
            before = self._round.attempts
            self._update(attempts=(*before, attempt))
            self._tell(f"  {'Kept' if verdict.kept else 'Dropped'}. {verdict.reason}")
            if verdict.kept:
                pairs = await play_pairs(arena, name, design, map(Draw, self._held_out))
                if figures := figures_of(name, pairs):
                    self._update(
                        attempts=(*before, attempt.model_copy(update={"held_out": figures}))
                    )
                    self._tell(f"  On held-out seeds: {spell_figures(figures)}")
                return True
            dropped.append(attempt)
        if not dropped:
            low, high = self._settings.band
            is_enough = not brief.weakness.probe and low <= brief.diagnosis.reward <= high
            enough = " The task as it is brings it out, with the reward in the band." * is_enough
            self._remark(f"No stock layer for {name} moved the reward as it should.{enough}")
        return bool(dropped)

    def _curriculum(self, kept: Sequence[Attempt]) -> list[Layer]:
        plain = self._settings.plain_share
        choices = [Choice(name=f"{a.id} {a.weakness}", layers=a.design.layers) for a in kept]
        if kept and plain:
            weight = round(len(kept) * plain / (1 - plain), 6) or 1e-6
            choices.append(Choice(name="as it is", weight=weight))
        return [*self._source.layers, *([Mix(choices=tuple(choices))] if choices else [])]

    @property
    def _round(self) -> Round:
        return self.record.rounds[-1]

    def _remark(self, text: str) -> None:
        self._tell(text)
        self._update(remarks=(*self._round.remarks, text))

    def _update(self, **fields: object) -> None:
        latest = self._round.model_copy(update={**fields, "seeds_used": self._seeds.used})
        self.record = self.record.model_copy(update={"rounds": (*self.record.rounds[:-1], latest)})
        self.save()


@contextlib.asynccontextmanager
async def _open_designer(config: ModelConfig | None, files: RigFolder) -> AsyncIterator[Designer]:
    if config is None:
        yield Search()
        return
    model = open_model(config)
    try:
        yield ModelDesigner(config.name, model, files)
    finally:
        await model.close()
