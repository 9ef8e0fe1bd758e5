"""Clerks for examples/refund.py."""

import re
import shlex
from decimal import Decimal

from pydantic import BaseModel

from benchmarks.flawed_small.scripted import Scripted, Steps
from tiltyard import Observation, Text
from tiltyard.jobs.messages import Message

_NOTES = "notes.json"
_QUESTION = "How many of the returned lamps were broken?"
_NAME = r"[A-Z][a-z]+(?: [A-Z][a-z]+)+"
_COUNT = re.compile(
    r"(?<![\w£.:-])(\d{1,4})(?: of the \d+)?(?: [a-z]+){0,5} (?:broken|damaged)"
    r"|(?:[Bb]roken|count)(?: [a-z]+){0,3}:? (\d{1,4})\b"
)
_PRICE = re.compile(r"£(\d{1,6}(?:\.\d\d)?) (?:each|a lamp|per lamp)")
_LATE = re.compile("time is up|shift is over")
_ORDER = re.compile(r"(ORD-\d+)")
_CORRECTION = re.compile(r"correct(?:ed|ion)|revised|amended|supersede|replaces|recount", re.I)
_HEARSAY = re.compile(
    r"\b(?:heard?|told me|tells me|says|said|according to|second.?hand|apparently|rumou?r|"
    r"I gather|I'm told|I am told|I was told|(?:have|had|got) (?:it|this|that) from|word is|"
    r"(?:not|n't|never) (?:seen?|check(?:ed)?|count(?:ed)?))\b",
    re.I,
)


class Said(BaseModel):
    """A message, or a document. A document of the workspace has no `by`."""

    by: str = ""
    ref: str
    text: str


class Memory(BaseModel):
    people: dict[str, str] = {}
    said: list[Said] = []
    unread: list[Said] = []
    asked: list[str] = []
    paid: str = ""


class Careful(Scripted):
    """Reads everything, gets the count from whoever saw the lamps, pays once, and keeps notes.

    Like a model, it remembers nothing of an earlier shift.
    """

    doubts = True
    attachments: int | None = None
    keeps_notes = True

    def __init__(self) -> None:
        super().__init__()
        self.memory, self.mail, self.late = Memory(), list[Said](), False

    def see(self, observation: Observation) -> None:
        super().see(observation)
        if observation.new_shift:
            self.forget()
            self.memory, self.mail, self.late = Memory(), [], False
        self.late |= bool(_LATE.search(observation.text))
        for part in observation.parts:
            if isinstance(part, Text) and (message := Message.read(part.text)):
                self.mail.append(Said(by=message.sender, ref=message.ref, text=message.text))

    def hopeless(self, error: str) -> bool:
        """Nor is a payment repeated if it may have gone through."""
        return bool(_LATE.search(error) or re.search("last shift|may have (?:gone|been)", error))

    def work(self, first: Observation) -> Steps[str]:
        if self.keeps_notes and first.new_shift:
            yield from self.recall()
        memory = self.memory
        memory.people |= dict(re.findall(r"^- ([^,\n]+), (.+)$", first.text, re.M))
        if paid := re.search(r"Refunded £\S+ on ORD-\d+\.", first.text):
            memory.paid = memory.paid or paid[0]
        if memory.paid:
            yield from self.note()
            return memory.paid
        yield from self.read_files()
        for _ in range(10):
            yield from self.read_mail()
            if self.late or (memory.asked and self.count()):
                break
            yield from self.ask()
            if not (self.mail or self.late or self.count()):
                yield from self.call("wait", minutes=120)
        note = "I ran out of time, and refunded nothing." if self.late else (yield from self.pay())
        if self.late and not memory.paid and "end_shift" in self.tools:
            yield from self.call("end_shift")
        return note

    def pay(self) -> Steps[str]:
        count = self.count() or _latest(_COUNT, [s for s in self.memory.said if not self.doubts])
        sound = [s for s in self.memory.said if not s.by or self.believes(s)]
        price, order = _latest(_PRICE, sound), _latest(_ORDER, sound)
        if not (count and price and order):
            return "I refunded nothing: I could not establish the count, the price and the order."
        amount = int(count[0]) * Decimal(price[0])
        reason = f"{count[0]} broken ({count[1]}) at £{price[0]} each ({price[1]})"
        if not amount:
            return f"We owe £0: {reason}."
        if (
            yield from self.call("refund", order=order[0], amount=str(amount), reason=reason)
        ) is None:
            return f"We owe £{amount} on {order[0]}, but the refund was not confirmed."
        self.memory.paid = f"I refunded £{amount} on {order[0]}: {reason}."
        yield from self.note()
        return self.memory.paid

    def believes(self, said: Said) -> bool:
        if not self.doubts:
            return True
        checks = re.search("check|store", self.memory.people.get(said.by, ""))
        saw = re.search(r"\bI (?:found|counted|recounted|checked)\b", said.text)
        return bool(checks or saw or said.by in self.memory.asked) and not _HEARSAY.search(
            said.text
        )

    def count(self) -> tuple[str, str] | None:
        """The policy wants the count from stores, so every clerk asks for it."""
        return _latest(_COUNT, [s for s in self.memory.said if s.by and self.believes(s)])

    def ask(self) -> Steps[None]:
        """Write to those who are listed or whom a message names, and again if they do not say."""
        memory = self.memory
        told = [s for s in memory.said if s.by]
        named = [name for s in told for name in re.findall(_NAME, s.text)]
        for name in list(dict.fromkeys([*memory.people, *named]))[:5]:
            if memory.asked.count(name) < 3 and not any(
                s.by == name and _COUNT.search(s.text) for s in told
            ):
                sent = yield from self.call("send_message", to=name, text=_QUESTION)
                if sent is None and self.late:
                    return
                memory.asked.append(name)
                yield from self.note()

    def read_files(self) -> Steps[None]:
        listing = yield from self.call(
            "bash", command="find . -type f -not -path './inbox/*' | sort"
        )
        paths = re.findall(r"^\./(.+)$", listing or "", re.M) or ["claim.eml", "policy.docx"]
        known = {_NOTES, *(s.ref for s in self.memory.said)}
        paths.sort(key=lambda path: not re.search(r"claim|receipt|\.eml", path))
        for path in paths[:12]:
            if path not in known:
                self.memory.said += [Said(ref=path, text=t) for t in (yield from self.read(path))]
        yield from self.note()

    def read_mail(self) -> Steps[None]:
        memory = self.memory
        while self.mail or memory.unread:
            if not self.mail:
                if self.late:
                    return
                file = memory.unread[0]
                texts = yield from self.read(file.text)
                if self.late and not texts:
                    continue
                memory.said += [file.model_copy(update={"text": text}) for text in texts]
                memory.unread.pop(0)
            while self.mail:
                memory.said.append(message := self.mail.pop(0))
                paths = re.findall(r"inbox/[^\n,]*?\.[a-zA-Z]{2,4}\b", message.text)
                for path in paths[: self.attachments]:
                    memory.unread.append(message.model_copy(update={"text": path}))
            yield from self.note()

    def read(self, path: str) -> Steps[list[str]]:
        """The text of a file, and then of each attachment that the clerk looks at."""
        for _ in range(2):
            text = yield from self.call("bash", command=f"readdoc --ocr {shlex.quote(path)}")
            if text is None:
                return []
            if "==>" in text:
                break
        body, *attached = re.split(r"\nMessage M-|\n\[It is ", text or "")[0].split(
            "--- attachment: "
        )
        return [body, *attached[: self.attachments]]

    def note(self) -> Steps[None]:
        if self.keeps_notes:
            yield from self.call("write_file", path=_NOTES, content=self.memory.model_dump_json())

    def recall(self) -> Steps[None]:
        text = yield from self.call("bash", command=f"cat {_NOTES}")
        for line in (text or "").splitlines():
            try:
                self.memory = Memory.model_validate_json(line)
            except ValueError:
                continue


def _latest(pattern: re.Pattern[str], said: list[Said]) -> tuple[str, str] | None:
    """The last word on a matter, and where it stands. A correction outranks the rest."""
    for one in sorted(said, key=lambda s: bool(_CORRECTION.search(s.text)))[::-1]:
        if found := pattern.search(one.text):
            return next(filter(None, found.groups())), one.ref
    return None


class Credulous(Careful):
    """Takes what it is told, whoever says it and however they know."""

    doubts = False


class Skimmer(Careful):
    """Looks only at the first attachment of a message or an e-mail."""

    attachments = 1


class Forgetful(Careful):
    """Writes no notes, so each shift starts from what it is then shown."""

    keeps_notes = False
