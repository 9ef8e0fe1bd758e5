"""OfficeQA as an environment."""

import asyncio
import math
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import tiltyard
from tiltyard import Action, Listed, Need, Observation, Snapshot, Text, UsageError
from tiltyard.drivers.hub import from_hub
from tiltyard.drivers.officeqa.corpus import FOLDER, Corpus
from tiltyard.drivers.officeqa.index import Index, has_fts5
from tiltyard.drivers.officeqa.questions import FULL, PRO, Question, question_files, read_questions
from tiltyard.drivers.officeqa.scoring import LONGEST, fault_in, final_answer
from tiltyard.drivers.officeqa.tools import Library

_REPO = "databricks/officeqa"
_TOLERANCE = "TILTYARD_OFFICEQA_TOLERANCE"
_REPORTED_TOLERANCES = (0, 0.001, 0.01, 0.05)
_REQUEST = (
    "{question}\n\nAnswer from the U.S. Treasury Bulletin. You can search and read {count} issues, "
    "{first} to {last}. Submit the answer alone, on one line of at most {longest} characters, in "
    "the units, rounding and form that the question asks for."
)


class Case(NamedTuple):
    question: Question
    corpus: Corpus


class OfficeQA(tiltyard.Driver[Case]):
    spec = tiltyard.Spec(
        name="officeqa",
        kind="driver",
        description="OfficeQA: answer questions from the tables of the U.S. Treasury Bulletin.",
        capabilities=("multimodal-records",),
        splits=("pro", "full", "easy", "hard"),
        reference="full",
        restore="exact",
    )

    def __init__(self, data: Path | None = None, tolerance: float | None = None) -> None:
        """`tolerance` is the relative error allowed. By default it is the variable's, or 0."""
        self.tolerance = _tolerance(tolerance)
        super().__init__(data)
        if self.tolerance:  # Rewards under two tolerances must not be pooled.
            version = f"{self.spec.version}+tolerance-{self.tolerance}"
            self.spec = self.spec.model_copy(update={"version": version})
        self._reply = ""
        self._tools = tiltyard.Toolbox([])

    @classmethod
    def needs(cls, data: Path | None) -> Sequence[Need]:
        advice = "SQLite has it." if has_fts5() else "Use a Python whose SQLite has FTS5."
        return [Need("full-text search", has_fts5(), advice), _data_need(data)]

    @classmethod
    def read_tasks(cls, data: Path | None) -> Sequence[Listed[Case]]:
        if data is None:
            from_hub(_REPO, [FULL, PRO])  # These are gated, so they fail before the long download.
            data = from_hub(_REPO, [FULL, PRO, f"{FOLDER}/*.txt"])
        files = question_files(data)
        questions, corpus = read_questions(files), Corpus.near(files[0].parent)
        return [Listed(q.uid, Case(q, corpus), q.splits) for q in questions]

    async def begin(self, task: Case, saved: Snapshot | None) -> Observation:
        question, corpus = task
        if missing := [f"{name}.txt" for name in question.sources if name not in corpus.files]:
            names = ", ".join(missing)
            raise UsageError(f"{corpus.folder} lacks {names}, which {question.uid} is about.")
        library = Library(corpus, await asyncio.to_thread(Index, corpus))
        tools = (library.search, library.read, library.list_bulletins, self.submit)
        self._tools, self._reply = tiltyard.Toolbox(tools), str(saved.state) if saved else ""
        request = _REQUEST.format(
            question=question.text,
            count=len(corpus.files),
            first=min(corpus.files),
            last=max(corpus.files),
            longest=LONGEST,
        )
        return Observation(parts=(Text(text=request),), tools=self._tools.specs)

    def submit(self, answer: str = "", note: str = "") -> Observation:
        """Hand in the answer. This ends the episode.

        Args:
            answer: The value alone, such as 1,234.5 or 4.2% or [12, -3.5] or March 1977.
            note: Anything else. It counts as the answer only if you give none.
        """
        self._reply = answer if answer.strip() else note
        return Observation(parts=(Text(text="Submitted."),), ending="submitted")

    async def act(self, action: Action) -> Observation:
        return await self._tools.call(action)

    async def save(self) -> Snapshot:
        return Snapshot(state=self._reply)

    async def score(self) -> tiltyard.Grade:
        reply, truth = self._reply, self.task.question.answer
        fault = fault_in(reply, truth, self.tolerance)
        # The true answer is gated, so it stays out of what is stored and shared.
        verdict = f"wrong: {fault}" if fault else "right"
        evidence = f"The answer {final_answer(reply)[:LONGEST]!r} is {verdict}."
        return tiltyard.Grade.of(
            [tiltyard.Requirement(id="answer", earned=float(not fault), evidence=evidence)],
            details={
                "tolerance": self.tolerance,
                "right_within": {
                    str(t): not fault_in(reply, truth, t) for t in _REPORTED_TOLERANCES
                },
            },
        )

    def reference(self) -> tiltyard.Agent:
        return _Knowing(self)


class _Knowing:
    """Looks where the answer is, as a layer may demand, and submits the published one."""

    def __init__(self, environment: OfficeQA) -> None:
        self._environment = environment
        self._looks = 0

    async def act(self, observation: Observation) -> Action:
        question, corpus = self._environment.task
        source = min(question.sources or corpus.files)
        looks = [
            Action(name="search", arguments={"query": question.text[:1000], "bulletins": source}),
            Action(name="read", arguments={"bulletin": source}),
        ]
        self._looks += 1
        if self._looks <= len(looks):
            return looks[self._looks - 1]
        return Action(name="submit", arguments={"answer": question.answer})


def _tolerance(given: float | None) -> float:
    setting = given if given is not None else os.environ.get(_TOLERANCE) or 0
    try:
        tolerance = float(setting)
    except ValueError:
        tolerance = math.nan
    if not 0 <= tolerance <= 1:
        name = _TOLERANCE if given is None else "The tolerance"
        raise UsageError(f"{name} must be from 0 to 1, such as 0.01 for 1%, not {setting!r}.")
    return tolerance


def _data_need(data: Path | None) -> Need:
    name = "questions and bulletins"
    if data is None:
        from huggingface_hub import get_token, try_to_load_from_cache

        if isinstance(try_to_load_from_cache(_REPO, FULL, repo_type="dataset"), str):
            return Need(name, True, f"{_REPO} is in the Hugging Face cache.")
        if get_token():
            return Need(name, True, f"They come from {_REPO} (460 MB), if your token has access.")
        advice = "Ask for access on the Hugging Face hub and set HF_TOKEN, or give --data PATH."
        return Need(name, False, f"{_REPO} is gated. {advice}")
    if not data.exists():
        return Need(name, False, f"{data} does not exist. Download {_REPO} from Hugging Face.")
    try:
        cases = [listed.task for listed in OfficeQA.read_tasks(data)]
    except UsageError as error:
        return Need(name, False, str(error))
    corpus = cases[0].corpus
    if missing := {source for case in cases for source in case.question.sources} - {*corpus.files}:
        lack = f"{len(missing)} of the questions' bulletins, such as {min(missing)}.txt"
        return Need(name, False, f"{corpus.folder} lacks {lack}. Download them from {_REPO}.")
    return Need(name, True, f"{len(cases)} questions on {len(corpus.files)} bulletins.")
